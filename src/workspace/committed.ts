import { posix } from 'node:path'
import { git } from './git.ts'
import type { Programs } from './programs.ts'
import type { Snapshot } from './snapshot.ts'

/** The blob id of each file in HEAD, by its path as `snapshot` gives it. */
export async function committedFiles(
  root: string,
  programs: Programs,
  { prefix }: Snapshot,
): Promise<Map<string, string>> {
  const tree = await git(programs, ['ls-tree', '-r', '-z', '--full-tree', 'HEAD'], { cwd: root })
  const files = new Map<string, string>()
  for (const entry of tree.toString().split('\0')) {
    const [, hash, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? []
    if (hash && path) files.set(prefix ? posix.relative(`/${prefix}`, `/${path}`) : path, hash)
  }
  return files
}
