import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type Database from 'better-sqlite3'
import { LedgerError } from '../domain/errors.ts'
import { STORAGE_LIMITS } from '../domain/limits.ts'
import { filesOf, requireWritable, type HomeFiles } from './files.ts'
import { JsonTables } from './json-tables.ts'
import { appliedMigrations, migrateSchema } from './migrate-schema.ts'
import { Sidecar } from './sidecar.ts'
import { Busy, Sql } from './sql.ts'
import { sqliteTables } from './sqlite-tables.ts'

export type Route = 'sqlite' | 'json'

export interface Transaction {
  readonly sql: Sql
  readonly route: Route
  readonly sidecar: Sidecar
}

/** The work of a transaction is synchronous, and may be run again if another process held a lock. */
export type Work<T> = (transaction: Transaction) => T

/** All that one DSH home stores. Any number of processes may have one on the same home. */
export class Store {
  readonly files: HomeFiles
  readonly #preferred: Route | 'auto'
  readonly #json: JsonTables
  readonly #connections = new Map<string, Sql>()
  #driver: typeof Database | undefined
  #lockWaitMs: number = STORAGE_LIMITS.lockWaitMs
  #closed = false

  constructor(home: string, preferred: Route | 'auto' = 'auto') {
    this.files = filesOf(home)
    this.#preferred = preferred
    this.#json = new JsonTables(this.files.json)
  }

  /** Sees one consistent state. It creates nothing: a home without a database reads as empty. */
  read<T>(work: Work<T>): Promise<T> {
    return this.#retrying(() => {
      const sql = this.#database(existsSync(this.files.database) ? this.files.database : ':memory:')
      return sql.transaction('DEFERRED', () => work(this.#transaction(sql, this.#routeOf(sql))))
    })
  }

  /** All or nothing on the sqlite route. On the json route SQLite commits first, then the file, which holds the cursors. */
  write<T>(work: Work<T>): Promise<T> {
    return this.#retrying(() => {
      const sql = this.#writableDatabase()
      const route = this.#routeOf(sql)
      const commit = (): T => sql.transaction('IMMEDIATE', () => {
        appliedMigrations(sql)
        sql.run("INSERT OR IGNORE INTO outcome_meta VALUES ('route', ?)", route)
        if (this.#routeOf(sql) !== route) throw new Busy(sql.file)
        return work(this.#transaction(sql, route))
      })
      return route === 'json' ? this.#holdingJsonLock(commit) : commit()
    })
  }

  /** For what spans both routes or cannot run in a transaction (moving the sidecar, VACUUM). No json writer runs meanwhile. */
  maintain<T>(work: (sql: Sql, json: JsonTables, route: Route) => T): Promise<T> {
    return this.#retrying(() => {
      const sql = this.#writableDatabase()
      return this.#holdingJsonLock(() => work(sql, this.#json, this.#routeOf(sql)))
    })
  }

  close(): void {
    this.#closed = true
    for (const sql of this.#connections.values()) sql.close()
    this.#connections.clear()
  }

  #transaction(sql: Sql, route: Route): Transaction {
    return { sql, route, sidecar: new Sidecar(route === 'json' ? this.#json.refresh() : sqliteTables(sql)) }
  }

  #routeOf(sql: Sql): Route {
    const recorded = sql.get<{ value: string }>("SELECT value FROM outcome_meta WHERE key = 'route'")?.value
    if (recorded === 'sqlite' || recorded === 'json') return recorded
    if (recorded !== undefined) throw new LedgerError('schema-version-unsupported', `${sql.file}: it names the storage route "${recorded}"`)
    // An existing file decides even against the setting: choosing sqlite would hide its records.
    return existsSync(this.files.json) || this.#preferred === 'json' ? 'json' : 'sqlite'
  }

  /** An empty database serves as the lock, because the system releases SQLite's locks when a process dies. */
  #holdingJsonLock<T>(work: () => T): T {
    return this.#connect(this.files.jsonLock, (lock) => lock.exec('PRAGMA journal_mode = MEMORY')).transaction('IMMEDIATE', () => {
      try {
        const result = work()
        this.#json.commit()
        return result
      } finally {
        this.#json.rollback()
      }
    })
  }

  #writableDatabase(): Sql {
    requireWritable(this.files.database)
    return this.#database(this.files.database)
  }

  #database(file: string): Sql {
    return this.#connect(file, (sql) => {
      migrateSchema(sql)
      sql.exec('PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -2000')
    })
  }

  #connect(file: string, prepare: (sql: Sql) => void): Sql {
    const open = this.#connections.get(file)
    if (open) return open
    const sql = new Sql(this.#driver as typeof Database, file)
    try {
      prepare(sql)
    } catch (error) {
      sql.close()
      throw error
    }
    this.#connections.set(file, sql)
    return sql
  }

  async #retrying<T>(attempt: () => T): Promise<T> {
    this.#driver ??= (await import('better-sqlite3')).default
    const deadline = Date.now() + this.#lockWaitMs
    for (;;) {
      if (this.#closed) throw new LedgerError('plugin-disposed', 'the ledger has been closed')
      try {
        return attempt()
      } catch (error) {
        if (!(error instanceof Busy)) throw error
        if (Date.now() >= deadline) throw this.#lockedOut(error)
        await sleep(1 + Math.random() * 15)
      }
    }
  }

  /** A lock that outlasted one wait is likely to stay, so for a while the host is not held up by it again. */
  #lockedOut(busy: Busy): LedgerError {
    this.#lockWaitMs = STORAGE_LIMITS.lockWaitMs / 50
    setTimeout(() => { this.#lockWaitMs = STORAGE_LIMITS.lockWaitMs }, STORAGE_LIMITS.lockWaitMs * 6).unref()
    return new LedgerError('storage-error', `${busy.message}: it is locked by another process`, { cause: busy })
  }
}

/** Whether the same request may succeed later without anyone repairing anything. */
export const isLockedOut = (error: LedgerError): boolean => error.cause instanceof Busy
