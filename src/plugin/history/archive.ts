import type { Observation } from '../../domain/observation.ts'
import type { PastSession, SessionArchive } from '../../service/history/session-archive.ts'
import { isSubagent } from '../host/messages.ts'
import { inheritedLength, observe } from '../host/observe.ts'
import { RATINGS_DOMAIN, ratingsOf } from '../host/ratings.ts'
import type { SessionEvent, SessionHeader } from '../host/shapes.ts'
import { outputOfText, wasShellReset } from '../host/shell-text.ts'
import { storedHeaders, storedLog } from '../host/stored-logs.ts'
import { mayWrite } from '../host/tool-kinds.ts'
import type { Runtime } from '../runtime.ts'
import { rootOf } from '../sessions/recover.ts'
import { thumbsOf } from './thumbs.ts'

interface Domains {
  get?(name: string): { table(name: string): { get(key: string): unknown } } | undefined
}

const callOf = ({ data }: SessionEvent): { name: string; arguments: string } =>
  data as { name: string; arguments: string }

/** A call that a crash left without a result may have written all the same. */
function unfinishedCalls(log: readonly SessionEvent[]): Observation[] {
  const answered = new Set(
    log.flatMap(({ type, sourceEventSeqs }) => (type === 'tool/result' ? (sourceEventSeqs ?? []) : [])),
  )
  return log
    .filter(
      (event) =>
        event.type === 'tool/call' &&
        !answered.has(event.seq) &&
        (callOf(event).name === 'run_code' || mayWrite(callOf(event).name, undefined)),
    )
    .map(({ seq, time }) => ({ kind: 'write', seq, time, key: `unfinished:${seq}` }))
}

export async function openArchive(runtime: Runtime): Promise<SessionArchive> {
  const { ctx, placeAt } = runtime
  // The sessions that this host is following must be known before the rest is taken for past.
  await runtime.settleById()
  const sorted = (await storedHeaders(ctx)).sort(
    (a, b) => (a.cwd ?? '').localeCompare(b.cwd ?? '') || a.createdAt - b.createdAt,
  )
  const headers = new Map(sorted.map((header) => [header.id, header]))
  const rootIdOf = (header: SessionHeader): string => rootOf(header, (id) => headers.get(id))
  const subagents = Map.groupBy(sorted.filter(isSubagent), rootIdOf)
  const ratings = ctx.get<Domains>('storageDomain')?.get?.(RATINGS_DOMAIN)?.table('sessions')

  async function read(id: string): Promise<PastSession> {
    const header = headers.get(id) as SessionHeader
    const log = await storedLog(ctx, id)
    const own = log.slice(inheritedLength(header, log))
    const observations = [...observe(header, log), ...unfinishedCalls(own)].sort((a, b) => a.seq - b.seq)
    return {
      facts: { id, rootId: rootIdOf(header), logVersion: header.version ?? 0 },
      cwd: placeAt(header.cwd ?? '').cwd,
      observations,
      lastSeq: Math.max(0, log.length - 1),
      thumbs: thumbsOf(ratingsOf(id, log, ratings?.get(id)), observations),
    }
  }

  return {
    trees: async () =>
      sorted
        .filter((header) => !isSubagent(header))
        .map(({ id }) => [id, ...(subagents.get(id)?.map((each) => each.id) ?? [])]),
    read,
    shellText: { outputOf: outputOfText, wasReset: wasShellReset },
    placeAt,
  }
}
