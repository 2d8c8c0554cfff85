import { createHash } from 'node:crypto'
import { posix } from 'node:path'
import type { Algorithm } from './disk.ts'
import {
  ABSENT,
  blobIdOf,
  differingPaths,
  type Entry,
  fromRaw,
  type Listing,
  lookUp,
  overlaid,
  type RawPath,
  recordsOf,
  toRaw,
} from './listing.ts'
import type { Pace } from './pace.ts'
import { aliasOf, renamed, secretPathsIn } from './secret-paths.ts'

/** The content of a workspace at one moment. Only the first three fields are for use outside this folder. */
export interface Snapshot {
  /** Depends on paths, content, executable bits and link targets, and on nothing else. */
  readonly fingerprint: string
  readonly head?: string
  readonly git: boolean
  readonly algorithm: Algorithm
  /** The way from the top of what is covered down to the workspace: '' or `packages/a/`. */
  readonly prefix: string
  /** Whether untracked files were found by a walk with default ignores. */
  readonly walked: boolean
  /** Folders that are repositories of their own. */
  readonly nested: readonly RawPath[]
  /** What git has staged. */
  readonly index: Listing
  /** Where the workspace differs from that. */
  readonly overlay: Listing
  /** The project file's `ignore` when the task opened. */
  readonly ignore?: readonly string[]
  /** The untracked files that `ignore` covers were too many to hold. */
  readonly lacksIgnored?: boolean
  /** It was stored, and has aliases for the names that held secrets. */
  readonly aliased?: boolean
}

export interface FileChange {
  path: string
  /** Blob ids; absent where there is no file. They are equal where only the mode changed. */
  before?: string
  after?: string
  /** In git's index on either side. */
  tracked: boolean
}

export async function fingerprintOf(index: Listing, overlay: Listing, pace: Pace): Promise<string> {
  const step = 256 * 1024
  const hash = createHash('sha256')
  for (const piece of overlaid(index, overlay)) {
    for (let at = 0; at < piece.length; at += step) {
      hash.update(piece.slice(at, at + step), 'latin1')
      if (pace.due) await pace.rest()
    }
  }
  return hash.digest('hex')
}

export function entryOf({ index, overlay }: Snapshot, path: RawPath): Entry | undefined {
  const entry = lookUp(overlay, path) ?? lookUp(index, path)
  return entry === ABSENT ? undefined : entry
}

/** A stored snapshot with the real names of those files that the listings have too. */
export function withRealNames(snapshot: Snapshot, ...listings: Listing[]): Snapshot {
  if (!snapshot.aliased) return snapshot
  const names = secretPathsIn(...listings).map(([path, alias]) => [alias, path] as const)
  return { ...snapshot, index: renamed(snapshot.index, names), overlay: renamed(snapshot.overlay, names) }
}

/** Sorted by path. Paths here and below are relative to the workspace, with `/`. */
export function changedFiles(from: Snapshot, to: Snapshot): FileChange[] {
  if (from.fingerprint === to.fingerprint) return []
  const [a, b] = [withRealNames(from, to.index, to.overlay), withRealNames(to, from.index, from.overlay)]
  const changes: FileChange[] = []
  for (const path of new Set([...differingPaths(a.index, b.index), ...differingPaths(a.overlay, b.overlay)])) {
    const [before, after] = [entryOf(a, path), entryOf(b, path)]
    if (before === after) continue
    const tracked = (lookUp(a.index, path) ?? lookUp(b.index, path)) !== undefined
    changes.push({
      path: shown(b, path),
      ...(before && { before: blobIdOf(before) }),
      ...(after && { after: blobIdOf(after) }),
      tracked,
    })
  }
  return changes.sort((x, y) => (x.path < y.path ? -1 : 1))
}

export function* listFiles(snapshot: Snapshot): Iterable<{ path: string; hash: string }> {
  for (const piece of overlaid(snapshot.index, snapshot.overlay)) {
    for (const [path, entry] of recordsOf(piece)) yield { path: shown(snapshot, path), hash: blobIdOf(entry) }
  }
}

export function hashOf(snapshot: Snapshot, path: string): string | undefined {
  const entry = entryOf(snapshot, stored(snapshot, path))
  return entry && blobIdOf(entry)
}

/** Whether `readBlobs` can give this snapshot's content of the file. It cannot for a submodule's files, whose objects are elsewhere. */
export function isInGit(snapshot: Snapshot, path: string): boolean {
  const raw = stored(snapshot, path)
  const staged = lookUp(snapshot.index, raw)
  return (
    staged !== undefined &&
    blobIdOf(staged) === hashOf(snapshot, path) &&
    !snapshot.nested.some((folder) => raw.startsWith(folder))
  )
}

function stored({ prefix, aliased }: Snapshot, path: string): RawPath {
  const raw = toRaw(posix.normalize(prefix + path))
  return aliased ? aliasOf(raw) : raw
}

export function shown({ prefix }: Pick<Snapshot, 'prefix'>, raw: RawPath): string {
  const path = fromRaw(raw)
  let [shared, up] = [prefix, '']
  while (!path.startsWith(shared)) [shared, up] = [shared.replace(/[^/]+\/$/, ''), `${up}../`]
  return up + path.slice(shared.length)
}
