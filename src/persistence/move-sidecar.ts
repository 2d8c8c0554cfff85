import { existsSync, renameSync } from 'node:fs'
import { LedgerError } from '../domain/errors.ts'
import { inFile } from './files.ts'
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

function copyRows(source: Tables, target: Tables): number {
  let rows = 0
  for (const table of TABLES) {
    for (const [key, row] of source.entries(table)) {
      target.put(table, key, row)
      rows++
    }
  }
  return rows
}

const backupName = (file: string): string => `${file}.${new Date().toISOString().replaceAll(':', '-')}.bak`

function setAside(file: string): string | undefined {
  if (!existsSync(file)) return undefined
  const backup = backupName(file)
  inFile(file, () => renameSync(file, backup))
  return backup
}

const recordRoute = (sql: Sql, route: Route): number => sql.run("INSERT OR REPLACE INTO outcome_meta VALUES ('route', ?)", route)

function toSqlite(sql: Sql, json: JsonTables): Pick<Move, 'rows' | 'backup'> {
  const [foreign] = json.refresh().foreignTables()
  if (foreign) throw new LedgerError('schema-version-unsupported', `${json.file}: its table "${foreign}" is no part of outcome_loop v1, and would be lost`)
  const rows = sql.transaction('IMMEDIATE', () => {
    recordRoute(sql, 'sqlite')
    return copyRows(json, sqliteTables(sql))
  })
  return { rows, backup: setAside(json.file) }
}

function toJson(sql: Sql, json: JsonTables): Pick<Move, 'rows' | 'backup'> {
  return sql.transaction('IMMEDIATE', () => {
    // Should the process die before the commit, the route is still sqlite and the new file is set aside next time.
    recordRoute(sql, 'json')
    const backup = new JsonTables(backupName(sql.file).replace(/bak$/, 'json.bak'))
    const rows = copyRows(sqliteTables(sql), backup.refresh())
    backup.commit({ force: true })
    setAside(json.file)
    copyRows(backup, json.refresh())
    json.commit({ force: true })
    for (const table of TABLES) sql.run(`DELETE FROM outcome_${table}`)
    return { rows, backup: backup.file }
  })
}

/** Moves every sidecar row to the other route. The recorded route changes in one commit, after the copy is complete. */
export function moveSidecar(store: Store, to: Route): Promise<Move> {
  return store.maintain((sql, json, from) => {
    if (from === to) {
      recordRoute(sql, to)
      return { from, to, rows: 0 }
    }
    // Without a recorded route the file's presence decides, which a half-finished move would change.
    recordRoute(sql, from)
    return { from, to, ...(to === 'sqlite' ? toSqlite(sql, json) : toJson(sql, json)) }
  })
}
