import * as z from 'zod/mini'
import { epochMs, nat, optionalNat, text } from './primitives.ts'

export const sessionCursorSchema = z.looseObject({
  lastSeq: nat,
  updatedAt: epochMs,
  /** The log format that `lastSeq` counts in. */
  logVersion: optionalNat,
  /** Set during a turn. If that process is gone, the log may hold events that nobody counted. */
  consumer: z.optional(z.looseObject({ pid: nat, machine: text })),
  /** Commands seen so far that may have written. */
  epoch: optionalNat,
})
export type SessionCursor = z.infer<typeof sessionCursorSchema>
