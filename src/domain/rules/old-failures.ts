import type { Change } from '../change.ts'
import type { TestResult, TestRun } from '../test-run.ts'
import { wasCutShort } from '../wording.ts'
import {
  failingTests,
  filesAskedFor,
  isSameCommand,
  namesItsOwnFailures,
  repeats,
  statusIn,
} from './standing-failures.ts'

export type Since = 'new' | 'old' | 'unknown'

/** A failure that a person has excused for the project. */
export type KnownFailure = Pick<TestResult, 'id' | 'file' | 'cause'>

export interface History {
  change: Change
  /** Runs of the starting code: before the first edit, under `git stash`, in an earlier task, or in a rerun. */
  onStart: readonly TestRun[]
  known: readonly KnownFailure[]
  /** For the tests that a rerun saw fail both on the starting code and on today's: whether they fail alike. */
  compared?: ReadonlyMap<string, boolean>
}

/** A cause that the output hid cannot differ, and one that the runner cut short is compared as far as it goes. */
export function isSameCause(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined) return true
  const begins = (whole: string, cut: string): boolean => wasCutShort(cut) && whole.startsWith(cut.slice(0, -1))
  return a === b || begins(a, b) || begins(b, a)
}

const isSameFailure = (test: TestResult, other: KnownFailure): boolean =>
  other.id === test.id && isSameCause(test.cause, other.cause)

export const isKnown = (test: TestResult, known: History['known']): boolean =>
  known.some((each) => isSameFailure(test, each))

/** The run was asked for this test by name and ran no other, so its one failure is this test's, though the output was cut. */
function failedAlone(run: TestRun, test: TestResult): boolean {
  const { failed, passed, results, selection, command } = run
  if (failed !== 1 || passed || results.length > 0 || filesAskedFor(run).join() !== test.file) return false
  const name = (test.subtestOf ?? test.id).split('::').slice(1).join('.')
  const words = command.replaceAll('::', '.').split(/['" =]+/)
  return name !== '' && selection.files.length === 0 && words.some((word) => `.${word}`.endsWith(`.${name}`))
}

/** A test that failed, and the run in which it did. */
interface Failed {
  run: TestRun
  test: TestResult
}

const failuresOnStart = ({ id }: TestResult, { onStart }: History): Failed[] =>
  onStart
    .filter(namesItsOwnFailures)
    .flatMap((run) => failingTests(run).flatMap((test) => (test.id === id ? { run, test } : [])))

/** Reporters show more or fewer frames, so one list may be a part of the other. */
function isSamePlace({ lines: a = [] }: TestResult, { lines: b = [] }: TestResult): boolean {
  return a.every((line) => b.includes(line)) || b.every((line) => a.includes(line))
}

/** Messages compare only where the runner was started alike, and its report was not cut. */
function isSameMessage(now: Failed, then: Failed): boolean {
  const isComparable = ({ run, test }: Failed): boolean =>
    test.digest !== undefined && run.failuresComplete && run.launcher === now.run.launcher
  return !isComparable(now) || !isComparable(then) || now.test.digest === then.test.digest
}

function failsAlike(now: Failed, then: Failed, change: Change): boolean {
  const linesMoved = change.some(({ path }) => path === now.test.file)
  return (
    isSameFailure(now.test, then.test) && (linesMoved || isSamePlace(now.test, then.test)) && isSameMessage(now, then)
  )
}

/** Whether the test, which fails in `run`, failed in the same way before the change. A new failure called old is the worst answer. */
export function sinceWhen(test: TestResult, history: History, run: TestRun): Since {
  const { change, onStart, known, compared } = history
  if (change.some(({ path, status }) => status === 'added' && path === test.file)) return 'new'
  const trusted = onStart.filter(({ trustworthy }) => trustworthy)
  const failures = failuresOnStart(test, history)
  const passedOnStart = trusted.some((then) => statusIn(then, test) === 'passed')
  if (passedOnStart && failures.length === 0) return 'new'
  // One that a person has excused may fail only in the sandbox.
  if (passedOnStart && !isKnown(test, known)) return 'unknown'
  const isAlike = compared?.get(test.id)
  if (isAlike !== undefined) return isAlike ? 'old' : 'unknown'
  if (failures.length === 0) {
    // One unnamed failure then cannot stand for several subtests now.
    const isSingle =
      !test.subtestOf || failingTests(run).filter(({ subtestOf }) => subtestOf === test.subtestOf).length === 1
    return isKnown(test, known) || (isSingle && trusted.some((then) => failedAlone(then, test))) ? 'old' : 'unknown'
  }
  // One run that hid the cause does not outweigh another that shows a different one.
  const explained = failures.filter((then) => then.test.cause !== undefined)
  const witnesses = explained.length > 0 ? explained : failures
  return witnesses.some((then) => failsAlike({ run, test }, then, change)) ? 'old' : 'unknown'
}

/** Of an old failure: nothing shows that it is the same fault, as where CTest prints no output. A rerun can tell. */
export function isOldByNameOnly(test: TestResult, history: History): boolean {
  if (history.compared?.has(test.id)) return false
  const earlier = [...failuresOnStart(test, history).map((then) => then.test), ...history.known]
  return test.cause === undefined || !earlier.some(({ id, cause }) => id === test.id && cause !== undefined)
}

/** The same files, of which as many tests ran, though a filter such as `-k` may have chosen them. */
function ranAlike(now: TestRun, then: TestRun): boolean {
  const ran = ({ passed = 0, failed = 0 }: TestRun): number => passed + failed
  return ran(now) === ran(then) && filesAskedFor(now).join() === filesAskedFor(then).join()
}

function failedAsMany(now: TestRun, then: TestRun): boolean {
  if (then.outcome !== 'fail') return false
  // Go counts nothing unless it is asked to.
  if (now.failed === undefined) return then.failed === undefined && isSameCommand(now, then)
  if (now.failed === 0 || (then.failed ?? 0) < now.failed) return false
  return repeats(now, then) || ranAlike(now, then)
}

/** Counts prove nothing, but where as many tests failed on the starting code, the change must not be blamed yet. */
export const failedAsManyOnStart = (run: TestRun, { onStart }: History): boolean =>
  onStart.some((then) => failedAsMany(run, then))

/** As many tests failed on the starting code, and this one may be among those whose names were cut off there. */
export function mayBeUnnamedOnStart(test: TestResult, history: History, run: TestRun): boolean {
  if (sinceWhen(test, history, run) !== 'unknown' || history.compared?.has(test.id)) return false
  const isNamed = history.onStart.some((then) => then.results.some(({ id }) => id === test.id))
  const hidesNames = (then: TestRun): boolean => failingTests(then).length < (then.failed ?? 0)
  return !isNamed && history.onStart.some((then) => hidesNames(then) && failedAsMany(run, then))
}
