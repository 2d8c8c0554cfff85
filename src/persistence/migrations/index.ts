import { FINDING_TABLES } from './findings.ts'
import { OUTCOME_TABLES } from './outcome.ts'

/**
 * Version n is entry n - 1. A released entry never changes: its checksum is in users' databases.
 * A new one turns off every host of an earlier release on that home, so new tables go in `additions.ts`.
 */
export const MIGRATIONS: readonly string[] = [OUTCOME_TABLES, FINDING_TABLES]
