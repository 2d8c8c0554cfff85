import { captures, clauseIf, NO_TESTS, type Reader } from './reader.ts'

/** `-json` wraps the lines of `-v`. */
function unwrapJson(line: string): string {
  const text = /^\{"(?:Time|Action|ImportPath)":.*?"Output":"((?:[^"\\]|\\.)*)"/.exec(line)?.[1]
  return text === undefined ? line : text.replace(/\\n$/, '').replaceAll('\\t', '\t')
}

export const goTest: Reader = {
  name: 'go test',
  kind: 'tests',
  command: /^go test(?= |$)/,
  options: {
    valued: /^--?(?:run|skip|count|timeout|tags|p|parallel|bench|cover(?:profile|mode|pkg)|cpu|o|list|exec|ldflags|gcflags|mod|vet|fuzz|C)$/,
    neutral: /^--?(?:v|json|cover|failfast|fullpath|count=[1-9]\d*|(?:timeout|p|parallel|cover(?:profile|mode|pkg))=.*)$/,
    stricter: /^--?(?:race|shuffle=.*)$/,
    idle: /^-(?:[cn]|list=.*)$/,
  },
  operands: 'package',
  defaultOperand: '.',
  testFiles: /_test\.go$/,
  clue: /(?:ok {2}|FAIL|\? {3})(?:\t|\\t)/,
  summaryOn: 'stdout',
  piecewise: true,
  failureLines: ['FAIL\texample/a\t0.01s', 'FAIL\texample/a [build failed]'],
  read(raw) {
    const lines = raw.map(unwrapJson)
    const packages = lines.filter(line => /^(?:ok {2}|FAIL|\? {3})\t\S|^\t\S+\t+coverage: /.test(line))
    const tested = packages.filter(line => line.startsWith('ok') && !line.includes('[no tests to run]'))
    const failedPackages = packages.filter(line => line.startsWith('FAIL'))
    const [passes = [], failures = [], skips = []] = ['PASS', 'FAIL', 'SKIP'].map(word => captures(lines, new RegExp(`^\\s*--- ${word}: (\\S+) \\([\\d.]+s\\)$`)))
    const started = new Set(captures(lines, /^=== RUN {3}(\S+)/))
    // A parent only repeats the results of its subtests.
    const parents = new Set([...started].flatMap(name => (name.includes('/') ? name.slice(0, name.lastIndexOf('/')) : [])))
    const count = (names: string[]): number => names.filter(name => started.has(name) && !parents.has(name)).length
    const counts = started.size > 0 ? { passed: count(passes), failed: failedPackages.length > 0 ? count(failures) : 0, skipped: count(skips) } : {}
    const broke = clauseIf(failedPackages, /\[(?:build|setup) failed\]/, 'a package failed to build')
      ?? ((failedPackages.length > 0 && !counts.failed) || (failedPackages.length === 0 && lines.findLast(Boolean) === 'FAIL') ? 'tests failed' : undefined)
    return {
      summaries: packages.length > 0 || broke ? [{ ...counts, broke, partial: packages.length === 0 }] : [],
      failures,
      idle: (packages.length > 0 && tested.length + failedPackages.length === 0 ? NO_TESTS : undefined)
        ?? clauseIf(lines, /^go: (?:warning: ".*" matched no packages|cannot find main module|go\.mod file not found)|^no (?:packages to test|Go files in )/, NO_TESTS),
    }
  },
}
