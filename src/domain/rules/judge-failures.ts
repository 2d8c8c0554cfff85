// What a check's failing tests mean for the task. Each rule gives a result, or leaves the case to the next.
import { withoutProse } from '../change.ts'
import {
  criterionResult,
  remarks,
  type CriterionResult,
  type FailingTest,
  type ResultDetails,
} from '../criterion-result.ts'
import { isDetected } from '../criterion.ts'
import { isOnSameCode, isSameCall, type Evidence } from '../evidence.ts'
import { RUN_LIMITS } from '../limits.ts'
import type { Note } from '../notes.ts'
import { advised, reason, type Reason } from '../reasons/reason.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import { oneLine } from '../wording.ts'
import { conflictResult, judgeEvidence, nameOf, strengthFor } from './judge-evidence.ts'
import { failedAsManyOnStart, mayBeUnnamedOnStart } from './old-failures.ts'
import { failedOnStart, toolThatFailed } from './other-tools.ts'
import { failingTests, isConclusive, statusIn, type Failure } from './standing-failures.ts'
import {
  checkRowOf,
  failingTestsOf,
  failuresAmong,
  freshRuns,
  hasOtherOptions,
  nameOfRun,
  type TestFacts,
} from './test-facts.ts'

export interface FailureJudgement {
  result: CriterionResult
  /** Nothing stands against the change, so the question left is whether enough has run. */
  awaitsExtent: boolean
  /** The old failures that are excused. A result that replaces this one must keep them. */
  excused: Pick<ResultDetails, 'notes' | 'failures'>
}

interface Case {
  facts: TestFacts
  /** The check judged by its own rows alone. */
  byRows: CriterionResult
  failures: Failure<RecordedRun>[]
  /** The failures that name a test. */
  tests: FailingTest[]
}

type Rule = (found: Case) => CriterionResult | undefined

const named = (tests: readonly FailingTest[]): { tests: string[]; count: number } => ({
  tests: tests.slice(0, RUN_LIMITS.failuresInRow).map(({ test }) => test),
  count: tests.length,
})

const changedNoCode = ({ facts }: Case): boolean => withoutProse(facts.change).length === 0

const detailsOf = ({ byRows, failures, tests }: Case): ResultDetails => ({
  evidenceIds: [...new Set([...byRows.evidenceIds, ...failures.map(({ run }) => run.row.id)])],
  staleEvidenceIds: byRows.staleEvidenceIds,
  failures: tests,
})

function resultOf(found: Case, status: 'fail' | 'unknown', what: Reason, step: Reason): CriterionResult {
  const code = status === 'fail' ? 'criterion-failed' : 'evidence-missing'
  return criterionResult(found.facts.criterion, status, advised(what, step), { ...detailsOf(found), code })
}

/** What leaves a detected check undecided fails a declared one, which must pass as it is written. */
const shortOfPassing = ({ facts }: Case): 'fail' | 'unknown' => (isDetected(facts.criterion) ? 'unknown' : 'fail')

const byRowsWithTests = ({ byRows, tests }: Case): CriterionResult => ({ ...byRows, ...remarks({ failures: tests }) })

/** In the words of the check's own row where that failed, else in those of the run. */
function failedAsReported(found: Case, run: RecordedRun): CriterionResult {
  if (found.byRows.status === 'fail') return byRowsWithTests(found)
  return resultOf(
    found,
    'fail',
    reason('check-result', { check: nameOfRun(run), result: run.reason }),
    reason('step-fix'),
  )
}

/** A failing row whose whole failure is that of the test runs in its call. */
function failedByTestsAlone({ runs, evidence }: TestFacts, row: Evidence): boolean {
  const { outcome, narrowed, failed } = row.checkRun ?? {}
  // Where `grep` dropped the counts, a repeat of the check may show them.
  const isRepeat = (other: Evidence): boolean => other.criterionId === row.criterionId && isOnSameCode(other, row)
  const witnesses = failed === undefined ? [row, ...evidence.filter(isRepeat)] : [row]
  const onlyTestsFailed = witnesses.some(({ checkRun }) => checkRun?.onlyTestsFailed)
  const hasFailingRun = runs.some((run) => run.outcome === 'fail' && isSameCall(row, run.row))
  return outcome === 'fail' && hasFailingRun && (narrowed === true || onlyTestsFailed)
}

/** Only a linter or type checker fails, as it did before. Its errors are not compared, so the change is neither blamed nor cleared. */
const toolFailedBefore: Rule = (found) => {
  const { facts, byRows, failures } = found
  const row = facts.evidence.findLast(({ id }) => byRows.evidenceIds.includes(id))
  const tool = byRows.status === 'fail' && row && toolThatFailed(row)
  if (!tool || failures.length > 0 || changedNoCode(found) || !failedOnStart(facts, tool)) return undefined
  const what = reason('tool-failed-before', { check: nameOf(facts.criterion), tool })
  return resultOf(found, shortOfPassing(found), what, reason('step-fix-or-declare'))
}

