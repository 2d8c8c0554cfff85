import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { BAD_AREA, commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

function open(files) {
  const [home, root] = [createHome(scratch()), commitProject(scratch(), files)]
  const folder = join(home.path, 'outcome-ledger')
  const stored = () =>
    readdirSync(folder)
      .filter((name) => !name.endsWith('-shm'))
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join('')
  return {
    home,
    root,
    folder,
    stored,
    run: (...args) => home.outcome(root, args),
    json: (...args) => home.json(root, ...args),
  }
}
const statuses = ({ criteria }) => Object.fromEntries(criteria.map(({ kind, status }) => [kind, status]))

test('verify --run suits CI: no set-up, and the verdict is the exit code', async () => {
  expect(await open().run('verify', '--run')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^passed: /) })
  expect(await open(shapes(BAD_AREA)).run('verify', '--run')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^failed: /),
  })
  expect(await open({ 'a.txt': '' }).run('verify', '--run')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('No check was found'),
  })
})

test('every kind of criterion passes and fails', async () => {
  const { root, json } = open({
    'lib/data.json': '{"n": 1}',
    'schema.json': '{"properties": {"n": {"type": "number"}}}',
    'lib/a.test.js': 'require("node:test")("a", () => {})',
    'lib/a.c': 'int main(void) { return 0; }\n',
  })
  for (const args of [
    ['node', 'lib/a.test.js'],
    ['node', '--test', '--min-passed', '1'],
    ['--max-warnings', '0', 'gcc -Wall -fsyntax-only lib/a.c'],
    ['--exists', 'lib/a.c'],
    ['--absent', 'stray.txt'],
    ['--file', 'lib/data.json', '--sha256', createHash('sha256').update('{"n": 1}').digest('hex')],
    ['--file', 'lib/data.json', '--schema', 'schema.json'],
    ['--allow', 'lib'],
    ['--manual', 'Is it tidy?'],
  ])
    expect(await json('check', ...args)).not.toHaveProperty('error')
  const mechanical = [
    'command-exit',
    'test-report',
    'diagnostic-count',
    'file-exists',
    'file-absent',
    'file-digest',
    'json-schema',
    'git-scope',
  ]
  const all = (status) => Object.fromEntries(mechanical.map((kind) => [kind, status]))
  expect(statuses(await json('verify', '--run'))).toEqual({ ...all('pass'), manual: 'unknown', custom: 'pass' })

  writeFiles(root, {
    'lib/data.json': '{"n": "x"}',
    'lib/a.test.js': 'require("node:test")("a", () => { throw 1 })',
    'stray.txt': '',
  })
  rmSync(join(root, 'lib/a.c'))
  expect(statuses(await json('verify', '--run'))).toMatchObject(all('fail'))
})

test('an unquoted command is kept whole, and can be removed by its text', async () => {
  const { json } = open({ 'a.txt': '' })
  expect((await json('check', 'node', '--test', '--help')).criteria[0].description).toBe('node --test --help')
  expect((await json('check', 'remove', 'node', '--test', '--help')).criteria.map(({ kind }) => kind)).toEqual([
    'custom',
  ])
})

test.each([
  [['check', '--min-passed', 'two'], 'invalid-input', 'whole number'],
  [['check', 'npm', 'test', '--min-passed', 'two'], 'invalid-input', 'whole number'],
  [['check', '--exists', 'a', '--absent', 'b'], 'invalid-input', 'one at a time'],
  [['check', '--exists', '../outside'], 'invalid-input', 'inside the workspace'],
  [['check', '--exists', 'link/file'], 'policy-denied', 'outside the workspace'],
  [['check', 'remvoe', 'x'], 'invalid-input', 'add, list and remove'],
  [['acept'], 'invalid-input', 'Did you mean accept?'],
  [['list', '--al'], 'invalid-input', 'Did you mean --all?'],
  [['status', 'olc-nope'], 'contract-not-found', 'olc-nope'],
  [['new'], 'invalid-input', 'Usage'],
])('%j is refused, and stores nothing', async (args, code, cause) => {
  const { root, folder, run } = open()
  symlinkSync(scratch(), join(root, 'link'))
  const { exitCode, stdout } = await run(...args, '--json')
  expect([exitCode, JSON.parse(stdout), existsSync(folder)]).toEqual([
    3,
    { error: { code, message: expect.stringContaining(cause) } },
    false,
  ])
})

test('a link that later leads out of the workspace proves nothing', async () => {
  const { root, json } = open({ 'a.txt': '' })
  await json('check', '--exists', 'out/file')
  symlinkSync(writeFiles(scratch(), { file: '' }), join(root, 'out'))
  expect(await json('status')).toMatchObject({
    status: 'inconclusive',
    criteria: [{ status: 'unknown', code: 'policy-denied' }],
  })
})

test('evidence expires after its maximum age', async () => {
  const { json } = open({ 'a.txt': '' })
  await json('check', '--max-age', '1', 'test -f a.txt')
  await json('verify', '--run')
  await sleep(1100)
  expect((await json('status')).criteria[0]).toMatchObject({ status: 'unknown', code: 'evidence-stale' })
})

test('a command with a secret is stored without it, and still runs', async () => {
  const key = `sk-${'a1'.repeat(16)}`
  const { json, stored } = open({
    '.dsh/outcome.yml': `checks:\n  - API_KEY=${key} sh check.sh\n`,
    'check.sh': 'test ${#API_KEY} = 35',
  })
  await json('new', `Use ${key}`)
  expect(await json('verify', '--run')).toMatchObject({ status: 'passed' })
  expect(stored()).not.toContain(key)
})

test('reading writes nothing, from a subfolder and by a short id too', async () => {
  const { home, root, json, stored } = open()
  const { contractId } = await json('verify', '--run')
  const before = stored()
  for (const args of [['status'], ['show', contractId.slice(4, 10)], ['check', 'list']]) {
    expect(await home.json(join(root, 'lib'), ...args)).toMatchObject({ contractId, status: 'passed' })
  }
  expect([await home.json(scratch(), 'list'), (await home.json(scratch(), 'list', '--all')).length]).toEqual([[], 1])
  expect(stored()).toBe(before)
})
