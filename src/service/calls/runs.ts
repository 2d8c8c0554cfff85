// From a call to its runs: what it showed for each check, and each test run in it, whether or not that resembles a check.
import { basename, join } from 'node:path'
import { assessPlannedRun, testRunsOf } from '../../checks/assess.ts'
import type { PlannedRun, PlannedTests } from '../../checks/line.ts'
import { programOf, stepsOf } from '../../checks/shell/flow.ts'
import type { RunAssessment } from '../../checks/types.ts'
import { unbound } from '../../domain/binding.ts'
import type { CommandCriterion } from '../../domain/criterion.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { TestRun } from '../../domain/test-run.ts'
import type { Programs } from '../../workspace/programs.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import { needsNoBuild, unbuiltSource, type RanTests } from '../integrity/unbuilt-source.ts'
import type { Ledger } from '../ledger.ts'
import { startSnapshot } from '../snapshots.ts'
import {
  addedBesideStart,
  driverOfTheTask,
  lostByTheChange,
  untouchedByTask,
  type Comparison,
} from './against-start.ts'
import { againstLimits, withReport } from './assess-criterion.ts'
import { buildStateOf } from './builds.ts'
import type { Call, TestedCode } from './call.ts'
import { fileEndedEarly, nothingMade, withKnownEnd } from './hollow-pass.ts'
import { criterionOf } from './plan-call.ts'
import { backdatedSource } from './stale-build.ts'

export interface CheckOutcome extends TestedCode {
  criterion: CommandCriterion
  effects: PlannedRun
  run: RunAssessment
}

export interface TestOutcome extends TestedCode {
  effects: PlannedTests
  run: TestRun
  onStartWith?: string[]
  /** In these files, a test that the run does not name has passed. */
  untouched: string[]
}

interface Context {
  ledger: Ledger
  programs: Programs
  call: Call
}

/** What a check's run and a test run have in common, as far as the workspace can cast doubt on them. */
interface Claim extends Pick<TestRun, 'outcome' | 'missingModule'> {
  drivers: readonly string[]
  /** The programs that it starts. */
  starts: readonly string[]
  /** Where node:test ran, if it did. */
  nodeTestFolder: string | undefined
  /** Its runs of tests. */
  tests: readonly RanTests[]
}

const unbuiltBefore = ({ unbuilt }: Call, tests: readonly RanTests[]): Reason | undefined =>
  tests.map(({ step }) => unbuilt?.get(step.index)).find(Boolean)

async function comparisonWith(
  { ledger, programs, call }: Context,
  tested: Snapshot | undefined,
): Promise<Comparison | undefined> {
  const { contract } = call
  const start = tested && (await startSnapshot(ledger, contract))
  return start && { ledger, programs, contract, start, tested }
}

/** Why the tests that the run reports as passing may not have passed on this code. */
async function whyUnproven(
  { call }: Context,
  claim: Claim,
  comparison: Comparison | undefined,
): Promise<Reason | undefined> {
  if (comparison) {
    const driver = driverOfTheTask(comparison, claim.drivers)
    if (driver) return reason('driver-of-the-task', { path: driver })
    const backdated = await backdatedSource(comparison.ledger, call.contract, claim.starts, comparison.tested)
    if (backdated) return reason('source-backdated', { path: backdated })
    const unbuilt = (await unbuiltSource(comparison, claim.tests)) ?? unbuiltBefore(call, claim.tests)
    if (unbuilt) return unbuilt
  }
  return claim.nodeTestFolder === undefined ? undefined : fileEndedEarly(claim.nodeTestFolder, call.output)
}

/** Why a failure lies with the machine, and not with the change. */
async function whyTrouble(
  { call }: Context,
  claim: Claim,
  failed: number | undefined,
  comparison: Comparison | undefined,
): Promise<Reason | undefined> {
  if (claim.outcome !== 'fail') return undefined
  if (call.denied && !failed) return reason('sandbox-refused-write')
  const name = claim.missingModule
  if (name === undefined || (comparison && (await lostByTheChange(comparison, name)))) return undefined
  return reason('module-not-installed', { name })
}

