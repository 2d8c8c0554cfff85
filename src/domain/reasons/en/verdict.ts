import type { Entries } from '../catalogue.ts'

/** What the evidence says of a criterion and of the task. */
export const verdict = {} satisfies Entries
