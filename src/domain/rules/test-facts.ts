// What the rules know of one check, and the failures that stand in it.
import type { FailingTest } from '../criterion-result.ts'
import type { Criterion } from '../criterion.ts'
import { isSameCall, type Evidence } from '../evidence.ts'
import type { Reason } from '../reasons/reason.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import { oneLine, wasCutShort } from '../wording.ts'
import { startsAnew, whyStale, type WorkspaceNow } from './freshness.ts'
import { isKnown, isOldByNameOnly, sinceWhen, type History } from './old-failures.ts'
import { failingTests, standingFailures, type Failure } from './standing-failures.ts'

export interface TestFacts extends History {
  criterion: Criterion
  evidence: readonly Evidence[]
  workspace: WorkspaceNow
  /** The fingerprint of the starting code. */
  start?: string
  /** The test runs that bear on this check, oldest first. */
  runs: readonly RecordedRun[]
  /** The test runners that the check itself starts, as far as they are known. */
  ownRunners: readonly string[]
  /** `verification.oldFailures` is `allow`. */
  allowsOld: boolean
  /** Tests that failed, and passed on an immediate second try. */
  flaky: readonly string[]
  /** The person asked for this test, or for failing tests, to be fixed. */
  isRequested(test: TestResult): boolean
}

/** A run as reasons name it. */
export const nameOfRun = ({ command }: RecordedRun): string => `\`${oneLine(command, 80)}\``

export const staleness = ({ criterion, workspace }: TestFacts, run: RecordedRun): Reason | undefined =>
  whyStale(run.row, { check: nameOfRun(run), event: run.outcome }, criterion.freshness, workspace)

export const freshRuns = (facts: TestFacts): RecordedRun[] => facts.runs.filter((run) => !staleness(facts, run))

/** What the same call showed for the check, if its line resembles the check. */
export const checkRowOf = ({ criterion, evidence }: TestFacts, run: RecordedRun): Evidence | undefined =>
  evidence.find((row) => row.criterionId === criterion.id && isSameCall(row, run.row))

/** It resembles the check, but with options under which a failure need not be the check's, such as `-W error`. */
export const hasOtherOptions = (facts: TestFacts, run: RecordedRun): boolean =>
  checkRowOf(facts, run)?.checkRun?.outcome === 'unknown'

const hasOtherRunner = ({ ownRunners }: TestFacts, run: RecordedRun): boolean =>
  ownRunners.length > 0 && !ownRunners.includes(run.runner)

/** Another runner than the project's that can load no test, as pytest in Django, says nothing about the change. */
function isMisuse(facts: TestFacts, run: RecordedRun): boolean {
  const loadedNothing = !run.passed && failingTests(run).every(({ didNotLoad }) => didNotLoad)
  return run.outcome === 'fail' && loadedNothing && hasOtherRunner(facts, run)
}

/** The failures that stand among these runs. The check's own way of running a test has the last word on it. */
export function failuresAmong(facts: TestFacts, runs: readonly RecordedRun[]): Failure<RecordedRun>[] {
  const counted = runs.filter((run) => run.outcome !== 'unknown' && !isMisuse(facts, run))
  const failedInOtherWay = counted.filter(
    (run) => run.outcome === 'fail' && (hasOtherRunner(facts, run) || hasOtherOptions(facts, run)),
  )
  return standingFailures(
    [...failedInOtherWay, ...counted.filter((run) => !failedInOtherWay.includes(run))],
    (earlier, later) => failedInOtherWay.includes(earlier) || startsAnew(earlier.row, later.row, facts.workspace),
  )
}

function failingTest(facts: TestFacts, { run, conflict }: Failure<RecordedRun>, test: TestResult): FailingTest {
  const since = sinceWhen(test, facts, run)
  const described = { test: test.id, since, file: test.file, cause: test.cause, evidenceId: run.row.id }
  if (conflict || (since !== 'old' && facts.flaky.includes(test.id))) return { ...described, flaky: true }
  if (since !== 'old') return described
  const known = facts.allowsOld || isKnown(test, facts.known)
  return {
    ...described,
    requested: facts.isRequested(test),
    known,
    ...(isOldByNameOnly(test, facts) && { byNameOnly: true }),
  }
}

const ORDER = { new: 0, unknown: 1, old: 2 }

/** The host keeps only the end of a long output, so the first failures of a run may have a cut cause, or none. */
function rankOfCause({ cause }: FailingTest): number {
  if (cause === undefined) return 2
  return wasCutShort(cause) ? 1 : 0
}

/** The failures that name a test: the new ones first, and of those the ones that say why, as views show only a few. */
export function failingTestsOf(facts: TestFacts, failures: readonly Failure<RecordedRun>[]): FailingTest[] {
  return failures
    .flatMap((failure) => (failure.test ? failingTest(facts, failure, failure.test) : []))
    .sort((a, b) => ORDER[a.since] - ORDER[b.since] || rankOfCause(a) - rankOfCause(b))
}