function claimOfCheck({ attempt }: PlannedRun, run: RunAssessment, tests: readonly TestOutcome[]): Claim {
  // A stand-in for one of its runners. The check's own scripts are for `test-integrity` to guard.
  const runners = new Set(attempt.workers.filter(({ reader }) => reader).map(programOf))
  const drivers = tests.flatMap((each) => each.run.drivers).filter((path) => runners.has(basename(path)))
  return {
    ...run,
    drivers,
    starts: attempt.targets.flatMap(stepsOf).map(programOf),
    nodeTestFolder: attempt.workers.find(({ reader }) => reader?.name === 'node:test')?.cwd,
    tests: run.passed ? tests.map((each) => ({ ...each.run, step: each.effects.execution.step })) : [],
  }
}

function withItsReport(
  { reports }: Call,
  planned: PlannedRun,
  { specification }: CommandCriterion,
  run: RunAssessment,
): RunAssessment {
  if (specification.kind !== 'test-report' || !specification.reportPath) return run
  // With another writer in the line, only the check's own status shows that the report is its work.
  const mayBeAnothers = planned.actsBefore && run.ownExitCode === undefined && run.outcome === 'unknown'
  return withReport(run, specification.reportPath, mayBeAnothers ? undefined : reports?.get(planned.checkId))
}

/** Why a run of a few tests failed although none did, as when their names were mistyped. */
function whyNoTestFailed(
  { attempt }: PlannedRun,
  run: RunAssessment,
  tests: readonly TestOutcome[],
): Reason | undefined {
  if (run.outcome !== 'fail' || !run.narrowed) return undefined
  const steps = new Set(attempt.targets.flatMap(stepsOf))
  const own = tests.filter(({ effects }) => steps.has(effects.execution.step)).map((each) => each.run)
  const mistyped = own.find(({ reason: why }) => why.code === 'ran-no-test-file')
  return own.some(({ outcome }) => outcome === 'fail') ? undefined : mistyped?.reason
}

async function checkOutcome(
  context: Context,
  planned: PlannedRun,
  tests: readonly TestOutcome[],
): Promise<CheckOutcome | undefined> {
  const { call } = context
  const criterion = criterionOf(call, planned)
  const { specification } = criterion
  const code = call.codeOf(planned)
  call.content.snapshot = code.snapshot ?? call.before ?? call.content.snapshot
  const expected = specification.kind === 'command-exit' ? { expectExitCode: specification.expectExitCode } : {}
  let run = assessPlannedRun(planned, withKnownEnd(planned.attempt.line, call.output), expected)
  if (call.fault) run = { ...run, ...call.fault, outcome: 'unknown', complete: false }
  else if (!run.executed) return undefined

  const comparison = await comparisonWith(context, code.snapshot)
  const claim = claimOfCheck(planned, run, tests)
  const trouble = await whyTrouble(context, claim, run.failed, comparison)
  if (trouble) run = { ...run, outcome: 'unknown', errorCode: 'verification-command-failed', reason: trouble }
  const mistake = whyNoTestFailed(planned, run, tests)
  if (mistake) run = { ...run, outcome: 'unknown', reason: mistake }
  run = withItsReport(call, planned, criterion, run)
  if (run.outcome === 'pass' && !run.narrowed) {
    const doubt =
      (await whyUnproven(context, claim, comparison)) ?? (run.passed ? undefined : nothingMade(planned, call.output))
    if (doubt) run = { ...run, outcome: 'unknown', complete: false, reason: doubt }
  }
  return { ...code, criterion, effects: planned, run: againstLimits(specification, run) }
}

