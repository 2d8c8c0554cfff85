// For a detected check that has not passed as it is written: did the tests that bear on the change pass on this code?
import { isWithin, withoutProse, type Change } from '../change.ts'
import { criterionResult, type CriterionResult, type ResultDetails } from '../criterion-result.ts'
import type { ErrorCode } from '../errors.ts'
import { nameOf, strengthFor } from './judge-evidence.ts'
import { RUN_LIMITS } from '../limits.ts'
import { advised, reason, type Reason } from '../reasons/reason.ts'
import type { RecordedRun } from '../test-run.ts'
import { filesRunBy, isLarge, missingFiles, relatedDemands, testsPassedIn, type Demand, type Suite } from './extent.ts'
import type { FailureJudgement } from './judge-failures.ts'
import { openFailures } from './open-failures.ts'
import { otherToolsOf } from './other-tools.ts'
import { filesAskedFor, filesRunInFull, isConclusive, repeats } from './standing-failures.ts'
import { checkRowOf, freshRuns, nameOfRun, staleness, type TestFacts } from './test-facts.ts'

export interface CheckedSuite extends Suite {
  /** The check is nothing but test runners, so other runs of all its tests can stand for it. */
  onlyTests: boolean
  /** The same, but for the builds that it begins with. */
  onlyBuildsAndTests: boolean
  /** It builds before it tests, so a runner that is started without it may test an old build. */
  builds: boolean
  /** The linters and type checkers that it runs besides. */
  otherTools: readonly string[]
  /** The test files that the person asked to be fixed. */
  requested: readonly string[]
  /** The check with the option that makes it go on past a failing test, where it has one. */
  commandToTheEnd?: string
  /** The command line that runs these test files, or the tests of these packages. */
  commandFor(files: readonly string[], packages?: readonly string[]): string | undefined
}

interface Case {
  facts: TestFacts
  suite: CheckedSuite
  judgement: FailureJudgement
  /** Fresh runs whose passes can be believed. */
  runs: RecordedRun[]
  /** The test files that they ran in full. */
  ran: Set<string>
}

function mayTestOldBuild({ criterion, ownRunners }: TestFacts, suite: CheckedSuite, run: RecordedRun): boolean {
  if (run.build !== undefined) return run.build === 'missing'
  return suite.builds && ownRunners.includes(run.runner) && run.launcher !== criterion.specification.command
}

/** A runner such as CTest has no test files to count. It stands for a check that we cannot look into. */
function isWholeByItself({ facts }: Case, { selection, language }: RecordedRun): boolean {
  const changedLanguages = withoutProse(facts.change).flatMap((file) => file.language ?? [])
  const hasNoFiles = selection.whole && selection.files.length === 0
  return hasNoFiles && facts.ownRunners.length === 0 && changedLanguages.every((each) => each === language)
}

/** A run of every test that still is not the check has dropped or changed one of its options. */
function differsInOptions({ facts }: Case, run: RecordedRun): boolean {
  const isEveryTest = run.selection.whole && isWithin(run.folder, facts.criterion.covers?.folder ?? '')
  const row = checkRowOf(facts, run)?.checkRun
  // Which of CMake's configurations is tested was only our guess.
  const differsInBuild = row?.reasonData?.code === 'ran-leaving-out' || run.runner === 'ctest'
  return isEveryTest && row?.narrowed === true && !(run.build === 'current' && differsInBuild)
}

function runsThatMakeTheWhole(found: Case): RecordedRun[] | undefined {
  const { suite } = found
  const runs = found.runs.filter(({ build }) => suite.onlyTests || (suite.onlyBuildsAndTests && build === 'current'))
  const alone = runs.findLast((run) => isWholeByItself(found, run))
  if (alone) return [alone]
  const parts = runs.filter((run) => !differsInOptions(found, run))
  const ran = filesRunBy(parts)
  return suite.files.length > 0 && suite.files.every((file) => ran.has(file)) ? parts : undefined
}

/** The files of tests that failed earlier in the task and have not run since. Undefined where they are not known. */
function filesToRetest({ facts, suite, runs }: Case): string[] | undefined {
  const places = openFailures(facts, runs).map(({ run, test }) =>
    test?.file === undefined ? filesAskedFor(run) : [test.file],
  )
  if (places.some((paths) => paths.length === 0)) return undefined
  const paths = [...new Set([...places.flat(), ...suite.requested])]
  return suite.files.filter((file) => paths.some((path) => isWithin(path, file)))
}

