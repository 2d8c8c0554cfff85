// What the person asked for. It is read from the session when it is needed, and never stored.
import type { Contract } from '../domain/contract.ts'
import type { PersonMessage } from '../domain/observation.ts'
import type { Ledger } from './ledger.ts'

async function messagesOf(
  ledger: Ledger,
  sessionId: string,
  isEnough?: (message: PersonMessage) => boolean,
): Promise<PersonMessage[] | undefined> {
  const live = ledger.liveMessages?.(sessionId)
  if (live) return live
  const { storedMessages } = await import('../persistence/session-log.ts')
  return storedMessages(ledger.home, sessionId, isEnough)
}

/** The task's goal and each message of the person's in it. Undefined where its session's log is gone. */
export async function requestsOf(
  ledger: Ledger,
  { goal, sessionId, createdAt, closedAt = Infinity }: Contract,
): Promise<string[] | undefined> {
  const messages = await messagesOf(ledger, sessionId, ({ time }) => time >= closedAt)
  const texts = messages?.filter(({ time }) => time >= createdAt && time < closedAt).map(({ text }) => text)
  return goal.kind === 'explicit' ? [goal.text, ...(texts ?? [])] : texts
}

/** The message that opened the task. */
export async function openingRequest(ledger: Ledger, { goal, createdAt }: Contract): Promise<string | undefined> {
  if (goal.kind === 'explicit') return goal.text
  const isOpening = ({ time }: PersonMessage): boolean => time >= createdAt
  const messages = await messagesOf(ledger, goal.ref.sessionId, isOpening)
  return (messages?.find(({ seq, time }) => seq === goal.ref.seq && time <= createdAt) ?? messages?.find(isOpening))
    ?.text
}
