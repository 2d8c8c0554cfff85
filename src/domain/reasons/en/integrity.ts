import type { Entries } from '../catalogue.ts'

/** How tests and checks were weakened. */
export const integrity = {} satisfies Entries
