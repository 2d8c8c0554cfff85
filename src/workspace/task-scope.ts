import type { Contract } from '../domain/contract.ts'
import { IGNORE_LIMITS } from '../domain/limits.ts'

export const isUnder = (path: string, prefix: string): boolean => {
  const folder = prefix.replace(/^\.(?:\/|$)/, '').replace(/\/+$/, '')
  return folder === '' ? !path.startsWith('../') : path === folder || path.startsWith(`${folder}/`)
}

/** Each `**` multiplies the time that a deep path takes to match. */
export const isTooSlowToMatch = (pattern: string): boolean =>
  pattern.split('/').filter((part) => /^!?\*{2,}$/.test(part)).length > IGNORE_LIMITS.globstars

const leavesWorkspace = (pathOrPattern: string): boolean => /^!?\.\.\//.test(pathOrPattern)

/** Whether `ignore` covers a path, by the rules of .gitignore. A path is relative to the workspace, and a folder's ends in `/`. */
export async function ignoreMatcher(patterns: readonly string[]): Promise<(path: string) => boolean> {
  // Another writer's contract may be past the limits. Leaving out only some patterns could lose a `!`.
  if (patterns.length === 0 || patterns.length > IGNORE_LIMITS.patterns || patterns.some(isTooSlowToMatch))
    return () => false
  const { default: ignore } = await import('ignore')
  const rules = patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/'))
  const matcherOf = (some: string[]) => ignore({ ignorecase: false, allowRelativePaths: true }).add(some)
  // The rest of the repository is covered only by patterns that name it: `.*` must not match `..`.
  const inside = matcherOf(rules.filter((rule) => !leavesWorkspace(rule)))
  const outside = matcherOf(rules.filter(leavesWorkspace))
  return (path) => (leavesWorkspace(path) ? outside : inside).ignores(path)
}

/** Whether a change to a path can make the task's evidence stale. */
export async function pathsThatMatter({
  ignore = [],
  pathPrefixes,
}: Contract['scope']): Promise<(path: string) => boolean> {
  const isIgnored = await ignoreMatcher(ignore)
  return (path) =>
    (pathPrefixes.length === 0 || pathPrefixes.some((prefix) => isUnder(path, prefix))) && !isIgnored(path)
}
