import { existsSync, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { GitUnavailable, readGitConfig } from './git.ts'
import { realPathOf } from './paths.ts'
import type { Programs } from './programs.ts'
import { normaliseRemote } from './remote.ts'
import { configText, findRepository, type Repository } from './repository.ts'

export interface Project {
  /** The normalised remote, else the repository's real path. Worktrees and subfolders share it. */
  key: string
  name: string
  /** Normalised, so without credentials. */
  remote?: string
  /** This worktree's top, or the folder itself without git. */
  root: string
}

/** Starts at most one process. Throws if git hangs or cannot parse its configuration: a guessed key would file records under another project. */
export async function identifyProject(folder: string, programs: Programs): Promise<Project> {
  const real = await realPathOf(resolve(folder))
  const repository = findRepository(real)
  if (!repository) return { key: real, name: basename(real) || real, root: real }

  const root = repository.top
  const home = homeOf(repository)
  const url = await remoteUrl(repository, programs)
  const remote = url === undefined ? undefined : normaliseRemote(url)
  if (remote) return { key: remote, name: remote.slice(remote.lastIndexOf('/') + 1), remote, root }
  // Clones of one local repository are one project with it.
  const source = url ? resolve(home, url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '')) : home
  const key = withoutDotGit(await realPathOf(source).catch(() => source))
  return { key, name: basename(key, '.git') || key, root }
}

const withoutDotGit = (path: string): string => (basename(path) === '.git' ? dirname(path) : path)

/** The folder of the main worktree, or of a bare repository. */
export const homeOf = ({ commonDir }: Repository): string => withoutDotGit(commonDir)

/** Tells one repository on this machine from every other, whatever its remote, its folder and its commits. */
export interface CheckoutMark {
  id: string
  madeAt: number
}

/** A clone, a copy and a new repository in the same folder each get a mark of their own. Undefined where the file system keeps no time of creation. */
export function checkoutAt(folder: string): CheckoutMark | undefined {
  const repository = existsSync(folder) ? findRepository(folder) : undefined
  const stats = repository && statSync(repository.commonDir, { bigint: true, throwIfNoEntry: false })
  return stats?.birthtimeNs ? { id: `${stats.ino}-${stats.birthtimeNs}`, madeAt: Number(stats.birthtimeMs) } : undefined
}

async function remoteUrl(repository: Repository, programs: Programs): Promise<string | undefined> {
  if (!/\[\s*(remote|include)/i.test(configText(repository))) return undefined
  const settings = await readGitConfig(programs, '^(remote\\..*\\.url|url\\..*\\.insteadof)$', {
    cwd: repository.top,
  }).catch((error: unknown) => {
    if (error instanceof GitUnavailable) return []
    throw error
  })
  const remotes = settings.filter(({ key, value }) => key.startsWith('remote.') && value)
  const url = (remotes.find(({ key }) => key === 'remote.origin.url') ?? remotes[0])?.value
  // A shorthand such as `gh:` is spelled out. A rewrite of a real host, as to a mirror, does not make another project.
  const shorthand = settings.find(
    ({ key, value }) => key.startsWith('url.') && /^[\w-]+:$/.test(value) && url?.startsWith(value),
  )
  return shorthand ? shorthand.key.slice('url.'.length, -'.insteadof'.length) + url?.slice(shorthand.value.length) : url
}
