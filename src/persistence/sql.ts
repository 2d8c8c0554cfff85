import type Database from 'better-sqlite3'
import { LedgerError, messageOf } from '../domain/errors.ts'
import { inFile } from './files.ts'

/** Ends an attempt that another process's lock has blocked. The store waits and tries again. */
export class Busy extends Error {}

/** One SQLite connection. It never waits for a lock, because that would stall the host's event loop. */
export class Sql {
  readonly file: string
  readonly #connection: Database.Database
  readonly #statements = new Map<string, Database.Statement>()

  /** With `image`, it is a copy of the file in memory. */
  constructor(driver: typeof Database, file: string, image?: Buffer) {
    this.file = file
    this.#connection = inFile(file, () => new driver(image ?? file, { timeout: 0, fileMustExist: file !== ':memory:' }))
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
    return this.tentatively(mode, () => {
      const result = work()
      this.run('COMMIT')
      return result
    })
  }

  /** A transaction that is rolled back unless `work` commits it. */
  tentatively<T>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => T): T {
    this.run(`BEGIN ${mode}`)
    try {
      return work()
    } finally {
      if (this.#connection.inTransaction) this.run('ROLLBACK')
    }
  }

  /** The bytes of a file that holds this database. */
  image(): Buffer {
    return this.#connection.serialize()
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
      if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) throw new Busy(this.file)
      const hint = /^SQLITE_IOERR_(WRITE|SHM)/.test(code) ? '; the disk may be full' : ''
      throw new LedgerError('storage-error', `${this.file}: ${messageOf(error)}${hint}`, { cause: error })
    }
  }
}
