import type { ContractId } from '../../domain/ids.ts'
import type { SessionFacts } from '../../domain/observation.ts'
import { consume, openForMessages } from '../../service/consume.ts'
import type { Ledger, Place } from '../../service/ledger.ts'
import type { Draft } from '../../service/proof/prove-line.ts'
import type { Proof } from '../../service/rows.ts'
import { observe } from '../host/observe.ts'
import type { SessionEvent, SessionHeader } from '../host/shapes.ts'
import { outputOfText } from '../host/shell-text.ts'

/** The part of a session's log that has not been counted. */
export interface LogSegment {
  header: SessionHeader
  rootId: string
  log: readonly SessionEvent[]
  from: number
  /** Results before this seq were not seen as they happened. */
  firstLiveSeq: number
  /** By the seq of their result. */
  drafts: ReadonlyMap<number, Draft>
  inTurn: boolean
  epoch: number
  /** Resolves once the log is on disk, so that no cursor points past its end. */
  flush(): Promise<void>
}

/** Counts a segment, and gives the open task whose turn ended in it. */
export async function ingest(
  ledger: Ledger,
  place: Place,
  segment: LogSegment,
): Promise<{ id: ContractId; key: string } | undefined> {
  const { header, rootId, log, from, firstLiveSeq, drafts, inTurn, epoch } = segment
  const observations = observe(header, log, from)
  if (observations.length === 0 && firstLiveSeq !== Infinity) return undefined
  const session: SessionFacts = { id: header.id, rootId, logVersion: header.version ?? 0 }
  await segment.flush()
  await openForMessages(ledger, place, session, observations)

  const proofs: Proof[] = []
  const unseen = observations.filter(({ seq }) => seq < firstLiveSeq)
  if (unseen.some(({ kind }) => kind === 'shell-result')) {
    proofs.push(
      ...(await (
        await import('../../service/proof/logged-runs.ts')
      ).proveLoggedRuns(ledger, place, session, unseen, outputOfText)),
    )
  }
  for (const { seq, key } of observations) {
    const draft = drafts.get(seq)
    if (draft)
      proofs.push(draft({ sessionId: session.id, key }, { sessionId: session.id, seq, logVersion: session.logVersion }))
  }
  return consume(ledger, { session, observations, proofs, lastSeq: Math.max(0, log.length - 1), inTurn, epoch })
}
