import * as z from 'zod/mini'
import { ENGLISH } from './en/index.ts'
import { verbatim, type Reason } from './reason.ts'

/** Any code is accepted, since a later release may have written it. Read it with `storedReason`. */
export const reasonSchema = z.custom<Reason>((value) => typeof (value as Partial<Reason> | null)?.code === 'string')

function isKnown(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isKnown)
  if (typeof value !== 'object') return true
  const { code = '', params = {} } = (value ?? {}) as Partial<Reason>
  return Object.hasOwn(ENGLISH, code) && Object.values(params).every(isKnown)
}

/** A row holds a reason twice: as English for v1 readers, and as data. Rows of other releases may have only the words. */
export const storedReason = (data: Reason | undefined, words: string): Reason =>
  data && isKnown(data) ? data : verbatim(words)
