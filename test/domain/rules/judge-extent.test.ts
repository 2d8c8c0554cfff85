import { expect, test } from 'vitest'
import { judgeExtent } from '../../../src/domain/rules/judge-extent.ts'
import { judgeFailures } from '../../../src/domain/rules/judge-failures.ts'
import { changed, facts, failing, inPart, run } from './runs.ts'

const FILES = ['test_a.py', 'near1.py', 'near2.py', ...Array.from({ length: 57 }, (_, n) => `far${n}.py`)]
const SMALL = FILES.slice(0, 3)
const nearest = new Map([
  ['a.py', { named: ['test_a.py'], near: ['test_a.py', 'near1.py'] }],
  ['b.py', { named: [], near: ['near1.py', 'near2.py'] }],
  ['setup.cfg', { named: [], near: [] }],
])
const packages = { all: ['p', 'q'], affected: ['p'], tests: ['test_a.py', 'near1.py'] }
const redAtStart = run(['far1.py'], [failing('far1.py::x')], { on: 'start' })
const [a, b] = [changed('a.py'), changed('b.py')]

function resultOf(change, runs, { related = {}, isRequested = () => false, ...suite } = {}) {
  const known = facts(runs, { change, isRequested })
  const checked = {
    files: FILES,
    isSlow: false,
    onlyTests: true,
    builds: false,
    otherTools: [],
    requested: [],
    commandFor: (files) => files.join(' '),
    ...suite,
  }
  return judgeExtent(
    known,
    change,
    { ...checked, related: { tests: checked.files, nearest, ...related } },
    judgeFailures(known),
  )
}

/** The extent of a pass, or the files that are asked for. */
function judged(...args) {
  const result = resultOf(...args)
  return result.status === 'pass' ? result.tested.extent : (result.missing ?? 'the whole check')
}

test.each([
  ['the file that is named after the source', [a], [run(['test_a.py'])], {}, 'related'],
  ['a near file in place of the named one', [a], [run(['near1.py'])], {}, 'test_a.py'],
  ['any one near file where none is named', [b], [run(['near2.py'])], {}, 'related'],
  ['a far file', [b], [run(['far1.py'])], {}, 'near1.py'],
  ['tests for one of two sources', [a, b], [run(['test_a.py'])], {}, 'near1.py'],
  ['a part of the named file', [a], [inPart('test_a.py')], {}, 'test_a.py'],
  [
    'a run that stopped at a failure',
    [a],
    [run(['test_a.py'], [failing('test_a.py::x')], { failuresComplete: false, stoppedAtFailure: true })],
    {},
    'test_a.py',
  ],
  ['a run on other code', [a], [run(['test_a.py'], [], { on: 'other' })], {}, 'test_a.py'],
  ['a run in which nothing passed', [a], [run(['test_a.py'], [], { passed: 0 })], {}, 'test_a.py'],
  ['a changed test file that did not run', [a, changed('far1.py', 'test')], [run(['test_a.py'])], {}, 'far1.py'],
  ['a changed setting', [a, changed('setup.cfg', 'settings')], [run(['test_a.py'])], {}, 'the whole check'],
  ['a changed source that no test is near', [a, changed('c.py')], [run(['test_a.py'])], {}, 'the whole check'],
  ['a new script that no test is near', [a, changed('c.py', 'source', 'added')], [run(['test_a.py'])], {}, 'related'],
  ['such a script alone', [changed('c.py', 'source', 'added')], [run(['far1.py'])], {}, 'the whole check'],
  [
    'a test that failed earlier and has not run since',
    [a],
    [run(['far1.py'], [failing('far1.py::x')], { on: 'other' }), run(['test_a.py'])],
    {},
    'far1.py',
  ],
  ['a test that failed at the start and has not run since', [a], [redAtStart, run(['test_a.py'])], {}, 'related'],
  ['the same where it was to be fixed', [a], [redAtStart, run(['test_a.py'])], { isRequested: () => true }, 'far1.py'],
  ['a file that was to be fixed, and never ran', [a], [run(['test_a.py'])], { requested: ['far2.py'] }, 'far2.py'],
  [
    'a runner started after the build',
    [a],
    [run(['test_a.py'], [], { build: 'current' })],
    { builds: true },
    'related',
  ],
  ['a runner started without the build', [a], [run(['test_a.py'])], { builds: true }, 'test_a.py'],
  [
    'a runner started through the check that builds',
    [a],
    [run(['test_a.py'], [], { launcher: 'pytest' })],
    { builds: true },
    'related',
  ],
  ['a part of a small suite', [a], [run(['test_a.py'])], { files: SMALL }, 'the whole check'],
  ['a part of a small suite that is slow', [a], [run(['test_a.py'])], { files: SMALL, isSlow: true }, 'related'],
  ['runs that add up to a small suite', [a], SMALL.map((file) => run([file])), { files: SMALL }, 'whole'],
  [
    'the same where the check also lints',
    [a],
    SMALL.map((file) => run([file])),
    { files: SMALL, onlyTests: false },
    'the whole check',
  ],
  ['the affected packages', [a], [run(packages.tests)], { files: SMALL, related: { packages } }, 'related'],
  ['a part of them', [a], [run(['test_a.py'])], { files: SMALL, related: { packages } }, 'near1.py'],
])('%s', (_, change, runs, suite, expected) => {
  expect(judged(change, runs, suite)).toBe(expected)
})

