import type { Entries } from '../catalogue.ts'

/** Whether the tests that bear on the change passed. */
export const change = {} satisfies Entries
