import type { Entries } from '../catalogue.ts'

/** Why a finding holds, or no longer does. */
export const findings = {} satisfies Entries
