import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { digestOf } from '../../domain/ids.ts'
import { redactSecretsIn } from '../../domain/redaction.ts'
import type { Ledger } from '../ledger.ts'
import { evidenceRow, storeProof } from '../rows.ts'
import { isSnapshot, snapshotAttachments, type Capture } from '../snapshots.ts'

export type Statement = Pick<Evidence, 'fact' | 'source' | 'strength' | 'sensitivity'> &
  Partial<Pick<Evidence, 'criterionId' | 'observedAt'>>

/** Stores another plugin's word, stamped with the content that it was given on. Saying the same again on the same content adds nothing. */
export async function recordStatement(
  ledger: Ledger,
  contract: Contract,
  statement: Statement,
  capture: Capture | undefined,
): Promise<Evidence> {
  const fingerprint = isSnapshot(capture) ? capture.fingerprint : undefined
  const attachments = isSnapshot(capture) ? await snapshotAttachments(ledger, contract.id, capture) : []
  const { origin: _ours, ...fact } = redactSecretsIn(statement.fact)
  const content = digestOf([fact, fingerprint])
  const maxAgeMs = contract.criteria.find(({ id }) => id === statement.criterionId)?.freshness.maxAgeMs ?? Infinity

  return ledger.store.write((transaction) => {
    const earlier = transaction.sidecar
      .evidence(contract.id)
      .filter(({ criterionId }) => criterionId === statement.criterionId)
    // For a criterion the order of answers matters, so only its latest can stand for this one.
    const same = (statement.criterionId ? earlier.slice(-1) : earlier).find(
      (row) => row.digest === content && Date.now() - row.observedAt < maxAgeMs / 2,
    )
    if (same) return same
    const origin = { sessionId: contract.sessionId, key: `statement:${earlier.length}:${content}` }
    const workspaceState = { epoch: 0, fingerprint }
    const row = {
      ...evidenceRow(contract, { ...statement, workspaceState, fact: { ...fact, origin } as Evidence['fact'] }),
      digest: content,
    }
    storeProof(transaction, transaction.sidecar.contract(contract.id), { evidence: [row], attachments })
    return row
  })
}