/** The ways to pass short of the whole suite, the least demanding last. */
function demandsOf(found: Case, change: Change): Demand[] {
  const retest = filesToRetest(found)
  if (!retest) return []
  const demands = relatedDemands(found.suite, change)
  if (retest.length === 0) return demands
  return demands.map(({ all, oneOf }) => ({ all: [...new Set([...all, ...retest])], oneOf }))
}

function passed(
  { facts, judgement }: Case,
  runs: readonly RecordedRun[],
  why: Reason,
  details: ResultDetails,
): CriterionResult {
  return criterionResult(facts.criterion, 'pass', why, {
    ...judgement.excused,
    ...details,
    evidenceIds: runs.map(({ row }) => row.id),
    staleEvidenceIds: judgement.result.staleEvidenceIds,
  })
}

function passedWhole(found: Case, runs: readonly RecordedRun[]): CriterionResult {
  const { criterion, ownRunners } = found.facts
  const count = testsPassedIn(runs) || runs.at(-1)?.passed
  const commands = [...new Set(runs.map(nameOfRun))].slice(0, RUN_LIMITS.failuresInRow)
  const weakest = runs.every(({ strength }) => strength === 'strong') && found.suite.onlyTests ? 'strong' : 'medium'
  return passed(found, runs, reason('whole-suite-passed', { commands, passed: count }), {
    strength: strengthFor(criterion, weakest),
    tested: { extent: 'whole', passed: count },
    // A script that we cannot look into may also build, or check types.
    warnings: ownRunners.length === 0 ? [reason('check-itself-not-run', { check: nameOf(criterion) })] : [],
  })
}

function passedRelated(found: Case): CriterionResult {
  const { facts, suite, ran } = found
  const check = nameOf(facts.criterion)
  const { failing, unproven } = otherToolsOf(facts, suite.otherTools, found.runs)
  if (failing.length > 0)
    return undecided(found, { code: 'evidence-missing', what: reason('other-tools-fail', { check, tools: failing }) })

  const files = new Set(suite.files.filter((file) => ran.has(file)))
  const runs = found.runs.filter((run) => filesRunInFull(run).some((file) => files.has(file)))
  const size = { passed: testsPassedIn(runs), files: files.size, of: suite.files.length }
  return passed(found, runs, reason('related-tests-passed', size), {
    strength: 'medium',
    tested: { extent: 'related', ...size },
    warnings: unproven.length > 0 ? [reason('other-tools-not-run', { check, tools: unproven })] : [],
  })
}

type Lack = { code: ErrorCode; what: Reason; step?: Reason }

/** Why a run does not count. Undefined where it does, as far as it goes. */
function whyNotCounted({ facts, suite }: Case, run: RecordedRun): Lack | undefined {
  const stale = staleness(facts, run)
  if (stale) return { code: 'evidence-stale', what: stale }
  const unclear = (cause: Reason): Lack => ({
    code: 'evidence-missing',
    what: reason('check-unclear', { check: nameOfRun(run), cause }),
  })
  if (!isConclusive(run))
    return unclear(run.outcome === 'pass' ? (run.doubt ?? reason('run-not-believed')) : run.reason)
  return mayTestOldBuild(facts, suite, run) ? unclear(reason('run-without-build')) : undefined
}

function undecided({ facts, judgement }: Case, { code, what, step }: Lack, command?: string): CriterionResult {
  const { criterion } = facts
  const stepToRun =
    command === undefined
      ? reason('step-run-check', { check: nameOf(criterion) })
      : reason('step-run-command', { command })
  const { evidenceIds, staleEvidenceIds } = judgement.result
  const details = { ...judgement.excused, evidenceIds, staleEvidenceIds, code, missing: command }
  return criterionResult(criterion, 'unknown', advised(what, step ?? stepToRun), details)
}

