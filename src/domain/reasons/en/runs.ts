import type { Entries } from '../catalogue.ts'

/** What the exit status and the output of a run prove. */
export const runs = {} satisfies Entries
