import { sentence } from '../../wording.ts'
import type { Clause, Entries } from '../catalogue.ts'

/** Words that every area uses. */
export const common = {
  /** Words that are not ours to translate: another plugin's, the system's, or a reason that an earlier release stored. */
  verbatim: ({ text }: { text: string }) => text,
  sentence: ({ clause }: { clause: Clause }) => sentence(clause),
  /** What is the matter, then what to do. A view with little room shows only the first. */
  advised: ({ what, step }: { what: Clause; step: Clause }) => `${sentence(what)} ${step}`.trimEnd(),
  warning: ({ what }: { what: Clause }) => `warning: ${what}`,
} satisfies Entries
