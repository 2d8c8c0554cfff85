import { messageOf } from '../../domain/errors.ts'
import { nextSeq } from '../../service/sessions/consume.ts'
import { orphanedSessions, releaseSession } from '../../service/sessions/orphans.ts'
import { tell } from '../faults.ts'
import { isSubagent } from '../host/messages.ts'
import type { SessionHeader } from '../host/shapes.ts'
import { storedHeaders, storedLog } from '../host/stored-logs.ts'
import type { Runtime } from '../runtime.ts'
import { ingest } from './ingest.ts'

export function rootOf(header: SessionHeader, headerOf: (id: string) => SessionHeader | undefined): string {
  if (!isSubagent(header) || header.parentSession === undefined) return header.id
  const parent = headerOf(header.parentSession)
  return parent ? rootOf(parent, headerOf) : header.parentSession
}

/** Counts what hosts that died in a turn had logged, their subagents' logs included. `isLive` sessions catch up by themselves. */
export async function recoverOrphans(
  { ctx, ledger, placeAt }: Runtime,
  isLive: (id: string) => boolean,
): Promise<void> {
  const orphans = new Set(await orphanedSessions(ledger))
  if (orphans.size === 0 || !ctx.get('sessionPersistence')) return
  const headers = new Map((await storedHeaders(ctx)).map((header) => [header.id, header]))
  for (const header of headers.values()) {
    const rootId = rootOf(header, (id) => headers.get(id))
    if (isLive(header.id) || !(orphans.has(header.id) || orphans.has(rootId))) continue
    const log = await storedLog(ctx, header.id).catch((error: unknown) =>
      tell(`session ${header.id} ended in a crash, and its log cannot be read: ${messageOf(error)}`),
    )
    if (!log) continue
    const from = nextSeq(
      await ledger.store.read(({ sidecar }) => sidecar.tables.get('session_cursors', header.id)),
      header.version ?? 0,
      log.length,
    )
    // A root stays an orphan until its subagents are counted too, in case this host dies as well.
    const segment = {
      header,
      rootId,
      log,
      from,
      firstLiveSeq: Infinity,
      proofs: new Map(),
      inTurn: orphans.has(header.id),
      epoch: 0,
      flush: async () => {},
    }
    await ingest(ledger, placeAt(header.cwd ?? ''), segment)
  }
  for (const id of orphans) if (!isLive(id)) await releaseSession(ledger, id)
}
