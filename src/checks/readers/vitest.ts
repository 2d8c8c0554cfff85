import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, NO_TESTS, type Reader, summariesAt, THRESHOLD_MISSED } from './reader.ts'
import { jestJsonResults } from './results/jest-json.ts'
import { vitestResults } from './results/vitest.ts'

const UNHANDLED = reason('error-outside-tests')

const MISSING_DEPENDENCY = /^ *MISSING DEP(?:ENDENCY)? +Can ?not find dependency '([^']+)'/

export const vitest: Reader = {
  name: 'vitest',
  kind: 'tests',
  command: /^vitest(?! (?:list|bench|init)\b)(?: run)?(?= |$)/,
  options: {
    valued:
      /^(?:-[tcr]|--(?:testNamePattern|config|root|dir|project|reporter|outputFile(?:\.\w+)?|bail|shard|exclude|pool|maxWorkers|minWorkers|testTimeout|retry|environment|mode))$/,
    neutral:
      /^--(?:(?:reporter|outputFile(?:\.\w+)?|bail|m(?:ax|in)Workers|silent|coverage\.(?:reporter|provider|reportsDirectory))=.*|run|silent|color|passWithNoTests|hideSkippedTests|no-(?:color|watch|cache|file-parallelism)|watch=false)$/,
    stricter: /^--coverage(?:$|\.thresholds\.)/,
    quiet: /^--reporter=(?!(?:default|verbose|dot|basic|tree|agent|minimal)$)/,
  },
  operands: 'substring',
  defaultOperand: '.',
  testFiles: /\.[cm]?[jt]sx?$/,
  clue: / RUN {2}v|Tests {2}|No test files found/,
  summaryOn: 'stdout',
  failureLines: ['     Errors  1 error'],
  threshold: {
    option: /^--coverage(?!=false|\.enabled=false)/,
    sign: /^ +Coverage enabled with /,
    setting: /^(?=[^]*(?:--coverage|enabled:))[^]*(?:thresholds|--config|mergeConfig)/,
    files: ['vitest', 'vite'].flatMap((name) =>
      ['ts', 'mts', 'js', 'mjs'].map((extension) => `${name}.config.${extension}`),
    ),
    missed: 'ERROR: Coverage for lines (1%) does not meet global threshold (2%)',
    reported: 'last',
  },
  readJson: (lines) =>
    summariesAt(lines, /\{"numTotalTestSuites":.*/, ([text]) => {
      const field = (name: string): number => Number(new RegExp(`"num${name}Tests":(\\d+)`).exec(text)?.[1] ?? 0)
      const broke = text.includes('"success":false') && field('Failed') === 0 ? reason('test-file-not-run') : undefined
      // vitest 1 counts skipped tests as passed.
      const uncounted = field('Pending') === 0 ? text.split('"status":"skipped"').length - 1 : 0
      return {
        passed: Math.max(0, field('Passed') - uncounted),
        failed: field('Failed'),
        skipped: field('Pending') + field('Todo') + uncounted,
        broke,
      }
    }),
  jsonResults: (lines) => jestJsonResults(lines, ' > '),
  read(lines) {
    const summaries = summariesAt(
      lines,
      /^ +Tests {2}(no tests|\d+ \w.*\((\d+)\))$/,
      ([, tests = '', total = '0'], near) => {
        const files = /^ *Test Files {2}/.test(near(-1)) ? near(-1) : undefined
        const after = [1, 2, 3, 4].map(near)
        const end = after.findIndex((line) => /^ +(?:Start at|Duration) {2}/.test(line))
        const counts = {
          passed: countOf(tests, 'passed'),
          failed: countOf(tests, 'failed'),
          skipped: countOf(tests, 'skipped|todo|expected fail'),
        }
        const errors = after.slice(0, end < 0 ? 2 : end).some((line) => /^ *(?:Type )?Errors {2}\d/.test(line))
        const broke = errors
          ? UNHANDLED
          : countOf(files ?? '', 'failed') > counts.failed
            ? reason('test-file-not-run')
            : undefined
        return {
          ...counts,
          broke,
          partial: !files || end < 0 || (!broke && !counts.failed && counts.passed + counts.skipped < Number(total)),
        }
      },
    )
    const named = captures(lines, /^ FAIL {2}(?:\S+ +)?\S+ > (.+)/)
    return {
      summaries,
      results: vitestResults(lines),
      failures: named.length > 0 ? named : captures(lines, /^ ❯ (?:\S+ )?(\S+) +\(\d+ tests? \| \d+ failed/),
      broke:
        reasonIf(lines, /^ERROR: (?:Coverage for|Uncovered) .*threshold/, THRESHOLD_MISSED) ??
        reasonIf(lines, /^⎯+ Unhandled (?:Errors?|Rejection) ⎯/, UNHANDLED) ??
        reasonIf(lines, /^⎯+ (?:Failed Suites \d+|Startup Error) ⎯/, reason('test-file-not-run')),
      // It asks for its environment, such as jsdom, before any test runs.
      missingModule: summaries.some(({ passed }) => passed) ? undefined : captures(lines, MISSING_DEPENDENCY)[0],
      idle: reasonIf(lines, /^No test files found, exiting/, NO_TESTS),
      unfinished: captures(lines, /^ RUN {2}v\d/).length > summaries.length,
    }
  },
}
