import type { Contract } from '../domain/contract.ts'

export const isUnder = (path: string, prefix: string): boolean => {
  const folder = prefix.replace(/^\.(?:\/|$)/, '').replace(/\/+$/, '')
  return folder === '' ? !path.startsWith('../') : path === folder || path.startsWith(`${folder}/`)
}

/** As in .gitignore: a name without a slash matches at any depth, and a folder covers what it holds. */
function globsOf(pattern: string): string[] {
  const bare = pattern.replace(/\/+$/, '')
  const glob = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`
  return [glob, `${glob}/**`]
}

export const hasPathFilter = ({ ignore = [], pathPrefixes }: Contract['scope']): boolean =>
  ignore.length > 0 || pathPrefixes.length > 0

/** Whether a change to a path can make the task's evidence stale. */
export async function pathsThatMatter({
  ignore = [],
  pathPrefixes,
}: Contract['scope']): Promise<(path: string) => boolean> {
  const picomatch = ignore.length > 0 ? (await import('picomatch')).default : undefined
  const rules = picomatch
    ? ignore.map((pattern) => ({
        ignores: !pattern.startsWith('!'),
        matches: picomatch(globsOf(pattern.replace(/^!/, '') || '!'), { dot: true, nonegate: true }),
      }))
    : []
  return (path) =>
    (pathPrefixes.length === 0 || pathPrefixes.some((prefix) => isUnder(path, prefix))) &&
    !rules.findLast(({ matches }) => matches(path))?.ignores
}
