import { existsSync } from 'node:fs'
import { glob } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { LedgerError } from '../../domain/errors.ts'
import type { Context, SessionEvent, SessionHeader } from './shapes.ts'

type Events = Promise<{ events: readonly SessionEvent[] }>

interface Persistence {
  root?: string
  list(): Promise<(SessionHeader | { header: SessionHeader })[]>
  readFrom?(id: string, seq: number): Events
  open?(id: string, mode: 'read'): Promise<{ read(offset: number): Events; close(): unknown }>
}

/** Where the latest hosts keep all their sessions, and in which format. */
const DATABASE = { path: '.segments/sessions.sqlite', version: 4 }

function persistenceOf(ctx: Context): Persistence {
  const persistence = ctx.get<Persistence>('sessionPersistence')
  if (persistence?.readFrom || persistence?.open) return persistence
  throw new LedgerError('dsh-version-unsupported', 'this host offers no reader of stored sessions')
}

/** In no particular order. */
export const storedHeaders = async (ctx: Context): Promise<SessionHeader[]> =>
  (await persistenceOf(ctx).list()).map((item) => ('header' in item ? item.header : item))

/** The sessions on disk that this host does not list, because a later host wrote them as `session.vN.jsonl`, or into a database. */
export async function newerLogs(ctx: Context, home: string): Promise<{ sessionId: string; version: number }[]> {
  const listed = new Set((await storedHeaders(ctx)).map(({ id }) => id))
  const cwd = persistenceOf(ctx).root ?? join(home, 'sessions')
  const versions = new Map<string, number>()
  for await (const path of glob('*/*/session.v*.jsonl*', { cwd })) {
    const id = basename(dirname(path)).replace(/~([\dA-F]{4})/gi, (_, unit: string) =>
      String.fromCharCode(parseInt(unit, 16)),
    )
    const version = Number(/^session\.v(\d+)\./.exec(basename(path))?.[1])
    if (version && !listed.has(id)) versions.set(id, Math.max(version, versions.get(id) ?? 0))
  }
  if (persistenceOf(ctx).readFrom && existsSync(join(cwd, DATABASE.path))) versions.set(DATABASE.path, DATABASE.version)
  return [...versions].map(([sessionId, version]) => ({ sessionId, version }))
}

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
