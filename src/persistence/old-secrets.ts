// Rows that were written before the store redacted, or by a release that knew fewer kinds of secret.
import { asStored } from '../domain/redaction.ts'
import { indexFinding } from './findings/catalogue.ts'
import { truncateLog } from './findings/erase.ts'
import { findings } from './findings/tables.ts'
import { FINDING_TABLES } from './inspect.ts'
import { TABLES } from './schema.ts'
import type { Sql } from './sql.ts'
import type { Transaction } from './store.ts'
import { storedRow } from './stored-row.ts'

/** Redacts one row. It works only within the transaction that found the row. */
type Repair = () => void

const PAGE_ROWS = 1_000

function* sidecarLeaks({ sidecar: { tables } }: Transaction): Generator<Repair> {
  for (const table of TABLES) {
    for (const [key, row] of tables.entries(table)) {
      if (JSON.stringify(storedRow(table, row)) !== JSON.stringify(row)) yield () => tables.put(table, key, row)
    }
  }
}

/** A column's field is its name in camel case, less `_json`. */
function storedColumn(column: string, text: string): string {
  if (column.endsWith('_json')) {
    const value: unknown = JSON.parse(text)
    const stored = JSON.stringify(asStored(value))
    return stored === JSON.stringify(value) ? text : stored
  }
  const field = column.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase())
  return asStored({ [field]: text })[field] as string
}

function rewrite(sql: Sql, table: string, position: unknown, changes: [column: string, text: string][]): void {
  for (const [column, text] of changes) sql.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, text, position)
  if (table === 'findings')
    for (const finding of findings.select(sql, 'WHERE rowid = ?', position)) indexFinding(sql, finding)
}

function* findingLeaks(sql: Sql, table: string): Generator<Repair> {
  const last = sql.get<{ n: number | null }>(`SELECT max(rowid) AS n FROM ${table}`)?.n ?? 0
  const page = `SELECT rowid AS position, * FROM ${table} WHERE rowid > ? AND rowid <= ?`
  for (let after = 0; after < last; after += PAGE_ROWS) {
    for (const row of sql.all<Record<string, unknown>>(page, after, after + PAGE_ROWS)) {
      const changes = Object.entries(row)
        .flatMap(([column, value]): [string, string][] =>
          typeof value === 'string' ? [[column, storedColumn(column, value)]] : [],
        )
        .filter(([column, text]) => text !== row[column])
      if (changes.length > 0) yield () => rewrite(sql, table, row['position'], changes)
    }
  }
}

/** One repair for each row that holds a secret. */
export const leakingRows = (transaction: Transaction): Repair[] => [
  ...sidecarLeaks(transaction),
  ...Object.keys(FINDING_TABLES).flatMap((table) => [...findingLeaks(transaction.sql, table)]),
]

/** What was overwritten lingers in the search index, in free pages and in the write-ahead log. False while another process reads that log. */
export function wipeRemains(sql: Sql): boolean {
  sql.run("INSERT INTO finding_search (finding_search) VALUES ('optimize')")
  sql.exec('VACUUM')
  return truncateLog(sql)
}
