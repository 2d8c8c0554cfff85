import { randomUUID } from 'node:crypto'
import { LedgerError } from '../../domain/errors.ts'
import type { Message, Session, SessionEvent, SessionHeader } from './shapes.ts'

export const PLUGIN_NAME = 'outcome-ledger'

export const isSubagent = (header: SessionHeader): boolean => header.origin === 'subagent'

/** A subagent's task prompt has the source `user` too. */
export const isFromPerson = (header: SessionHeader, message: Message): boolean =>
  message.source?.kind === 'user' && !isSubagent(header)

export const textOf = (message: Pick<Message, 'content'>): string =>
  message.content.flatMap(({ text }) => text ?? []).join('\n')

export function eventsOf(session: Session): readonly SessionEvent[] {
  const events = session.snapshotEvents?.() ?? session.events
  if (!events) throw new LedgerError('dsh-version-unsupported', "this host offers no reader of a session's events")
  return events
}

/** Log format 4 fails a turn over the source `plugin`; older formats know no other. */
export function pluginMessage(
  { version }: SessionHeader,
  text: string,
  form: { form: 'recall' } | { form: 'notice'; summary: string },
): Message {
  const source =
    version >= 4 ? { kind: `plugin:${PLUGIN_NAME}`, ...form } : { kind: 'plugin', plugin: PLUGIN_NAME, ...form }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}
