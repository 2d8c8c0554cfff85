// What the project's `ignore` covers still shows as a change, for criteria of scope. It only may not push a snapshot past its limits.
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import type { Disk } from './disk.ts'
import type { RawPath } from './listing.ts'

export class IgnoredFiles {
  readonly #disk: Disk
  readonly #matches: (path: RawPath) => boolean
  /** Undefined once they are too many to cover. */
  #untracked: RawPath[] | undefined = []
  #bytes = 0

  constructor(disk: Disk, matches: (path: RawPath) => boolean) {
    this.#disk = disk
    this.#matches = matches
  }

  /** The files that were set aside, or none if they are too many. */
  get covered(): readonly RawPath[] {
    return this.#untracked ?? []
  }

  get areTooMany(): boolean {
    return this.#untracked === undefined
  }

  /** Takes an untracked file out of the survey, or a whole folder once there are too many. */
  setAside(path: RawPath): boolean {
    if (!this.#untracked) return this.#matches(path)
    if (path.endsWith('/') || !this.#matches(path)) return false
    this.#bytes += this.isTooLargeToRead(path) ? 0 : (this.#disk.stat(path)?.size ?? 0)
    const count = this.#untracked.push(path)
    if (count > WORKSPACE_LIMITS.ignoredFiles || this.#bytes > WORKSPACE_LIMITS.ignoredBytes)
      this.#untracked = undefined
    return true
  }

  /** Its size and times then stand for its content. */
  isTooLargeToRead(path: RawPath): boolean {
    return (this.#disk.stat(path)?.size ?? 0) > WORKSPACE_LIMITS.smallRepositoryBytes && this.#matches(path)
  }
}
