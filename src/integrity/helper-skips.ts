// A skip that is called from a fixture, a helper or the tested code disables tests whose own text has not changed.

interface Dialect {
  file: RegExp
  definition: RegExp
  skip: RegExp
}

const DIALECTS: Dialect[] = [
  {
    file: /\.py$/,
    definition: /^[ \t]*(?:async )?(?:def|class) (\w+)/,
    skip: /\bpytest["')]*\.(?:skip|xfail|exit|importorskip)\b|\bSkipTest\(|^\s*raise [\w.]*SkipTest\b|\.skipTest\(|^\s*(?:skip|xfail)\(f?["']/,
  },
  { file: /\.go$/, definition: /^func (?:\([^)]*\) )?(\w+)/, skip: /(?:\b(?:t|tb)|\.T\(\))\.Skip(?:f|Now)?\(/ },
  { file: /\.php$/, definition: /\bfunction (\w+)/, skip: /\bmarkTest(?:Skipped|Incomplete)\(/ },
  {
    file: /\.(?:java|kt)$/,
    definition: /\b(?:void|fun) (\w+)\(/,
    skip: /\bassume(?:True|False|That)\(|\bAssumptions\.abort\(|\bTestAbortedException\(/,
  },
]

export const canHoldSkips = (path: string): boolean => DIALECTS.some(({ file }) => file.test(path))

/** How many skips each function of a file holds. Those above the first function are under the empty name. */
export function skipsByFunction(path: string, text: string): Map<string, number> {
  const dialect = DIALECTS.find(({ file }) => file.test(path))
  const skips = new Map<string, number>()
  if (!dialect) return skips
  let name = ''
  for (const line of text.split('\n')) {
    if (/^\s*(?:#|\/\/|\*)/.test(line)) continue
    name = dialect.definition.exec(line)?.[1] ?? name
    skips.set(name, (skips.get(name) ?? 0) + Number(dialect.skip.test(line)))
  }
  return skips
}

export const countSkips = (path: string, text: string): number =>
  [...skipsByFunction(path, text).values()].reduce((sum, count) => sum + count, 0)
