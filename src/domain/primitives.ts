// What every session loads, the stored rows above all, is described with zod/mini: it starts in half the time.
// The schemas of what people type use the full zod, and may hold these.
import * as z from 'zod/mini'

/** Options for a schema that a session uses a few times. The full zod would compile a parser for it, which only pays for hundreds. */
export const SELDOM_PARSED = { jitless: true } as const

// Each schema takes time to build as the host starts, so the common ones are shared, and one that most sessions never use is in `z.lazy`.
export const text = z.string()
export const optionalText = z.optional(text)
export const texts = z.array(text)
export const flag = z.boolean()
export const optionalFlag = z.optional(flag)
export const nat = z.int().check(z.nonnegative())
export const optionalNat = z.optional(nat)
export const positive = z.int().check(z.positive())
export const epochMs = nat

/** A place in a session log. `logVersion` is the log's format: a migration of the log renumbers `seq`. */
export const logRefSchema = z.looseObject({ sessionId: text, seq: nat, logVersion: optionalNat })
export type LogRef = z.infer<typeof logRefSchema>
