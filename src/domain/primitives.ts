import * as z from 'zod'
import { INPUT_LIMITS } from './limits.ts'

/** Options for a schema that a session uses a few times. zod would compile a parser for it, which only pays for hundreds. */
export const SELDOM_PARSED = { jitless: true } as const

// Each schema takes time to build as the host starts, so the common ones are shared, and one that most sessions never use is in `z.lazy`.
export const text = z.string()
export const optionalText = text.optional()
export const texts = z.array(text)
export const flag = z.boolean()
export const optionalFlag = flag.optional()
export const nat = z.int().nonnegative()
export const optionalNat = nat.optional()
export const positive = z.int().positive()
export const epochMs = nat
/** A text that a person or a plugin gives. */
export const givenText = z.string().trim().min(1, 'it is empty').max(INPUT_LIMITS.textCharacters)

/** A place in a session log. `logVersion` is the log's format: a migration of the log renumbers `seq`. */
export const logRefSchema = z.looseObject({ sessionId: text, seq: nat, logVersion: optionalNat })
export type LogRef = z.infer<typeof logRefSchema>
