import type { Evidence } from '../../domain/evidence.ts'
import { sha256 } from '../../domain/ids.ts'
import type { SessionFacts } from '../../domain/observation.ts'
import type { Transaction } from '../../persistence/store.ts'
import { taskAt } from '../task-at.ts'
import { evidenceRow } from '../rows.ts'

/** A person's rating of one reply. */
export interface Thumb {
  messageId: string
  rating: 'positive' | 'negative'
  note?: string
  /** Where and when the reply stands in the log. */
  seq: number
  time: number
}

/** Brings the evidence in step with all the thumbs that a session has now. A thumb that was taken back gets a row without a rating. */
export function storeThumbs(transaction: Transaction, session: SessionFacts, thumbs: readonly Thumb[]): void {
  const { sidecar } = transaction
  const earlier = sidecar
    .contracts({ where: ['session_id', session.rootId] })
    .flatMap(({ id }) => sidecar.evidence(id))
    .filter(
      ({ fact, sourceRef }) =>
        fact.kind === 'feedback' && fact.messageId !== undefined && sourceRef?.sessionId === session.id,
    )
  const rowsOf = Map.groupBy(earlier, ({ fact }) => fact.messageId as string)

  function record(
    contractId: Evidence['contractId'],
    messageId: string,
    seq: number,
    { rating, note = '' }: Partial<Thumb>,
  ): void {
    const rows = rowsOf.get(messageId) ?? []
    const [last, textDigest] = [rows.at(-1)?.fact, sha256(note)]
    if (last && last.rating === rating && last.textDigest === textDigest) return
    const fact = {
      kind: 'feedback',
      textDigest,
      seq,
      messageId,
      rating,
      origin: { sessionId: session.id, key: `thumb:${messageId}:${rows.length}` },
    } as const
    sidecar.addEvidence(
      evidenceRow(sidecar.contract(contractId), {
        source: 'feedback',
        sourceRef: { sessionId: session.id, seq, logVersion: session.logVersion },
        fact,
      }),
    )
  }

  for (const thumb of thumbs) {
    const contract = taskAt(transaction, session.rootId, thumb.time)
    if (contract) record(contract.id, thumb.messageId, thumb.seq, thumb)
  }
  for (const [messageId, [first]] of rowsOf) {
    if (first && !thumbs.some((thumb) => thumb.messageId === messageId))
      record(first.contractId, messageId, first.sourceRef?.seq ?? 0, {})
  }
}