/** A run that cannot be believed keeps its visible failures, and loses its passes. */
async function believed(
  context: Context,
  { execution }: PlannedTests,
  run: TestRun,
  comparison: Comparison | undefined,
): Promise<TestRun> {
  const { fault, contract } = context.call
  const claim: Claim = {
    ...run,
    starts: run.command.split(' ', 1),
    nodeTestFolder: run.runner === 'node:test' ? join(contract.scope.workspaceRoot, run.folder) : undefined,
    tests: [{ ...run, step: execution.step }],
  }
  const trouble = fault?.reason ?? (await whyTrouble(context, claim, run.failed, comparison))
  if (trouble) return { ...run, outcome: 'unknown', reason: trouble, trustworthy: false }
  const doubt = run.outcome === 'unknown' ? undefined : await whyUnproven(context, claim, comparison)
  if (!doubt) return run
  return run.outcome === 'pass'
    ? { ...run, outcome: 'unknown', reason: doubt, trustworthy: false }
    : { ...run, trustworthy: false, doubt }
}

/** A run of the starting code on a build of the change would make each new failure look old. */
async function withItsBuild(
  { ledger, call }: Context,
  planned: PlannedTests,
  { run, binding, onStartWith }: TestOutcome,
  comparison: Comparison | undefined,
): Promise<TestRun> {
  const state = await buildStateOf(ledger, call, planned, run.runner, binding.fingerprint)
  if (state === undefined) return run
  if (state === 'current') return { ...run, build: 'current' }
  if (onStartWith) return state === 'other' ? { ...run, trustworthy: false, doubt: reason('run-without-build') } : run
  return comparison && (await needsNoBuild(comparison, { ...run, step: planned.execution.step }))
    ? { ...run, build: 'unneeded' }
    : run
}

async function testOutcomes(context: Context, planned: PlannedTests): Promise<TestOutcome[]> {
  const { call } = context
  const code: TestedCode = planned.stashed ? { binding: unbound(reason('ran-on-stash')) } : call.codeOf(planned)
  call.content.snapshot = code.snapshot ?? call.before ?? call.content.snapshot
  const isBuilt = (await buildStateOf(context.ledger, call, planned, '', code.binding.fingerprint)) === 'current'
  const execution = { ...planned.execution, isBuilt }
  const runs = testRunsOf({ ...planned, execution }, withKnownEnd(execution.line, call.output))
  if (runs.length === 0) return []

  // A run that is known only from a log is tied to today's content so that its failure stands, not as a fact.
  const bound = code.binding.fingerprint === undefined ? undefined : code.snapshot
  const comparison = await comparisonWith(context, planned.stashed ? call.before : bound)
  const onStartWith = comparison && (await addedBesideStart(comparison, planned.stashed))
  const isUntouched = comparison && (await untouchedByTask(comparison))
  const outcomes: TestOutcome[] = []
  for (const run of runs) {
    const untouched = isUntouched ? run.selection.files.filter(isUntouched) : []
    const shown = await believed(context, planned, run, comparison)
    const outcome = { ...code, effects: planned, run: shown, onStartWith, untouched }
    outcomes.push({ ...outcome, run: await withItsBuild(context, planned, outcome, comparison) })
  }
  return outcomes
}

/** Under a stash it tested the starting code, which its test runs say. It is no attempt at the check. */
function ranUnderStash({ attempt }: PlannedRun, tests: readonly TestOutcome[], { plan }: Call): boolean {
  const steps = new Set(attempt.targets.flatMap(stepsOf))
  const own = plan.tests.filter(({ execution }) => steps.has(execution.step))
  return own.length > 0 && own.every((each) => each.stashed && tests.some(({ effects }) => effects === each))
}

export async function runsOf(
  ledger: Ledger,
  programs: Programs,
  call: Call,
): Promise<{ checks: CheckOutcome[]; tests: TestOutcome[] }> {
  const context = { ledger, programs, call }
  const checks: CheckOutcome[] = []
  const tests: TestOutcome[] = []
  for (const planned of call.plan.tests) tests.push(...(await testOutcomes(context, planned)))
  for (const planned of call.plan.runs) {
    if (ranUnderStash(planned, tests, call)) continue
    const outcome = await checkOutcome(context, planned, tests)
    if (outcome) checks.push(outcome)
  }
  return { checks, tests }
}
