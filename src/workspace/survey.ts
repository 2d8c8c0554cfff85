import { join } from 'node:path'
import { LedgerError } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import type { Artefacts } from './artefacts.ts'
import type { Algorithm, Disk } from './disk.ts'
import { hasLargeIndex, type IndexView, readIndex, readModified } from './git-index.ts'
import { GitUnavailable } from './git.ts'
import { knownIndex } from './known-index.ts'
import { fromRaw, type Listing, pathsOf, type RawPath, recordOf, recordsOf, splitAtFolder } from './listing.ts'
import type { Pace } from './pace.ts'
import type { Programs } from './programs.ts'
import { algorithmOf, type Repository, repositoryAt } from './repository.ts'

interface SurveyContext {
  programs: Programs
  disk: Disk
  pace: Pace
  artefacts: Artefacts
  algorithm: Algorithm
  isExcluded(path: RawPath): boolean
}

/** Finds out which files there are, and which of them git's index cannot vouch for. Folders end in `/`, and the top is ''. */
export class Survey {
  /** The indexes of the repository and of those within it, as one. */
  index: Listing = ''
  readonly nested: RawPath[] = []
  readonly toRead = new Set<RawPath>()
  readonly #context: SurveyContext

  constructor(context: SurveyContext) {
    this.#context = context
  }

  add(path: RawPath): void {
    if (this.toRead.add(path).size <= WORKSPACE_LIMITS.snapshotFiles) return
    throw new LedgerError(
      'verification-output-limit',
      `the workspace has more than ${WORKSPACE_LIMITS.snapshotFiles} files that are untracked or changed`,
    )
  }

  async addAll(paths: Iterable<RawPath>, folder = ''): Promise<void> {
    for (const path of paths) {
      this.add(folder + path)
      if (this.#context.pace.due) await this.#context.pace.rest()
    }
  }

  /** False if git is missing or refuses the repository. */
  async addRepository(repository: Repository, folder: RawPath, withUntracked: boolean): Promise<boolean> {
    const { programs, pace, algorithm, disk } = this.#context
    const listModified = (): Promise<RawPath[]> => readModified(repository, programs, pace.signal)
    const listAll = (): Promise<IndexView> => readIndex(repository, programs, withUntracked, pace.signal)
    const isLarge = hasLargeIndex(repository)
    const mayBeKnown = folder === '' && withUntracked && !isLarge
    const answers = await Promise.all([
      mayBeKnown ? knownIndex({ ...this.#context, repository }, listAll) : listAll(),
      isLarge ? listModified() : undefined,
    ]).catch((error: unknown) => {
      if (!(error instanceof GitUnavailable)) throw error
    })
    if (!answers) return false

    const [{ listing, untracked, submodules, unwatched }, modified] = answers
    const readsAll = algorithmOf(repository) !== algorithm || (!modified && this.#isSmall(listing, folder))
    await this.addAll(readsAll ? pathsOf(listing) : (modified ?? (await listModified())), folder)
    await this.addAll(unwatched, folder)
    await this.#graft(listing, folder)
    for (const path of submodules) {
      if (disk.stat(folder + path)?.isDirectory()) await this.addFolder(`${folder}${path}/`)
      else this.add(folder + path)
    }
    for (const path of untracked) {
      if (path.endsWith('/')) await this.#addUntrackedFolder(folder + path)
      else this.#addUntracked(folder + path)
      if (pace.due) await pace.rest()
    }
    return true
  }

  /** Through git if the folder is a repository, else by walking it. */
  async addFolder(folder: RawPath): Promise<void> {
    if (this.nested.includes(folder)) return
    const repository = repositoryAt(join(this.#context.disk.top, fromRaw(folder.slice(0, -1))))
    if (repository && (await this.addRepository(repository, folder, true))) this.nested.push(folder)
    else await this.walk(folder)
  }

  async walk(folder: RawPath): Promise<void> {
    const { disk, pace } = this.#context
    for (const child of disk.list(folder)) {
      if (child.name === '.git') continue
      if (child.isDirectory()) await this.#addUntrackedFolder(`${folder}${child.name}/`)
      else this.#addUntracked(folder + child.name)
      if (pace.due) await pace.rest()
    }
  }

  #addUntracked(path: RawPath): void {
    if (!this.#context.isExcluded(path) && !this.#context.artefacts.hasFile(path)) this.add(path)
  }

  async #addUntrackedFolder(folder: RawPath): Promise<void> {
    if (!this.#context.isExcluded(folder) && !this.#context.artefacts.hasFolder(folder)) await this.addFolder(folder)
  }

  #isSmall(listing: Listing, folder: RawPath): boolean {
    let [files, bytes] = [0, 0]
    for (const path of pathsOf(listing)) {
      bytes += this.#context.disk.stat(folder + path)?.size ?? 0
      if (++files > WORKSPACE_LIMITS.smallRepositoryFiles || bytes > WORKSPACE_LIMITS.smallRepositoryBytes) return false
    }
    return true
  }

  async #graft(listing: Listing, folder: RawPath): Promise<void> {
    if (folder === '') {
      this.index = listing
      return
    }
    const records: Listing[] = []
    for (const [path, entry] of recordsOf(listing)) {
      records.push(recordOf(folder + path, entry))
      if (this.#context.pace.due) await this.#context.pace.rest()
    }
    const [before, displaced, after] = splitAtFolder(this.index, folder)
    this.index = before + records.join('') + after
    await this.addAll(pathsOf(displaced))
  }
}
