import { problemOfBaseline, type Contract } from '../../domain/contract.ts'
import { criterionResult, type CriterionResult } from '../../domain/criterion-result.ts'
import { isTestIntegrity, needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { judgeEvidence } from '../../domain/rules/judge-evidence.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { storedName } from '../../domain/redaction.ts'
import { isCurrent, type WorkspaceNow } from '../../domain/rules/freshness.ts'
import { onlyTriedTests, whyIdle } from '../../domain/rules/idle.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { aggregate } from '../../domain/verdict.ts'
import type { Verdict } from '../../domain/verification-run.ts'
import { changedFiles, type Snapshot } from '../../workspace/snapshot.ts'
import type { FollowedContract } from '../follow-work.ts'
import { judgeTestIntegrity } from '../integrity/test-integrity.ts'
import { ofAllWork } from '../integrity/work-elsewhere.ts'
import type { Ledger, Place } from '../ledger.ts'
import { requestsOf } from '../requests.ts'
import { captureTask, isSnapshot, startSnapshot, type Capture } from '../snapshots.ts'
import { checkJudge } from './judge-checks.ts'
import { isProbe, probeCriterion } from './probe-criteria.ts'
import { followTask } from './follow-task.ts'
import { isSetAside } from './set-aside.ts'
import type { Task } from './task.ts'
import { compareWorkspace } from './workspace-now.ts'

export interface Judgement {
  verdict: Verdict
  /** What looking at files showed. */
  probes: Evidence[]
  fingerprint?: string
  /** For a verdict that was kept: the branch on which it was given. */
  keptBranch?: string
  /** For a live task: its contract where its work is. */
  contract?: FollowedContract
  /** For a live task: whether no code has changed since the workspace had this fingerprint. */
  isCurrent?(fingerprint: string): boolean
  /** For a live task whose workspace can be read: its content, and the test runs on that. */
  today?: { snapshot: Snapshot; runs: RecordedRun[] }
}

/** The verdict of a task that is no longer live: its last run, with only a person's later decision added. */
export function keptVerdict({ contract, evidence, lastRun }: Task): Verdict {
  const isLaterDecision = ({ fact, source, observedAt }: Evidence): boolean =>
    fact.kind === 'user-confirmation' && source === 'user' && observedAt >= (lastRun?.startedAt ?? 0)
  const decidedSince = contract.criteria.some(({ kind }) => kind === 'manual') && evidence.some(isLaterDecision)
  if (lastRun?.contractRevision === contract.revision && !decidedSince) return lastRun

  const timeless: WorkspaceNow = { now: 0, hasWorkspace: false, changedSince: () => undefined }
  const results = contract.criteria.map((criterion) => {
    const isManual = criterion.kind === 'manual'
    const kept = lastRun?.results.find(({ criterionId }) => criterionId === criterion.id)
    return kept && !(isManual && decidedSince) ? kept : judgeEvidence(criterion, isManual ? evidence : [], timeless)
  })
  const wasIdle = (lastRun?.status ?? 'not-run') === 'not-run' && !decidedSince
  return aggregate(contract, results, { idle: wasIdle ? reason('nothing-done') : undefined, change: lastRun?.changes })
}

function keptJudgement(task: Task): Judgement {
  const { fingerprint, branch } = task.lastRun ?? {}
  return { verdict: keptVerdict(task), probes: [], fingerprint, keptBranch: branch }
}

/** Every path that differs from the start, the ignored ones included; or why that is not known. */
async function changedPaths(
  ledger: Ledger,
  contract: Contract,
  evidence: readonly Evidence[],
  capture: Capture,
): Promise<string[] | Reason> {
  if (!isSnapshot(capture)) return capture.cause
  const start = await startSnapshot(ledger, contract)
  if (!start) return problemOfBaseline(contract) ?? reason('no-baseline')
  if (start.lacksIgnored || capture.lacksIgnored) return reason('too-many-ignored')
  const outputs = evidence.map(({ workspaceState }) => workspaceState.ownOutputs)
  return changedFiles(start, capture)
    .filter(({ path, after = '' }) => !outputs.some((written) => written?.[storedName(path)] === after))
    .map(({ path }) => path)
}

const EARLY_ENDS = new Map([
  ['error', 'model-error'],
  ['max-tokens', 'max-tokens'],
  ['blocked', 'task-blocked'],
] as const)

/** A turn that the model did not finish fails nothing, but explains why work is missing. */
function earlyEnd(evidence: readonly Evidence[]): Reason[] {
  const fact = evidence.findLast((row) => row.fact.kind === 'turn')?.fact
  const code = fact?.kind === 'turn' ? EARLY_ENDS.get(fact.reasonKind as 'error') : undefined
  return code ? [reason('turn-ended-early', { code })] : []
}

export interface JudgeOptions {
  /** A capture that the caller has just taken. */
  capture?: Capture
  /** A person asked for a verification. */
  asked?: boolean
}

/** Never writes, and runs no check. */
export async function judgeTask(
  ledger: Ledger,
  stored: Task,
  { programs }: Place,
  options: JudgeOptions = {},
): Promise<Judgement> {
  if (!stored.isLive) return keptJudgement(stored)
  const task = await followTask(ledger, stored, programs)
  const { contract, evidence, lastRun } = task
  const capture = options.capture ?? (await captureTask(ledger, contract, programs))
  const now = isSnapshot(capture) ? capture : undefined
  if (now && !options.asked && (await isSetAside(ledger, task, now))) return keptJudgement(stored)
  const comparison = await compareWorkspace(ledger, contract, evidence, capture)
  const checks = await checkJudge(ledger, programs, task, comparison, now)
  const probes: Evidence[] = []

  async function judgeCriterion(criterion: Criterion): Promise<CriterionResult> {
    if (needsRun(criterion)) return checks.judge(criterion)
    if (isProbe(criterion)) {
      const site = {
        contract,
        fingerprint: now?.fingerprint,
        changedPaths: () => changedPaths(ledger, contract, evidence, capture),
      }
      const { result, row } = await probeCriterion(criterion, site)
      if (row) probes.push(row)
      return result
    }
    if (!isTestIntegrity(criterion)) return judgeEvidence(criterion, evidence, comparison.strict)
    if (isSnapshot(capture))
      return judgeTestIntegrity({ ledger, programs, now: capture }, contract, criterion, evidence)
    const why = reason('workspace-cannot-be-read', { cause: capture.cause })
    return criterionResult(criterion, 'unknown', why, { code: 'evidence-missing' })
  }

  const results: CriterionResult[] = []
  for (const criterion of contract.criteria) results.push(await judgeCriterion(criterion))
  const { change } = comparison
  const asked = options.asked === true || (lastRun?.source ?? 'passive') !== 'passive'
  const done = {
    criteria: contract.criteria,
    results,
    evidence,
    change,
    mayHaveWritten: task.epoch > 0 || asked,
    asked,
  }
  const mayBeQuestion = checks.freshRuns.length > 0 && onlyTriedTests(done)
  const idle = whyIdle({ ...done, requests: mayBeQuestion ? await requestsOf(ledger, contract) : undefined })
  const warnings = [...checks.warnings, ...earlyEnd(evidence)]
  const ofCheckout = aggregate(contract, results, { idle, change, warnings, notes: checks.notes })
  const activity = { evidence, change, hasWritten: task.epoch > 0 }
  const verdict = now ? await ofAllWork({ ledger, programs, now }, contract, ofCheckout, activity) : ofCheckout
  const today = now && { snapshot: now, runs: checks.freshRuns }
  return {
    verdict,
    probes: idle ? [] : probes,
    fingerprint: now?.fingerprint,
    isCurrent: (fingerprint) => isCurrent(comparison.lenient, fingerprint),
    today,
    contract,
  }
}
