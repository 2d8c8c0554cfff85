import type { SessionFacts } from '../../domain/observation.ts'
import type { PendingProof } from '../../service/calls/evidence.ts'
import { consume, type TurnEnd } from '../../service/sessions/consume.ts'
import { openForMessages } from '../../service/sessions/open-for-messages.ts'
import type { Ledger, Place } from '../../service/ledger.ts'
import type { Proof } from '../../service/rows.ts'
import { observe } from '../host/observe.ts'
import type { SessionEvent, SessionHeader } from '../host/shapes.ts'
import { outputOfText, wasShellReset } from '../host/shell-text.ts'

/** The part of a session's log that has not been counted. */
export interface LogSegment {
  header: SessionHeader
  rootId: string
  log: readonly SessionEvent[]
  from: number
  /** Results before this seq were not seen as they happened. */
  firstLiveSeq: number
  /** By the seq of their result. */
  proofs: ReadonlyMap<number, PendingProof>
  inTurn: boolean
  epoch: number
  /** Resolves once the log is on disk, so that no cursor points past its end. */
  flush(): Promise<void>
}

/** Counts a segment, and gives the open task whose turn ended in it. */
export async function ingest(ledger: Ledger, place: Place, segment: LogSegment): Promise<TurnEnd | undefined> {
  const { header, rootId, log, from, firstLiveSeq, inTurn, epoch } = segment
  const observations = observe(header, log, from)
  if (observations.length === 0 && firstLiveSeq !== Infinity) return undefined
  const session: SessionFacts = { id: header.id, rootId, logVersion: header.version ?? 0 }
  await segment.flush()
  await openForMessages(ledger, place, session, observations)

  const proofs: Proof[] = []
  if (observations.some(({ kind, seq }) => kind === 'shell-result' && seq < firstLiveSeq)) {
    const { catchUp } = await import('../../service/calls/catch-up.ts')
    const unwatched = {
      facts: session,
      cwd: place.cwd,
      observations: observe(header, log).filter(({ seq }) => seq < firstLiveSeq),
    }
    proofs.push(...(await catchUp(ledger, place, unwatched, from, { outputOf: outputOfText, wasReset: wasShellReset })))
  }
  const { id: sessionId, logVersion } = session
  for (const { seq, key } of observations) {
    const pending = segment.proofs.get(seq)
    if (pending) proofs.push(pending({ sessionId, key }, { sessionId, seq, logVersion }))
  }
  return consume(ledger, { session, observations, proofs, lastSeq: Math.max(0, log.length - 1), inTurn, epoch })
}
