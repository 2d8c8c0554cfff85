// A workspace past a limit is refused with the path that a person would want to ignore.
import { extname } from 'node:path'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { ExplainedError } from '../domain/reasons/explained-error.ts'
import { reason } from '../domain/reasons/reason.ts'
import type { RawPath } from './listing.ts'
import { shown } from './snapshot-content.ts'

type Weighed = readonly (readonly [path: string, weight: number])[]

const weightOf = (files: Weighed): number => files.reduce((sum, [, weight]) => sum + weight, 0)

/** The deepest folder or file that holds most of the weight; failing that, the heaviest at the top. */
function bulkOf(files: Weighed, folder = ''): string {
  const children = Map.groupBy(files, ([path]) => path.slice(0, path.indexOf('/', folder.length) + 1) || path)
  const { child, inside, weight } = Array.from(children, ([name, held]) => ({
    child: name,
    inside: held,
    weight: weightOf(held),
  })).reduce((a, b) => (b.weight > a.weight ? b : a))
  if (weight * 2 <= weightOf(files)) return folder || child
  return child.endsWith('/') ? bulkOf(inside, child) : child
}

export function tooManyFiles(paths: Iterable<RawPath>, prefix: string): ExplainedError {
  // A single file is no remedy here. One in a folder counts for the folder, and one at the top for its kind.
  const groupOf = (file: string): string => (file.includes('/') ? file : `*${extname(file)}`)
  const path = bulkOf(Array.from(paths, (file) => [groupOf(shown({ prefix }, file)), 1]))
  return new ExplainedError(
    'verification-output-limit',
    reason('workspace-too-many-files', { limit: WORKSPACE_LIMITS.snapshotFiles, path }),
  )
}

export function tooLarge(sizes: ReadonlyMap<RawPath, number>, prefix: string): ExplainedError {
  const path = bulkOf(Array.from(sizes, ([file, size]) => [shown({ prefix }, file), size]))
  return new ExplainedError(
    'verification-output-limit',
    reason('workspace-too-large', { mebibytes: WORKSPACE_LIMITS.snapshotBytes / 2 ** 20, path }),
  )
}
