// The packages of a JavaScript monorepo, and which of them a command chooses.
import { join, resolve } from 'node:path'
import { isInside, type Project, readText, relativePath } from '../shell/context.ts'
import { isKnown } from '../shell/scope.ts'
import { globMatcher } from '../glob.ts'

export interface Manifest {
  name?: unknown
  scripts?: Record<string, unknown>
  workspaces?: string[] | { packages?: string[] }
}

/** How many levels of folders a `**` in a pattern of packages is followed. */
const GLOBSTAR_LEVELS = 3

export function readManifest(project: Project, folder: string): Manifest | undefined {
  const text = readText(project, join(folder, 'package.json'))
  try {
    return text === undefined ? undefined : (Object(JSON.parse(text)) as Manifest)
  } catch {
    return {}
  }
}

function foldersMatching(project: Project, folder: string, pattern: string): string[] {
  const below = (parent: string): string[] =>
    (project.files.folders?.(parent) ?? [])
      .filter((name) => !/^\.|^node_modules$/.test(name))
      .map((name) => join(parent, name))
  const downToPackages = (parent: string, levels: number): string[] =>
    below(parent).flatMap((child) =>
      levels > 1 && !readManifest(project, child) ? [child, ...downToPackages(child, levels - 1)] : child,
    )
  let found = [folder]
  for (const part of pattern.split('/')) {
    if (part === '**') found = found.flatMap((each) => [each, ...downToPackages(each, GLOBSTAR_LEVELS)])
    else found = part.includes('*') ? found.flatMap(below) : found.map((each) => resolve(each, part))
  }
  return found
}

/** The folders of the packages that the manifest in `folder`, or pnpm's file beside it, lists. */
export function memberFolders(project: Project, folder: string): string[] {
  const { workspaces } = readManifest(project, folder) ?? {}
  const declared = Array.isArray(workspaces) ? workspaces : workspaces?.packages
  const forPnpm = readText(project, join(folder, 'pnpm-workspace.yaml')) ?? ''
  const onLines = [...forPnpm.matchAll(/^ *- *['"]?([^'"\s#]+)/gm)].map((match) => match[1])
  const inBrackets = /^packages:\s*\[([^\]]*)\]/m.exec(forPnpm)?.[1]?.match(/[^'"\s,]+/g) ?? []
  const listed = [...onLines, ...inBrackets]
  const all = [...(Array.isArray(declared) ? declared : []), ...listed]
    .filter((each): each is string => typeof each === 'string' && /[^!/]/.test(each))
    .map((each) => each.replace(/\/$/, ''))
  const patterns = all.filter((each) => !each.startsWith('!'))
  const ignore = all.filter((each) => each.startsWith('!')).map((each) => each.slice(1))
  const isMember = globMatcher(patterns, { dot: true, ignore })
  const candidates = new Set(patterns.flatMap((pattern) => foldersMatching(project, folder, pattern)))
  return [...candidates].filter((each) => each !== folder && isMember(relativePath(folder, each))).sort()
}

export function packageName(project: Project, folder: string): string {
  const name = readManifest(project, folder)?.name
  return typeof name === 'string' ? name : ''
}

function chosenBy(filter: string, members: readonly string[], cwd: string, project: Project): string[] {
  const isNamed = globMatcher(filter.replaceAll('/', ':'))
  const named = members.filter((member) => isNamed(packageName(project, member).replaceAll('/', ':')))
  if (named.length > 0) return named
  const path = resolve(cwd, filter)
  const isMatched = globMatcher(relativePath(cwd, path) || '.')
  const inFolder = members.filter((member) => isInside(path, member) || isMatched(relativePath(cwd, member)))
  // pnpm lets the scope be left out where that leaves no doubt.
  const unscoped = members.filter((member) => packageName(project, member).endsWith(`/${filter}`))
  return inFolder.length === 0 && unscoped.length === 1 ? unscoped : inFolder
}

/** The members that options such as `--filter=a` choose. Undefined where that depends on git or on dependencies. */
export function chosenMembers(
  options: readonly string[],
  members: readonly string[],
  cwd: string,
  project: Project,
): string[] | undefined {
  const filters = options.map((option) => /^(?:-F|--(?:workspace|filter|scope))=(.+)/.exec(option)?.[1])
  if (options.some((option, at) => option !== '--workspaces' && filters[at] === undefined)) return undefined
  const given = filters.filter((filter) => filter !== undefined)
  if (given.some((filter) => !isKnown(filter) || /\.\.\.|[![{^]/.test(filter) || filter.split('*').length > 5))
    return undefined
  if (given.length === 0) return [...members]
  const chosen = given.map((filter) => chosenBy(filter, members, cwd, project))
  return chosen.some((folders) => folders.length === 0) ? undefined : [...new Set(chosen.flat())]
}
