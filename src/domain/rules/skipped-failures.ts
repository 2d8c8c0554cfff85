// A skip that no file shows, as one that a fixture or a setting asks for, still shows in the runs.
import type { RecordedRun, TestResult } from '../test-run.ts'
import { failingTests, filesRunInFull, isConclusive, repeats } from './standing-failures.ts'

export interface SkippedFailures {
  /** The run that skips them. */
  run: RecordedRun
  /** Empty where only the counts tell. */
  tests: string[]
}

/** Some reporters give a test's file only where it fails. */
const isSameTest = (failed: TestResult, { id, file }: TestResult): boolean =>
  failed.id === id || (file === undefined && failed.id === `${failed.file} > ${id}`)

const names = (run: RecordedRun, failed: TestResult, status: TestResult['status']): boolean =>
  run.results.some((result) => result.status === status && isSameTest(failed, result))

function skippedByName(earlier: RecordedRun, latest: readonly RecordedRun[]): SkippedFailures | undefined {
  const unmended = failingTests(earlier).filter((test) => !latest.some((run) => names(run, test, 'passed')))
  // Some runners also list as skipped what a filter left out.
  const isSkipped = (run: RecordedRun, test: TestResult): boolean =>
    names(run, test, 'skipped') && (run.selection.whole || filesRunInFull(run).includes(test.file ?? ''))
  return latest
    .map((run) => ({ run, tests: unmended.filter((test) => isSkipped(run, test)).map(({ id }) => id) }))
    .findLast(({ tests }) => tests.length > 0)
}

/** A new test that is skipped on this machine adds a skip too, but then no fewer tests run. */
function skippedByCounts(earlier: RecordedRun, latest: readonly RecordedRun[]): SkippedFailures | undefined {
  const run = latest.findLast((each) => each.runner === earlier.runner && repeats(each, earlier))
  if (run?.passed === undefined || earlier.passed === undefined || !repeats(earlier, run)) return undefined
  const rise = (count: 'passed' | 'failed' | 'skipped'): number => (run[count] ?? 0) - (earlier[count] ?? 0)
  const runsFewer = rise('passed') + rise('failed') < 0
  return runsFewer && rise('failed') < 0 && rise('skipped') > 0 ? { run, tests: [] } : undefined
}

const contentOf = ({ row }: RecordedRun): string | undefined => row.workspaceState.fingerprint

/** Tests that failed on earlier code of the task, and are skipped on today's or else on the last that was tested. `runs` are oldest first. */
export function skippedFailures(runs: readonly RecordedRun[], today: string): SkippedFailures | undefined {
  const contents = runs.filter(({ onStartWith }) => !onStartWith).flatMap((run) => contentOf(run) ?? [])
  const content = contents.includes(today) ? today : contents.at(-1)
  const latest = runs.filter((run) => content !== undefined && contentOf(run) === content && isConclusive(run))
  return runs
    .filter((run) => run.outcome === 'fail' && !run.scratch && contentOf(run) !== content)
    .map((earlier) => skippedByName(earlier, latest) ?? skippedByCounts(earlier, latest))
    .findLast(Boolean)
}
