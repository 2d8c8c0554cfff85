import { type Reason, reason } from '../../domain/reasons/reason.ts'
import { captures, type Counts, NO_TESTS, type PartialReading, type Reader, reasonIf } from './reader.ts'
import { goResults } from './results/go-test.ts'

const PACKAGE = /^(?:ok {2}|FAIL|\? {3})\t\S|^\t\S+\t+coverage: /
const PANIC = /^panic: (?:test timed out|.* \[recovered)/
const COMPILE_ERROR = /^\S+\.go:\d+:\d+: (?!warning|note)/
const EVENT = /^\{"(?:Time|Action|ImportPath)":/
const ESCAPES: Record<string, string> = { n: '', t: '\t' }

/** `-json` wraps the lines of `-v`, and mixes those of the packages. A long line has lost its middle, so it is not parsed. */
function unwrapJson(lines: readonly string[]): string[] {
  const packageOf = (line: string): string | undefined => /"Package":"([^"]*)"/.exec(EVENT.test(line) ? line : '')?.[1]
  return [...Map.groupBy(lines, packageOf).values()].flat().flatMap((line) => {
    if (!EVENT.test(line)) return line
    const text = /"Output":"((?:[^"\\]|\\.)*)"/.exec(line)?.[1]
    return (
      text?.replace(/\\(?:u(\w{4})|(.))/g, (_, code?: string, letter: string = '') =>
        code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
      ) ?? []
    )
  })
}

/** Drops what looks like go's own verdict, but was printed while a test ran that then passed. */
function withoutQuotedVerdicts(lines: readonly string[]): string[] {
  const startedAt = new Map<string, number>()
  const spans: [start: number, end: number][] = []
  for (const [at, line] of lines.entries()) {
    const [, started, passed] = /^(?:=== RUN {3}(\S+)|--- (?:PASS|SKIP): (\S+) \([\d.]+s\))$/.exec(line) ?? []
    if (started) startedAt.set(started, at)
    if (passed && startedAt.has(passed)) spans.push([startedAt.get(passed)!, at])
    if (passed) startedAt.delete(passed)
  }
  const isQuoted = new Uint8Array(lines.length)
  for (const [start, end] of spans) isQuoted.fill(1, start, end)
  const isVerdict = (line: string): boolean =>
    line === 'FAIL' || [PACKAGE, PANIC, COMPILE_ERROR].some((pattern) => pattern.test(line))
  return lines.filter((line, at) => !isQuoted[at] || !isVerdict(line))
}

/** Only `-v` lists the tests that pass. */
function countsIn(lines: readonly string[], anyFailed: boolean): Counts {
  const started = new Set(captures(lines, /^=== RUN {3}(\S+)/))
  if (started.size === 0) return {}
  // A parent only repeats the results of its subtests.
  const parents = new Set([...started].map((name) => name.slice(0, Math.max(0, name.lastIndexOf('/')))))
  const count = (word: string): number =>
    captures(lines, new RegExp(`^\\s*--- ${word}: (\\S+) \\([\\d.]+s\\)$`)).filter(
      (name) => started.has(name) && !parents.has(name),
    ).length
  return { passed: count('PASS'), failed: anyFailed ? count('FAIL') : 0, skipped: count('SKIP') }
}

function failureOf(lines: readonly string[], packages: readonly string[], { failed }: Counts): Reason | undefined {
  const failedPackages = packages.filter((line) => line.startsWith('FAIL'))
  if (failedPackages.length === 0) return endsFailed(lines, packages) ? reason('tests-failed') : undefined
  return (
    reasonIf(failedPackages, /\[(?:build|setup) failed\]/, reason('package-not-built')) ??
    (failed ? undefined : reason('tests-failed'))
  )
}

/** A bare FAIL closes every failed run, except with `-json`. */
function endsFailed(lines: readonly string[], packages: readonly string[]): boolean {
  return packages.length > 0
    ? lines.lastIndexOf('FAIL') > lines.lastIndexOf(packages.at(-1)!)
    : lines.findLast(Boolean) === 'FAIL'
}

const NOTHING_FOUND =
  /^go: (?:warning: ".*" matched no packages|cannot find main module|go\.mod file not found)|^no (?:packages to test|Go files in )/

function read(output: readonly string[]): PartialReading {
  const isJson = output.some((line) => EVENT.test(line))
  const lines = withoutQuotedVerdicts(isJson ? unwrapJson(output) : output)
  const packages = lines.filter((line) => PACKAGE.test(line))
  // Run without a package, it gives only this warning.
  const noneMatched = packages.length === 1 && lines.includes('testing: warning: no tests to run')
  const anyFailed = packages.some((line) => line.startsWith('FAIL'))
  const anyRan = anyFailed || (!noneMatched && packages.some((line) => /^ok(?!.*\[no tests to run\])/.test(line)))
  const counts = countsIn(lines, anyFailed)
  const broke = failureOf(lines, packages, counts)
  const reading = {
    results: goResults(lines),
    failures: captures(lines, /^\s*--- FAIL: (\S+) \([\d.]+s\)$/),
    repeatsFailure: !isJson,
  }

  // go says that it passed. The earlier failure is a test's output, unless the exit status is not there to confirm that.
  if (anyFailed && !isJson && !endsFailed(lines, packages) && !packages.at(-1)!.startsWith('FAIL'))
    return { ...reading, summaries: [{}], broke: broke ?? reason('tests-failed') }
  // All that `head` leaves of a crash or a compile error.
  const early =
    reasonIf(lines, PANIC, reason('test-panicked')) ?? reasonIf(lines, COMPILE_ERROR, reason('package-not-built'))
  return {
    ...reading,
    summaries: packages.length > 0 || broke ? [{ ...counts, broke, partial: packages.length === 0 }] : [],
    broke: anyRan ? undefined : early,
    idle: packages.length > 0 && !anyRan ? NO_TESTS : reasonIf(lines, NOTHING_FOUND, NO_TESTS),
    // A panic ends its package's run.
    stoppedEarly: anyFailed && lines.some((line) => line.startsWith('panic: ')),
  }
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
  read,
}
