import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { judgeFailures } from '../../../src/domain/rules/judge-failures.ts'
import { facts, failing, inPart, run } from './runs.ts'

const [a, b] = [failing('t.py::a'), failing('t.py::b')]
const red = (more = {}) => run(['t.py'], [a], more)
const redBefore = red({ on: 'start' })
const cut = (more = {}) => run(['t.py'], [], { outcome: 'fail', failed: 1, ...more })
const unloaded = run(['t.py'], [{ ...failing('t.py'), didNotLoad: true }], { runner: 'unittest', passed: 0 })

function judged(runs, more) {
  const { result, awaitsExtent } = judgeFailures(facts(runs, more))
  if (awaitsExtent) return 'nothing against it'
  return result.conflict ? 'conflict' : result.status
}

test.each([
  ['a failure of which nothing is known', [red()], {}, 'fail'],
  ['a failure on other code', [red({ on: 'other' })], {}, 'nothing against it'],
  ['a pass of other tests after a failure', [red(), run(['u.py'], [], { epoch: 1 })], {}, 'fail'],
  ['a pass of a part of its file', [red(), inPart('t.py', { epoch: 1 })], {}, 'fail'],
  [
    'a pass of that very test',
    [red(), inPart('t.py', { epoch: 1, command: 'pytest t.py::a' })],
    {},
    'nothing against it',
  ],
  ['a pass of its file after an install', [red(), run(['t.py'], [], { epoch: 1 })], {}, 'nothing against it'],
  ['a pass that cannot be believed', [red(), run(['t.py'], [], { epoch: 1, trustworthy: false })], {}, 'fail'],
  ['a retry until it passes', [red(), run(['t.py']), run(['t.py'])], {}, 'conflict'],
  ['a failure that a rerun showed to be flaky', [red()], { flaky: [a.id] }, 'conflict'],
  ['an old failure', [redBefore, red()], {}, 'unknown'],
  ['an old failure that is allowed', [redBefore, red()], { allowsOld: true }, 'nothing against it'],
  ['an old failure that is known', [redBefore, red()], { known: [a] }, 'nothing against it'],
  ['an old failure beside a new one', [redBefore, run(['t.py'], [a, b])], { allowsOld: true }, 'fail'],
  ['an old failure that the request names', [redBefore, red()], { allowsOld: true, isRequested: () => true }, 'fail'],
  ['an old failure where nothing changed', [redBefore, red()], { allowsOld: true, change: [] }, 'fail'],
  [
    'an old failure beside one that is not named',
    [redBefore, red({ failed: 2, failuresComplete: false })],
    { allowsOld: true },
    'fail',
  ],
  [
    'an old failure that the task fixed and brought back',
    [redBefore, run(['t.py'], [], { on: 'other' }), red()],
    { allowsOld: true },
    'fail',
  ],
  [
    'an old failure at which the run stopped',
    [redBefore, red({ failuresComplete: false, stoppedAtFailure: true })],
    { allowsOld: true },
    'nothing against it',
  ],
  ['equal counts without names', [cut({ on: 'start' }), cut()], { allowsOld: true }, 'unknown'],
  [
    'neither counts nor names, now and before',
    [cut({ on: 'start', failed: undefined }), cut({ failed: undefined })],
    {},
    'unknown',
  ],
  ['no count now, and one before', [cut({ on: 'start' }), cut({ failed: undefined })], {}, 'fail'],
  ['no count, and only a known name', [red({ failed: undefined, failuresComplete: false })], { known: [a] }, 'unknown'],
  ['no count, and a name that is not known', [red({ failed: undefined, failuresComplete: false })], {}, 'fail'],
  ['names from a run with less cut away', [redBefore, red(), cut()], { allowsOld: true }, 'nothing against it'],
  ["another runner that cannot load the project's tests", [unloaded], {}, 'nothing against it'],
  ["the project's runner that cannot load them", [{ ...unloaded, runner: 'pytest' }], {}, 'fail'],
  [
    "another runner's failure of tests that the project's passes",
    [run(['t.py']), red({ runner: 'unittest' })],
    {},
    'nothing against it',
  ],
])('%s', (_, runs, more, expected) => {
  expect(judged(runs, more)).toBe(expected)
})

test('a test whose last result on this code is a failure that is not old always stands against the task', async () => {
  const aRun = fc.record({
    file: fc.constantFrom('t.py', 'u.py'),
    fails: fc.boolean(),
    on: fc.constantFrom('now', 'other'),
    epoch: fc.nat(2),
  })
  await fc.assert(
    fc.property(fc.array(aRun, { maxLength: 6 }), (specs) => {
      const runs = specs.map(({ file, fails, ...more }) => run([file], fails ? [failing(`${file}::a`)] : [], more))
      const lastFails = (file) => specs.findLast((each) => each.file === file && each.on === 'now')?.fails === true
      expect(judged(runs, { allowsOld: true }) === 'fail').toBe(lastFails('t.py') || lastFails('u.py'))
    }),
    { seed: 2026, numRuns: 500 },
  )
})

test('failures of several runs are summed up with the new ones first, whichever run came last', () => {
  const runs = [
    run(['a.py'], [], { on: 'start' }),
    run(['a.py'], [failing('a.py::x')]),
    run(['b.py'], [failing('b.py::y')]),
  ]
  expect(judgeFailures(facts(runs)).result.note).toMatch(/^2 failing tests \(a.py::x, b.py::y\)\. /)
})
