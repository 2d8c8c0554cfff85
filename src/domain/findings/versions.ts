const COMPARATOR = /^(>=|<=|>|<|==?|\^|~=?)?v?(\d+(?:\.\d+)*)(?:\.[x*])*(\+)?$/

const partsOf = (version: string): number[] => /\d+(?:\.\d+)*/.exec(version)?.[0].split('.').map(Number) ?? []

/** Compares as far as `wanted` goes, so 22.3 equals 22. Undefined where `actual` is known less exactly than that needs. */
function compare(actual: readonly number[], wanted: readonly number[]): number | undefined {
  for (const [index, part] of wanted.entries()) {
    const own = actual[index]
    if (own === undefined) return undefined
    if (own !== part) return own - part
  }
  return 0
}

function meets(actual: readonly number[], comparator: string): boolean | undefined {
  const [, sign = '', version, orLater] = COMPARATOR.exec(comparator) ?? []
  if (version === undefined) return undefined
  const wanted = partsOf(version)
  const fixed = { '^': wanted.findIndex((part) => part > 0) + 1 || wanted.length, '~': 2, '~=': wanted.length - 1 }[
    sign
  ]
  if (fixed !== undefined && compare(actual, wanted.slice(0, fixed))) return false
  const order = compare(actual, wanted)
  if (order === undefined) return undefined
  if (fixed !== undefined || orLater || sign === '>=') return order >= 0
  return { '<=': order <= 0, '>': order > 0, '<': order < 0 }[sign] ?? order === 0
}

/** Ranges as npm and pip write them: `22`, `3.x`, `>=18 <21`, `^4.1`, `~=2.2`, `18+`, `*`. */
export function meetsRange(version: string, range: string): boolean | undefined {
  if (range === '*' || range === version) return true
  const results = range
    .replaceAll(/([<>=^~]) +/g, '$1')
    .split(/[ ,]+/)
    .map((comparator) => meets(partsOf(version), comparator))
  return results.includes(undefined) ? undefined : !results.includes(false)
}
