import * as z from 'zod'

/** Options for a schema that a session uses a few times. zod would compile a parser for it, which only pays for hundreds. */
export const SELDOM_PARSED = { jitless: true } as const

export const nat = z.int().nonnegative()
export const positive = z.int().positive()
export const epochMs = nat

/** A place in a session log. `logVersion` is the log's format: a migration of the log renumbers `seq`. */
export const logRefSchema = z.looseObject({ sessionId: z.string(), seq: nat, logVersion: nat.optional() })
export type LogRef = z.infer<typeof logRefSchema>
