import type { Entries } from '../catalogue.ts'

/** What reruns in a scratch copy showed, or why they could not. */
export const reruns = {} satisfies Entries
