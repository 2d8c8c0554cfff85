import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { folderAt, repository, scratch } from '../workspace/scratch.ts'
import { commandsIn, nodeProject, nodeTests } from './support.ts'

function branch(files = {}) {
  const folder = repository(
    nodeProject({
      'sum.js': 'export const sum = (a, b) => a + b\n',
      'sum.test.js': nodeTests('./sum.js', { adds: 'm.sum(1, 2) === 3', zero: 'm.sum(0, 0) === 0' }),
      ...files,
    }),
  )
  folder.git('checkout', '-qb', 'topic')
  return folder
}
const withoutAdds = { 'sum.test.js': nodeTests('./sum.js', { zero: 'm.sum(0, 0) === 0' }) }

test('a branch that deletes its failing test does not pass, until a person waives that', async () => {
  const folder = branch().write({ 'sum.js': 'export const sum = (a, b) => a * b\n', ...withoutAdds })
  const { json, run } = await commandsIn(folder.commit())
  const task = await json('verify', '--run', '--base', 'main')
  expect(task.status).not.toBe('passed')
  expect(task.reasons.join()).toContain('adds')
  expect(folder.git('status', '--porcelain')).toBe('')

  await run('waive', 'test-integrity', '--reason', 'sums are products now')
  expect(await json('verify', '--base', 'main')).toMatchObject({ contractId: task.contractId, status: 'passed' })
})

test('a deleted file of tests is put back, to show that they would fail', async () => {
  const folder = branch({ 'zero.test.js': withoutAdds['sum.test.js'] })
  folder.write({ 'sum.js': 'export const sum = (a, b) => a * b\n' }).remove('sum.test.js')
  const { notes } = await (await commandsIn(folder)).json('verify', '--run', '--base', 'main')
  expect(notes).toContainEqual({ code: 'expectations-changed', text: expect.stringContaining('adds') })
})

test("the checks and what is ignored are the base's, and without --run nothing runs", async () => {
  const folder = branch({ '.dsh/outcome.yml': 'checks:\n  - node --test\n' })
  folder.write({ '.dsh/outcome.yml': "checks:\n  - 'true'\nignore:\n  - '*.js'\n", ...withoutAdds }).commit()
  const { json, lines } = await commandsIn(folder)
  const task = await json('verify', '--base', 'main')
  expect(task.criteria[0].description).toContain('node --test')
  expect(task.reasons.join()).toContain('adds')
  expect(lines).toEqual([])
})

test('detection at the base sees the environment that is installed now', async () => {
  const folder = repository({ '.gitignore': '.venv', 'pytest.ini': '', 'test_a.py': 'def test_a(): pass' })
  folder.write({ '.venv/pyvenv.cfg': '', '.venv/bin/python': '', '.venv/bin/pytest': '' })
  for (const name of ['python', 'pytest']) chmodSync(folder.path(`.venv/bin/${name}`), 0o755)
  const { criteria } = await (await commandsIn(folder)).json('verify', '--base', 'main')
  expect(criteria[0].description).toMatch(/^\.venv/)
})

test('what the base gained later, and line ends that git converts, are no change', async () => {
  const folder = branch({ '.gitattributes': '*.js text eol=crlf\n' })
  folder.git('checkout', '-q', 'main')
  folder.write({ 'later.test.js': nodeTests('./sum.js', { later: 'true' }) }).commit()
  folder.git('checkout', '-q', 'topic')
  folder.remove('sum.js')
  folder.git('checkout', 'sum.js')
  expect((await (await commandsIn(folder)).json('verify', '--base', 'main')).status).toBe('not-run')
})

test('says what to fetch in a shallow clone, and finds a branch under the name of the remote', async () => {
  const origin = branch().write(withoutAdds).commit()
  const parent = scratch()
  parent.git('clone', '-q', '--depth=1', `file://${origin.root}`, 'clone')
  const clone = folderAt(parent.path('clone'))
  const { run } = await commandsIn(clone)
  const answer = async () => (await run('verify', '--base', 'main')).output

  expect(await answer()).toMatch(
    /^invalid-input: .*`git fetch origin main:refs\/remotes\/origin\/main`.*fetch-depth: 0/,
  )
  clone.git('fetch', '-q', 'origin', 'main:refs/remotes/origin/main')
  expect(await answer()).toMatch(/no commit in common.*git fetch --unshallow/)
  clone.git('fetch', '-q', '--unshallow')
  expect(await answer()).toContain('adds')
})

test.each([['--all'], [''], ['main..topic'], ['^main']])('refuses the base "%s"', async (ref) => {
  expect((await (await commandsIn(branch())).run('verify', `--base=${ref}`)).output).toMatch(/^invalid-input: /)
})

test('needs git', async () => {
  expect((await (await commandsIn(scratch())).run('verify', '--base', 'main')).output).toContain(
    'needs a git repository',
  )
})
