// What a check's failing tests mean for the task: the table of old and new failures.
import { withoutProse } from '../change.ts'
import {
  criterionResult,
  remarks,
  type CriterionResult,
  type FailingTest,
  type ResultDetails,
} from '../criterion-result.ts'
import { isDetected, type Criterion } from '../criterion.ts'
import { isSameCall, type Evidence } from '../evidence.ts'
import { conflictResult, judgeEvidence, nameOf, strengthFor } from '../judge-evidence.ts'
import { RUN_LIMITS } from '../limits.ts'
import type { Note } from '../notes.ts'
import { advised, reason, type Reason } from '../reasons/reason.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import { oneLine } from '../wording.ts'
import { startsAnew, whyStale, type WorkspaceNow } from './freshness.ts'
import { failedAsManyOnStart, isKnown, sinceWhen, type History } from './old-failures.ts'
import { failingTests, standingFailures, type Failure } from './standing-failures.ts'

export interface TestFacts extends History {
  criterion: Criterion
  evidence: readonly Evidence[]
  workspace: WorkspaceNow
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

export interface FailureJudgement {
  result: CriterionResult
  /** Nothing stands against the change, so the question left is whether enough has run. */
  awaitsExtent: boolean
  /** What a result that replaces this one must keep. */
  excused: Pick<ResultDetails, 'notes' | 'failures'>
}

export const commandOf = ({ command }: RecordedRun): string => `\`${oneLine(command, 80)}\``

export const staleness = ({ criterion, workspace }: TestFacts, run: RecordedRun): Reason | undefined =>
  whyStale(run.row, { check: commandOf(run), event: run.outcome }, criterion.freshness, workspace)

/** What the same call showed for the check, if its line resembles the check. */
export const checkRowOf = ({ criterion, evidence }: TestFacts, run: RecordedRun): Evidence | undefined =>
  evidence.find((row) => row.criterionId === criterion.id && isSameCall(row, run.row))

const isOtherRunner = ({ ownRunners }: TestFacts, run: RecordedRun): boolean =>
  ownRunners.length > 0 && !ownRunners.includes(run.runner)

/** It failed in a way in which the check would not run these tests: with other options, or under another runner. */
const isOtherWay = (facts: TestFacts, run: RecordedRun): boolean =>
  run.outcome === 'fail' && (isOtherRunner(facts, run) || checkRowOf(facts, run)?.checkRun?.outcome === 'unknown')

/** Another runner than the project's that can load no test, as pytest in Django, says nothing about the change. */
const isMisuse = (facts: TestFacts, run: RecordedRun): boolean =>
  run.outcome === 'fail' &&
  isOtherRunner(facts, run) &&
  !run.passed &&
  failingTests(run).every(({ didNotLoad }) => didNotLoad)

/** The failures that stand among these runs. The check's own way of running a test has the last word on it. */
export function failuresAmong(facts: TestFacts, runs: readonly RecordedRun[]): Failure<RecordedRun>[] {
  const counted = runs.filter((run) => run.outcome !== 'unknown' && !isMisuse(facts, run))
  const otherWay = counted.filter((run) => isOtherWay(facts, run))
  return standingFailures(
    [...otherWay, ...counted.filter((run) => !otherWay.includes(run))],
    (earlier, later) => otherWay.includes(earlier) || startsAnew(earlier.row, later.row, facts.workspace),
  )
}

const ORDER = { new: 0, unknown: 1, old: 2 }

function describe(facts: TestFacts, failures: readonly Failure<RecordedRun>[]): FailingTest[] {
  const described = failures.flatMap(({ run, test, conflict }): FailingTest[] => {
    if (!test) return []
    const since = sinceWhen(test, facts)
    const isOld = since === 'old'
    return [
      {
        test: test.id,
        since,
        file: test.file,
        cause: test.cause,
        evidenceId: run.row.id,
        flaky: conflict || (!isOld && facts.flaky.includes(test.id)) || undefined,
        requested: isOld ? facts.isRequested(test) : undefined,
        known: isOld ? facts.allowsOld || isKnown(test, facts.known) : undefined,
      },
    ]
  })
  return described.sort((a, b) => ORDER[a.since] - ORDER[b.since])
}

const named = (tests: readonly FailingTest[]): { tests: string[]; count: number } => ({
  tests: tests.slice(0, RUN_LIMITS.failuresInRow).map(({ test }) => test),
  count: tests.length,
})

interface Standing {
  facts: TestFacts
  /** The check judged by its own rows alone. */
  byRows: CriterionResult
  failures: Failure<RecordedRun>[]
  tests: FailingTest[]
}

const detailsOf = ({ byRows, failures, tests }: Standing): ResultDetails => ({
  evidenceIds: [...new Set([...byRows.evidenceIds, ...failures.map(({ run }) => run.row.id)])],
  staleEvidenceIds: byRows.staleEvidenceIds,
  failures: tests,
})

function failed(standing: Standing, what: Reason, step: Reason = reason('step-fix')): CriterionResult {
  return criterionResult(standing.facts.criterion, 'fail', advised(what, step), {
    ...detailsOf(standing),
    code: 'criterion-failed',
  })
}

function undecided(standing: Standing, what: Reason, step: Reason): CriterionResult {
  return criterionResult(standing.facts.criterion, 'unknown', advised(what, step), {
    ...detailsOf(standing),
    code: 'evidence-missing',
  })
}

/** The words of the check's own row where it failed, else those of the run. */
function failedAsReported(standing: Standing, run: RecordedRun): CriterionResult {
  if (standing.byRows.status === 'fail') return { ...standing.byRows, ...remarks({ failures: standing.tests }) }
  return failed(standing, reason('check-result', { check: commandOf(run), result: run.reason }))
}

/** Failures that are new, or of which it is not known. Undefined if there are none. */
function judgeBlame(standing: Standing): CriterionResult | undefined {
  const { facts, failures, tests } = standing
  const blamed = tests.filter(({ since, flaky }) => since !== 'old' && !flaky)
  const old = tests.filter(({ since }) => since === 'old')
  const unnamed = failures.filter(({ test, conflict }) => !test && !conflict)
  const run =
    failures.findLast((failure) => blamed.some(({ test }) => test === failure.test?.id))?.run ??
    unnamed.findLast((failure) => !failedAsManyOnStart(failure.run, facts) || withoutProse(facts.change).length === 0)
      ?.run
  if (
    run &&
    standing.byRows.status !== 'fail' &&
    failures.every((each) => checkRowOf(facts, each.run)?.checkRun?.outcome === 'unknown')
  )
    return { ...standing.byRows, status: 'unknown', ...remarks({ failures: tests }), ...otherWayWords(standing, run) }
  if (run && blamed.length > 0 && old.length > 0) {
    const areNew = blamed.every(({ since }) => since === 'new')
    return failed(standing, reason('failures-beside-old', { ...named(blamed), areNew, old: old.length }))
  }
  if (run) return failedAsReported(standing, run)
  const [doubtful] = unnamed
  if (!doubtful) return undefined
  const what = reason('failures-unnamed', { check: commandOf(doubtful.run), count: doubtful.run.failed ?? 0 })
  return (isDetected(facts.criterion) ? undecided : failed)(standing, what, reason('step-show-names'))
}

function otherWayWords(standing: Standing, run: RecordedRun): Partial<CriterionResult> {
  if (standing.byRows.status === 'unknown') return {}
  return undecided(
    standing,
    reason('check-unclear', { check: commandOf(run), cause: run.reason }),
    reason('step-run-again'),
  )
}

/** Where all failures are old. Undefined if they are excused. */
function judgeOld(standing: Standing): CriterionResult | undefined {
  const { facts, failures, tests } = standing
  const run = failures.at(-1)?.run
  if (!run) return undefined
  if (withoutProse(facts.change).length === 0) return failedAsReported(standing, run)
  const requested = tests.filter((test) => test.requested)
  if (requested.length > 0) return failed(standing, reason('failures-remain', named(requested)))
  const unexcused = tests.filter(({ known }) => !known)
  if (unexcused.length === 0) return undefined
  const result = (isDetected(facts.criterion) ? undecided : failed)(
    standing,
    reason('only-old-failures', named(unexcused)),
    reason('step-waive-old'),
  )
  return { ...result, onlyOldFailures: true }
}

/** A failing row whose whole failure is that of the test runs in its call. */
function isExplained(facts: TestFacts, row: Evidence): boolean {
  const { outcome, narrowed, onlyTestsFailed } = row.checkRun ?? {}
  const hasRun = facts.runs.some((run) => run.outcome === 'fail' && isSameCall(row, run.row))
  return outcome === 'fail' && hasRun && (narrowed === true || onlyTestsFailed === true)
}

/** The whole check ran to its end, and all that failed in it is excused. */
function wholeBesideOld(
  { facts, byRows, tests }: Standing,
  excused: FailureJudgement['excused'],
): CriterionResult | undefined {
  const excusedIds = new Set(tests.map(({ test }) => test))
  const row = facts.evidence.findLast(
    ({ id, checkRun }) =>
      checkRun?.passed &&
      !checkRun.narrowed &&
      facts.runs.some((run) => staleness(facts, run) === undefined && checkRowOf(facts, run)?.id === id),
  )
  const runs = facts.runs.filter((run) => row && isSameCall(row, run.row))
  const isExcused = (run: RecordedRun): boolean =>
    run.trustworthy && failingTests(run).every(({ id }) => excusedIds.has(id))
  if (!row?.checkRun?.passed || !isExplained(facts, row) || tests.length === 0 || !runs.every(isExcused))
    return undefined
  const { criterion } = facts
  const why = reason('passed-beside-old', { check: nameOf(criterion), passed: row.checkRun.passed })
  const { staleEvidenceIds } = byRows
  return criterionResult(criterion, 'pass', why, {
    ...excused,
    evidenceIds: [row.id],
    staleEvidenceIds,
    strength: strengthFor(criterion, row.strength),
    tested: { extent: 'whole', passed: row.checkRun.passed },
  })
}

/** With no failure left that counts against the change. */
function judgeRest(standing: Standing): FailureJudgement {
  const { facts, byRows, tests } = standing
  const notes: Note[] =
    tests.length > 0 ? [{ code: 'old-failures', reason: reason('old-failures-excused', named(tests)) }] : []
  const excused = { notes, failures: tests }
  const whole = byRows.status === 'fail' ? wholeBesideOld(standing, excused) : undefined
  if (whole) return { result: whole, awaitsExtent: false, excused }
  const rest = facts.evidence.filter(
    (row) => byRows.status !== 'fail' || !isExplained(facts, row) || staleRow(byRows, row),
  )
  const result = { ...judgeEvidence(facts.criterion, rest, facts.workspace), ...remarks(excused) }
  return { result, awaitsExtent: result.status === 'unknown' && isDetected(facts.criterion), excused }
}

const staleRow = ({ staleEvidenceIds }: CriterionResult, { id }: Evidence): boolean => staleEvidenceIds.includes(id)

export function judgeFailures(facts: TestFacts): FailureJudgement {
  const { criterion, evidence, workspace } = facts
  const byRows = judgeEvidence(criterion, evidence, workspace)
  const settled = (result: CriterionResult): FailureJudgement => ({ result, awaitsExtent: false, excused: {} })
  // A declared check is failed by its own runs alone.
  if (!isDetected(criterion) && byRows.status !== 'fail') return settled(byRows)

  const fresh = facts.runs.filter((run) => staleness(facts, run) === undefined)
  const failures = failuresAmong(facts, fresh)
  const standing: Standing = { facts, byRows, failures, tests: describe(facts, failures) }
  const failedOtherwise = evidence.some((row) => byRows.evidenceIds.includes(row.id) && !isExplained(facts, row))
  if (byRows.conflict || (byRows.status === 'fail' && failedOtherwise))
    return settled({ ...byRows, ...remarks({ failures: standing.tests }) })

  const blame = judgeBlame(standing)
  if (blame) return settled(blame)
  const flaky = standing.tests.find((test) => test.flaky)?.test
  const unsteady = failures.find(({ conflict }) => conflict)?.run
  if (flaky !== undefined || unsteady)
    return settled(conflictResult(criterion, flaky ?? commandOf(unsteady as RecordedRun), detailsOf(standing)))
  const old = judgeOld(standing)
  return old ? settled(old) : judgeRest(standing)
}