function lacksRelated(found: Case, demand: Demand): CriterionResult {
  const { facts, suite, ran } = found
  const files = missingFiles(demand, ran)
  const wanted = new Set(files)
  const last = facts.runs.findLast((run) => !run.onStartWith && filesAskedFor(run).some((file) => wanted.has(file)))
  const params = {
    files: files.slice(0, RUN_LIMITS.changedFilesKept),
    inPart: last !== undefined,
    othersPassed: ran.size > 0,
  }
  const notRun: Lack = { code: 'evidence-missing', what: reason('related-tests-missing', params) }
  // Files in which the runner finds no test must not be asked for again and again.
  const holdNoTest = last?.reason.code === 'no-test-ran'
  const command = holdNoTest ? undefined : suite.commandFor(files, ran.size === 0 ? demand.packages : undefined)
  return undecided(found, (last && whyNotCounted(found, last)) ?? notRun, command)
}

/** The check ran as it is written, and an excused failure kept it from its later steps. */
function stoppedAtOldFailure({ facts, judgement }: Case, run: RecordedRun): boolean {
  const row = checkRowOf(facts, run)?.checkRun
  const isExcused = judgement.excused.failures !== undefined
  return isExcused && row?.outcome === 'fail' && !row.narrowed && !staleness(facts, run)
}

/** A run whose output was cut takes nothing from an earlier one of the same tests on these files. */
function mostTellingRun({ facts, runs: believed }: Case): RecordedRun | undefined {
  const last = facts.runs.findLast(({ onStartWith }) => !onStartWith) ?? facts.runs.at(-1)
  return last?.outcome === 'unknown' ? (believed.findLast((run) => repeats(run, last)) ?? last) : last
}

/** The check's own rows say best what it lacks, unless its tests have since run in a way that does not resemble it. */
function lacksWhole(found: Case): CriterionResult {
  const { criterion, evidence, runs } = found.facts
  const last = mostTellingRun(found)
  const lastRow = evidence.findLast(({ criterionId }) => criterionId === criterion.id)
  if (last && stoppedAtOldFailure(found, last)) {
    const what = reason('stopped-at-old-failure', { check: nameOf(criterion) })
    const { commandToTheEnd } = found.suite
    const step = commandToTheEnd === undefined ? reason('step-fix') : undefined
    return undecided(found, { code: 'evidence-missing', what, step }, commandToTheEnd)
  }
  // A later look at the starting code, as under `git stash`, is not what went stale.
  const isOfStart = runs.some((run) => run !== last && run.onStartWith && checkRowOf(found.facts, run) === lastRow)
  const isRowLatest = lastRow !== undefined && !isOfStart && lastRow.observedAt >= (last?.row.observedAt ?? 0)
  if (!last || (isRowLatest && last.build !== 'missing')) return found.judgement.result
  const inPart: Lack = { code: 'evidence-missing', what: reason('ran-only-some', { check: nameOfRun(last) }) }
  return undecided(found, whyNotCounted(found, last) ?? inPart)
}

/** A file counts as run in full where each test that was left out of it is an excused failure. */
function withExcusedLeftOut(run: RecordedRun, { excused }: FailureJudgement): RecordedRun {
  const { deselected } = run.selection
  const leftOut = excused.failures?.filter(({ test }) => deselected?.prefixes.some((prefix) => test.startsWith(prefix)))
  if (!deselected || leftOut?.length !== deselected.count) return run
  return { ...run, selection: { ...run.selection, files: deselected.files } }
}

/** `change` is the part that this check answers for. */
export function judgeExtent(
  facts: TestFacts,
  change: Change,
  suite: CheckedSuite,
  judgement: FailureJudgement,
): CriterionResult {
  const runs = freshRuns(facts)
    .map((run) => withExcusedLeftOut(run, judgement))
    .filter((run) => isConclusive(run) && run.passed !== 0 && !mayTestOldBuild(facts, suite, run))
  const found: Case = { facts, suite, judgement, runs, ran: filesRunBy(runs) }
  const whole = runsThatMakeTheWhole(found)
  if (whole) return passedWhole(found, whole)

  const demands = demandsOf(found, change)
  if (demands.some((demand) => missingFiles(demand, found.ran).length === 0)) return passedRelated(found)
  const least = demands.at(-1)
  if (!least) return lacksWhole(found)
  const related = lacksRelated(found, least)
  // A small suite of which nothing has passed is soon run whole.
  return isLarge(suite) || runs.length > 0 ? related : { ...lacksWhole(found), missing: related.missing }
}
