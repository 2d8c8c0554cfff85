// Gathers what the rules for test results need, and applies them to each check of a task.
import { withoutProse, type Change } from '../../domain/change.ts'
import { criterionResult, type CriterionResult } from '../../domain/criterion-result.ts'
import { isDetected, type CommandCriterion, type Criterion } from '../../domain/criterion.ts'
import { nameOf } from '../../domain/rules/judge-evidence.ts'
import type { Note } from '../../domain/notes.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { changeFor, runsFor } from '../../domain/rules/coverage.ts'
import { startsAnew, whyStale, type WorkspaceNow } from '../../domain/rules/freshness.ts'
import type { CheckedSuite } from '../../domain/rules/judge-extent.ts'
import { judgeFailures, type FailureJudgement } from '../../domain/rules/judge-failures.ts'
import { openFailures, withFailuresBeyond } from '../../domain/rules/open-failures.ts'
import { nameOfRun, type TestFacts } from '../../domain/rules/test-facts.ts'
import { standingFailures } from '../../domain/rules/standing-failures.ts'
import { withUnrunTests } from '../../domain/rules/unrun-tests.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { isTestByFolderOnly } from '../../integrity/role-of.ts'
import { isThrowaway } from '../../workspace/probe-scripts.ts'
import type { Programs } from '../../workspace/programs.ts'
import { projectFiles } from '../../workspace/project-files.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { NO_RERUNS, storedReruns } from '../reruns/stored.ts'
import { recordedRuns } from '../test-runs.ts'
import { NO_PAST, pastOf } from './history.ts'
import type { Task } from './task.ts'
import type { Comparison } from './workspace-now.ts'

export interface CheckJudge {
  judge(criterion: CommandCriterion): Promise<CriterionResult>
  /** Tests that fail on today's code, and that no check answers for. */
  warnings: Reason[]
  notes: Note[]
  /** The test runs on today's code, oldest first. */
  freshRuns: RecordedRun[]
}

async function testRunnersOf({ specification: { command } }: CommandCriterion, root: string): Promise<string[]> {
  if (command === undefined) return []
  const { resolveCheck } = await import('../../checks/resolve.ts')
  return resolveCheck(command, root, projectFiles()).testRunners
}

const freshAmong = (runs: readonly RecordedRun[], workspace: WorkspaceNow): RecordedRun[] =>
  runs.filter(
    (run) => !whyStale(run.row, { check: '', event: run.outcome }, { invalidateOnWorkspaceChange: true }, workspace),
  )

/** With only declared checks, or none, a failing test outside them decides nothing. It is still said. */
function failuresOutsideChecks(
  { contract, evidence }: Task,
  runs: readonly RecordedRun[],
  { strict }: Comparison,
): Reason[] {
  const { criteria } = contract
  const answeredFor = new Set(criteria.flatMap((criterion) => runsFor(criterion, criteria, evidence, runs)))
  const failures = standingFailures(freshAmong(runs, strict), (a, b) => startsAnew(a.row, b.row, strict))
  const outside = failures.filter(({ run, conflict }) => !conflict && !answeredFor.has(run))
  return [...Map.groupBy(outside, ({ run }) => run)].map(([run, own]) =>
    reason('failure-outside-checks', {
      check: nameOfRun(run),
      failures: own.flatMap(({ test }) => test?.id ?? []).slice(0, 20),
    }),
  )
}

/** A test that the task left at the top of the workspace is a script for trying things out. */
const isTrial = (file: string, change: Change): boolean =>
  !file.includes('/') && change.some(({ path, status }) => path === file && status === 'added')

const newTestsIn = (change: Change): Change =>
  change.filter(
    ({ path, status, role }) =>
      status === 'added' && role === 'test' && !isTestByFolderOnly(path) && !isThrowaway(path),
  )

async function byExtent(
  facts: TestFacts,
  criteria: readonly Criterion[],
  judgement: FailureJudgement,
  loadSuite: () => Promise<CheckedSuite>,
): Promise<CriterionResult> {
  const { criterion, change, runs } = facts
  const own = changeFor(criterion, criteria, change)
  if (own.length === 0 && withoutProse(change).length > 0)
    return criterionResult(criterion, 'not-applicable', reason('check-untouched', { check: nameOf(criterion) }))
  if (own.length === 0 && runs.length === 0) return judgement.result
  const [suite, { judgeExtent }] = await Promise.all([loadSuite(), import('../../domain/rules/judge-extent.ts')])
  return judgeExtent(facts, own, suite, judgement)
}

export async function checkJudge(
  ledger: Ledger,
  programs: Programs,
  task: Task,
  comparison: Comparison,
  now: Snapshot | undefined,
): Promise<CheckJudge> {
  const { contract, evidence } = task
  const { criteria, scope } = contract
  const { change } = comparison
  const allRuns = (await recordedRuns(ledger, evidence)).filter(({ scratch }) => !scratch)
  const past =
    change && allRuns.some(({ outcome }) => outcome === 'fail') ? await pastOf(ledger, task, allRuns, change) : NO_PAST
  const reruns = change && allRuns.length > 0 ? await storedReruns(ledger, contract, change) : NO_RERUNS

  async function factsOf(criterion: CommandCriterion): Promise<TestFacts> {
    const runs = runsFor(criterion, criteria, evidence, allRuns)
    return {
      ...past,
      onStart: [...past.onStart, ...reruns.onStart],
      criterion,
      evidence,
      runs,
      change: change ?? [],
      start: contract.baseline?.fingerprint,
      workspace: isDetected(criterion) ? comparison.lenient : comparison.strict,
      ownRunners: runs.length > 0 ? await testRunnersOf(criterion, scope.workspaceRoot) : [],
      allowsOld: ledger.config.verification.oldFailures === 'allow',
      flaky: reruns.flaky,
      compared: new Map(reruns.compared),
    }
  }

  async function judge(criterion: CommandCriterion): Promise<CriterionResult> {
    const facts = await factsOf(criterion)
    const judgement = judgeFailures(facts)
    const { command } = criterion.specification
    if (!isDetected(criterion) || !change || !now || command === undefined || wasRedacted(command))
      return judgement.result

    const loadSuite = async (): Promise<CheckedSuite> => {
      const { suiteOf } = await import('./suite.ts')
      return suiteOf({ ledger, programs, contract, evidence, now, change }, criterion, command)
    }
    const byRuns = judgement.awaitsExtent ? await byExtent(facts, criteria, judgement, loadSuite) : judgement.result
    const result = byRuns.status === 'pass' ? withUnrunTests(facts, byRuns, newTestsIn(change)) : byRuns
    if (!['pass', 'not-applicable'].includes(result.status) || openFailures(facts).length === 0) return result
    const { files, related } = await loadSuite()
    const cleared = new Set(result.status === 'pass' ? files : [])
    const tests = new Set(related.tests.filter((file) => !isTrial(file, change)))
    return withFailuresBeyond(facts, result, (file) => tests.has(file) && !cleared.has(file))
  }

  const warnings = failuresOutsideChecks(task, allRuns, comparison)
  return { judge, warnings, notes: reruns.notes, freshRuns: freshAmong(allRuns, comparison.lenient) }
}
