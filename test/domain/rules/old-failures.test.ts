import { expect, test } from 'vitest'
import { sinceWhen } from '../../../src/domain/rules/old-failures.ts'
import { changed, failing, inPart, run } from './runs.ts'

const now = failing('t.py::a', 'assert 1 == 2')
const failedThen = (cause, more = {}) => run(['t.py'], [{ ...now, cause }], more)

test.each([
  ['it failed there in the same way', { onStart: [failedThen('assert 1 == 2')] }, 'old'],
  ['the runner cut its cause short', { onStart: [failedThen('assert 1…')] }, 'old'],
  ['the output hid its cause', { onStart: [failedThen(undefined)] }, 'old'],
  ['it failed there in another way', { onStart: [failedThen('ImportError')] }, 'unknown'],
  [
    'one run hid the cause and another shows a different one',
    { onStart: [failedThen(undefined), failedThen('x')] },
    'unknown',
  ],
  ['it both failed and passed there', { onStart: [failedThen('assert 1 == 2'), run(['t.py'])] }, 'unknown'],
  ['that run cannot be believed', { onStart: [failedThen('assert 1 == 2', { trustworthy: false })] }, 'unknown'],
  ['its file passed there', { onStart: [run(['t.py'])] }, 'new'],
  ['as many tests failed there, but others', { onStart: [run(['t.py'], [failing('t.py::b')])] }, 'new'],
  [
    'not every failure was named there',
    { onStart: [run(['t.py'], [failing('t.py::b')], { failuresComplete: false })] },
    'unknown',
  ],
  ['only a part of its file ran there', { onStart: [inPart('t.py')] }, 'unknown'],
  ['its file did not load there', { onStart: [run(['t.py'], [{ ...failing('t.py'), didNotLoad: true }])] }, 'unknown'],
  [
    'the task added its file',
    { change: [changed('t.py', 'test', 'added')], onStart: [failedThen('assert 1 == 2')] },
    'new',
  ],
  ['a person made it known', { known: [now] }, 'old'],
  ['it is known, but passed on the starting code', { known: [now], onStart: [run(['t.py'])] }, 'new'],
  ['it is known with another cause', { known: [{ ...now, cause: 'x' }] }, 'unknown'],
  ['it was deselected there', { onStart: [{ ...inPart('t.py'), command: 'pytest --deselect t.py::a' }] }, 'unknown'],
  ['it passed there by name', { onStart: [{ ...inPart('t.py'), command: 'pytest t.py::a' }] }, 'new'],
  ['nothing is known', {}, 'unknown'],
])('%s', (_, history, since) => {
  expect(sinceWhen(now, { change: [], onStart: [], known: [], ...history }, run(['t.py'], [now]))).toBe(since)
})

const edited = { change: [changed('t.py', 'test')] }

test.each([
  ['at the same line, with the same values', {}, {}, {}, 'old'],
  ['at another line', { lines: [9] }, {}, {}, 'unknown'],
  ['at a line that an edit has moved', { lines: [9] }, {}, edited, 'old'],
  ['with one more frame shown', { lines: [3, 7] }, {}, {}, 'old'],
  ['with other values', { digest: 'b' }, {}, {}, 'unknown'],
  ['with a message that other options made longer', { digest: 'b' }, { launcher: 'pytest -vv' }, {}, 'old'],
  [
    'with other values, which a rerun found to be chance',
    { digest: 'b' },
    {},
    { compared: new Map([[now.id, true]]) },
    'old',
  ],
  ['alike to all appearances, but not in a rerun', {}, {}, { compared: new Map([[now.id, false]]) }, 'unknown'],
])('a test failed on the starting code for the same cause, %s', (_, then, how, history, since) => {
  const today = { ...now, lines: [7], digest: 'a' }
  const onStart = [{ ...run(['t.py'], [{ ...today, ...then }]), ...how }]
  expect(sinceWhen(today, { change: [], known: [], onStart, ...history }, run(['t.py'], [today]))).toBe(since)
})

const subtest = (n) => ({ ...failing(`t.py::A::a (n=${n})`), subtestOf: 't.py::A::a' })

test.each([
  ['the test alone', 'runtests.py t.A.a', {}, [failing('t.py::A::a')], 'old'],
  ['the test of the one failing subtest', 'pytest t.py::A::a', {}, [subtest(1)], 'old'],
  ['the test of two failing subtests', 'pytest t.py::A::a', {}, [subtest(1), subtest(2)], 'unknown'],
  ['another test', 'runtests.py t.B.a', {}, [failing('t.py::A::a')], 'unknown'],
  ['the test among others', 'runtests.py t.A.a t.A.b', { passed: 1 }, [failing('t.py::A::a')], 'unknown'],
])('a start run that names no failure, and was asked for %s', (_, command, more, results, since) => {
  const cut = { command, outcome: 'fail', failed: 1, passed: 0, results: [], failuresComplete: false, ...more }
  const history = { change: [], known: [], onStart: [{ ...inPart('t.py'), ...cut }] }
  expect(sinceWhen(results[0], history, run(['t.py'], results))).toBe(since)
})
