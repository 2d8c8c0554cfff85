// The start store on disk: a folder for each task, with a file for each content, named by its git blob id.
// It lies outside the database so that no backup holds a user's code.
import { linkSync, mkdirSync, writeFileSync } from 'node:fs'
import { readdir, readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { sha256, type ContractId } from '../domain/ids.ts'
import { RERUN_LIMITS } from '../domain/limits.ts'
import { filesOf } from './files.ts'

const DAY_MS = 86_400_000

const storeOf = (home: string): string => join(filesOf(home).folder, 'start')
/** By a digest, because another writer's id may be any text. */
const folderOf = (home: string, id: ContractId): string => join(storeOf(home), sha256(id).slice(0, 32))
const removeFolder = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true })

/** Adds files to one task's folder. */
export class StartFiles {
  readonly #folder: string
  readonly #earlier: string | undefined

  /** `earlier` is a task that probably began with many of the same files. */
  constructor(home: string, id: ContractId, earlier?: ContractId) {
    this.#folder = folderOf(home, id)
    this.#earlier = earlier && folderOf(home, earlier)
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
  }

  /** Shares the earlier task's file, which nothing ever rewrites. False if it has none with this content. */
  reuse(blobId: string): boolean {
    if (!this.#earlier) return false
    try {
      linkSync(join(this.#earlier, blobId), join(this.#folder, blobId))
      return true
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EEXIST'
    }
  }

  add(blobId: string, content: Uint8Array): void {
    writeFileSync(join(this.#folder, blobId), content, { mode: 0o600 })
  }
}

export const readStartFile = (home: string, id: ContractId, blobId: string): Promise<Buffer | undefined> =>
  readFile(join(folderOf(home, id), blobId)).catch(() => undefined)

export async function removeStartFiles(home: string, ids: readonly ContractId[]): Promise<void> {
  for (const id of ids) await removeFolder(folderOf(home, id))
}

/** Leaves the files of the newest `kept` tasks, as far as they are young enough. */
export async function pruneStartFiles(home: string, kept: number): Promise<void> {
  const names = await readdir(storeOf(home)).catch(() => [])
  const folders = await Promise.all(
    names.map(async (name) => {
      const path = join(storeOf(home), name)
      return { path, writtenAt: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 }
    }),
  )
  const oldest = Date.now() - RERUN_LIMITS.startDays * DAY_MS
  folders.sort((a, b) => b.writtenAt - a.writtenAt)
  for (const [rank, { path, writtenAt }] of folders.entries()) {
    if (rank >= kept || writtenAt < oldest) await removeFolder(path)
  }
}
