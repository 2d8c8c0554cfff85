// Linked worktrees, and clones inside a workspace: places where work can happen that the workspace does not show.
import { readdirSync, statSync, type Stats } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { isWithin } from './paths.ts'
import { readSmallText } from './project-files.ts'
import { findRepository, repositoryAt, type Repository } from './repository.ts'

export interface Checkout extends Repository {
  /** It is a worktree of the workspace's own repository. */
  isLinked: boolean
  /** It was made since the given moment. */
  isNew: boolean
}

const NEVER_HOLDS_WORK = /^(?:\.git|node_modules|\.?venv|site-packages|target|_deps|__pycache__|\.tox|\.cache)$/
const FOLDERS_VISITED = 2_000
/** File systems stamp with a clock that lags a little. */
const CLOCK_SLACK_MS = 20

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}

function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true })
    return entries
      .filter((entry) => entry.isDirectory() && !NEVER_HOLDS_WORK.test(entry.name))
      .map(({ name }) => join(folder, name))
  } catch {
    return []
  }
}

export const modifiedAt = (path: string): number => statOf(path)?.mtimeMs ?? 0

export const wasModifiedSince = (path: string, moment: number): boolean => modifiedAt(path) >= moment - CLOCK_SLACK_MS

function linkedWorktrees(own: Repository | undefined): string[] {
  const records = own ? foldersIn(join(own.commonDir, 'worktrees')) : []
  return records.map((record) => dirname(resolve(record, readSmallText(join(record, 'gitdir'))?.trim() ?? '')))
}

/** Below the first level, only folders that gained or lost an entry are entered. */
function repositoriesBelow(root: string, since: number): string[] {
  const found: string[] = []
  const queue = foldersIn(root)
  const firstLevel = queue.length
  for (const [index, folder] of queue.entries()) {
    if (index >= FOLDERS_VISITED) break
    if (index >= firstLevel && !wasModifiedSince(folder, since)) continue
    if (statOf(join(folder, '.git'))?.isDirectory()) found.push(folder)
    else queue.push(...foldersIn(folder))
  }
  return found
}

function asCheckout(repository: Repository | undefined, own: Repository | undefined, since: number): Checkout[] {
  if (!repository || repository.top === own?.top) return []
  const isLinked = repository.commonDir === own?.commonDir
  // Git writes each of these once.
  const isNew = wasModifiedSince(join(repository.gitDir, isLinked ? 'commondir' : 'objects/info'), since)
  return [{ ...repository, isLinked, isNew }]
}

/** Starts no program. `known` are further folders to look at, as `folderOf` gives them. */
export function otherCheckouts(root: string, since: number, known: readonly string[] = []): Checkout[] {
  const own = findRepository(root)
  const tops = [...linkedWorktrees(own), ...repositoriesBelow(root, since), ...known.map((each) => resolve(root, each))]
  return [...new Set(tops)].flatMap((top) => asCheckout(repositoryAt(top), own, since))
}

/** The checkout that holds a folder, unless that is the workspace's own. */
export const checkoutAround = (folder: string, root: string, since: number): Checkout | undefined =>
  asCheckout(findRepository(folder), findRepository(root), since)[0]

/** The worktrees of the workspace's repository that lie in it. Git lists them like any other untracked folder. */
export const worktreesWithin = (root: string): string[] =>
  linkedWorktrees(findRepository(root)).filter((top) => top !== root && isWithin(root, top) && repositoryAt(top))

export const folderOf = (root: string, { top }: Pick<Checkout, 'top'>): string =>
  relative(root, top).replaceAll(sep, '/')
