import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import * as z from 'zod'
import { describeIssues, LedgerError } from '../domain/errors.ts'
import { inFile, replaceFile, requireWritable } from './files.ts'
import { checkRow, INDEXING, TABLES, UNIT, type Lookup, type Row, type Table } from './schema.ts'
import type { Selection, Tables } from './tables.ts'

const headerSchema = z.looseObject({ unit: z.looseObject({ name: z.literal(UNIT.name), version: z.number() }) })
const containerSchema = headerSchema.extend({ tables: z.record(z.string(), z.record(z.string(), z.unknown())) })
type Container = z.infer<typeof containerSchema>

const emptyContainer = (): Container => ({ unit: UNIT, global: null, tables: {} })

/** The sidecar as one file in the host's own unit format. Writers hold the store's lock. */
export class JsonTables implements Tables {
  readonly file: string
  #container = emptyContainer()
  #rows = new Map<Table, Map<string, unknown>>()
  /** Built on first use, and dropped at any change. */
  readonly #indexes = new Map<string, Map<string | undefined, [string, unknown][]>>()
  /** Identifies the version of the file that is in memory. */
  #loaded: string | undefined
  #changed = false

  constructor(file: string) {
    this.file = file
  }

  /** Reads the file again if another process has replaced it. */
  refresh(): this {
    inFile(this.file, () => {
      const stamp = this.#stamp()
      if (stamp === this.#loaded) return
      this.#indexes.clear()
      this.#container = stamp === 'absent' ? emptyContainer() : this.#parse(new TextDecoder().decode(readFileSync(this.file)))
      this.#rows = new Map(TABLES.map((table) => [table, new Map(Object.entries(this.#container.tables[table] ?? {}))]))
      for (const [table, rows] of this.#rows) for (const [key, row] of rows) checkRow(this.file, table, key, row)
      this.#loaded = stamp
    })
    return this
  }

  /** Writes all changes in one atomic replacement. */
  commit({ force = false } = {}): void {
    if (!this.#changed && !force) return
    inFile(this.file, () => {
      const tables = { ...this.#container.tables }
      for (const table of TABLES) tables[table] = Object.fromEntries(this.#table(table))
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 })
      replaceFile(this.file, `${JSON.stringify({ ...this.#container, tables }, null, 2)}\n`)
      this.#loaded = this.#stamp()
      this.#changed = false
    })
  }

  rollback(): void {
    if (this.#changed) this.#loaded = undefined
    this.#changed = false
  }

  /** Tables of another writer, which the file keeps but the sqlite route has no place for. */
  foreignTables(): string[] {
    return Object.entries(this.#container.tables).filter(([name, rows]) => !(name in INDEXING) && Object.keys(rows).length > 0).map(([name]) => name)
  }

  get<T extends Table>(table: T, key: string): Row<T> | undefined {
    return this.#table(table).get(key)
  }

  put<T extends Table>(table: T, key: string, row: Row<T>): void {
    this.#change()
    this.#table(table).set(key, checkRow(this.file, table, key, JSON.parse(JSON.stringify(row))))
  }

  delete(table: Table, key: string): boolean {
    if (!this.#table(table).has(key)) return false
    this.#change()
    return this.#table(table).delete(key)
  }

  select<T extends Table>(table: T, { where, since = 0, newestFirst, limit = Infinity, offset = 0 }: Selection = {}): [string, Row<T>][] {
    const { at } = INDEXING[table]
    const rows = [...(where ? this.#index(table, where[0]).get(where[1]) ?? [] : this.#table(table))].filter(([, row]) => at(row) >= since)
    rows.sort(([, a], [, b]) => at(a) - at(b))
    return (newestFirst ? rows.reverse() : rows).slice(offset, offset + limit)
  }

  keysFrom(table: Table, prefix: string, limit: number): string[] {
    return [...this.#table(table).keys()].filter((key) => key.startsWith(prefix)).sort().slice(0, limit)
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
    if (!this.#indexes.has(name)) this.#indexes.set(name, Map.groupBy(this.#table(table), ([, row]) => INDEXING[table].lookups[lookup]?.(row)))
    return this.#indexes.get(name) as Map<string | undefined, [string, Row<T>][]>
  }

  #change(): void {
    this.#indexes.clear()
    if (!this.#changed) requireWritable(this.file)
    this.#changed = true
  }

  #stamp(): string {
    const stats = statSync(this.file, { bigint: true, throwIfNoEntry: false })
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : 'absent'
  }

  #parse(text: string): Container {
    const value: unknown = JSON.parse(text)
    const version = headerSchema.safeParse(value).data?.unit.version ?? UNIT.version
    if (version !== UNIT.version) {
      throw new LedgerError('schema-version-unsupported', `${this.file}: it has version ${version}, and this release reads version ${UNIT.version}`)
    }
    const { error } = containerSchema.safeParse(value)
    if (error) throw new LedgerError('storage-error', `${this.file}: ${describeIssues(error)}`)
    return value as Container
  }
}
