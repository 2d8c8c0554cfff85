import { statSync } from 'node:fs'
import { join } from 'node:path'
import { WORKSPACE_LIMITS } from '../../domain/limits.ts'
import type { Role } from '../../integrity/role-of.ts'
import { stampOf } from '../disk.ts'
import { Pace } from '../pace.ts'
import { readSmallText } from '../project-files.ts'
import { inventoryOfPaths } from '../snapshot-files.ts'

/** Something that is read out of a file's text, and remembered until the file changes. */
export class Extract<Value> {
  readonly #known = new Map<string, { stamp: string; value: Value }>()
  readonly #extract: (text: string, path: string) => Value

  constructor(extract: (text: string, path: string) => Value) {
    this.#extract = extract
  }

  from(root: string, path: string): Value {
    const file = join(root, path)
    const stamp = stampOfFile(file)
    const key = `${root}\0${path}`
    const known = this.#known.get(key)
    if (known?.stamp === stamp) return known.value
    // A copy, since a slice of a string keeps the whole text in memory.
    const value = structuredClone(this.#extract(readSmallText(file) ?? '', path))
    if (this.#known.size >= WORKSPACE_LIMITS.snapshotFiles) this.#known.clear()
    this.#known.set(key, { stamp, value })
    return value
  }
}

function stampOfFile(file: string): string {
  try {
    return stampOf(statSync(file))
  } catch {
    return 'unreadable'
  }
}

/** A workspace's files and their roles, for the time of one question. */
export class Tree {
  readonly root: string
  readonly files: readonly string[]
  readonly roleOf: (path: string) => Role
  readonly #paths: ReadonlySet<string>
  readonly #byRole: Map<Role, string[]>
  readonly #pace: Pace

  constructor(root: string, files: readonly string[], signal?: AbortSignal) {
    this.root = root
    const { paths, roleOf } = inventoryOfPaths(files)
    this.files = paths
    this.roleOf = roleOf
    this.#paths = new Set(this.files)
    this.#byRole = Map.groupBy(this.files, this.roleOf)
    this.#pace = new Pace(signal)
  }

  has(path: string): boolean {
    return this.#paths.has(path)
  }

  withRole(role: Role): readonly string[] {
    return this.#byRole.get(role) ?? []
  }

  /** Empty where there is no such file. */
  read(path: string): string {
    return readSmallText(join(this.root, path)) ?? ''
  }

  async extract<Value>(extract: Extract<Value>, paths: Iterable<string>): Promise<Map<string, Value>> {
    const values = new Map<string, Value>()
    for (const path of paths) {
      values.set(path, extract.from(this.root, path))
      await this.breathe()
    }
    return values
  }

  /** Lets the host's event loop turn. Throws once the work is cancelled or out of time. */
  async breathe(): Promise<void> {
    if (this.#pace.due) await this.#pace.rest()
  }
}
