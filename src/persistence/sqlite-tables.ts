import { LedgerError } from '../domain/errors.ts'
import { checkRow, INDEXING, type Row, type Table } from './schema.ts'
import type { Sql } from './sql.ts'
import { storedRow } from './stored-row.ts'
import type { Selection, Tables } from './tables.ts'

interface Stored {
  position: number
  key: string
  value: string
}

const PAGE_ROWS = 500

const REMEMBERED_CHARACTERS = 512 * 1024

/** Rows that passed their schema. A session reads its task before every shell call, and its evidence for every verdict. */
const remembered = new Map<string, { value: string; row: unknown }>()
let rememberedCharacters = 0

function remember(address: string, value: string, row: unknown): void {
  rememberedCharacters += value.length
  if (rememberedCharacters > REMEMBERED_CHARACTERS) {
    remembered.clear()
    rememberedCharacters = value.length
  }
  remembered.set(address, { value, row })
}

/** A parameter for a limit, or for the column of a partial index. Without the plus, SQLite plans the query anew at each run, which takes six times as long as running it. */
const VALUE = '+?'

const equalTo = ([column]: NonNullable<Selection['where']>): string => `${column} = ${VALUE}`

/** A row that is not JSON is let through, so that the error names it. */
const hasAnyOf = (fields: readonly string[]): string =>
  `(NOT json_valid(value) OR ${fields.map((field) => `json_type(value, '$.${field}') IS NOT NULL`).join(' OR ')})`

export function sqliteTables(sql: Sql): Tables {
  function parse<T extends Table>(table: T, { key, value }: Omit<Stored, 'position'>): [string, Row<T>] {
    const address = `${table} ${key}`
    const known = remembered.get(address)
    if (known?.value === value) return [key, known.row as Row<T>]
    let row: unknown
    try {
      row = JSON.parse(value)
    } catch {
      throw new LedgerError('storage-error', `${sql.file}: table ${table}, key ${key}: the row is not JSON`)
    }
    checkRow(sql.file, table, key, row)
    remember(address, value, row)
    return [key, row as Row<T>]
  }

  const filter = (where: Selection['where']): string => (where ? `WHERE ${equalTo(where)}` : '')

  return {
    get(table, key) {
      const stored = sql.get<Stored>(`SELECT key, value FROM outcome_${table} WHERE key = ?`, key)
      return stored && parse(table, stored)[1]
    },

    put(table, key, row) {
      // As it will be read: JSON drops and changes some values.
      const value = JSON.stringify(storedRow(table, row))
      const [, stored] = parse(table, { key, value })
      const { at, lookups } = INDEXING[table]
      const columns = ['value', 'at', ...Object.keys(lookups)]
      sql.run(
        `INSERT INTO outcome_${table} (key, ${columns.join(', ')}) VALUES (?${', ?'.repeat(columns.length)})
         ON CONFLICT (key) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`).join(', ')}`,
        key,
        value,
        at(stored),
        ...Object.values(lookups).map((lookup) => lookup(stored) ?? null),
      )
    },

    delete: (table, key) => sql.run(`DELETE FROM outcome_${table} WHERE key = ?`, key) > 0,

    select(table, { where, since = 0, having, newestFirst, limit = Infinity, offset = 0 } = {}) {
      const order = newestFirst ? 'at DESC, position DESC' : 'at, position'
      const conditions = [where && equalTo(where), 'at >= ?', having && hasAnyOf(having)].filter(Boolean)
      const query = `SELECT key, value FROM outcome_${table} WHERE ${conditions.join(' AND ')} ORDER BY ${order} LIMIT ${VALUE} OFFSET ?`
      return sql
        .all<Stored>(query, ...(where?.slice(1) ?? []), since, Math.min(limit, Number.MAX_SAFE_INTEGER), offset)
        .map((stored) => parse(table, stored))
    },

    keysFrom: (table, prefix, limit) =>
      sql
        .all<Stored>(
          `SELECT key FROM outcome_${table} WHERE key >= ? AND key < ? ORDER BY key LIMIT ?`,
          prefix,
          `${prefix}\u{10FFFF}`,
          limit,
        )
        .map(({ key }) => key),

    count: (table, where) =>
      sql.get<{ n: number }>(`SELECT count(*) AS n FROM outcome_${table} ${filter(where)}`, ...(where?.slice(1) ?? []))
        ?.n ?? 0,

    *entries(table) {
      for (let after: number | undefined = 0; after !== undefined;) {
        const page: Stored[] = sql.all(
          `SELECT position, key, value FROM outcome_${table} WHERE position > ? ORDER BY position LIMIT ${PAGE_ROWS}`,
          after,
        )
        for (const stored of page) yield parse(table, stored)
        after = page.at(-1)?.position
      }
    },
  }
}
