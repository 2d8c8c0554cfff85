import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { ProjectFiles } from '../checks/types.ts'
import { INPUT_LIMITS } from '../domain/limits.ts'
import { decodeText } from './text.ts'

/** The text of a regular file within the limit. A pipe or a device would block for ever. */
export function readSmallText(path: string, mostBytes: number = INPUT_LIMITS.sourceFileBytes): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() && stats.size <= mostBytes ? decodeText(readFileSync(path)) : undefined
  } catch {
    return undefined
  }
}

export function foldersIn(path: string): string[] {
  try {
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name)
  } catch {
    return []
  }
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
  }
}

export const projectFiles = (testFiles: () => readonly string[] = () => []): ProjectFiles => ({
  read: (path) => readSmallText(path)?.replaceAll('\r\n', '\n'),
  folders: foldersIn,
  realPath,
  testFiles,
})