test('a file in which the runner found no test is not asked for again', () => {
  const empty = run(['test_a.py'], [], { outcome: 'unknown', reason: { code: 'no-test-ran' } })
  expect(judged([a], [empty])).toBe('the whole check')
})

test('a test that ran twice counts once', () => {
  const known = facts([run(['test_a.py']), run(['test_a.py', 'near1.py'], [], { passed: 8 })])
  const suite = { files: FILES, onlyTests: true, otherTools: [], requested: [], related: { nearest } }
  expect(judgeExtent(known, known.change, suite, judgeFailures(known)).note).toMatch(/^8 tests in 2 of 60 files/)
})

test.each([
  ['an excused failure', 1, 'pass'],
  ['that and another test', 2, 'unknown'],
])('a file from which %s was deselected', (_, count, status) => {
  const old = failing('test_a.py::x')
  const stopped = (more) =>
    inPart('test_a.py', { outcome: 'fail', results: [old], failed: 1, stoppedAtFailure: true, ...more })
  const deselected = { prefixes: [old.id], count, files: ['test_a.py'] }
  const rest = inPart('test_a.py', {
    command: 'pytest test_a.py --deselect',
    selection: { whole: false, files: [], partOf: ['test_a.py'], deselected },
  })
  const known = facts([stopped({ on: 'start' }), stopped(), rest], { allowsOld: true })
  const suite = {
    files: FILES,
    onlyTests: true,
    otherTools: [],
    related: { nearest },
    requested: [],
    commandFor: () => '',
  }
  expect(judgeExtent(known, known.change, suite, judgeFailures(known)).status).toBe(status)
})

test('a test that another run reached in a part of its file counts once', () => {
  const both = run(['near1.py'], [], {
    passed: 8,
    selection: { whole: false, files: ['near1.py'], partOf: ['test_a.py'] },
  })
  const known = facts([run(['test_a.py']), both])
  const suite = { files: FILES, onlyTests: true, otherTools: [], related: { nearest }, requested: [] }
  expect(judgeExtent(known, known.change, suite, judgeFailures(known)).note).toMatch(/^8 tests in 2 of 60 files/)
})

test('a run whose output was cut does not hide that the same tests passed, and that more must run', () => {
  const cut = run(['test_a.py'], [], { outcome: 'unknown', trustworthy: false })
  const result = resultOf([a], [run(['test_a.py']), cut], { files: SMALL })
  expect(JSON.stringify(result)).toContain('ran-only-some')
})

test('a pass that stands in for a check which cannot be looked into says so', () => {
  const warnings = (ownRunners) => {
    const known = facts([run(SMALL)], { ownRunners })
    const suite = { files: SMALL, onlyTests: true, requested: [], related: { tests: SMALL, nearest } }
    return judgeExtent(known, [a], suite, judgeFailures(known)).warnings
  }
  expect(warnings([])).toEqual([expect.stringContaining('itself has not passed here')])
  expect(warnings(['pytest'])).toBeUndefined()
})
