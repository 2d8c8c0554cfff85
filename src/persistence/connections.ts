import { chmodSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync, type BigIntStats } from 'node:fs'
import type Database from 'better-sqlite3'
import { LedgerError } from '../domain/errors.ts'
import { STORAGE_LIMITS } from '../domain/limits.ts'
import { backUpBeforeUpgrade } from './copy-files.ts'
import { readImage, stampOfDatabase } from './database-image.ts'
import { stopsOnlyWriting } from './fault-kind.ts'
import { companionsOf, inFile, moveFile, replaceFile, requireWritable, timeInName, type HomeFiles } from './files.ts'
import { needsUpgrade, upgradeSchema } from './migrate-schema.ts'
import { Sql } from './sql.ts'

const statOf = (file: string): BigIntStats | undefined =>
  inFile(file, () => statSync(file, { bigint: true, throwIfNoEntry: false }))

/** Throws the first fault that SQLite finds in the file's structure. */
export function requireIntact(sql: Sql, pragma: 'quick_check' | 'integrity_check'): void {
  const [finding] = Object.values(sql.get<Record<string, string>>(`PRAGMA ${pragma}(1)`) ?? {})
  if (finding !== 'ok')
    throw new LedgerError('storage-error', `${sql.file}: it is damaged: ${finding?.split('\n').at(-1)}`)
}

/** SQLite gives them the database's mode. Left from a time when that was read-only, they would keep it so. */
function unprotectCompanions(database: string): void {
  for (const file of companionsOf(database)) {
    if (((statOf(file)?.mode ?? 0o200n) & 0o200n) === 0n) inFile(file, () => chmodSync(file, 0o600))
  }
}

/** This process's connections to one home. Each follows its path: what is written to a file that was deleted or replaced would be lost. */
export class Connections {
  readonly #driver: typeof Database
  readonly #files: HomeFiles
  readonly #open = new Map<string, { sql: Sql; inode: bigint | undefined }>()
  readonly #fitToWrite = new WeakSet<Sql>()
  #copy: { sql: Sql; stamp: string } | undefined

  constructor(driver: typeof Database, files: HomeFiles) {
    this.#driver = driver
    this.#files = files
  }

  /** For reading. It is an empty one where the home has none, and a copy where the file cannot be opened without writing. */
  database(): Sql {
    try {
      return this.inPlace()
    } catch (error) {
      if (!stopsOnlyWriting(error)) throw error
      return this.#inMemory()
    }
  }

  /** The file itself. */
  inPlace(): Sql {
    const { database } = this.#files
    const stats = statOf(database)
    // SQLite would take it for a new database, and delete the write-ahead log beside it.
    if (stats?.size === 0n) throw new LedgerError('storage-error', `${database}: it is empty, which a ledger never is`)
    if (!stats) return this.#connect(':memory:', undefined, upgradeSchema)
    return this.#connect(database, stats.ino, (sql) => {
      if (stats.mode & 0o200n) unprotectCompanions(database)
      if (needsUpgrade(sql)) this.#upgrade(sql)
      // The system caches the file too, so SQLite's own cache is kept to 500 KB.
      sql.exec(
        'PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -500',
      )
      this.#copy?.sql.close()
      this.#copy = undefined
    })
  }

  writableDatabase(): Sql {
    const { database } = this.#files
    requireWritable(database)
    if (!existsSync(database)) this.holdingLock(() => this.#create())
    const sql = this.inPlace()
    if (sql.file !== database) return this.writableDatabase()
    if (this.#fitToWrite.has(sql)) return sql
    if ((statOf(database)?.size ?? 0) <= STORAGE_LIMITS.checkedDatabaseBytes) requireIntact(sql, 'quick_check')
    sql.exec('PRAGMA journal_mode = WAL')
    this.#fitToWrite.add(sql)
    return sql
  }

  /** An empty database serves as the lock, because the system releases SQLite's locks when a process dies. It is never committed: that could fail after `work`. */
  holdingLock<T>(work: () => T): T {
    const { lock, folder } = this.#files
    // Only if it is missing: closing any descriptor of a file ends the process's locks on it.
    if (!existsSync(lock)) {
      inFile(this.#files.database, () => {
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        writeFileSync(lock, '', { flag: 'a', mode: 0o600 })
      })
    }
    // On a file that it cannot write, SQLite would grant a lock that excludes nobody.
    requireWritable(lock)
    return this.#connect(lock, statOf(lock)?.ino, (sql) => sql.exec('PRAGMA journal_mode = MEMORY')).tentatively(
      'IMMEDIATE',
      work,
    )
  }

  /** For a file that is not in use as a ledger. */
  openOther(file: string): Sql {
    return new Sql(this.#driver, file)
  }

  close(): void {
    for (const { sql } of this.#open.values()) sql.close()
    this.#open.clear()
    this.#copy?.sql.close()
    this.#copy = undefined
  }

  #upgrade(sql: Sql): void {
    requireWritable(sql.file)
    upgradeSchema(sql, () => {
      // A connection cannot copy its database from within a transaction.
      const reader = this.openOther(sql.file)
      try {
        backUpBeforeUpgrade(reader, this.#files)
      } finally {
        reader.close()
      }
    })
  }

  #inMemory(): Sql {
    const { database } = this.#files
    const stamp = stampOfDatabase(database)
    if (this.#copy?.stamp === stamp) return this.#copy.sql
    const image = readImage(database, stamp, (file) => this.openOther(file))
    const sql = new Sql(this.#driver, database, image)
    upgradeSchema(sql)
    this.#copy?.sql.close()
    this.#copy = { sql, stamp }
    return sql
  }

  /** The file appears whole, so that an empty or partial one is always damage. */
  #create(): void {
    const { database } = this.#files
    if (existsSync(database)) return
    // What a removed database left behind would be replayed into the new one.
    inFile(database, () => {
      for (const companion of companionsOf(database)) {
        if (statOf(companion)?.size && !companion.endsWith('-shm'))
          moveFile(companion, `${companion}.${timeInName()}.bak`)
        else rmSync(companion, { force: true })
      }
    })
    replaceFile(database, this.inPlace().image())
  }

  #connect(file: string, inode: bigint | undefined, prepare: (sql: Sql) => void): Sql {
    const open = this.#open.get(file)
    if (open && open.inode === inode) return open.sql
    open?.sql.close()
    this.#open.delete(file)
    const sql = this.openOther(file)
    try {
      prepare(sql)
    } catch (error) {
      sql.close()
      throw error
    }
    this.#open.set(file, { sql, inode })
    return sql
  }
}
