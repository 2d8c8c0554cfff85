import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { ProjectFiles } from '../types.ts'
import type { Flow, Step, Streams } from './flow.ts'
import { isKnown, type Scope } from './scope.ts'

export interface Project {
  root: string
  files: ProjectFiles
  home?: string | undefined
  /** Where the project's files are not at hand, what the line printed is all that tells of them. */
  output?: string
  /** The line has yet to run, so its test files are not to be asked for. */
  testFilesUnknown?: boolean
}

export interface Definition {
  /** Relative to the workspace root, with `/`. */
  file: string
  name: string
  text: string
}

/** Where in a line the analysis stands. */
export interface Context extends Streams {
  project: Project
  scope: Scope
  source: string
  depth: number
  background: boolean
  pipeline?: object | undefined
  doubt?: Reason | undefined
  /** Shared by the whole line. */
  tally: { steps: number; chars: number; definitions: Definition[]; created: Set<string> }
  /** Analyses shell source that a command holds or names. Undefined if it does not parse. */
  analyse(source: string, context: Context): Flow | undefined
}

/** What resolving a script or a target needs. */
export interface TaskContext {
  project: Project
  /** Analyses source as a new shell would run it for this step. */
  run(source: string, cwd: string, setUp?: (scope: Scope) => void): Flow | undefined
  define(path: string, name: string, text: string): void
}

/** Recognises a task runner's command, rewrites it to one spelling, and gives it a body where it can. */
export type TaskResolver = (step: Step, context: TaskContext) => boolean

export const relativePath = (from: string, to: string): string => relative(from, to).split(sep).join('/')

export function isInside(folder: string, path: string): boolean {
  const way = relativePath(folder, path)
  return way !== '..' && !way.startsWith('../') && !isAbsolute(way)
}

/** The workspace may have a second name through a link, as all of /tmp has on macOS. */
export function ownName({ root, files }: Project, path: string): string {
  const real = isInside(root, path) || path.length > CHECK_LIMITS.valueChars ? undefined : files.realPath?.(path)
  return real !== undefined && isInside(root, real) ? real : path
}

export function pathFrom(cwd: string | undefined, path: string): string | undefined {
  if (!isKnown(path)) return undefined
  return isAbsolute(path) ? resolve(path) : cwd && resolve(cwd, path)
}

/** What `git rev-parse --show-toplevel` prints in this folder, where that is known. */
export const repositoryTop = (cwd: string | undefined, { root, files }: Project): string | undefined =>
  cwd === root && files.read(join(root, '.git', 'HEAD')) !== undefined ? root : undefined

export const readText = ({ files }: Project, path: string): string | undefined =>
  files
    .read(path)
    ?.replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
