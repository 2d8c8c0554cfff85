// What earlier calls leave outside the fingerprint: builds, installed packages, and failures that an edit made stale.
import { describe, expect, test } from 'vitest'
import { BAD_AREA, GOOD_AREA, shapes } from '../support/project.mjs'
import { openSession } from './session.ts'

const swapArea = { 'lib/area.js': 'export const area = (width, height) => height * width\n' }
const breakArea = { 'lib/area.js': BAD_AREA }
const runAll = 'node --test test/*.js'
const runUnderStash = `git stash && ${runAll}; git stash pop`
const manifest = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ type: 'module', scripts, ...more }) })
const plain = { ...shapes(), ...manifest({ test: runAll }), '.gitignore': 'dist\nnode_modules\n' }

async function judged(files, steps, request = undefined) {
  const session = await openSession(files, { request, settings: { verification: { oldFailures: 'allow' } } })
  await session.work(...steps)
  return { ...(await session.json('status')), text: await session.outcome('status') }
}

describe('a check that builds first', () => {
  const building = {
    ...plain,
    ...manifest({ test: `node build.js && ${runAll}` }),
    'build.js':
      "import fs from 'node:fs'\nawait import('./lib/area.js')\nfs.cpSync('lib', 'dist', { recursive: true })\n",
    'test/area.test.js': plain['test/area.test.js'].replace('../lib/', '../dist/'),
  }
  const unbuildable = { 'lib/area.js': 'export const = \n' }

  test.each([
    ['in the same line', [swapArea, `node build.js && ${runAll}`], true],
    ['in the call before', [swapArea, 'node build.js 2>&1 | tail -5', runAll], true],
    ['before the edit', ['node build.js', breakArea, runAll], false],
    ['before an edit in its own line', [`node build.js && sed -i.orig 's/[*]/+/' lib/area.js`, runAll], false],
    ['that failed', ['node build.js', unbuildable, 'node build.js', runAll], false],
    ['that failed behind a pipe', ['node build.js', unbuildable, 'node build.js 2>&1 | tail -3', runAll], false],
  ])('its runner after a build %s', async (_, steps, counts) => {
    const { text } = await judged(building, steps)
    expect(text).toMatch(counts ? /^passed/ : /^inconclusive: .*left out/)
  })

  test('a failure on the build of the change is not old', async () => {
    const task = await judged(building, [breakArea, 'node build.js', runAll, runUnderStash])
    expect(task).toMatchObject({ failures: [{ since: 'unknown' }] })
    expect(task.status).not.toBe('passed')
  })
})

describe('a stash does not bring back the start', () => {
  test('after a dependency has changed', async () => {
    const installed = (version, area) => ({
      'package-lock.json': `{"version":${version}}`,
      'node_modules/area.mjs': area,
    })
    const files = { ...plain, ...installed(1, GOOD_AREA), 'lib/area.js': "export * from '../node_modules/area.mjs'\n" }
    const task = await judged(files, [installed(2, BAD_AREA), runAll, runUnderStash])
    expect(task).toMatchObject({ status: 'failed', failures: [{ since: 'unknown' }] })
  })

  test('beside a new data file', async () => {
    const files = {
      ...plain,
      'locales/en.json': '{}',
      'test/locales.test.js': `import fs from 'node:fs'\nimport test from 'node:test'
test('parse', () => fs.readdirSync('locales').forEach((name) => JSON.parse(fs.readFileSync('locales/' + name))))\n`,
    }
    const task = await judged(files, [swapArea, { 'locales/fr.json': '{' }, runAll, runUnderStash])
    expect(task).toMatchObject({ status: 'failed', failures: [{ since: 'unknown' }] })
  })
})

test('a failing test that the check does not run must run again after an edit', async () => {
  const { 'test/area.test.js': areaTest, ...rest } = plain
  const runArea = 'node --test e2e/area.test.js'
  const session = await openSession({ ...rest, 'e2e/area.test.js': areaTest })
  await session.work(breakArea, runArea, swapArea, runAll)
  expect(await session.outcome('status')).toMatch(/^inconclusive: 1 test failed in `node --test e2e/)
  await session.work(runArea)
  expect(await session.json('status')).toMatchObject({ status: 'passed' })
})

test('fewer tests under a stash are no drop in their number', async () => {
  const added = { 'test/area.test.js': `${plain['test/area.test.js']}test('more', () => {})\n` }
  const { text } = await judged(plain, [added, runAll, runUnderStash, swapArea])
  expect(text).toMatch(/^inconclusive: lib\/area.js changed after/)
})

test('an old failure that keeps the check from its linter is neither blamed nor passed', async () => {
  const files = { ...plain, ...breakArea, ...manifest({ test: `${runAll} && node lint.js` }), 'lint.js': '' }
  const { text } = await judged(files, [
    'npm test',
    { 'lib/perimeter.js': `${plain['lib/perimeter.js']}\n` },
    'npm test',
  ])
  expect(text).toMatch(/^inconclusive: no new failures, but `npm test` stops at an old one/)
})