/** The check contradicts itself, or failed by something else than tests: a linter, a build, a threshold. */
const decidedByRows: Rule = (found) => {
  const { facts, byRows } = found
  const deciding = facts.evidence.filter(({ id }) => byRows.evidenceIds.includes(id))
  // The rule for unnamed failures speaks for a run that was cut too short to tell.
  const wasCut = (row: Evidence): boolean =>
    row.checkRun?.failed === undefined &&
    found.failures.some(({ test, conflict, run }) => !test && !conflict && isSameCall(row, run.row))
  const failedOtherwise =
    byRows.status === 'fail' && !deciding.every((row) => failedByTestsAlone(facts, row) || wasCut(row))
  return byRows.conflict || failedOtherwise ? byRowsWithTests(found) : undefined
}

/** The tests failed only under options that the check does not have. That is no pass, and no failure of the check. */
const failedUnderOtherOptions: Rule = (found) => {
  const { facts, byRows, failures, tests } = found
  const last = failures.at(-1)?.run
  const allOld = tests.length === failures.length && tests.every(({ since }) => since === 'old')
  if (!last || allOld || byRows.status === 'fail' || !failures.every(({ run }) => hasOtherOptions(facts, run)))
    return undefined
  if (byRows.status === 'unknown') return byRowsWithTests(found)
  const what = reason('check-unclear', { check: nameOfRun(last), cause: last.reason })
  return resultOf(found, 'unknown', what, reason('step-run-again'))
}

/** The failures of named tests that may have failed on the starting code too, where the output cut their names off. */
function cutOffOnStart(found: Case): Failure<RecordedRun>[] {
  if (changedNoCode(found)) return []
  return found.failures.filter(({ test, run }) => test && mayBeUnnamedOnStart(test, found.facts, run))
}

/** Tests fail that passed on the starting code, or of which that is not known. */
const newFailures: Rule = (found) => {
  const { failures, tests } = found
  const undecided = new Set(cutOffOnStart(found).map(({ test }) => test?.id))
  const blamed = tests.filter(({ test, since, flaky }) => since !== 'old' && !flaky && !undecided.has(test))
  const ids = new Set(blamed.map(({ test }) => test))
  const run = failures.findLast(({ test }) => test && ids.has(test.id))?.run
  if (!run) return undefined
  const old = tests.filter(({ since }) => since === 'old').length
  const isAllInRun = blamed.every(({ evidenceId }) => evidenceId === run.row.id)
  if (old === 0 && isAllInRun) return failedAsReported(found, run)
  const areNew = blamed.every(({ since }) => since === 'new')
  return resultOf(found, 'fail', reason('failures-beside-old', { ...named(blamed), areNew, old }), reason('step-fix'))
}

/** It names only old failures, and no run on this code has counted more. */
function namesOnlyOld({ facts, tests }: Case, run: RecordedRun): boolean {
  const isOld = ({ id }: TestResult): boolean => tests.some(({ test, since }) => test === id && since === 'old')
  const failing = failingTests(run)
  const mayBeMore = freshRuns(facts).some(({ failed = 0 }) => failed > failing.length)
  return run.failed === undefined && !mayBeMore && failing.length > 0 && failing.every(isOld)
}

/** The output does not name every failing test, as when it was cut by `tail`. */
const unnamedFailures: Rule = (found) => {
  const runs = found.failures.filter(({ test, conflict }) => !test && !conflict).map(({ run }) => run)
  const mayBeOld = (run: RecordedRun): boolean => failedAsManyOnStart(run, found.facts) || namesOnlyOld(found, run)
  const blamed = runs.findLast((run) => changedNoCode(found) || !mayBeOld(run))
  if (blamed) return { ...failedAsReported(found, blamed), failuresUnnamed: !changedNoCode(found) || undefined }
  const run = runs[0] ?? cutOffOnStart(found)[0]?.run
  if (!run) return undefined
  const check = nameOfRun(run)
  const what = run.failed
    ? reason('failures-unnamed', { check, count: run.failed })
    : reason('failures-uncounted', { check })
  return { ...resultOf(found, shortOfPassing(found), what, reason('step-show-names')), failuresUnnamed: true }
}

const flakyTests: Rule = (found) => {
  const unsteady = found.failures.find(({ conflict }) => conflict)?.run
  const name = found.tests.find(({ flaky }) => flaky)?.test ?? (unsteady && nameOfRun(unsteady))
  return name === undefined ? undefined : conflictResult(found.facts.criterion, oneLine(name, 120), detailsOf(found))
}

