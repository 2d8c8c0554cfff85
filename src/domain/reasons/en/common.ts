import type { Entries } from '../catalogue.ts'

/** Words that every area uses. */
export const common = {
  /** Words that are not ours to translate: another plugin's, the system's, or a reason that an earlier release stored. */
  verbatim: ({ text }: { text: string }) => text,
} satisfies Entries
