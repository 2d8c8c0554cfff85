import { readFileSync, statSync } from 'node:fs'
import type { ProjectFiles } from '../checks/types.ts'
import { INPUT_LIMITS } from '../domain/limits.ts'

/** The text of a regular file within the limit. A pipe or a device would block for ever. */
export function readSmallText(path: string, mostBytes: number = INPUT_LIMITS.sourceFileBytes): string | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size <= mostBytes ? new TextDecoder().decode(readFileSync(path)) : undefined
  } catch {
    return undefined
  }
}

export const projectFiles = (testFiles: () => readonly string[] = () => []): ProjectFiles => ({ read: (path) => readSmallText(path), testFiles })
