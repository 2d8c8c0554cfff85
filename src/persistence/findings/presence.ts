// Most homes have no findings, and then a session loads none of the finding ledger.
import type { Sql } from '../sql.ts'

export const hasFindings = (sql: Sql): boolean => sql.get('SELECT 1 FROM findings') !== undefined

/** Whether any finding rests on a run of tests, as each lesson does. */
export const citesTestRuns = (sql: Sql): boolean =>
  sql.get("SELECT 1 FROM evidence WHERE source_kind = 'test_result'") !== undefined
