import { hostname } from 'node:os'
import { isOpen, type Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { Observation, SessionFacts } from '../../domain/observation.ts'
import type { SessionCursor } from '../../domain/session-cursor.ts'
import type { Transaction } from '../../persistence/store.ts'
import type { Ledger } from '../ledger.ts'
import { evidenceRow, storeProof, type Proof } from '../rows.ts'
import { tasksByTime } from '../task-at.ts'

/** A stretch of one session's log, with the proof of each check that ran in it. */
export interface Batch {
  session: SessionFacts
  observations: readonly Observation[]
  proofs: readonly Proof[]
  lastSeq: number
  /** Whether a turn is still running at `lastSeq`. */
  inTurn: boolean
  epoch: number
}

/** The first seq that has not been counted. A log that was migrated, or is shorter than its cursor, is read again: ids keep that from adding anything. */
export const nextSeq = (cursor: SessionCursor | undefined, logVersion: number, logLength = Infinity): number =>
  cursor && (cursor.logVersion ?? 0) === logVersion && cursor.lastSeq < logLength ? cursor.lastSeq + 1 : 0

export function storeProofs(transaction: Transaction, proofs: readonly Proof[]): void {
  for (const proof of proofs) {
    const contract = transaction.sidecar.tables.get('contracts', proof.evidence[0]?.contractId ?? '')
    if (contract) storeProof(transaction, contract, proof)
  }
}

export const factRow = (
  contract: Contract,
  session: SessionFacts,
  { fact, key, seq, time }: Extract<Observation, { kind: 'fact' }>,
): Evidence =>
  evidenceRow(contract, {
    source: ({ usage: 'token-meter', feedback: 'feedback', turn: 'session-event' } as const)[fact.kind],
    sourceRef: { sessionId: session.id, seq, logVersion: session.logVersion },
    observedAt: time,
    fact: { ...fact, origin: { sessionId: session.id, key } },
  })

export interface TurnEnd {
  id: ContractId
  key: string
  turn: number
}

/** Commits the batch's evidence together with the cursor, and gives the task of its last finished turn. */
export function consume(
  ledger: Ledger,
  { session, observations, proofs, lastSeq, inTurn, epoch }: Batch,
): Promise<TurnEnd | undefined> {
  return ledger.store.write((transaction) => {
    const { tables } = transaction.sidecar
    const taskAt = tasksByTime(transaction, session.rootId)
    let ended: TurnEnd | undefined
    for (const observation of observations) {
      const contract = observation.kind === 'fact' && taskAt(observation.time)
      if (!contract) continue
      const { fact, key } = observation
      if (
        transaction.sidecar.addEvidence(factRow(contract, session, observation)) &&
        fact.kind === 'turn' &&
        isOpen(contract)
      )
        ended = { id: contract.id, key, turn: fact.turn }
    }
    storeProofs(transaction, proofs)

    const stored = tables.get('session_cursors', session.id)
    const consumer = inTurn ? { pid: process.pid, machine: hostname() } : undefined
    const cursor = {
      ...stored,
      lastSeq,
      updatedAt: Date.now(),
      logVersion: session.logVersion,
      consumer,
      epoch: Math.max(epoch, stored?.epoch ?? 0),
    }
    tables.put('session_cursors', session.id, cursor)
    return ended
  })
}
