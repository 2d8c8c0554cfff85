import type { Entries } from '../catalogue.ts'

/** How a command line differs from a check, or why it is not understood. */
export const lines = {} satisfies Entries
