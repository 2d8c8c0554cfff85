// For a detected check that has not passed as it is written: did the tests that bear on the change pass on this code?
import { isWithin, withoutProse, type Change } from '../change.ts'
import { criterionResult, type CriterionResult, type ResultDetails } from '../criterion-result.ts'
import { nameOf, strengthFor } from '../judge-evidence.ts'
import { RUN_LIMITS } from '../limits.ts'
import { advised, reason, type Reason } from '../reasons/reason.ts'
import type { RecordedRun } from '../test-run.ts'
import { filesRunBy, missingFiles, relatedDemands, testsPassedIn, type Demand, type Suite } from './extent.ts'
import {
  checkRowOf,
  commandOf,
  failuresAmong,
  staleness,
  type FailureJudgement,
  type TestFacts,
} from './judge-failures.ts'
import { sinceWhen } from './old-failures.ts'
import { filesAskedFor, filesRunInFull, isConclusive, retests } from './standing-failures.ts'

export interface CheckedSuite extends Suite {
  /** The check is nothing but test runners, so other runs of all its tests can stand for it. */
  onlyTests: boolean
  /** It builds before it tests, so a runner that is started without it may test an old build. */
  builds: boolean
  /** The command line that runs these test files, or the tests of these packages. */
  commandFor(files: readonly string[], packages?: readonly string[]): string | undefined
}

interface Scene {
  facts: TestFacts
  suite: CheckedSuite
  judgement: FailureJudgement
  /** Fresh runs whose passes can be believed. */
  runs: RecordedRun[]
  ran: Set<string>
}

/** It went through the check's own script, with its build. */
const isThroughCheck = ({ criterion }: TestFacts, { launcher }: RecordedRun): boolean =>
  launcher !== undefined && launcher === criterion.specification.command

function usableRuns(facts: TestFacts, suite: CheckedSuite): RecordedRun[] {
  return facts.runs.filter(
    (run) =>
      staleness(facts, run) === undefined &&
      isConclusive(run) &&
      run.passed !== 0 &&
      (!suite.builds || isThroughCheck(facts, run) || !facts.ownRunners.includes(run.runner)),
  )
}

/** A runner such as CTest has no test files to count. It stands for a check that we cannot look into. */
function isWholeByItself({ facts }: Scene, run: RecordedRun): boolean {
  const languages = withoutProse(facts.change).flatMap(({ language }) => language ?? [])
  return (
    run.selection.whole &&
    run.selection.files.length === 0 &&
    facts.ownRunners.length === 0 &&
    languages.every((language) => language === run.language)
  )
}

function runsThatMakeTheWhole(scene: Scene): RecordedRun[] | undefined {
  const { facts, suite, runs } = scene
  if (!suite.onlyTests) return undefined
  const alone = runs.findLast((run) => isWholeByItself(scene, run))
  if (alone) return [alone]
  // A run of every test that still is not the check has dropped or changed one of its options.
  const parts = runs.filter(
    (run) =>
      !(
        run.selection.whole &&
        isWithin(run.folder, facts.criterion.covers?.folder ?? '') &&
        checkRowOf(facts, run)?.checkRun?.narrowed
      ),
  )
  const ran = filesRunBy(parts)
  return suite.files.length > 0 && suite.files.every((file) => ran.has(file)) ? parts : undefined
}

/** Tests that failed earlier in the task and have not run since. Undefined where their files are not known. */
function filesToRetest({ facts, suite, runs }: Scene): string[] | undefined {
  const earlier = facts.runs.filter(({ onStartWith }) => onStartWith === undefined)
  const open = failuresAmong(facts, earlier).filter(
    (failure) =>
      !failure.conflict &&
      staleness(facts, failure.run) !== undefined &&
      !runs.some((run) => retests(run, failure)) &&
      !(failure.test && sinceWhen(failure.test, facts) === 'old'),
  )
  const files = open.map(({ run, test }) => (test?.file === undefined ? filesAskedFor(run) : [test.file]))
  return files.some((each) => each.length === 0)
    ? undefined
    : suite.files.filter((file) => files.some((each) => each.some((path) => isWithin(path, file))))
}

function passDetails({ judgement }: Scene, runs: readonly RecordedRun[]): ResultDetails {
  return {
    ...judgement.excused,
    evidenceIds: runs.map(({ row }) => row.id),
    staleEvidenceIds: judgement.result.staleEvidenceIds,
  }
}

function passedWhole(scene: Scene, runs: readonly RecordedRun[]): CriterionResult {
  const { criterion } = scene.facts
  const passed = testsPassedIn(runs) || runs.at(-1)?.passed
  const commands = [...new Set(runs.map(commandOf))].slice(0, RUN_LIMITS.failuresInRow)
  const strength = strengthFor(criterion, runs.every((run) => run.strength === 'strong') ? 'strong' : 'medium')
  const why = reason('whole-suite-passed', { commands, passed })
  return criterionResult(criterion, 'pass', why, {
    ...passDetails(scene, runs),
    strength,
    tested: { extent: 'whole', passed },
  })
}

