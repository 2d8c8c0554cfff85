// Thumbs. The first hosts keep a row for each session in a storage domain; later ones log an event for each change.
import * as z from 'zod/mini'
import type { SessionEvent } from './shapes.ts'

const ratingSchema = z.lazy(() =>
  z.object({
    messageId: z.string(),
    rating: z.enum(['positive', 'negative']),
    note: z.optional(z.string()),
  }),
)
export type Rating = z.infer<typeof ratingSchema>

const rowSchema = z.lazy(() => z.object({ items: z.array(ratingSchema) }))

export const RATINGS_DOMAIN = 'message_feedback'

export const isRatingEvent = ({ type }: SessionEvent): boolean =>
  type === 'feedback/message-put' || type === 'feedback/message-delete'

/** The ratings that a session has now. A fork's log also holds those of its parent. */
export function ratingsOf(sessionId: string, log: readonly SessionEvent[], row: unknown): Rating[] {
  const ratings = new Map(rowSchema.safeParse(row).data?.items.map((item) => [item.messageId, item]))
  for (const event of log.filter(isRatingEvent)) {
    const change = event.data as { sessionId?: string; messageId?: string; item?: unknown }
    if (change.sessionId !== sessionId) continue
    const rating = ratingSchema.safeParse(change.item).data
    if (rating) ratings.set(rating.messageId, rating)
    else ratings.delete(change.messageId ?? '')
  }
  return [...ratings.values()]
}
