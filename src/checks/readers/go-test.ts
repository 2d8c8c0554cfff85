import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, NO_TESTS, type Reader } from './reader.ts'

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
    valued:
      /^--?(?:run|skip|count|timeout|tags|p|parallel|bench|cover(?:profile|mode|pkg)|cpu|o|list|exec|ldflags|gcflags|mod|vet|fuzz|C)$/,
    neutral:
      /^--?(?:v|json|cover|failfast|fullpath|count=[1-9]\d*|(?:timeout|p|parallel|cover(?:profile|mode|pkg))=.*)$/,
    stricter: /^--?(?:race|shuffle=.*)$/,
    idle: /^-(?:[cn]|list=.*)$/,
    mayRunNone: /^--?(?:v$|run=|skip=)/,
  },
  operands: 'package',
  defaultOperand: '.',
  testFiles: /_test\.go$/,
  clue: /(?:ok {2}|FAIL|\? {3})(?:\t|\\t)/,
  summaryOn: 'stdout',
  piecewise: true,
  failureLines: ['FAIL\texample/a\t0.01s', 'FAIL\texample/a [build failed]', 'FAIL'],
  read(raw) {
    const lines = raw.map(unwrapJson)
    const packages = lines.filter((line) => /^(?:ok {2}|FAIL|\? {3})\t\S|^\t\S+\t+coverage: /.test(line))
    // Run without a package, it gives only this warning.
    const noneMatched = packages.length === 1 && lines.includes('testing: warning: no tests to run')
    const tested = packages.filter(
      (line) => line.startsWith('ok') && !line.includes('[no tests to run]') && !noneMatched,
    )
    const failedPackages = packages.filter((line) => line.startsWith('FAIL'))
    const [passes = [], failures = [], skips = []] = ['PASS', 'FAIL', 'SKIP'].map((word) =>
      captures(lines, new RegExp(`^\\s*--- ${word}: (\\S+) \\([\\d.]+s\\)$`)),
    )
    const started = new Set(captures(lines, /^=== RUN {3}(\S+)/))
    // A parent only repeats the results of its subtests.
    const parents = new Set(
      [...started].flatMap((name) => (name.includes('/') ? name.slice(0, name.lastIndexOf('/')) : [])),
    )
    const count = (names: string[]): number => names.filter((name) => started.has(name) && !parents.has(name)).length
    const counts =
      started.size > 0
        ? { passed: count(passes), failed: failedPackages.length > 0 ? count(failures) : 0, skipped: count(skips) }
        : {}
    const endsFailed =
      packages.length > 0
        ? lines.lastIndexOf('FAIL') > lines.lastIndexOf(packages.at(-1)!)
        : lines.findLast(Boolean) === 'FAIL'
    const broke =
      reasonIf(failedPackages, /\[(?:build|setup) failed\]/, reason('package-not-built')) ??
      ((failedPackages.length > 0 && !counts.failed) || (failedPackages.length === 0 && endsFailed)
        ? reason('tests-failed')
        : undefined)
    // All that `head` leaves of a crash or a compile error.
    const early =
      reasonIf(lines, /^panic: (?:test timed out|.* \[recovered)/, reason('test-panicked')) ??
      reasonIf(lines, /^\S+\.go:\d+:\d+: (?!warning|note)/, reason('package-not-built'))
    return {
      summaries: packages.length > 0 || broke ? [{ ...counts, broke, partial: packages.length === 0 }] : [],
      failures,
      broke: tested.length + failedPackages.length === 0 ? early : undefined,
      // A bare FAIL closes every failed run, except with `-json`.
      repeatsFailure: lines.every((line, at) => line === raw[at]),
      idle:
        (packages.length > 0 && tested.length + failedPackages.length === 0 ? NO_TESTS : undefined) ??
        reasonIf(
          lines,
          /^go: (?:warning: ".*" matched no packages|cannot find main module|go\.mod file not found)|^no (?:packages to test|Go files in )/,
          NO_TESTS,
        ),
    }
  },
}
