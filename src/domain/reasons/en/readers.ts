import type { Entries } from '../catalogue.ts'

/** What a runner's own output reports. */
export const readers = {} satisfies Entries
