import { existsSync } from 'node:fs'
import { isOpen, type Contract } from '../../domain/contract.ts'
import { decidesVerdict, isTestIntegrity, needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Disposition } from '../../domain/disposition.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { judgeEvidence, type WorkspaceNow } from '../../domain/judge-evidence.ts'
import { aggregate } from '../../domain/verdict.ts'
import type { CriterionResult, Verdict, VerificationRun } from '../../domain/verification-run.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import { changedFiles } from '../../workspace/snapshot.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, storedSnapshot, type Capture } from '../snapshots.ts'
import { newestOfWorkspace } from '../tasks/find-task.ts'
import { compareWorkspace } from './workspace-now.ts'
import { isProbe, probeCriterion } from './probe-criteria.ts'
import { judgeTestIntegrity } from '../integrity/test-integrity.ts'

/** A task as one transaction saw it. */
export interface Task {
  contract: Contract
  evidence: Evidence[]
  disposition: Disposition | undefined
  lastRun: VerificationRun | undefined
  /** Judged against the workspace as it is now; otherwise it keeps its last run. */
  isLive: boolean
  /** How many calls that may write its session has made. */
  epoch: number
}

export function readTask(sidecar: Sidecar, id: ContractId, sessionId: string | undefined): Task {
  const contract = sidecar.contract(id)
  const root = contract.scope.workspaceRoot
  const isCurrent =
    (isOpen(contract) && contract.sessionId === sessionId) ||
    (root !== '' && newestOfWorkspace(sidecar, root)?.id === id)
  return {
    contract,
    evidence: sidecar.evidence(id),
    disposition: sidecar.disposition(id),
    lastRun: sidecar.latestRun(id),
    isLive: isCurrent && !contract.backfilled && (root === '' || existsSync(root)),
    epoch: sidecar.tables.get('session_cursors', contract.sessionId)?.epoch ?? 0,
  }
}

export const loadTask = (ledger: Ledger, id: ContractId, place: Place): Promise<Task> =>
  ledger.store.read(({ sidecar }) => readTask(sidecar, id, place.sessionId))

export interface Judgement {
  verdict: Verdict
  /** What looking at files showed. */
  probes: Evidence[]
  fingerprint?: string
}

/** The verdict of a task that is no longer live: its last run, with only a person's later decision taken in. */
export function keptVerdict({ contract, evidence, lastRun }: Task): Verdict {
  const decidedSince =
    contract.criteria.some(({ kind }) => kind === 'manual') &&
    evidence.some(
      ({ fact, source, observedAt }) =>
        fact.kind === 'user-confirmation' && source === 'user' && observedAt >= (lastRun?.startedAt ?? 0),
    )
  if (lastRun?.contractRevision === contract.revision && !decidedSince) return lastRun
  const timeless: WorkspaceNow = { now: 0, hasWorkspace: false, changedSince: () => undefined }
  const results = contract.criteria.map(
    (criterion) =>
      (criterion.kind === 'manual' && decidedSince
        ? undefined
        : lastRun?.results.find(({ criterionId }) => criterionId === criterion.id)) ??
      judgeEvidence(criterion, criterion.kind === 'manual' ? evidence : [], timeless),
  )
  return aggregate(contract, results, (lastRun?.status ?? 'not-run') === 'not-run' && !decidedSince)
}

/** The task changed nothing and ran no check. */
function isIdle({ contract, evidence, lastRun, epoch }: Task, workspace: WorkspaceNow, asked: boolean): boolean {
  const from = contract.baseline?.fingerprint
  const changed = from === undefined || workspace.problem ? epoch > 0 : workspace.changedSince(from)?.length !== 0
  const hasManual = contract.criteria.some(({ kind }) => kind === 'manual')
  const checked = evidence.some(
    ({ criterionId, source }) => criterionId !== undefined || (hasManual && source === 'user'),
  )
  // A question must not fail over the project's standing criteria, but what a person asks about is answered.
  const wanted = (criterion: Criterion): boolean =>
    asked || criterion.addedBy === 'person' || (lastRun?.source ?? 'passive') !== 'passive'
  const looked = contract.criteria.some(
    (criterion) =>
      decidesVerdict(criterion) && !needsRun(criterion) && !isTestIntegrity(criterion) && wanted(criterion),
  )
  return !changed && !checked && !looked
}

export interface JudgeOptions {
  /** A capture that the caller has just taken. */
  capture?: Capture
  /** A person asked for a verification. */
  asked?: boolean
}

/** Never writes. */
export async function judgeTask(
  ledger: Ledger,
  task: Task,
  place: Place,
  options: JudgeOptions = {},
): Promise<Judgement> {
  if (!task.isLive) return { verdict: keptVerdict(task), probes: [], fingerprint: task.lastRun?.fingerprint }
  const { contract, evidence } = task
  const capture = options.capture ?? (await captureTask(ledger, contract, place.programs))
  const workspace = await compareWorkspace(ledger, contract, evidence, capture)
  const fingerprint = isSnapshot(capture) ? capture.fingerprint : undefined
  const probes: Evidence[] = []

  async function changedPaths(): Promise<string[]> {
    const baseline = await storedSnapshot(ledger, contract.id, contract.baseline?.fingerprint)
    if (!baseline || !isSnapshot(capture))
      throw new Error(workspace.problem ?? contract.baseline?.problem ?? 'the task has no baseline')
    const outputs = evidence.map(({ workspaceState }) => workspaceState.ownOutputs)
    return changedFiles(baseline, capture)
      .filter(({ path, after = '' }) => !outputs.some((written) => written?.[path] === after))
      .map(({ path }) => path)
  }

  async function judgeCriterion(criterion: Criterion): Promise<CriterionResult> {
    if (isProbe(criterion)) {
      const { result, row } = await probeCriterion(criterion, { contract, fingerprint, changedPaths })
      if (row) probes.push(row)
      return result
    }
    if (!isTestIntegrity(criterion)) return judgeEvidence(criterion, evidence, workspace)
    if (isSnapshot(capture))
      return judgeTestIntegrity({ ledger, programs: place.programs, now: capture }, contract, criterion, evidence)
    const note = `the workspace cannot be read: ${capture.problem}.`
    return {
      criterionId: criterion.id,
      status: 'unknown',
      evidenceIds: [],
      staleEvidenceIds: [],
      conflict: false,
      code: 'evidence-missing',
      note,
    }
  }

  const results: CriterionResult[] = []
  for (const criterion of contract.criteria) results.push(await judgeCriterion(criterion))
  const idle = isIdle(task, workspace, options.asked ?? false)
  return { verdict: aggregate(contract, results, idle), probes: idle ? [] : probes, fingerprint }
}
