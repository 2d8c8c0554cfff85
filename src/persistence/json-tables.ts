import { sha256 } from '../domain/ids.ts'
import { inFile, replaceFile, requireWritable } from './files.ts'
import { parseUnit, readUnitBytes, stampOf, unitBytes, type Unit } from './json-file.ts'
import { checkRow, INDEXING, TABLES, UNIT, type Lookup, type Row, type Table } from './schema.ts'
import { storedRow } from './stored-row.ts'
import type { Selection, Tables } from './tables.ts'

const emptyUnit = (): Unit => ({ unit: UNIT, global: null, tables: {} })

/** The sidecar as one file in the host's own unit format. Writers hold the store's lock. */
export class JsonTables implements Tables {
  readonly file: string
  #unit = emptyUnit()
  #rows = new Map<Table, Map<string, unknown>>()
  /** Built on first use, and dropped when their table changes. */
  readonly #indexes = new Map<string, Map<string | undefined, [string, unknown][]>>()
  /** Identifies the version of the file that is in memory. */
  #loaded: { stamp: string; digest?: string } | undefined
  #changed = false

  constructor(file: string) {
    this.file = file
  }

  /** Reads the file again if another process has replaced it. A writer compares content, because inodes are reused and clocks are coarse. */
  refresh(purpose: 'read' | 'write' = 'read'): this {
    inFile(this.file, () => {
      const stamp = stampOf(this.file)
      if (purpose === 'read' && stamp === this.#loaded?.stamp) return
      const bytes = readUnitBytes(this.file)
      const digest = bytes && sha256(bytes)
      if (!this.#loaded || digest !== this.#loaded.digest)
        this.#adopt(bytes ? parseUnit(this.file, bytes) : emptyUnit())
      this.#loaded = { stamp, digest }
    })
    return this
  }

  /** Writes all changes in one atomic replacement. `first` runs just before it, when a full disk can no longer stop it. */
  commit({ force = false, first }: { force?: boolean; first?: () => void } = {}): void {
    if (!this.#changed && !force) return first?.()
    const tables = { ...this.#unit.tables }
    for (const table of TABLES) tables[table] = Object.fromEntries(this.#table(table))
    const bytes = inFile(this.file, () => unitBytes(this.file, { ...this.#unit, tables }))
    replaceFile(this.file, bytes, first)
    this.#loaded = { stamp: stampOf(this.file), digest: sha256(bytes) }
    this.#changed = false
  }

  rollback(): void {
    if (this.#changed) this.#loaded = undefined
    this.#changed = false
  }

  /** What another writer has added, which the file keeps but the sqlite route has no place for. */
  foreignParts(): string[] {
    const { unit: _, tables, ...rest } = this.#unit
    return [
      ...Object.entries(tables)
        .filter(([name, rows]) => !Object.hasOwn(INDEXING, name) && Object.keys(rows).length > 0)
        .map(([name]) => `table "${name}"`),
      ...Object.entries(rest)
        .filter(([, value]) => value !== null)
        .map(([name]) => `field "${name}"`),
    ]
  }

  get<T extends Table>(table: T, key: string): Row<T> | undefined {
    return this.#table(table).get(key)
  }

  put<T extends Table>(table: T, key: string, row: Row<T>): void {
    this.#change(table)
    this.#table(table).set(key, checkRow(this.file, table, key, JSON.parse(JSON.stringify(storedRow(table, row)))))
  }

  delete(table: Table, key: string): boolean {
    if (!this.#table(table).has(key)) return false
    this.#change(table)
    return this.#table(table).delete(key)
  }

  select<T extends Table>(
    table: T,
    { where, since = 0, having, newestFirst, limit = Infinity, offset = 0 }: Selection = {},
  ): [string, Row<T>][] {
    const { at } = INDEXING[table]
    const rows = [...(where ? (this.#index(table, where[0]).get(where[1]) ?? []) : this.#table(table))].filter(
      ([, row]) => at(row) >= since && (having?.some((field) => field in row) ?? true),
    )
    rows.sort(([, a], [, b]) => at(a) - at(b))
    return (newestFirst ? rows.reverse() : rows).slice(offset, offset + limit)
  }

  keysFrom(table: Table, prefix: string, limit: number): string[] {
    return [...this.#table(table).keys()]
      .filter((key) => key.startsWith(prefix))
      .sort()
      .slice(0, limit)
  }

  count(table: Table, where?: Selection['where']): number {
    return where ? this.select(table, { where }).length : this.#table(table).size
  }

  entries<T extends Table>(table: T): Iterable<[string, Row<T>]> {
    return this.#table(table).entries()
  }

  #table<T extends Table>(table: T): Map<string, Row<T>> {
    if (!this.#rows.has(table)) this.#rows.set(table, new Map())
    return this.#rows.get(table) as Map<string, Row<T>>
  }

  #index<T extends Table>(table: T, lookup: Lookup): Map<string | undefined, [string, Row<T>][]> {
    const name = `${table}.${lookup}`
    if (!this.#indexes.has(name))
      this.#indexes.set(
        name,
        Map.groupBy(this.#table(table), ([, row]) => INDEXING[table].lookups[lookup]?.(row)),
      )
    return this.#indexes.get(name) as Map<string | undefined, [string, Row<T>][]>
  }

  #change(table: Table): void {
    if (!this.#changed) requireWritable(this.file)
    this.#changed = true
    for (const name of this.#indexes.keys()) if (name.startsWith(`${table}.`)) this.#indexes.delete(name)
  }

  #adopt(unit: Unit): void {
    this.#indexes.clear()
    this.#unit = unit
    this.#rows = new Map(TABLES.map((table) => [table, new Map(Object.entries(unit.tables[table] ?? {}))]))
  }
}
