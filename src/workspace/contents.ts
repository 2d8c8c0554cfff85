// The bytes behind a snapshot, which itself holds only their ids.
import { createHash } from 'node:crypto'
import { lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { join, posix, resolve } from 'node:path'
import { readBlobBytes } from './blobs.ts'
import { ABSENT, blobIdOf, fromRaw, lookUp, recordsOf, toRaw } from './listing.ts'
import type { Programs } from './programs.ts'
import { entryOf, type Snapshot } from './snapshot-content.ts'

export interface ListedFile {
  /** Absolute. */
  path: string
  blobId: string
}

/** The folder that a snapshot of `root` covers. */
export const topFolder = (root: string, { prefix }: Snapshot): string => resolve(root, prefix.replace(/[^/]+/g, '..'))

export const blobIdFor = (content: Uint8Array, { algorithm }: Snapshot): string =>
  createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest('hex')

/** Git's mode of a file: `100644`, `100755`, or `120000` for a link. `path` is relative to the workspace. */
export const modeOf = (snapshot: Snapshot, path: string): string | undefined =>
  entryOf(snapshot, toRaw(posix.normalize(snapshot.prefix + path)))?.slice(0, 6)

/** The files whose content is in no index, so that git cannot give it back. */
export function* filesOutsideGit(root: string, snapshot: Snapshot): Generator<ListedFile> {
  const top = topFolder(root, snapshot)
  for (const [path, entry] of recordsOf(snapshot.overlay)) {
    const staged = lookUp(snapshot.index, path)
    if (entry === ABSENT || (staged && blobIdOf(staged) === blobIdOf(entry))) continue
    yield { path: join(top, fromRaw(path)), blobId: blobIdOf(entry) }
  }
}

/** As git sees it: for a link, its target. Undefined if it is gone, unreadable or no longer has this content. */
export function readListedFile({ path, blobId }: ListedFile, snapshot: Snapshot): Buffer | undefined {
  try {
    const stats = lstatSync(path)
    if (!stats.isFile() && !stats.isSymbolicLink()) return undefined
    const content = stats.isFile() ? readFileSync(path) : readlinkSync(path, 'buffer')
    return blobIdFor(content, snapshot) === blobId ? content : undefined
  } catch {
    return undefined
  }
}

/** Blobs by id, from the workspace's repository or from one within it. */
export async function readFromGit(
  root: string,
  snapshot: Snapshot,
  programs: Programs,
  blobIds: readonly string[],
): Promise<Map<string, Buffer>> {
  const top = topFolder(root, snapshot)
  const nested = snapshot.nested.map((folder) => join(top, fromRaw(folder)))
  const contents = new Map<string, Buffer>()
  for (const repository of snapshot.git ? [top, ...nested] : nested) {
    const lacking = blobIds.filter((id) => !contents.has(id))
    for (const [id, content] of await readBlobBytes(repository, programs, lacking)) contents.set(id, content)
  }
  return contents
}
