import * as z from 'zod'
import { epochMs, nat } from './primitives.ts'

export const sessionCursorSchema = z.looseObject({
  lastSeq: nat,
  updatedAt: epochMs,
  /** The log format that `lastSeq` counts in. */
  logVersion: nat.optional(),
  /** Set during a turn. If that process is gone, the log may hold events that nobody counted. */
  consumer: z.looseObject({ pid: nat, machine: z.string() }).optional(),
  /** Commands seen so far that may have written. */
  epoch: nat.optional(),
})
export type SessionCursor = z.infer<typeof sessionCursorSchema>
