import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { LedgerError } from '../domain/errors.ts'
import type { Connections } from './connections.ts'
import { copyFiles, copyPrivately } from './copy-files.ts'
import { stopsOnlyWriting } from './fault-kind.ts'
import { companionsOf, filesOf, inFile, moveFile, requireWritable, timeInName, type HomeFiles } from './files.ts'
import { inspect, type Contents } from './inspect.ts'
import { Busy } from './sql.ts'
import { Store } from './store.ts'

const dataOf = ({ json, database }: HomeFiles): string[] => [json, ...companionsOf(database), database]

/** Calls `transfer` for each data file that `from` has, the database last. */
function eachFile(from: HomeFiles, to: HomeFiles, transfer: (source: string, target: string) => void): void {
  for (const [index, source] of dataOf(from).entries()) {
    const target = dataOf(to)[index] as string
    if (!existsSync(source)) continue
    inFile(source, () => {
      mkdirSync(dirname(target), { recursive: true, mode: 0o700 })
      transfer(source, target)
    })
  }
}

/** Proves that the copy in `draft` opens whole. A fault is named after the original. */
async function inspectCopy(draft: string, original: HomeFiles): Promise<Contents> {
  const copy = new Store(draft)
  try {
    return await inspect(copy)
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error
    throw new LedgerError(
      error.code,
      error.message.replace(copy.files.database, () => original.database).replace(copy.files.json, () => original.json),
    )
  } finally {
    copy.close()
  }
}

/** Fills the new folder `draft` with one consistent state. Hosts go on writing; on the json route they wait for the copy. */
export async function copyLedger(store: Store, draft: string): Promise<Contents> {
  await store
    .maintain((sql) => copyFiles(sql, store.files, draft))
    .catch((error: unknown) => {
      if (!stopsOnlyWriting(error)) throw error
      // Where the lock cannot be had, no host writes either.
      return store.connected((connections) => copyFiles(connections.database(), store.files, draft))
    })
  return inspectCopy(draft, store.files)
}

/** Every connection holds a shared lock for as long as it is open, so an exclusive one shows that there is none. */
function requireUnused(connections: Connections, database: string): void {
  if (!statSync(database, { throwIfNoEntry: false })?.size) return
  const sql = connections.openOther(database)
  try {
    sql.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK')
  } catch (error) {
    // Any other fault is damage, which is what a restore is for.
    if (error instanceof Busy)
      throw new LedgerError(
        'storage-error',
        `${database}: another process has it open. Stop every DSH host of this home, then restore.`,
      )
  } finally {
    sql.close()
  }
}

/** Puts a checked copy of the backup in the ledger's place. What was there becomes a backup itself, whatever its state. */
export async function restoreLedger(store: Store, backup: string): Promise<Contents & { replaced?: string }> {
  const { files } = store
  const source = filesOf(backup)
  requireWritable(join(files.folder, 'restore'))
  const draft = inFile(files.folder, () => {
    mkdirSync(files.folder, { recursive: true, mode: 0o700 })
    return mkdtempSync(join(files.folder, '.restore-'))
  })
  try {
    eachFile(source, filesOf(draft), copyPrivately)
    const contents = await inspectCopy(draft, source)
    return await store.connected((connections) => {
      connections.close()
      return connections.holdingLock(() => {
        requireUnused(connections, files.database)
        const replaced = join(files.backups, `replaced-${timeInName()}`)
        eachFile(files, filesOf(replaced), moveFile)
        eachFile(filesOf(draft), files, moveFile)
        return { ...contents, replaced: existsSync(replaced) ? replaced : undefined }
      })
    })
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}
