import type { Lookup, Row, Table } from './schema.ts'

export interface Selection {
  where?: readonly [Lookup, string]
  /** Only rows of this time or later. */
  since?: number
  /** Only rows that have one of these fields. */
  having?: readonly string[]
  newestFirst?: boolean
  limit?: number
  offset?: number
}

/**
 * The port that both routes implement, valid inside one `Store.read` or `Store.write`.
 * Every row that goes in or comes out has passed its schema, and goes in without its secrets. Callers must not change a row in place.
 */
export interface Tables {
  get<T extends Table>(table: T, key: string): Row<T> | undefined
  /** Replacing a row keeps its place in the order of writing. */
  put<T extends Table>(table: T, key: string, row: Row<T>): void
  delete(table: Table, key: string): boolean
  /** By time, then by order of writing. */
  select<T extends Table>(table: T, selection?: Selection): [key: string, row: Row<T>][]
  /** Up to `limit` keys that begin with `prefix`. */
  keysFrom(table: Table, prefix: string, limit: number): string[]
  count(table: Table, where?: Selection['where']): number
  /** Every row, in the order of writing. Safe to use between other calls; holds one page in memory. */
  entries<T extends Table>(table: T): Iterable<[key: string, row: Row<T>]>
}
