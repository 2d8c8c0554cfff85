import type { Entries } from '../catalogue.ts'

/** Which features work on this host. */
export const host = {} satisfies Entries
