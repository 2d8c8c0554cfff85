import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { LedgerError, messageOf } from '../domain/errors.ts'

export interface HomeFiles {
  folder: string
  database: string
  json: string
  lock: string
  config: string
  backups: string
  cards: string
}

const WINDOWS = process.platform === 'win32'
const RENAME_ATTEMPTS = 50

/** By the host's own rule. */
export const dshHome = (): string =>
  resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[\\/])/, () => homedir()))

export function filesOf(home: string): HomeFiles {
  const folder = join(home, 'outcome-ledger')
  return {
    folder,
    database: join(folder, 'ledger.sqlite'),
    json: join(home, 'storages', 'outcome_loop.json'),
    lock: join(folder, 'ledger.lock'),
    config: join(folder, 'config.yml'),
    backups: join(folder, 'backups'),
    cards: join(folder, 'cards'),
  }
}

/** The files that SQLite keeps beside a database, and that belong to that one alone. */
export const companionsOf = (database: string): string[] =>
  ['-wal', '-shm', '-journal'].map((suffix) => database + suffix)

/** Sorts by time, and has no colon, which Windows forbids. */
export const timeInName = (): string => new Date().toISOString().replaceAll(':', '-')

export function storageError(file: string, error: unknown): LedgerError {
  return error instanceof LedgerError
    ? error
    : new LedgerError('storage-error', `${file}: ${messageOf(error)}`, { cause: error })
}

/** Makes whatever goes wrong in `work` name the file. */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw storageError(file, error)
  }
}

function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK)
    // The mode counts too, because a rename replaces a read-only file and root writes to one.
    return (statSync(path).mode & 0o200) === 0
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') return false
    if (['EACCES', 'EPERM', 'EROFS'].includes(code)) return true
    throw error
  }
}

/** On Windows a folder's mode means nothing. */
export function requireWritable(file: string): void {
  const readOnly = inFile(file, () => (WINDOWS ? [file] : [file, dirname(file)]).find(isReadOnly))
  if (readOnly)
    throw new LedgerError('storage-error', `${file}: ${readOnly === file ? 'it' : 'its folder'} is read-only`, {
      cause: { code: 'EACCES' },
    })
}

/** Makes a file's content, or a folder's entries, outlast a power cut. Windows cannot open a folder, and journals its entries. */
export function flushPath(path: string): void {
  const isFolder = statSync(path).isDirectory()
  if (WINDOWS && isFolder) return
  const descriptor = openSync(path, isFolder ? 'r' : 'r+')
  try {
    fsyncSync(descriptor)
  } catch (error) {
    // Some shared and network folders cannot be flushed.
    if (!isFolder) throw error
  } finally {
    closeSync(descriptor)
  }
}

export function moveFile(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to)
      return flushPath(dirname(to))
    } catch (error) {
      // Windows refuses for as long as a reader or a virus scanner has either file open.
      if (
        !WINDOWS ||
        attempt === RENAME_ATTEMPTS ||
        !/^E(PERM|BUSY|ACCES)$/.test(String((error as NodeJS.ErrnoException).code))
      )
        throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
    }
  }
}

/**
 * Replaces a file in one step, for the holder of the lock. `meanwhile` runs once the content is safely on disk, and cancels by throwing.
 * Not the `atomically` package: its signal handlers would cut the host's shutdown short.
 */
export function replaceFile(file: string, content: Uint8Array, meanwhile?: () => void): void {
  const draft = `${file}.draft`
  inFile(file, () => mkdirSync(dirname(file), { recursive: true, mode: 0o700 }))
  try {
    inFile(file, () => writeFileSync(draft, content, { mode: 0o600, flush: true }))
    meanwhile?.()
    inFile(file, () => moveFile(draft, file))
  } finally {
    inFile(file, () => rmSync(draft, { force: true }))
  }
}
