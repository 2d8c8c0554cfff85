import * as z from 'zod'
import type { Observation } from '../../domain/observation.ts'
import { storeThumbs, type Thumb } from '../../service/history/thumbs.ts'
import { eventsOf } from '../host/messages.ts'
import { observe } from '../host/observe.ts'
import { storedHeaders, storedLog } from '../host/stored-logs.ts'
import { liveSession } from '../outcome-loop/named-task.ts'
import type { Runtime } from '../runtime.ts'
import { rootOf } from '../sessions/recover.ts'

const rowSchema = z.object({
  items: z.array(
    z.object({ messageId: z.string(), rating: z.enum(['positive', 'negative']), note: z.string().optional() }),
  ),
})

/** `row` is the host's row for the session. A reply that a fork inherited has no observation, and its thumb is left out. */
export function thumbsOf(row: unknown, observations: readonly Observation[]): Thumb[] {
  return (
    rowSchema.safeParse(row).data?.items.flatMap((item) => {
      const reply = observations.find(({ key }) => key === item.messageId)
      return reply ? { ...item, seq: reply.seq, time: reply.time } : []
    }) ?? []
  )
}

export async function takeInThumbs(runtime: Runtime, sessionId: string, row: unknown): Promise<void> {
  const { ctx, ledger } = runtime
  const live = liveSession(runtime, sessionId)
  const stored = live && !live.header.parentSession ? [] : await storedHeaders(ctx)
  const headerOf = (id: string): ReturnType<typeof stored.at> =>
    liveSession(runtime, id)?.header ?? stored.find((each) => each.id === id)
  const header = headerOf(sessionId)
  if (!header) return
  const session = { id: sessionId, rootId: rootOf(header, headerOf), logVersion: header.version ?? 0 }
  await runtime.settleById(session.rootId)
  const thumbs = thumbsOf(row, observe(header, live ? eventsOf(live) : await storedLog(ctx, sessionId)))
  await ledger.store.write((transaction) => storeThumbs(transaction, session, thumbs))
}
