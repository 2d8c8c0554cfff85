// Copies a project so that nothing in the copy leads back to its code. Synchronous and paced, like the snapshot's reads.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  type Dirent,
  type Stats,
} from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { RERUN_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { toRaw } from '../listing.ts'
import type { Pace } from '../pace.ts'
import { isWithin } from '../paths.ts'
import { RerunUnavailable } from './unavailable.ts'

/** Caches that would replay a result, or that tools rebuild by themselves. */
const CACHE =
  /^\.(pytest_cache|mypy_cache|ruff_cache|tox|nox|turbo|nx|gradle|cache|vite|vite-temp|vitest|tmp|parcel-cache|pnpm-task-[\w-]+|nyc_output|hg|svn|jj)$/
/** Pytest's own bytecode holds the original's path. Python's is checked against the source, and takes its new place. */
const PYTEST_BYTECODE = /-pytest-[\w.]+\.pyc$/
/** Beside the packages, what a tool writes or generates. The stores that hold the packages themselves are linked. */
const TOOL_STATE = /(^|\/)node_modules\/\.(?!(pnpm|store|bun|deno)$)[^/]+$/
const OUT_OF_REACH = new Set(['ENOENT', 'EACCES', 'EPERM'])

/** How a folder's entries are treated. In `packages`, each folder is an installed package, and is linked. */
type Treatment = 'copy' | 'packages' | 'venv' | 'cmake-build'

/** The text files in which the original's path is replaced. */
const NAMES_FOLDERS: Partial<Record<Treatment, RegExp>> = {
  'cmake-build': /(^|\/)(Makefile2?|[^/]*\.(txt|cmake|make|ninja|d|tcl|json|rsp|internal))$/,
  venv: /\/(bin\/(?!python|pypy)[^/]+|Scripts\/activate[^/]*)$/i,
  packages: /\.(pth|egg-link)$|\/_+editable[^/]*\.py$|\/\.bin\/[^/]+$/,
}
const SCRIPT_BYTES = 16 * 2 ** 20
/** The way from the top of a virtual environment to its scripts and its packages. */
const VENV_FOLDER = /^(bin|scripts|lib|lib64|(python|pypy)[\d.]+t?)$/i

export interface TreeCopy {
  from: string
  to: string
  /** The project's own files and their folders, relative to `from` and with `/`. All else is ignored by git. */
  own: ReadonlySet<string>
  withIgnored: boolean
  /** Absolute. */
  exclude: readonly string[]
  pace: Pace
}

/** Replaces a folder's path wherever it is the whole path or its beginning. */
export function withFolderMoved(text: string, from: string, to: string): string {
  const move = (within: string, old: string, replacement: string): string => {
    const escaped = old.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&')
    return within.replaceAll(new RegExp(`(?<![\\w.]{3})${escaped}(?![\\w.-])`, 'g'), () => replacement)
  }
  const moved = move(text, from, to)
  // Many tools on Windows write forward slashes.
  return from.includes('\\') ? move(moved, from.replaceAll('\\', '/'), to.replaceAll('\\', '/')) : moved
}

/** Windows lets anyone make a junction to a folder, but a link to a file takes a privilege. */
export function link(target: string, path: string): void {
  if (process.platform !== 'win32') return symlinkSync(target, path)
  const absolute = resolve(dirname(path), target)
  if (statSync(absolute, { throwIfNoEntry: false })?.isFile()) copyFileSync(absolute, path)
  else symlinkSync(absolute, path, 'junction')
}

const holds = (folder: string, ...names: string[]): boolean => names.some((name) => existsSync(join(folder, name)))

class Copier {
  readonly ignored: string[] = []
  readonly #task: TreeCopy
  #files = 0
  #bytes = 0

  constructor(task: TreeCopy) {
    this.#task = task
  }

  async folder(path: string, treatment: Treatment): Promise<void> {
    const { from, to, pace } = this.#task
    const entries = readdirSync(join(from, path), { withFileTypes: true })
    mkdirSync(join(to, path), { recursive: true })
    for (const entry of entries) {
      try {
        await this.#entry(path ? `${path}/${entry.name}` : entry.name, entry, treatment)
      } catch (error) {
        // If a test needs it, the control run shows that.
        if (!OUT_OF_REACH.has((error as NodeJS.ErrnoException).code ?? '')) throw error
      }
      if (pace.due) await pace.rest()
    }
  }

  async #entry(path: string, entry: Dirent, treatment: Treatment): Promise<void> {
    const { own, withIgnored } = this.#task
    const isOwn = own.has(path)
    if (entry.name === '.git') return
    if (!isOwn && !withIgnored && !/(^|\/)\.dsh(\/|$)/.test(path)) return this.#showInstalled(path)
    if (entry.isSymbolicLink()) this.#link(path)
    else if (entry.isFile() && !PYTEST_BYTECODE.test(entry.name)) this.#file(path, isOwn, treatment)
    else if (entry.isDirectory() && isOwn) await this.folder(path, this.#treatmentOf(path, treatment))
    else if (entry.isDirectory()) await this.#ignoredFolder(path, entry.name, treatment)
  }

  /** A copy in which nothing runs still shows what is installed or configured, since detection goes by that. */
  #showInstalled(path: string): void {
    const original = join(this.#task.from, path)
    const isInstalled =
      /(^|\/)node_modules$/.test(path) || holds(original, 'pyvenv.cfg', 'conda-meta', 'autoload.php', 'CMakeCache.txt')
    if (isInstalled) link(original, join(this.#task.to, path))
  }

  #treatmentOf(path: string, inherited: Treatment): Treatment {
    return holds(join(this.#task.from, path), 'CMakeCache.txt') ? 'cmake-build' : inherited
  }

  async #ignoredFolder(path: string, name: string, treatment: Treatment): Promise<void> {
    const { from, to, exclude } = this.#task
    const original = join(from, path)
    if (CACHE.test(name) || exclude.includes(original)) return
    // A real folder with a link for each package: what tools write beside the packages stays in the copy.
    const holdsPackages = treatment === 'packages' ? /^(@|\.bin$)/ : /^(node_modules|site-packages)$/
    if (holdsPackages.test(name)) return this.folder(path, 'packages')
    if (TOOL_STATE.test(path)) return this.folder(path, 'copy')
    if (holds(original, 'pyvenv.cfg') || (treatment === 'venv' && VENV_FOLDER.test(name)))
      return this.folder(path, 'venv')
    if (treatment === 'packages' || treatment === 'venv' || holds(original, 'conda-meta'))
      return link(original, join(to, path))
    // Cargo's `target`, for one, whose records would vouch for code that was never compiled.
    if (holds(original, 'CACHEDIR.TAG', '.rustc_info.json')) return
    await this.folder(path, this.#treatmentOf(path, treatment))
  }

  /** A link into the project, such as one to a workspace package, leads into the copy. */
  #link(path: string): void {
    const { from, to } = this.#task
    const written = readlinkSync(join(from, path))
    const target = resolve(from, dirname(path), written)
    if (!isWithin(from, target)) link(target, join(to, path))
    else if (isAbsolute(written)) link(join(to, relative(from, target)), join(to, path))
    else link(written, join(to, path))
  }

  #file(path: string, isOwn: boolean, treatment: Treatment): void {
    const { from, to } = this.#task
    const [original, copy] = [join(from, path), join(to, path)]
    const stats = lstatSync(original)
    this.#count(stats)
    const mayNameFolders = NAMES_FOLDERS[treatment]?.test(path) && stats.size < SCRIPT_BYTES
    const content = mayNameFolders ? readFileSync(original, 'latin1') : undefined
    if (content === undefined || content.includes('\0')) copyFileSync(original, copy, constants.COPYFILE_FICLONE)
    else writeFileSync(copy, withFolderMoved(content, toRaw(from), toRaw(to)), { encoding: 'latin1', mode: stats.mode })
    // With the same dates, a build redoes only what depends on the files that a rerun replaces.
    if (treatment !== 'packages') utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000)
    if (!isOwn && treatment === 'copy') this.ignored.push(path)
  }

  #count({ size }: Stats): void {
    const { copyFiles, copyBytes } = RERUN_LIMITS
    this.#bytes += size
    if (++this.#files > copyFiles || this.#bytes > copyBytes)
      throw new RerunUnavailable(reason('copy-too-large', { files: copyFiles, mib: copyBytes / 2 ** 20 }))
  }
}

/** Gives the ignored files that it copied, apart from installed packages and CMake's, which keeps track of its own. */
export async function copyTree(task: TreeCopy): Promise<string[]> {
  const copier = new Copier(task)
  await copier.folder('', holds(task.from, 'CMakeCache.txt') ? 'cmake-build' : 'copy')
  return copier.ignored
}
