import { randomBytes } from 'node:crypto'
import { existsSync, linkSync, statSync } from 'node:fs'
import { mkdir, open, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { LedgerError } from '../domain/errors.ts'
import { flushPath, moveFile } from './files.ts'

/** A file or folder of the user's. */
export interface UserPath {
  /** Absolute. */
  path: string
  /** As it was typed. Messages use this, because they may land in a session log. */
  label: string
}

export interface OutFile extends UserPath {
  overwrite?: boolean
}

const CODES: Record<string, LedgerError['code']> = {
  EACCES: 'permission-denied',
  EPERM: 'permission-denied',
  EROFS: 'permission-denied',
  ENOSPC: 'storage-error',
  EIO: 'storage-error',
}

/** Turns a system error in `work` into one that names the path as typed. */
export async function atPath<T>({ label }: UserPath, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    const [name, description] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? []
    throw name ? new LedgerError(CODES[name] ?? 'invalid-input', `${label}: ${description}`, { cause: error }) : error
  }
}

const taken = ({ label }: OutFile): LedgerError =>
  new LedgerError('invalid-input', `${label} exists. Choose another name, or add --overwrite.`)

export const requireFree = (out: OutFile): Promise<void> =>
  atPath(out, () => {
    const stats = statSync(out.path, { throwIfNoEntry: false })
    if (stats && !stats.isFile())
      throw new LedgerError(
        'invalid-input',
        `${out.label} is ${stats.isDirectory() ? 'a folder' : 'no regular file'}. Name a file.`,
      )
    if (stats && !out.overwrite) throw taken(out)
  })

/** Gives `work` an unused name beside `target`, and removes whatever it leaves there. */
export function withDraft<T>(target: UserPath, work: (draft: string) => Promise<T>): Promise<T> {
  return atPath(target, async () => {
    await mkdir(dirname(target.path), { recursive: true })
    const draft = join(
      dirname(target.path),
      `.${basename(target.path).slice(0, 40)}.${randomBytes(4).toString('hex')}.draft`,
    )
    try {
      return await work(draft)
    } finally {
      await rm(draft, { recursive: true, force: true })
    }
  })
}

/** Creates a private file, lets `fill` append to it, and flushes it. */
export async function fillFile<T>(
  path: string,
  fill: (append: (text: string) => Promise<void>) => Promise<T>,
): Promise<T> {
  const handle = await open(path, 'wx', 0o600)
  try {
    const result = await fill((text) => handle.appendFile(text))
    await handle.sync()
    return result
  } finally {
    await handle.close()
  }
}

/** Puts a finished draft in place in one step. */
export function publish(draft: string, out: OutFile): void {
  if (out.overwrite) return moveFile(draft, out.path)
  try {
    // Unlike a rename, a link fails on a file that has appeared meanwhile.
    linkSync(draft, out.path)
  } catch {
    if (existsSync(out.path)) throw taken(out)
    return moveFile(draft, out.path)
  }
  flushPath(dirname(out.path))
}

/** The file appears whole or not at all, and outlasts a power cut. */
export async function writeOutFile(out: OutFile, content: string | AsyncIterable<string>): Promise<void> {
  await requireFree(out)
  await withDraft(out, async (draft) => {
    await fillFile(draft, async (append) => {
      for await (const piece of typeof content === 'string' ? [content] : content) await append(piece)
    })
    publish(draft, out)
  })
}
