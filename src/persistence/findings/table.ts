import type * as z from 'zod'
import { describeIssues, LedgerError } from '../../domain/errors.ts'
import { asStored } from '../../domain/redaction.ts'
import type { Sql } from '../sql.ts'

export interface Table<Row> {
  /** `clauses` follows `FROM table`. Only this table's columns are read, whatever it joins. */
  select(sql: Sql, clauses: string, ...parameters: unknown[]): Row[]
  /** False if its key is taken: the first row stays. */
  insert(sql: Sql, row: Row): boolean
  update(sql: Sql, row: Row & { id: string }): void
}

/** Maps fields to columns, and passes every row through its schema on the way in and on the way out. No secret goes in. */
export function defineTable<Schema extends z.ZodObject>(
  name: string,
  schema: Schema,
  jsonFields: readonly string[] = [],
): Table<z.output<Schema>> {
  const fields = Object.keys(schema.shape)
  const columnOf = (field: string): string =>
    field.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) + (jsonFields.includes(field) ? '_json' : '')
  const selection = `SELECT ${fields.map((field) => `${name}.${columnOf(field)} AS "${field}"`).join(', ')} FROM ${name}`
  const insertion = `INSERT INTO ${name} (${fields.map(columnOf).join(', ')}) VALUES (${fields.map(() => '?').join(', ')}) ON CONFLICT DO NOTHING`
  const change = `UPDATE ${name} SET ${fields
    .slice(1)
    .map((field) => `${columnOf(field)} = ?`)
    .join(', ')} WHERE id = ?`

  const fault = (sql: Sql, row: object, cause: string): LedgerError =>
    new LedgerError('storage-error', `${sql.file}: table ${name}, key ${String(Object.values(row)[0])}: ${cause}`)

  function check(sql: Sql, row: object): z.output<Schema> {
    const parsed = schema.safeParse(row)
    if (!parsed.success) throw fault(sql, row, describeIssues(parsed.error))
    return parsed.data
  }

  function read(sql: Sql, stored: Record<string, unknown>): z.output<Schema> {
    for (const field of jsonFields) {
      try {
        stored[field] = JSON.parse(String(stored[field]))
      } catch {
        throw fault(sql, stored, `${columnOf(field)} is not JSON`)
      }
    }
    return check(sql, stored)
  }

  function valuesOf(sql: Sql, row: object): unknown[] {
    const checked: Record<string, unknown> = check(sql, asStored(row))
    return fields.map((field) =>
      jsonFields.includes(field) && checked[field] !== null ? JSON.stringify(checked[field]) : checked[field],
    )
  }

  return {
    select: (sql, clauses, ...parameters) =>
      sql.all<Record<string, unknown>>(`${selection} ${clauses}`, ...parameters).map((stored) => read(sql, stored)),
    insert: (sql, row) => sql.run(insertion, ...valuesOf(sql, row)) > 0,
    update: (sql, row) => void sql.run(change, ...valuesOf(sql, row).slice(1), row.id),
  }
}
