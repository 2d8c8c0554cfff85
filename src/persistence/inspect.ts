import { accessSync, constants, existsSync, opendirSync } from 'node:fs'
import { dirname } from 'node:path'
import { LedgerError } from '../domain/errors.ts'
import { requireIntact } from './connections.ts'
import { inFile, requireWritable } from './files.ts'
import { citations, docLinks, events, findings, projects, relations, sources } from './findings/tables.ts'
import { TABLES } from './schema.ts'
import type { Sql } from './sql.ts'
import type { Route, Store } from './store.ts'

export interface Contents {
  route: Route
  tasks: number
  /** In all six sidecar tables. */
  rows: number
  findings: number
}

const PAGE_ROWS = 1_000
export const FINDING_TABLES = {
  projects,
  findings,
  evidence: sources,
  finding_evidence: citations,
  finding_relations: relations,
  finding_events: events,
  doc_links: docLinks,
}

const numberOf = (sql: Sql, query: string): number => sql.get<{ n: number | null }>(query)?.n ?? 0

function checkFindings(sql: Sql): number {
  for (const [name, table] of Object.entries(FINDING_TABLES)) {
    const last = numberOf(sql, `SELECT max(rowid) AS n FROM ${name}`)
    for (let after = 0; after < last; after += PAGE_ROWS)
      table.select(sql, 'WHERE rowid > ? AND rowid <= ?', after, after + PAGE_ROWS)
  }
  const [stored, indexed] = ['findings', 'finding_search'].map((name) =>
    numberOf(sql, `SELECT count(*) AS n FROM ${name}`),
  ) as [number, number]
  if (stored !== indexed)
    throw new LedgerError('storage-error', `${sql.file}: it has ${stored} findings, and ${indexed} in its search index`)
  return stored
}

/** Reads every page and parses every row. Throws at the first fault. */
export function inspect(store: Store): Promise<Contents> {
  return store.read(({ sql, route, sidecar: { tables } }) => {
    requireIntact(sql, 'integrity_check')
    const orphan = sql.get<{ table: string; parent: string }>('PRAGMA foreign_key_check')
    if (orphan)
      throw new LedgerError(
        'storage-error',
        `${sql.file}: a row of ${orphan.table} refers to one of ${orphan.parent} that is missing`,
      )
    let rows = 0
    for (const table of TABLES) for (const _ of tables.entries(table)) rows++
    return { route, tasks: tables.count('contracts'), rows, findings: checkFindings(sql) }
  })
}

/** Throws what a write would meet for want of permission or a lock. It changes nothing. */
export function probeWriting(store: Store): Promise<void> {
  const { database, json, lock, folder } = store.files
  return store.connected((connections) => {
    const files = [database, lock, json].filter((file) => existsSync(file))
    const folders = [existsSync(folder) ? folder : dirname(folder), ...files.map(dirname)].filter((path) =>
      existsSync(path),
    )
    for (const file of files) requireWritable(file)
    for (const path of folders) inFile(path, () => opendirSync(path).closeSync())
    for (const path of [...files, ...folders]) inFile(path, () => accessSync(path, constants.W_OK))
    connections.inPlace().tentatively('IMMEDIATE', () => {})
    if (existsSync(lock)) connections.holdingLock(() => {})
  })
}
