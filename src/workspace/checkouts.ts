// Linked worktrees, and clones inside a workspace: places where work can happen that the workspace does not show.
import { readdirSync, statSync, type Stats } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { git } from './git.ts'
import type { Programs } from './programs.ts'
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

const wasModifiedSince = (path: string, moment: number): boolean =>
  (statOf(path)?.mtimeMs ?? 0) >= moment - CLOCK_SLACK_MS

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

/** Starts no program. */
export function otherCheckouts(root: string, since: number): Checkout[] {
  const own = findRepository(root)
  return [...new Set([...linkedWorktrees(own), ...repositoriesBelow(root, since)])].flatMap((top) => {
    const repository = top === own?.top ? undefined : repositoryAt(top)
    if (!repository) return []
    const isLinked = repository.commonDir === own?.commonDir
    // Git writes each of these once.
    const isNew = wasModifiedSince(join(repository.gitDir, isLinked ? 'commondir' : 'objects/info'), since)
    return { ...repository, isLinked, isNew }
  })
}

/** What was checked out before the first commit that was made in it since a moment. */
function baseOf({ gitDir, isNew }: Checkout, since: number): string {
  const log = readSmallText(join(gitDir, 'logs/HEAD')) ?? ''
  const commits = [...log.matchAll(/^(\w+) .* (\d+) [+-]\d+\t(?:commit|cherry-pick|revert|am)\b/gm)]
  return commits.find(([, , seconds]) => isNew || Number(seconds) >= Math.floor(since / 1000))?.[1] ?? 'HEAD'
}

export interface Work {
  /** From the checkout's top: what was edited, staged or committed there. */
  edited: string[]
  untracked: string[]
  /** The files that it began with. */
  began: string[]
}

export async function workIn(checkout: Checkout, since: number, programs: Programs): Promise<Work> {
  const records = async (...args: Parameters<typeof git>[1]): Promise<string[]> =>
    (await git(programs, args, { cwd: checkout.top, workTree: checkout.top, accept: [0, 128] }))
      .toString()
      .split('\0')
      .filter(Boolean)
  const blobsOf = (entries: string[]): Map<string, string | undefined> =>
    new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), /[0-9a-f]{40,}/.exec(entry)?.[0]]))
  const base = blobsOf(await records('ls-tree', '-r', '-z', baseOf(checkout, since)))
  const index = blobsOf(await records('ls-files', '-z', '--stage'))
  const staged = [...new Set([...base.keys(), ...index.keys()])].filter((path) => base.get(path) !== index.get(path))
  const edited = [...new Set([...staged, ...(await records('ls-files', '-z', '--modified'))])]
  const untracked = await records('ls-files', '-z', '--others', '--exclude-standard')
  const isRecent = (path: string): boolean => checkout.isNew || wasModifiedSince(join(checkout.top, path), since)
  return { edited: edited.filter(isRecent), untracked: untracked.filter(isRecent), began: [...base.keys()] }
}
