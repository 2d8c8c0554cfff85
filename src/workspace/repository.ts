// Finds a repository from its files. A process costs more than all of these reads together.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { git } from './git.ts'
import type { Programs } from './programs.ts'

export interface Repository {
  /** The top folder of this worktree. */
  top: string
  gitDir: string
  /** What all worktrees share: configuration, branches, objects. */
  commonDir: string
}

const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/

/** The nearest repository at or above a real path. */
export function findRepository(folder: string): Repository | undefined {
  return repositoryAt(folder) ?? (dirname(folder) === folder ? undefined : findRepository(dirname(folder)))
}

export function repositoryAt(top: string): Repository | undefined {
  const dotGit = join(top, '.git')
  if (!existsSync(dotGit)) return undefined
  const gitDir = resolve(top, /^gitdir: (.+)/.exec(readGitFile(dotGit))?.[1] ?? '.git')
  const commonDir = resolve(gitDir, readGitFile(join(gitDir, 'commondir')))
  if (!existsSync(join(gitDir, 'HEAD')) || !existsSync(join(commonDir, 'objects'))) return undefined
  return { top, gitDir, commonDir: realpathSync.native(commonDir) }
}

export const configText = (repository: Repository): string => readGitFile(join(repository.commonDir, 'config'))

/** All that the repository itself sets. Undefined if it takes in another file. */
export function ownSettingsOf(repository: Repository): string | undefined {
  const text = `${configText(repository)}\n${readGitFile(join(repository.gitDir, 'config.worktree'))}`
  return /\[\s*include/i.test(text) ? undefined : text
}

export const algorithmOf = (repository: Repository): 'sha1' | 'sha256' =>
  /^\s*objectformat\s*=\s*"?sha256/im.test(configText(repository)) ? 'sha256' : 'sha1'

/** `git gc` moves a ref from its own file to a line of packed-refs. */
function readRef({ commonDir }: Repository, name: string): string {
  const loose = readGitFile(join(commonDir, name))
  if (loose) return loose
  const packed = `${readGitFile(join(commonDir, 'packed-refs'))}\n`
  const end = packed.indexOf(` ${name}\n`)
  return end < 0 ? '' : packed.slice(packed.lastIndexOf('\n', end) + 1, end)
}

/** The commit that is checked out; undefined before the first one. */
export async function readHead(
  repository: Repository,
  programs: Programs,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const head = readGitFile(join(repository.gitDir, 'HEAD'))
  const id = head.startsWith('ref: refs/') ? readRef(repository, head.slice('ref: '.length)) : head
  if (OBJECT_ID.test(id)) return id
  const output = await git(programs, ['rev-parse', '--quiet', '--verify', 'HEAD'], {
    cwd: repository.top,
    signal,
    accept: [0, 1],
  })
  return output.toString().trim() || undefined
}

/** Empty unless it is a regular file: reading a pipe would block for ever. */
function readGitFile(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8').trim() : ''
  } catch {
    return ''
  }
}
