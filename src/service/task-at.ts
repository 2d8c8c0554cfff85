import { isOpen, type Contract } from '../domain/contract.ts'
import type { Transaction } from '../persistence/store.ts'

export const wasDeleted = ({ sql }: Transaction, sessionId: string, time: number): boolean =>
  sql.get(
    'SELECT 1 FROM outcome_deleted WHERE session_id = ? AND created_at <= ? AND ended_at >= ?',
    sessionId,
    time,
    time,
  ) !== undefined

/** The task that an event belongs to: the last one that the session had opened by then. */
export function taskAt(transaction: Transaction, sessionId: string, time: number): Contract | undefined {
  if (wasDeleted(transaction, sessionId, time)) return undefined
  const where = ['session_id', sessionId] as const
  const [newest] = transaction.sidecar.contracts({ where, limit: 1 })
  if (newest && newest.createdAt <= time && isOpen(newest)) return newest
  const begun = transaction.sidecar.contracts({ where }).filter(({ createdAt }) => createdAt <= time)
  const deletedSince = ({ createdAt }: Contract): unknown =>
    transaction.sql.get(
      'SELECT 1 FROM outcome_deleted WHERE session_id = ? AND created_at > ? AND created_at <= ?',
      sessionId,
      createdAt,
      time,
    )
  return (
    begun.find((task) => task.baseline && (task.closedAt ?? Infinity) > time) ??
    (begun[0] && !deletedSince(begun[0]) ? begun[0] : undefined)
  )
}
