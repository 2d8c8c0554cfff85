import { mkdirSync, existsSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type Database from 'better-sqlite3'
import { inFile, storageError } from './files.ts'

/** Ends an attempt that another process's lock has blocked. The store waits and tries again. */
export class Busy extends Error {}

/** One SQLite connection. It never waits for a lock, because that would stall the host's event loop. */
export class Sql {
  readonly file: string
  readonly #connection: Database.Database
  readonly #statements = new Map<string, Database.Statement>()

  constructor(driver: typeof Database, file: string) {
    this.file = file
    this.#connection = inFile(file, () => {
      // SQLite gives the WAL the mode of the database, so the database is created private first.
      if (file !== ':memory:' && !existsSync(file)) {
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
        writeFileSync(file, '', { flag: 'a', mode: 0o600 })
      }
      return new driver(file, { timeout: 0 })
    })
  }

  get<Row>(query: string, ...parameters: unknown[]): Row | undefined {
    return this.#attempt(() => this.#prepare(query).get(...parameters) as Row | undefined)
  }

  all<Row>(query: string, ...parameters: unknown[]): Row[] {
    return this.#attempt(() => this.#prepare(query).all(...parameters) as Row[])
  }

  /** Gives the number of changed rows. */
  run(query: string, ...parameters: unknown[]): number {
    return this.#attempt(() => this.#prepare(query).run(...parameters).changes)
  }

  exec(script: string): void {
    this.#attempt(() => this.#connection.exec(script))
  }

  transaction<T>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => T): T {
    this.run(`BEGIN ${mode}`)
    try {
      const result = work()
      this.run('COMMIT')
      return result
    } finally {
      if (this.#connection.inTransaction) this.run('ROLLBACK')
    }
  }

  close(): void {
    this.#connection.close()
  }

  #prepare(query: string): Database.Statement {
    const statement = this.#statements.get(query) ?? this.#connection.prepare(query)
    this.#statements.set(query, statement)
    return statement
  }

  #attempt<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      const code = String((error as { code?: unknown }).code)
      throw /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code) ? new Busy(this.file) : storageError(this.file, error)
    }
  }
}
