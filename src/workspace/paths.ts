import { readlink, realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { LedgerError, messageOf } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'

/** The absolute real path of `path`, which need not exist yet. Throws `policy-denied` if it is outside `root`. */
export async function confinePath(root: string, path: string): Promise<string> {
  if (path.includes('\0'))
    throw new LedgerError('invalid-input', `the path ${JSON.stringify(path)} contains a NUL character`)
  const realRoot = await realPathOf(root)
  const real = await realPathOf(from(realRoot, path))
  if (!isWithin(realRoot, real)) throw new LedgerError('policy-denied', `${path} is outside the workspace`)
  return real
}

/** Whether `path` is `folder` or lies below it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** Like `realpath`, but also for what does not exist: a dangling link gives the file that a write through it would create. */
export async function realPathOf(path: string, links = { followed: 0 }): Promise<string> {
  try {
    return await realpath(path)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if ((code !== 'ENOENT' && code !== 'ENOTDIR') || dirname(path) === path) {
      throw new LedgerError(
        code === 'ENAMETOOLONG' ? 'invalid-input' : 'policy-denied',
        `cannot resolve the path: ${messageOf(error)}`,
        { cause: error },
      )
    }
  }
  const folder = await realPathOf(dirname(path), links)
  const candidate = join(folder, basename(path))
  const target = await readlink(candidate).catch(() => undefined)
  if (target === undefined) return candidate
  if (++links.followed > WORKSPACE_LIMITS.symlinkHops)
    throw new LedgerError('policy-denied', `${path} is a loop of symbolic links`)
  return realPathOf(from(folder, target), links)
}

/** Not `resolve`, which would cancel `link/..` before the link is followed. */
const from = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}${sep}${path}`)
