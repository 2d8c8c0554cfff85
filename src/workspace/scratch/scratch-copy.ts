// The one module that knows about copies. The original is only ever read.
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { basename, dirname, join, posix, relative, sep } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { topFolder } from '../contents.ts'
import { Pace } from '../pace.ts'
import { isWithin, realPathOf } from '../paths.ts'
import type { ProgramResult, Programs, ShellOptions } from '../programs.ts'
import { listFiles, type Snapshot } from '../snapshot.ts'
import { seedCargoTarget } from './cargo-target.ts'
import { copyTree, link, withFolderMoved } from './copy-tree.ts'
import { cargoTargetOf, environmentFor, scriptFor, type Move } from './environment.ts'
import { temporaryFolder, type TemporaryFolder } from './folder.ts'
import { RerunUnavailable } from './unavailable.ts'

export interface FileContent {
  bytes: Uint8Array
  /** Git's: `100644`, `100755`, or `120000` for a link. */
  mode?: string
}

/** How the copy is to differ from today's files, by path from the workspace. `undefined` stands for no such file. */
export type Variant = ReadonlyMap<string, FileContent | undefined>

export interface CopyRequest {
  root: string
  /** The workspace as it is now. */
  snapshot: Snapshot
  /** Also what git ignores, which a command may need. */
  withIgnored: boolean
  exclude: readonly string[]
  signal?: AbortSignal
}

function lstat(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined
    throw error
  }
}

function ownPaths(snapshot: Snapshot): Set<string> {
  const own = new Set<string>()
  for (const file of listFiles(snapshot)) {
    let path = posix.normalize(snapshot.prefix + file.path)
    for (; path !== '.' && !own.has(path); path = posix.dirname(path)) own.add(path)
  }
  return own
}

/** Python checks bytecode only by the source's size and second, and sometimes not at all. */
function removeBytecodeOf(file: string): void {
  const cache = join(dirname(file), '__pycache__')
  if (!file.endsWith('.py') || !lstat(cache)?.isDirectory()) return
  const stem = `${basename(file, '.py')}.`
  for (const name of readdirSync(cache)) if (name.startsWith(stem)) rmSync(join(cache, name))
}

export class ScratchCopy {
  /** The copy of the workspace folder. */
  readonly root: string
  readonly #move: Move
  readonly #folder: TemporaryFolder
  readonly #environment: Record<string, string>
  #ignored: string[] = []
  #variant: Variant = new Map()
  /** What the variant has displaced. */
  readonly #today = new Map<string, FileContent | undefined>()

  private constructor({ root, snapshot }: CopyRequest, folder: TemporaryFolder) {
    const from = topFolder(root, snapshot)
    // Under its own name, which imports and snapshots may depend on.
    const to = join(folder.path, 'copy', basename(from))
    this.root = join(to, relative(from, root))
    this.#move = { from, to }
    this.#folder = folder
    this.#environment = environmentFor(this.#move, folder.path)
  }

  /** The caller must `remove` it. */
  static async of(request: CopyRequest): Promise<ScratchCopy> {
    const { root, snapshot, withIgnored, exclude, signal } = request
    const folder = await temporaryFolder()
    try {
      const copy = new ScratchCopy(request, folder)
      const pace = new Pace(signal)
      copy.#ignored = await copyTree({
        ...copy.#move,
        own: ownPaths(snapshot),
        withIgnored,
        exclude: [...exclude, folder.path],
        pace,
      })
      if (withIgnored) await seedCargoTarget([root, copy.#move.from], cargoTargetOf(copy.#move), pace)
      return copy
    } catch (error) {
      await folder.remove()
      throw error
    }
  }

  remove(): Promise<void> {
    return this.#folder.remove()
  }

  /** Ignored files that were last written between these times, and so may have been built from other code. */
  ignoredFilesWritten(from: number, until: number): string[] {
    return this.#ignored
      .map((path) => join(this.#move.to, path))
      .filter((file) => {
        const writtenAt = lstat(file)?.mtimeMs
        return writtenAt !== undefined && writtenAt >= from && writtenAt < until
      })
      .map((file) => relative(this.root, file).replaceAll(sep, '/'))
  }

  /** Puts back what the last variant changed. Every file that it writes gets a fresh date, so builds see the change. */
  async become(variant: Variant): Promise<void> {
    for (const path of variant.keys()) if (!this.#today.has(path)) this.#today.set(path, this.#read(path))
    const contentIn = (files: Variant, path: string): FileContent | undefined =>
      files.has(path) ? files.get(path) : this.#today.get(path)
    const differing = [...this.#today.keys()].filter(
      (path) => contentIn(variant, path) !== contentIn(this.#variant, path),
    )
    // Removals first: a file may take the place of a folder.
    for (const path of differing) await this.#erase(path, contentIn(variant, path) === undefined)
    for (const path of differing) {
      const content = contentIn(variant, path)
      if (content) await this.#write(path, content)
    }
    this.#variant = variant
  }

  /** Runs a command that was written for the original, and gives its output as if it had run there. */
  async run(programs: Programs, command: string, options: Omit<ShellOptions, 'cwd'>): Promise<ProgramResult<string>> {
    const { from, to } = this.#move
    const inPowershell = programs.dialect?.() === 'powershell'
    const script = scriptFor(withFolderMoved(command, from, to), this.#environment, this.#folder.lease, inPowershell)
    const result = await programs.shell(script, { ...options, cwd: this.root, sandboxRoot: this.#folder.path })
    return { ...result, stdout: this.asInOriginal(result.stdout), stderr: this.asInOriginal(result.stderr) }
  }

  asInOriginal(text: string): string {
    return text.replaceAll(this.#move.to, () => this.#move.from)
  }

  #read(path: string): FileContent | undefined {
    const file = join(this.root, path)
    const stats = lstat(file)
    if (stats?.isSymbolicLink()) return { bytes: readlinkSync(file, 'buffer'), mode: '120000' }
    return stats?.isFile() ? { bytes: readFileSync(file), mode: stats.mode & 0o100 ? '100755' : '100644' } : undefined
  }

  /** No write may go through a link to the original. */
  async #locate(path: string): Promise<string> {
    const file = join(this.root, path)
    if (isWithin(this.#move.to, await realPathOf(dirname(file)))) return file
    throw new RerunUnavailable(reason('start-file-lost', { path }))
  }

  async #erase(path: string, forGood: boolean): Promise<void> {
    const file = await this.#locate(path)
    if (lstat(file)?.isDirectory() !== false) return
    rmSync(file)
    removeBytecodeOf(file)
    // To Python an empty folder is still a package.
    for (let folder = dirname(file); forGood && folder !== this.root; folder = dirname(folder)) {
      if (folder === this.#move.to || readdirSync(folder).some((name) => name !== '__pycache__')) break
      rmSync(folder, { recursive: true })
    }
  }

  async #write(path: string, { bytes, mode }: FileContent): Promise<void> {
    const file = await this.#locate(path)
    mkdirSync(dirname(file), { recursive: true })
    rmSync(file, { recursive: true, force: true })
    if (mode === '120000') link(Buffer.from(bytes).toString(), file)
    else writeFileSync(file, bytes, { mode: mode === '100755' ? 0o755 : 0o644 })
  }
}