function passedInTheTask({ facts, failures }: Case): boolean {
  const ofTheTask = facts.runs.filter(({ onStartWith }) => !onStartWith)
  return failures.some(({ test }) => test && ofTheTask.some((run) => statusIn(run, test) === 'passed'))
}

/** By now all failures are old. That is no excuse where fixing them was the task, or the task has undone its own fix. */
const oldFailures: Rule = (found) => {
  const { failures, tests } = found
  const run = failures.at(-1)?.run
  if (!run) return undefined
  if (changedNoCode(found) || passedInTheTask(found)) return failedAsReported(found, run)
  const requested = tests.filter((test) => test.requested)
  if (requested.length > 0)
    return resultOf(found, 'fail', reason('failures-remain', named(requested)), reason('step-fix'))
  const unexcused = tests.filter(({ known }) => !known)
  if (unexcused.length === 0) return undefined
  const what = reason('only-old-failures', named(unexcused))
  return { ...resultOf(found, shortOfPassing(found), what, reason('step-waive-old')), onlyOldFailures: true }
}

const RULES = [
  toolFailedBefore,
  decidedByRows,
  failedUnderOtherOptions,
  newFailures,
  unnamedFailures,
  flakyTests,
  oldFailures,
]

/** The whole check ran to its end, other tests passed in it, and all that failed in it is excused. */
function passedBesideOld(
  { facts, byRows, tests }: Case,
  excused: FailureJudgement['excused'],
): CriterionResult | undefined {
  const fresh = freshRuns(facts)
  const row = fresh.map((run) => checkRowOf(facts, run)).findLast((each) => each?.checkRun && !each.checkRun.narrowed)
  const passed = row?.checkRun?.passed
  if (!row || !passed || !failedByTestsAlone(facts, row)) return undefined
  const excusedIds = new Set(tests.map(({ test }) => test))
  const isExcused = (run: RecordedRun): boolean =>
    isConclusive(run) && failingTests(run).every(({ id }) => excusedIds.has(id))
  if (tests.length === 0 || !fresh.filter((run) => isSameCall(row, run.row)).every(isExcused)) return undefined

  const { criterion } = facts
  return criterionResult(criterion, 'pass', reason('passed-beside-old', { check: nameOf(criterion), passed }), {
    ...excused,
    evidenceIds: [row.id],
    staleEvidenceIds: byRows.staleEvidenceIds,
    strength: strengthFor(criterion, row.strength),
    tested: { extent: 'whole', passed },
  })
}

/** The check without its rows that failed, now that each of their tests is excused or has passed since. */
function withoutFailedRows({ facts, byRows }: Case): CriterionResult {
  const isSettled = (row: Evidence): boolean =>
    failedByTestsAlone(facts, row) && !byRows.staleEvidenceIds.includes(row.id)
  return judgeEvidence(
    facts.criterion,
    facts.evidence.filter((row) => !isSettled(row)),
    facts.workspace,
  )
}

/** A check that passed by a run of its own, in which tests ran, has passed whole. */
function withExtent(facts: TestFacts, result: CriterionResult): CriterionResult {
  if (result.status !== 'pass') return result
  const rows = facts.runs.flatMap((run) => checkRowOf(facts, run) ?? [])
  const row = rows.findLast(({ id }) => result.evidenceIds.includes(id))
  return row ? { ...result, tested: { extent: 'whole', passed: row.checkRun?.passed } } : result
}

export function judgeFailures(facts: TestFacts): FailureJudgement {
  const { criterion, evidence, workspace } = facts
  const byRows = withExtent(facts, judgeEvidence(criterion, evidence, workspace))
  // A declared check is failed by its own runs alone.
  if (!isDetected(criterion) && byRows.status !== 'fail') return { result: byRows, awaitsExtent: false, excused: {} }

  const failures = failuresAmong(facts, freshRuns(facts))
  const found: Case = { facts, byRows, failures, tests: failingTestsOf(facts, failures) }
  for (const rule of RULES) {
    const result = rule(found)
    if (result) return { result, awaitsExtent: false, excused: {} }
  }

  const note: Note = { code: 'old-failures', reason: reason('old-failures-excused', named(found.tests)) }
  const excused = found.tests.length > 0 ? { notes: [note], failures: found.tests } : {}
  const rest = byRows.status === 'fail' ? (passedBesideOld(found, excused) ?? withoutFailedRows(found)) : byRows
  const result = { ...rest, ...remarks(excused) }
  return { result, awaitsExtent: result.status === 'unknown' && isDetected(criterion), excused }
}
