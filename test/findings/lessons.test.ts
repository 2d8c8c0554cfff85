import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { revisionsOf } from '../../src/domain/findings/lessons.ts'
import { estimateTokens } from '../../src/domain/findings/tokens.ts'
import { scratch } from '../support/scratch.mjs'
import { openSession } from '../verdict/session.ts'
import { at } from './ledger.ts'

let rows = 0
/** `failing` and `passing` are ids; `code` names the content that it ran on. */
function run(
  launcher,
  { failing = [], passing = ['other'], code = 'start', epoch = 0, durationMs = 1, whole = false, ...more } = {},
) {
  return {
    runner: 'pytest',
    language: 'python',
    command: launcher,
    launcher,
    folder: '',
    outcome: failing.length > 0 ? 'fail' : 'pass',
    reason: { code: 'verbatim' },
    passed: passing.length,
    results: [...failing.map((id) => ({ id, status: 'failed' })), ...passing.map((id) => ({ id, status: 'passed' }))],
    selection: { whole, files: [], partOf: [] },
    trustworthy: true,
    failuresComplete: true,
    onStartWith: code === 'start' ? [] : undefined,
    row: { id: rows++, workspaceState: { fingerprint: code, epoch }, testRun: { durationMs } },
    ...more,
  }
}
const nothing = (launcher, more) => run(launcher, { passing: [], outcome: 'unknown', trustworthy: false, ...more })
const timedOut = (durationMs) => nothing('pytest', { whole: true, durationMs, reason: { code: 'run-timed-out' } })

/** What the ledger holds after these tasks, each a list of runs and each judged twice. */
function learned(...tasks) {
  let known = []
  for (const runs of tasks) {
    const observed = { runs, failures: [], change: [], startFingerprint: 'start', timeLimitMs: 120_000 }
    for (const { before, after } of revisionsOf(known, observed))
      known = [...known.filter((each) => each !== before), ...(after ? [after] : [])]
    expect(revisionsOf(known, observed)).toEqual([])
  }
  return known.map(({ topic, command, notThis, tests }) =>
    [topic, tests?.map(({ id }) => id).join() ?? command, notThis].filter(Boolean).join(' | '),
  )
}

const DRIVER = 'python tests/runtests.py'
test.each([
  ['the obvious command', [[run('CI=1 python3 -m pytest -q')], [run('cd api && pytest')]], []],
  [
    'another command',
    [[run(`timeout 90 ${DRIVER} -v 2`), run(`timeout 90 ${DRIVER}`)], [run(`${DRIVER} --parallel 1`)]],
    [`test-command | ${DRIVER}`],
  ],
  [
    'the obvious one failed',
    [[nothing('pytest'), run('python -m pytest')]],
    ['test-command | python -m pytest | pytest'],
  ],
  [
    'its tests pass only under another',
    [[run('pytest', { failing: ['other'], passing: [] }), run(DRIVER)]],
    [`test-command | ${DRIVER} | pytest`],
  ],
  ['it failed until something was installed', [[nothing('pytest'), run('pytest')]], []],
  [
    "it failed on the task's broken edit",
    [[nothing('pytest', { code: 'broken' }), run('python -m pytest', { code: 'mended' })]],
    [],
  ],
  ['a driver that the task wrote', [[run('./t.sh', { trustworthy: false })]], []],
  ['a command with a secret', [[run(`TOKEN=[redacted] ${DRIVER}`)]], []],
  ['the command changes', [[run(DRIVER)], [run('uv run pytest')]], ['test-command | uv run pytest']],
  ['the obvious one runs everything', [[nothing('pytest'), run(DRIVER)], [run('pytest', { whole: true })]], []],
  ['the obvious one runs a file', [[nothing('pytest'), run(DRIVER)], [run('pytest')]], [`test-command | ${DRIVER}`]],
  ['the command breaks', [[run(DRIVER)], [nothing(DRIVER, { whole: true })]], []],
  ['a mistyped test', [[run(DRIVER)], [nothing(DRIVER)]], [`test-command | ${DRIVER}`]],
  [
    'old failures add up',
    [[run('pytest', { failing: ['a'] })], [run('pytest', { failing: ['b'] })]],
    ['old-failures | a,b'],
  ],
  ['a new failure', [[run('pytest', { failing: ['a'], code: 'edited' })]], []],
  [
    'one that the task mends',
    [[run('pytest', { failing: ['a', 'b'] }), run('pytest', { failing: ['b'], passing: ['a'], code: 'edited' })]],
    ['old-failures | b'],
  ],
  ['one that passes later', [[run('pytest', { failing: ['a'] })], [run('pytest', { passing: ['a'] })]], []],
  ['failures under the wrong command', [[run('pytest', { failing: ['a'], passing: [] })]], []],
  [
    'a flaky test',
    [[run('pytest', { passing: ['a'] }), run('pytest', { failing: ['a'] })], [run('pytest', { passing: ['a'] })]],
    ['flaky-tests | a'],
  ],
  ['a pass after an install', [[run('pytest', { failing: ['a'] }), run('pytest', { passing: ['a'], epoch: 1 })]], []],
  ['a slow suite', [[timedOut(60_000)]], ['slow-suite | pytest']],
  ['an impatient agent', [[timedOut(5_000)]], []],
  ['a suite that got fast', [[timedOut(60_000)], [run('pytest', { whole: true })]], []],
])('%s', (_name, tasks, lessons) => expect(learned(...tasks)).toEqual(lessons))

test('lessons are findings of the ledger, told before work on code, and follow later runs', async () => {
  const mended = join(scratch(), 'mended')
  const cases = Array.from(
    { length: 12 },
    (_, index) => `test('the legacy importer keeps column ${index}', () => readFileSync(${JSON.stringify(mended)}))`,
  )
  const session = await openSession({
    'package.json': '{"scripts": {"test": "jest"}}',
    'checks/a.check.mjs': `import test from 'node:test'\nimport { readFileSync } from 'node:fs'\ntest('adds', () => {})\n${cases.join('\n')}\n`,
    'verify.sh': '#!/bin/sh\nexec node --test checks/a.check.mjs\n',
  })
  const { recall, json, statements } = at(session.ledger, session.root)
  await session.work('npm test', 'sh verify.sh')
  await session.outcome('verify')
  const told = await recall('Fix the pager', { beginsWork: true })
  expect(told).toMatch(
    /"Run the tests with `sh verify.sh`; `npm test` does not work"\n.*"Already failing: the legacy importer keeps column 0, .* and \d+ more"$/,
  )
  expect(estimateTokens(told)).toBeLessThanOrEqual(150)
  const [failures, command] = await json('list')
  expect(await json('show', failures.id)).toMatchObject({
    details: expect.stringContaining('column 11'),
    statementData: { code: 'lesson-old-failures' },
    evidence: [{ sourceKind: 'test_result', sourceRef: 'sh verify.sh' }],
    history: [{ actorType: 'system' }],
  })

  await json('archive', command.id)
  writeFileSync(mended, '')
  await session.outcome('new', 'More work')
  await session.work('npm test', 'sh verify.sh')
  await session.outcome('verify')
  expect(await statements('list')).toEqual([])
  expect(await json('show', failures.id)).toMatchObject({
    lifecycleState: 'withdrawn',
    evidence: [{}, { relation: 'contradicts' }],
  })

  await json('restore', command.id)
  rmSync(join(session.root, 'verify.sh'))
  expect(await recall('Fix the pager', { beginsWork: true })).toBeUndefined()
})
