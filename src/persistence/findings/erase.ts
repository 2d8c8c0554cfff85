import type { Sql } from '../sql.ts'
import { unindexFinding } from './catalogue.ts'
import { evidenceOf, relationsOf } from './tables.ts'

/** A shorter statement may stand in another finding's reasons by chance. */
const SHORTEST_QUOTATION = 12

/** Deletes a finding with all that only it refers to. The reason for a relation speaks of both ends, so it goes at the other end too. */
export function eraseFinding(sql: Sql, id: string, statement: string): void {
  for (const { fromFindingId, toFindingId } of relationsOf(sql, id)) {
    sql.run(
      'UPDATE finding_events SET reason = NULL WHERE finding_id = ? AND instr(after_json, ?)',
      fromFindingId === id ? toFindingId : fromFindingId,
      id,
    )
  }
  const cited = evidenceOf(sql, id)
  unindexFinding(sql, id)
  sql.run('DELETE FROM finding_relations WHERE from_finding_id = ? OR to_finding_id = ?', id, id)
  for (const table of ['finding_evidence', 'finding_events', 'doc_links'])
    sql.run(`DELETE FROM ${table} WHERE finding_id = ?`, id)
  for (const { source } of cited) {
    sql.run(
      'DELETE FROM evidence WHERE id = ? AND NOT EXISTS (SELECT 1 FROM finding_evidence WHERE evidence_id = evidence.id)',
      source.id,
    )
  }
  sql.run('DELETE FROM findings WHERE id = ?', id)
  if (statement.length < SHORTEST_QUOTATION) return
  for (const [table, column] of [
    ['finding_events', 'reason'],
    ['finding_relations', 'reason'],
    ['finding_evidence', 'rationale'],
  ]) {
    sql.run(
      `UPDATE ${table} SET ${column} = replace(${column}, ?, '[purged]') WHERE instr(${column}, ?)`,
      statement,
      statement,
    )
  }
}

/** Empties the WAL into the database. False while another process is still reading from it. */
export const truncateLog = (sql: Sql): boolean =>
  sql.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0
