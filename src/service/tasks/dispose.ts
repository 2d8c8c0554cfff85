import { closesTask, type Disposition, type DispositionStatus } from '../../domain/disposition.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { LogRef } from '../../domain/primitives.ts'
import type { Ledger, Place } from '../ledger.ts'
import { evidenceRow, storeProof } from '../rows.ts'
import { isSnapshot, captureTask, snapshotAttachments } from '../snapshots.ts'
import { judgeTask, loadTask } from '../verdict/judge.ts'
import { recordRun } from '../verdict/record-run.ts'

export interface Decision {
  status: DispositionStatus
  /** The disposition's revision that the person saw; 0 for none. */
  expectedRevision?: number
  noteRef?: LogRef
  /** Why, in the person's words. */
  reason?: string
}

/** Records what a person thinks of the work. It decides manual criteria, and changes no other. */
export async function setDisposition(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  { status, expectedRevision, noteRef, reason }: Decision,
): Promise<Disposition> {
  const task = await loadTask(ledger, id, place)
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
  const seen = task.disposition?.revision ?? 0
  const judgement = await judgeTask(ledger, { ...task, evidence: [...task.evidence, confirmation(seen + 1)] }, place, {
    capture,
  })

  return ledger.store.write((transaction) => {
    const { sidecar } = transaction
    const contract = sidecar.contract(id)
    const replaces = expectedRevision ?? sidecar.disposition(id)?.revision ?? 0
    const disposition = { contractId: id, status, revision: replaces + 1, noteRef, reason, updatedAt: now }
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
