import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { LedgerError, messageOf } from '../domain/errors.ts'
import { STORAGE_LIMITS } from '../domain/limits.ts'
import { Connections } from './connections.ts'
import { filesOf, type HomeFiles } from './files.ts'
import { JsonTables } from './json-tables.ts'
import { appliedMigrations } from './migrate-schema.ts'
import { Sidecar } from './sidecar.ts'
import { Busy, type Sql } from './sql.ts'
import { sqliteTables } from './sqlite-tables.ts'

export type Route = 'sqlite' | 'json'

export interface Transaction {
  readonly sql: Sql
  readonly route: Route
  readonly sidecar: Sidecar
}

/** The work of a transaction is synchronous, and may be run again if another process held a lock. */
export type Work<T> = (transaction: Transaction) => T

/**
 * All that one DSH home stores. Any number of processes may have one on the same home.
 * The host's `storageDomain` will not do: the headless profile has none, two hosts on one home lose each other's records,
 * a write takes seconds at 100,000 rows, and without a transaction evidence and its cursor could part.
 */
export class Store {
  readonly files: HomeFiles
  readonly #preferred: Route | 'auto'
  readonly #json: JsonTables
  #connections: Connections | undefined
  /** Spares each read a query. A transaction that finds another route corrects it, and is tried again. */
  #lastRoute: Route | undefined
  #lockWaitMs: number = STORAGE_LIMITS.lockWaitMs
  #closed = false

  constructor(home: string, preferred: Route | 'auto' = 'auto') {
    this.files = filesOf(home)
    this.#preferred = preferred
    this.#json = new JsonTables(this.files.json)
  }

  /** Sees one consistent state. It creates nothing: a home without a database reads as empty. */
  read<T>(work: Work<T>): Promise<T> {
    return this.connected((connections) => {
      const route = (this.#lastRoute ??= this.#routeOf(connections.database()))
      // Writers commit SQLite first, so in this order it holds all that the file's rows refer to.
      if (route === 'json') this.#json.refresh()
      const sql = connections.database()
      return sql.tentatively('DEFERRED', () => this.#run(work, sql, route))
    })
  }

  /** All or nothing, except that on the json route a crash can fall between SQLite's commit and that of the file, which holds the cursors. */
  write<T>(work: Work<T>): Promise<T> {
    return this.connected((connections) => {
      const sql = connections.writableDatabase()
      const route = this.#routeOf(sql)
      const commit = (): T =>
        sql.tentatively('IMMEDIATE', () => {
          sql.run("INSERT OR IGNORE INTO outcome_meta VALUES ('route', ?)", route)
          if (route === 'json') this.#json.refresh('write')
          const result = this.#run(work, sql, route)
          this.#json.commit({ first: () => sql.run('COMMIT') })
          return result
        })
      return route === 'json' ? connections.holdingLock(commit) : commit()
    })
  }

  /** For what spans both routes or cannot run in a transaction (moving the sidecar, VACUUM). No json writer runs meanwhile. */
  maintain<T>(work: (sql: Sql, json: JsonTables, route: Route) => T): Promise<T> {
    return this.connected((connections) => {
      const sql = connections.writableDatabase()
      appliedMigrations(sql)
      return connections.holdingLock(() => work(sql, this.#json, this.#routeOf(sql)))
    })
  }

  /** Runs `attempt` until no other process's lock stops it. For work on the files themselves, such as a backup. */
  async connected<T>(attempt: (connections: Connections) => T): Promise<T> {
    const connections = this.#connections ?? (await this.#load())
    const deadline = performance.now() + this.#lockWaitMs
    for (;;) {
      if (this.#closed) throw new LedgerError('plugin-disposed', 'the ledger has been closed')
      try {
        return attempt(connections)
      } catch (error) {
        if (!(error instanceof Busy)) throw error
        if (performance.now() >= deadline) throw this.#lockedOut(error)
      } finally {
        this.#json.rollback()
      }
      await sleep(1 + Math.random() * 15)
    }
  }

  close(): void {
    this.#closed = true
    this.#connections?.close()
  }

  /** Since this process last looked, another may have upgraded the schema or moved the sidecar. */
  #run<T>(work: Work<T>, sql: Sql, route: Route): T {
    appliedMigrations(sql)
    this.#lastRoute = this.#routeOf(sql)
    if (this.#lastRoute !== route) throw new Busy(sql.file)
    return work({ sql, route, sidecar: new Sidecar(route === 'json' ? this.#json : sqliteTables(sql)) })
  }

  #routeOf(sql: Sql): Route {
    const recorded = sql.get<{ value: string }>("SELECT value FROM outcome_meta WHERE key = 'route'")?.value
    if (recorded === 'sqlite' || recorded === 'json') return recorded
    if (recorded !== undefined)
      throw new LedgerError('schema-version-unsupported', `${sql.file}: it names the storage route "${recorded}"`)
    // An existing file decides even against the setting: choosing sqlite would hide its records.
    return existsSync(this.files.json) || this.#preferred === 'json' ? 'json' : 'sqlite'
  }

  async #load(): Promise<Connections> {
    const { default: driver } = await import('better-sqlite3').catch((cause: unknown) => {
      throw new LedgerError('storage-error', `better-sqlite3 could not be loaded: ${messageOf(cause)}`, { cause })
    })
    return (this.#connections ??= new Connections(driver, this.files))
  }

  /** A lock that outlasted one wait is likely to stay, so for a while the host is not held up by it again. */
  #lockedOut(busy: Busy): LedgerError {
    this.#lockWaitMs = STORAGE_LIMITS.lockWaitMs / 50
    setTimeout(() => {
      this.#lockWaitMs = STORAGE_LIMITS.lockWaitMs
    }, STORAGE_LIMITS.lockWaitMs * 6).unref()
    return new LedgerError('storage-error', `${busy.message}: it is locked by another process`, { cause: busy })
  }
}
