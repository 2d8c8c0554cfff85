// Text in a finding's rows is a person's, the model's or the ledger's own. Only the last has data beside its words.
import { inEnglish, type Reason } from '../reasons/reason.ts'

export type Wording = string | Reason

export const textOf = (wording: Wording): string => (typeof wording === 'string' ? wording : inEnglish(wording))

/** The data, if it says exactly these words. An imported file or a later release may have stored anything. */
export function dataBehind(words: string | null | undefined, stored: unknown): Reason | undefined {
  try {
    return stored && inEnglish(stored as Reason) === words ? (stored as Reason) : undefined
  } catch {
    return undefined
  }
}
