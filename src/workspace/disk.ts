// Synchronous calls, paced: a trip through the thread pool for each file costs several times the CPU.
import { createHash } from 'node:crypto'
import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  opendirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
} from 'node:fs'
import { join, sep } from 'node:path'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { type Entry, isAscii, type RawPath } from './listing.ts'
import type { Pace } from './pace.ts'

export type Algorithm = 'sha1' | 'sha256'

const WINDOWS = process.platform === 'win32'
const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP'])
const FORBIDDEN = new Set(['EACCES', 'EPERM'])
/** The coarsest clock of a common file system. A file younger than this could change again and keep its times. */
const CLOCK_TICK_MS = 2_000

const knownBlobIds = new Map<string, { stamp: string; id: string }>()
let readBuffer: Buffer | undefined

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? ''

/** It tells one version of a file from the next, without reading it. */
export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`

function modeOf(stats: Stats, indexed: Entry | undefined): string {
  if (stats.isSymbolicLink()) return '120000'
  // Windows has no executable bit, so git's record of it stands.
  if (WINDOWS) return indexed?.slice(0, 6) ?? '100644'
  return stats.mode & 0o100 ? '100755' : '100644'
}

/** The files below one folder, for the time of one snapshot. */
export class Disk {
  readonly top: string
  readonly #prefix: string
  readonly #pace: Pace
  readonly #startedAt = Date.now()
  readonly #stats = new Map<RawPath, Stats | undefined>()

  constructor(top: string, pace: Pace) {
    this.top = top
    this.#prefix = join(top, sep)
    this.#pace = pace
  }

  stat(path: RawPath): Stats | undefined {
    if (!this.#stats.has(path))
      this.#stats.set(
        path,
        unlessOutOfReach(() => lstatSync(this.#locate(path), { throwIfNoEntry: false })),
      )
    return this.#stats.get(path)
  }

  /** It differs after any change. Empty if there is no such file, and undefined for a link or a file too young for that. */
  settledStamp(path: RawPath): string | undefined {
    const stats = this.stat(path)
    if (!stats) return ''
    return this.#isSettled(stats) && !stats.isSymbolicLink() ? stampOf(stats) : undefined
  }

  list(folder: RawPath): Dirent[] {
    return unlessOutOfReach(() => readdirSync(this.#locate(folder), { withFileTypes: true, encoding: 'latin1' })) ?? []
  }

  /** The same, one at a time, for a caller that may give up on a folder with too many. */
  *children(folder: RawPath): Generator<Dirent> {
    const listing = unlessOutOfReach(() => opendirSync(this.#locate(folder), { encoding: 'latin1' }))
    try {
      for (let child = listing?.readSync(); child; child = listing?.readSync()) yield child
    } finally {
      listing?.closeSync()
    }
  }

  /** Undefined for anything but a file or a symbolic link. With `unread`, its size and times stand for its content. */
  async entry(
    path: RawPath,
    algorithm: Algorithm,
    indexed: Entry | undefined,
    unread = false,
  ): Promise<Entry | undefined> {
    const stats = this.stat(path)
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return undefined
    const mode = modeOf(stats, indexed)
    const stamp = `${algorithm} ${stampOf(stats)}`
    const byStamp = (): Entry => `${mode} ${createHash(algorithm).update(stamp).digest('hex')}`
    if (unread) return byStamp()
    const key = this.#prefix + path
    const known = knownBlobIds.get(key)
    if (known?.stamp === stamp) return `${mode} ${known.id}`

    try {
      const id = await this.#blobId(path, stats, algorithm)
      if (knownBlobIds.size >= WORKSPACE_LIMITS.snapshotFiles) knownBlobIds.clear()
      if (this.#isSettled(stats)) knownBlobIds.set(key, { stamp, id })
      return `${mode} ${id}`
    } catch (error) {
      if (GONE.has(codeOf(error))) return undefined
      // What may not be read still shows a change, by its times.
      if (FORBIDDEN.has(codeOf(error))) return byStamp()
      throw error
    }
  }

  #isSettled({ mtimeMs, ctimeMs }: Stats): boolean {
    return Math.max(mtimeMs, ctimeMs) < this.#startedAt - CLOCK_TICK_MS
  }

  async #blobId(path: RawPath, stats: Stats, algorithm: Algorithm): Promise<string> {
    const hash = createHash(algorithm)
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(this.#locate(path), 'buffer')
      return hash.update(`blob ${target.length}\0`).update(target).digest('hex')
    }
    hash.update(`blob ${stats.size}\0`)
    const buffer = (readBuffer ??= Buffer.allocUnsafe(256 * 1024))
    // Without blocking, in case a pipe has taken the file's place.
    const file = openSync(this.#locate(path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0))
    try {
      for (let left = stats.size; left > 0;) {
        const count = readSync(file, buffer, 0, Math.min(left, buffer.length), null)
        if (count === 0) break
        hash.update(buffer.subarray(0, count))
        left -= count
        if (this.#pace.due) await this.#pace.rest()
      }
    } finally {
      closeSync(file)
    }
    return hash.digest('hex')
  }

  #locate(path: RawPath): string | Buffer {
    return isAscii(path) ? this.#prefix + path : Buffer.concat([Buffer.from(this.#prefix), Buffer.from(path, 'latin1')])
  }
}

function unlessOutOfReach<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (GONE.has(codeOf(error)) || FORBIDDEN.has(codeOf(error))) return undefined
    throw error
  }
}