function passedRelated(scene: Scene): CriterionResult {
  const { facts, suite, ran } = scene
  const inSuite = new Set(suite.files)
  const runs = scene.runs.filter((run) => filesRunInFull(run).some((file) => inSuite.has(file)))
  const size = {
    passed: testsPassedIn(runs),
    files: suite.files.filter((file) => ran.has(file)).length,
    of: suite.files.length,
  }
  return criterionResult(facts.criterion, 'pass', reason('related-tests-passed', size), {
    ...passDetails(scene, runs),
    strength: 'medium',
    tested: { extent: 'related', ...size },
  })
}

/** Why these files have no result: the last run that had them is out of date or unclear, or there was none. */
function whyMissing({ facts, ran }: Scene, files: readonly string[]): Pick<ResultDetails, 'code'> & { what: Reason } {
  const wanted = new Set(files)
  const last = facts.runs.findLast(
    (run) => run.onStartWith === undefined && filesAskedFor(run).some((file) => wanted.has(file)),
  )
  const stale = last && staleness(facts, last)
  if (stale) return { code: 'evidence-stale', what: stale }
  if (last?.outcome === 'unknown')
    return { code: 'evidence-missing', what: reason('check-unclear', { check: commandOf(last), cause: last.reason }) }
  const shown = files.slice(0, RUN_LIMITS.changedFilesKept)
  return {
    code: 'evidence-missing',
    what: reason('related-tests-missing', { files: shown, inPart: last !== undefined, othersPassed: ran.size > 0 }),
  }
}

function lacking(scene: Scene, demand: Demand): CriterionResult {
  const { facts, suite, judgement, ran } = scene
  const files = missingFiles(demand, ran)
  const command = suite.commandFor(files, ran.size === 0 ? demand.packages : undefined)
  const { what, code } = whyMissing(scene, files)
  const step =
    command === undefined
      ? reason('step-run-check', { check: nameOf(facts.criterion) })
      : reason('step-run-command', { command })
  const { evidenceIds, staleEvidenceIds } = judgement.result
  return criterionResult(facts.criterion, 'unknown', advised(what, step), {
    ...judgement.excused,
    evidenceIds,
    staleEvidenceIds,
    code,
    missing: command,
  })
}

/** The check's own rows say "has not been run", which would hide a run of its tests in another way. */
function withOtherRun({ facts, judgement }: Scene): CriterionResult {
  const { criterion, evidence } = facts
  const last = facts.runs.findLast(({ onStartWith }) => onStartWith === undefined) ?? facts.runs.at(-1)
  const lastRow = evidence.findLast(({ criterionId }) => criterionId === criterion.id)
  if (!last || (lastRow && lastRow.observedAt >= last.row.observedAt)) return judgement.result
  const stale = staleness(facts, last)
  const check = commandOf(last)
  const what =
    stale ??
    (isConclusive(last)
      ? reason('ran-only-some', { check })
      : reason('check-unclear', { check, cause: whyNotBelieved(last) }))
  return criterionResult(criterion, 'unknown', advised(what, reason('step-run-check', { check: nameOf(criterion) })), {
    ...judgement.excused,
    staleEvidenceIds: judgement.result.staleEvidenceIds,
    code: stale ? 'evidence-stale' : 'evidence-missing',
  })
}

const whyNotBelieved = (run: RecordedRun): Reason => (run.outcome === 'pass' ? reason('run-not-believed') : run.reason)

/** `change` is the part that this check answers for. */
export function judgeExtent(
  facts: TestFacts,
  change: Change,
  suite: CheckedSuite,
  judgement: FailureJudgement,
): CriterionResult {
  const runs = usableRuns(facts, suite)
  const scene: Scene = { facts, suite, judgement, runs, ran: filesRunBy(runs) }
  const whole = runsThatMakeTheWhole(scene)
  if (whole) return passedWhole(scene, whole)

  const retest = filesToRetest(scene)
  const demands = retest
    ? relatedDemands(suite, change).map((demand) => ({
        ...demand,
        all: [...new Set([...demand.all, ...retest])],
        packages: retest.length > 0 ? undefined : demand.packages,
      }))
    : []
  if (demands.some((demand) => missingFiles(demand, scene.ran).length === 0)) return passedRelated(scene)
  const least = demands.at(-1)
  if (!least) return withOtherRun(scene)
  const result = lacking(scene, least)
  // A small suite is soon run whole, and the check's own rows say best what went wrong with it.
  return suite.files.length > RUN_LIMITS.smallSuiteFiles || suite.isSlow || runs.length > 0
    ? result
    : { ...withOtherRun(scene), missing: result.missing }
}
