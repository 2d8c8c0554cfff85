import { LedgerError } from '../../domain/errors.ts'
import type { Context, SessionEvent, SessionHeader } from './shapes.ts'

type Events = Promise<{ events: readonly SessionEvent[] }>

interface Persistence {
  list(): Promise<(SessionHeader | { header: SessionHeader })[]>
  readFrom?(id: string, seq: number): Events
  open?(id: string, mode: 'read'): Promise<{ read(offset: number): Events; close(): unknown }>
}

function persistenceOf(ctx: Context): Persistence {
  const persistence = ctx.get<Persistence>('sessionPersistence')
  if (persistence?.readFrom || persistence?.open) return persistence
  throw new LedgerError('dsh-version-unsupported', 'this host offers no reader of stored sessions')
}

/** In no particular order. */
export const storedHeaders = async (ctx: Context): Promise<SessionHeader[]> =>
  (await persistenceOf(ctx).list()).map((item) => ('header' in item ? item.header : item))

/** The whole log, as it is on disk. */
export async function storedLog(ctx: Context, id: string): Promise<readonly SessionEvent[]> {
  const persistence = persistenceOf(ctx)
  if (persistence.readFrom) return (await persistence.readFrom(id, 0)).events
  const handle = await persistence.open?.(id, 'read')
  try {
    return (await handle?.read(0))?.events ?? []
  } finally {
    await handle?.close()
  }
}
