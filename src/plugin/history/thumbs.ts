import type { Observation } from '../../domain/observation.ts'
import { storeThumbs, type Thumb } from '../../service/history/thumbs.ts'
import { eventsOf } from '../host/messages.ts'
import { observe } from '../host/observe.ts'
import { type Rating, ratingsOf } from '../host/ratings.ts'
import { storedHeaders, storedLog } from '../host/stored-logs.ts'
import { liveSession } from '../outcome-loop/named-task.ts'
import type { Runtime } from '../runtime.ts'
import { rootOf } from '../sessions/recover.ts'

/** A reply that a fork inherited has no observation, and its thumb is left out. */
export function thumbsOf(ratings: readonly Rating[], observations: readonly Observation[]): Thumb[] {
  return ratings.flatMap((rating) => {
    const reply = observations.find(({ key }) => key === rating.messageId)
    return reply ? { ...rating, seq: reply.seq, time: reply.time } : []
  })
}

export async function ingestThumbs(runtime: Runtime, sessionId: string, row: unknown): Promise<void> {
  const { ctx, ledger } = runtime
  const live = liveSession(runtime, sessionId)
  const stored = live && !live.header.parentSession ? [] : await storedHeaders(ctx)
  const headerOf = (id: string): ReturnType<typeof stored.at> =>
    liveSession(runtime, id)?.header ?? stored.find((each) => each.id === id)
  const header = headerOf(sessionId)
  if (!header) return
  const session = { id: sessionId, rootId: rootOf(header, headerOf), logVersion: header.version ?? 0 }
  await runtime.settleById(session.rootId)
  const log = live ? eventsOf(live) : await storedLog(ctx, sessionId)
  const thumbs = thumbsOf(ratingsOf(sessionId, log, row), observe(header, log))
  await ledger.store.write((transaction) => storeThumbs(transaction, session, thumbs))
}
