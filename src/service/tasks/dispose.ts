import { closesTask, type Disposition, type DispositionStatus } from '../../domain/disposition.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { LogRef } from '../../domain/primitives.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import type { Ledger, Place } from '../ledger.ts'
import { evidenceRow, storeProof } from '../rows.ts'
import { isSnapshot, captureTask, snapshotAttachments } from '../snapshots.ts'
import { judgeTask } from '../verdict/judge.ts'
import { recordRun } from '../verdict/record-run.ts'
import { isAllJudged, readTask, type Task } from '../verdict/task.ts'
import { newestOfWorkspace } from '../find-task.ts'

export interface Decision {
  status: DispositionStatus
  /** The disposition's revision that the person saw; 0 for none. */
  expectedRevision?: number
  noteRef?: LogRef
  /** Why, in the person's words. */
  reason?: string
}

/** It passed, has done nothing since, and the workspace has gone on to a later task. */
function passedBeforeLaterWork(sidecar: Sidecar, task: Task): boolean {
  const root = task.contract.scope.workspaceRoot
  const hasPassed = task.lastRun?.status === 'passed' && isAllJudged(task)
  return hasPassed && root !== '' && newestOfWorkspace(sidecar, root)?.id !== task.contract.id
}

/** An acceptance is of the task's own work, whatever came after it. Taking one back makes the task live again. */
function taskToDecide(sidecar: Sidecar, id: ContractId, place: Place, status: DispositionStatus): Task {
  const task = readTask(sidecar, id, place.sessionId)
  if (status !== 'accepted') return task.isAccepted ? { ...task, isLive: true } : task
  return passedBeforeLaterWork(sidecar, task) ? { ...task, isLive: false } : task
}

/** Records what a person thinks of the work. It decides manual criteria, and changes no other. */
export async function setDisposition(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  { status, expectedRevision, noteRef, reason }: Decision,
): Promise<Disposition> {
  const task = await ledger.store.read(({ sidecar }) => taskToDecide(sidecar, id, place, status))
  const capture = task.isLive ? await captureTask(ledger, task.contract, place.programs) : undefined
  const fingerprint = isSnapshot(capture) ? capture.fingerprint : task.lastRun?.fingerprint
  const attachments = isSnapshot(capture) ? await snapshotAttachments(ledger, id, capture) : []
  const now = Date.now()
  const confirmation = (revision: number): ReturnType<typeof evidenceRow> =>
    evidenceRow(task.contract, {
      source: 'user',
      observedAt: now,
      strength: 'medium',
      workspaceState: { epoch: task.epoch, fingerprint },
      fact: {
        kind: 'user-confirmation',
        disposition: status,
        noteRef,
        origin: { sessionId: task.contract.sessionId, key: `disposition:${revision}` },
      },
    })
  const next = (task.disposition?.revision ?? 0) + 1
  const decided: Disposition = { contractId: id, status, revision: next, noteRef, reason, updatedAt: now }
  const decidedTask = { ...task, disposition: decided, evidence: [...task.evidence, confirmation(next)] }
  const judgement = await judgeTask(ledger, decidedTask, place, { capture })

  return ledger.store.write((transaction) => {
    const { sidecar } = transaction
    const contract = sidecar.contract(id)
    const replaces = expectedRevision ?? sidecar.disposition(id)?.revision ?? 0
    const disposition = { ...decided, revision: replaces + 1 }
    sidecar.putDisposition(disposition, replaces)
    storeProof(transaction, contract, { evidence: [confirmation(disposition.revision)], attachments })
    const closes = closesTask(status)
    if (closes || contract.criteria.some(({ kind }) => kind === 'manual'))
      recordRun(transaction, task.contract, judgement, { source: 'passive', startedAt: now })
    // Closing changes no demand, so it makes no new revision. Asking for changes reopens the workspace's newest task.
    const closedAt = closes
      ? (contract.closedAt ?? now)
      : status === 'revised' && task.isLive
        ? undefined
        : contract.closedAt
    if (contract.baseline && closedAt !== contract.closedAt)
      sidecar.putContract({ ...contract, closedAt }, contract.revision)
    return disposition
  })
}
