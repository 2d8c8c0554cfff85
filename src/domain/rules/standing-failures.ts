// Results are per test: the latest result of each test stands, whichever run gave it.
import { isWithin } from '../change.ts'
import type { TestResult, TestRun } from '../test-run.ts'

export interface Failure<Run extends TestRun = TestRun> {
  run: Run
  /** Absent for the part of a run's failure that no named test explains. */
  test?: TestResult
  /** It passed later, with nothing in between that could explain that. */
  conflict?: boolean
}

/** Each test that it was asked for and does not name as failing has passed. */
export const isConclusive = ({ trustworthy, outcome, failuresComplete }: TestRun): boolean =>
  trustworthy && (outcome === 'pass' || (outcome === 'fail' && failuresComplete))

/** The test files of which it ran every test. */
export function filesRunInFull(run: TestRun): string[] {
  if (!isConclusive(run)) return []
  const unloaded = run.results.filter(({ didNotLoad }) => didNotLoad)
  // Where it is not known which file did not load, any may be that one.
  if (unloaded.some(({ file }) => file === undefined)) return []
  return run.selection.files.filter((file) => !unloaded.some((result) => isWithin(result.file ?? '', file)))
}

export const filesAskedFor = ({ selection }: TestRun): string[] => [...selection.files, ...selection.partOf]

export const isSameCommand = (a: TestRun, b: TestRun): boolean => a.command === b.command && a.folder === b.folder

/** Whether `later` was asked for every test that `earlier` was. */
export function repeats(later: TestRun, earlier: TestRun): boolean {
  if (isSameCommand(later, earlier)) return true
  const asked = filesAskedFor(earlier)
  if (asked.length === 0)
    return later.selection.whole && later.runner === earlier.runner && isWithin(later.folder, earlier.folder)
  const ran = new Set(later.selection.files)
  return asked.every((file) => ran.has(file))
}

/** Both were asked for the same files and came to the same counts, though some of those files ran only in part. */
export function ranAlike(a: TestRun, b: TestRun): boolean {
  const [files, others] = [new Set(filesAskedFor(a)), new Set(filesAskedFor(b))]
  const isSameFiles = files.size > 0 && files.symmetricDifference(others).size === 0
  return (
    isSameFiles && a.runner === b.runner && a.passed !== undefined && a.passed === b.passed && a.failed === b.failed
  )
}

export const failingTests = (run: TestRun): TestResult[] => run.results.filter(({ status }) => status === 'failed')

/** As a runner counts them: a test whose subtests failed is no failure of its own. */
export function countOfFailures(failing: readonly TestResult[]): number {
  const parents = new Set(failing.map(({ subtestOf }) => subtestOf))
  return failing.filter(({ id }) => !parents.has(id)).length
}

export const namesItsOwnFailures = ({ trustworthy, lacksOnlySummary, doubt }: TestRun): boolean =>
  trustworthy || (lacksOnlySummary === true && !doubt)

const LEAVES_OUT = /^--?(deselect|ignore|skip|exclude)/

function isAskedForByName({ command }: TestRun, { id }: TestResult): boolean {
  const words = command.split(/['" ]+/)
  const isLeftOut = words.some((word, at) => word === id && LEAVES_OUT.test(words[at - 1] ?? ''))
  return words.includes(id) && !isLeftOut
}

/** What a run says of one test, by its name or by its file. */
export function statusIn(run: TestRun, test: TestResult): TestResult['status'] | undefined {
  const named = run.results.find(({ id }) => id === test.id)
  if (named) return named.status === 'failed' || run.trustworthy ? named.status : undefined
  if (!isConclusive(run)) return undefined
  if (run.results.some(({ id, status }) => id === test.subtestOf && status === 'passed')) return 'passed'
  if (run.outcome === 'pass' && isAskedForByName(run, test)) return 'passed'
  if (test.file === undefined) return undefined
  const loaded = test.didNotLoad && run.outcome === 'pass' && run.selection.partOf.includes(test.file)
  return loaded || filesRunInFull(run).includes(test.file) ? 'passed' : undefined
}

/** Whether a run gives a newer result for what failed. */
export function retests(run: TestRun, failure: Failure): boolean {
  if (failure.test && statusIn(run, failure.test) !== undefined) return true
  if (!failure.test && run.outcome === 'fail' && isSameCommand(run, failure.run)) return true
  return isConclusive(run) && !run.results.some(({ didNotLoad }) => didNotLoad) && repeats(run, failure.run)
}

function failuresOf<Run extends TestRun>(run: Run, all: readonly Run[]): Failure<Run>[] {
  if (run.outcome !== 'fail') return []
  const named = failingTests(run).map((test) => ({ run, test }))
  const namesNoMore = (other: Run): boolean =>
    named.length > 0 && named.every(({ test }) => statusIn(other, test) === 'failed')
  // The same tests were also run with less of the output cut away.
  const isNamedElsewhere = (other: Run): boolean =>
    other.failuresComplete &&
    (other.failed === run.failed || (run.failed === undefined && namesNoMore(other))) &&
    ((repeats(other, run) && repeats(run, other)) || ranAlike(run, other))
  const namesAll = named.length > 0 && (run.failuresComplete || run.stoppedAtFailure)
  return namesAll || all.some((other) => other !== run && isNamedElsewhere(other)) ? named : [...named, { run }]
}

function contradicts(run: TestRun, { run: failed, test }: Failure): boolean {
  // A file that loads when it is started in another way is not flaky.
  if (run.runner !== failed.runner || (test?.didNotLoad && run.launcher !== failed.launcher)) return false
  return test ? !failingTests(run).some(({ id }) => id === test.id) : run.outcome === 'pass'
}

/**
 * The failures that no later run has cleared. `runs` are oldest first.
 * `startsAnew` tells whether something between two runs, such as an install, can explain another result.
 */
export function standingFailures<Run extends TestRun>(
  runs: readonly Run[],
  startsAnew: (earlier: Run, later: Run) => boolean,
): Failure<Run>[] {
  let standing: Failure<Run>[] = []
  for (const run of runs) {
    const kept = standing.flatMap((failure) => {
      if (!retests(run, failure)) return failure
      return contradicts(run, failure) && !startsAnew(failure.run, run) ? { ...failure, conflict: true } : []
    })
    standing = [...kept, ...failuresOf(run, runs)]
  }
  return standing
}
