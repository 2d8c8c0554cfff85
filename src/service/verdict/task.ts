import { existsSync } from 'node:fs'
import { isOpen, type Contract } from '../../domain/contract.ts'
import type { Disposition } from '../../domain/disposition.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import type { Ledger, Place } from '../ledger.ts'
import { newestOfWorkspace } from '../find-task.ts'

/** A task as one transaction saw it. */
export interface Task {
  contract: Contract
  evidence: Evidence[]
  disposition: Disposition | undefined
  lastRun: VerificationRun | undefined
  /** Judged against the workspace as it is now; otherwise it keeps its last run. */
  isLive: boolean
  /** It would be live, but a person has accepted it, and it keeps the verdict that they saw. */
  isAccepted?: boolean
  /** How many calls that may write its session has made. */
  epoch: number
}

/** These rows are remarks on the work, and no work. */
const REMARKS = new Set(['feedback', 'decision', 'user-confirmation'])

/** Its last run is of today's demands, and nothing has been done since. */
export function isAllJudged({ contract, evidence, lastRun }: Pick<Task, 'contract' | 'evidence' | 'lastRun'>): boolean {
  if (lastRun?.contractRevision !== contract.revision) return false
  const judgedAt = lastRun.finishedAt ?? lastRun.startedAt
  return !evidence.some(({ observedAt, fact }) => observedAt > judgedAt && !REMARKS.has(fact.kind))
}

export function readTask(sidecar: Sidecar, id: ContractId, sessionId: string | undefined): Task {
  const contract = sidecar.contract(id)
  const root = contract.scope.workspaceRoot
  const isCurrent =
    (isOpen(contract) && contract.sessionId === sessionId) ||
    (root !== '' && newestOfWorkspace(sidecar, root)?.id === id)
  const couldBeLive = isCurrent && !contract.backfilled && (root === '' || existsSync(root))
  const [disposition, lastRun] = [sidecar.disposition(id), sidecar.latestRun(id)]
  const isSettled =
    disposition?.status === 'accepted' &&
    contract.closedAt !== undefined &&
    lastRun?.contractRevision === contract.revision
  return {
    contract,
    evidence: sidecar.evidence(id),
    disposition,
    lastRun,
    isLive: couldBeLive && !isSettled,
    isAccepted: couldBeLive && isSettled,
    epoch: sidecar.tables.get('session_cursors', contract.sessionId)?.epoch ?? 0,
  }
}

export const loadTask = (ledger: Ledger, id: ContractId, place: Place): Promise<Task> =>
  ledger.store.read(({ sidecar }) => readTask(sidecar, id, place.sessionId))
