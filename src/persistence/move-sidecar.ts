import { existsSync } from 'node:fs'
import { LedgerError } from '../domain/errors.ts'
import { inFile, moveFile, requireWritable, timeInName } from './files.ts'
import { requireJsonSize } from './json-file.ts'
import { JsonTables } from './json-tables.ts'
import { TABLES } from './schema.ts'
import type { Sql } from './sql.ts'
import { sqliteTables } from './sqlite-tables.ts'
import type { Route, Store } from './store.ts'
import type { Tables } from './tables.ts'

export interface Move {
  from: Route
  to: Route
  rows: number
  backup?: string
}

function copyRows(source: Tables, target: Tables, wanted?: (key: string, row: object) => boolean): number {
  let rows = 0
  for (const table of TABLES) {
    for (const [key, row] of source.entries(table)) {
      if (wanted && (target.get(table, key) || !wanted(key, row))) continue
      target.put(table, key, row)
      rows++
    }
  }
  return rows
}

const recordRoute = (sql: Sql, route: Route): number =>
  sql.run("INSERT OR REPLACE INTO outcome_meta VALUES ('route', ?)", route)

/**
 * Also takes in a file that lies beside the sqlite route: one that dsh-outcome-loop wrote later, or that a killed move left.
 * Such a file only adds: it replaces no row, and brings back no task that was deleted.
 */
function toSqlite(sql: Sql, json: JsonTables, from: Route): Pick<Move, 'rows' | 'backup'> {
  const [foreign] = json.refresh('write').foreignParts()
  if (foreign)
    throw new LedgerError(
      'schema-version-unsupported',
      `${json.file}: its ${foreign} is no part of outcome_loop v1, and would be lost`,
    )
  const backup = existsSync(json.file) ? `${json.file}.${timeInName()}.bak` : undefined
  if (backup) requireWritable(backup)
  const isKept = (key: string, row: { contractId?: string }): boolean =>
    !sql.get('SELECT 1 FROM outcome_deleted WHERE contract_id = ?', row.contractId ?? key)
  const rows = sql.transaction('IMMEDIATE', () => {
    recordRoute(sql, 'sqlite')
    return copyRows(json, sqliteTables(sql), from === 'sqlite' ? isKept : undefined)
  })
  if (backup) inFile(json.file, () => moveFile(json.file, backup))
  return { rows, backup }
}

function toJson(sql: Sql, json: JsonTables): Pick<Move, 'rows' | 'backup'> {
  requireWritable(json.file)
  const sizes = TABLES.map(
    (table) => sql.get<{ n: number }>(`SELECT total(octet_length(value)) AS n FROM outcome_${table}`)?.n ?? 0,
  )
  requireJsonSize(
    json.file,
    sizes.reduce((sum, size) => sum + size),
  )
  if (existsSync(json.file)) toSqlite(sql, json, 'sqlite')
  return sql.transaction('IMMEDIATE', () => {
    recordRoute(sql, 'json')
    const backup = new JsonTables(`${sql.file}.${timeInName()}.json.bak`)
    const rows = copyRows(sqliteTables(sql), backup)
    backup.commit({ force: true })
    copyRows(backup, json.refresh('write'))
    json.commit({ force: true })
    for (const table of TABLES) sql.run(`DELETE FROM outcome_${table}`)
    return { rows, backup: backup.file }
  })
}

/** Moves every sidecar row to the other route. The recorded route changes in one commit, after the copy is complete. */
export function moveSidecar(store: Store, to: Route): Promise<Move> {
  return store.maintain((sql, json, from) => {
    // Without a recorded route the file's presence decides, which a half-finished move would change.
    recordRoute(sql, from)
    if (to === 'sqlite') return { from, to, ...toSqlite(sql, json, from) }
    return { from, to, ...(from === 'json' ? { rows: 0 } : toJson(sql, json)) }
  })
}
