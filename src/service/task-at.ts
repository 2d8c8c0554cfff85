import { isOpen, type Contract } from '../domain/contract.ts'
import type { Transaction } from '../persistence/store.ts'
import { newestOfSession } from './find-task.ts'

export const wasDeleted = ({ sql }: Transaction, sessionId: string, time: number): boolean =>
  sql.get(
    'SELECT 1 FROM outcome_deleted WHERE session_id = ? AND created_at <= ? AND ended_at >= ?',
    sessionId,
    time,
    time,
  ) !== undefined

function earlierTaskAt(transaction: Transaction, sessionId: string, time: number): Contract | undefined {
  const begun = transaction.sidecar
    .contracts({ where: ['session_id', sessionId] })
    .filter(({ createdAt }) => createdAt <= time)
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

/** `taskAt` for many events of one session, while no task is written. */
export function tasksByTime(transaction: Transaction, sessionId: string): (time: number) => Contract | undefined {
  const newest = newestOfSession(transaction.sidecar, sessionId)
  return (time) => {
    if (wasDeleted(transaction, sessionId, time)) return undefined
    return newest && newest.createdAt <= time && isOpen(newest) ? newest : earlierTaskAt(transaction, sessionId, time)
  }
}

/** The task that an event belongs to: the last one that the session had opened by then. */
export const taskAt = (transaction: Transaction, sessionId: string, time: number): Contract | undefined =>
  tasksByTime(transaction, sessionId)(time)
