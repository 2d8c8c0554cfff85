import type { Change } from '../change.ts'
import type { TestResult, TestRun } from '../test-run.ts'
import { filesAskedFor, repeats, statusIn } from './standing-failures.ts'

export type Since = 'new' | 'old' | 'unknown'

/** A failure that a person has excused for the project. */
export type KnownFailure = Pick<TestResult, 'id' | 'file' | 'cause'>

export interface History {
  change: Change
  /** Runs of the starting code: before the first edit, under `git stash`, in an earlier task, or in a rerun. */
  onStart: readonly TestRun[]
  known: readonly KnownFailure[]
}

/** A cause that the output hid cannot differ, and one that the runner cut short is compared as far as it goes. */
export function isSameCause(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined) return true
  const begins = (whole: string, cut: string): boolean => cut.endsWith('…') && whole.startsWith(cut.slice(0, -1))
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

/**
 * Whether the test failed in the same way before the change. A new failure called old is the worst answer.
 * `beside` are the results of the run in which it fails now.
 */
export function sinceWhen(
  test: TestResult,
  { change, onStart, known }: History,
  beside?: readonly TestResult[],
): Since {
  if (change.some(({ path, status }) => status === 'added' && path === test.file)) return 'new'
  const trusted = onStart.filter(({ trustworthy }) => trustworthy)
  const passed = trusted.some((run) => statusIn(run, test) === 'passed')
  const failures = trusted
    .flatMap(({ results }) => results)
    .filter(({ id, status }) => id === test.id && status === 'failed')
  if (passed) return failures.length > 0 ? 'unknown' : 'new'
  if (failures.length === 0) {
    // One unnamed failure then cannot stand for several subtests now.
    const isSingle = !test.subtestOf || beside?.filter(({ subtestOf }) => subtestOf === test.subtestOf).length === 1
    return isKnown(test, known) || (isSingle && trusted.some((run) => failedAlone(run, test))) ? 'old' : 'unknown'
  }
  // One run that hid the cause does not outweigh another that shows a different one.
  const explained = failures.filter(({ cause }) => cause !== undefined)
  return (explained.length > 0 ? explained : failures).some((each) => isSameFailure(test, each)) ? 'old' : 'unknown'
}

/** Counts prove nothing, but where as many tests failed on the starting code, the change must not be blamed yet. */
export const failedAsManyOnStart = (run: TestRun, { onStart }: History): boolean =>
  run.failed !== undefined &&
  run.failed > 0 &&
  onStart.some((then) => then.outcome === 'fail' && (then.failed ?? 0) >= (run.failed ?? 0) && repeats(run, then))
