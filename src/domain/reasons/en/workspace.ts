import type { Entries } from '../catalogue.ts'

/** Why a workspace or one of its files cannot be read. */
export const workspace = {} satisfies Entries
