import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { LedgerError, messageOf } from '../domain/errors.ts'

export interface HomeFiles {
  folder: string
  database: string
  json: string
  jsonLock: string
  config: string
}

/** By the host's own rule. */
export const dshHome = (): string => resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[\\/])/, () => homedir()))

export function filesOf(home: string): HomeFiles {
  const folder = join(home, 'outcome-ledger')
  return {
    folder,
    database: join(folder, 'ledger.sqlite'),
    json: join(home, 'storages', 'outcome_loop.json'),
    jsonLock: join(folder, 'json.lock'),
    config: join(folder, 'config.yml'),
  }
}

export function storageError(file: string, error: unknown): LedgerError {
  return error instanceof LedgerError ? error : new LedgerError('storage-error', `${file}: ${messageOf(error)}`, { cause: error })
}

/** Makes whatever goes wrong in `work` name the file. */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw storageError(file, error)
  }
}

/** By its mode, because a rename replaces a read-only file and root writes to one. */
export function requireWritable(file: string): void {
  const readOnly = [file, dirname(file)].find((path) => ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0o200) & 0o200) === 0)
  if (readOnly) throw new LedgerError('storage-error', `${file}: ${readOnly === file ? 'it' : 'its folder'} is read-only`)
}

/** For the holder of the lock. Not the `atomically` package: its signal handlers would cut the host's shutdown short. */
export function replaceFile(file: string, content: string): void {
  const draft = `${file}.draft`
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true })
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}
