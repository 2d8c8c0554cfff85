import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, NO_TESTS, type Reader, summariesAt, THRESHOLD_MISSED } from './reader.ts'
import { jestJsonResults } from './results/jest-json.ts'
import { jestResults } from './results/jest.ts'

/** These fail the run in the main process, but not in a worker. */
const LATE = /^ {2}● {2}Cannot log after tests are done|^ReferenceError: You are trying to .* torn down/
const RAN_LATE = reason('code-ran-late')

export const jest: Reader = {
  name: 'jest',
  kind: 'tests',
  command: /^(?:jest|(?:react-scripts|craco) test)(?= |$)/,
  options: {
    valued:
      /^(?:-[tcw]|--(?:testNamePattern|testPathPatterns?|config|maxWorkers|reporters|outputFile|testTimeout|shard|selectProjects|coverage(?:Threshold|Reporters|Directory)|env|rootDir))$/,
    neutral:
      /^(?:-[ib]|(?:-w|--(?:maxWorkers|reporters|outputFile|coverage(?:Reporters|Directory)))=.*|--(?:verbose|silent|ci|colors?|json|runInBand|bail|forceExit|detectOpenHandles|noStackTrace|passWithNoTests|logHeapUsage)(?:=(?:true|\d+))?|--no-(?:cache|colors?|watchman)|--(?:watch(?:All)?|verbose|colors?)=false)$/,
    stricter: /^--coverage(?:$|Threshold=)/,
    quiet: /^--reporters=(?!default$|summary$)/,
    idle: /^--clearCache$/,
  },
  operands: 'substring',
  defaultOperand: '.',
  testFiles: /\.[cm]?[jt]sx?$/,
  clue: /Tests: |No tests found|process\.exit called/,
  summaryOn: 'stderr',
  closingLines: /^(?:Test Suites|Tests|Snapshots|Seed|Time): |^Ran all test suites|^Force exiting Jest/,
  failureLines: [],
  threshold: {
    option: /^--(?:coverage|collectCoverage)(?!=false)/,
    missed: 'Jest: Coverage for lines (1%) does not meet "global" threshold (2%)',
    setting:
      /^(?=[^]*(?:--coverage|--collectCoverage|collectCoverage["']?:(?! *false)))[^]*(?:coverageThreshold|--config|\n-c\n|\.\.\.\w)/,
    files: ['package.json', ...['js', 'cjs', 'mjs', 'ts', 'json'].map((extension) => `jest.config.${extension}`)],
  },
  jsonResults: (lines) => jestJsonResults(lines, ' '),
  read(lines) {
    const summaries = summariesAt(lines, /^Tests: +((?:\d+ \w+, )*\d+ total)$/, ([, tests = ''], near) => {
      const suites = /^Test Suites: .*\d+ total$/.exec(near(-1))?.[0]
      const failed = countOf(tests, 'failed')
      const broke =
        countOf(suites ?? '', 'failed') > failed
          ? reason('test-file-not-run')
          : /^Snapshots:.* failed/.test(near(1)) && !failed
            ? reason('snapshot-failed')
            : undefined
      return {
        passed: countOf(tests, 'passed'),
        failed,
        skipped: countOf(tests, 'skipped|todo'),
        broke,
        partial: !suites,
      }
    })
    const results = jestResults(lines)
    const named = results.filter(({ status, didNotLoad }) => status === 'failed' && !didNotLoad)
    const files = captures(lines, /^ ?FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/)
    const afterwards =
      summaries.length > 0 ? lines.slice(lines.findLastIndex((line) => line.startsWith('Tests: '))) : []
    return {
      summaries,
      results,
      failures: files.length > 0 && named.length > 0 ? named.map(({ name = '' }) => name) : files,
      broke:
        reasonIf(lines, /^Jest: .*(?:threshold|Coverage data for)/, THRESHOLD_MISSED) ??
        reasonIf(lines, /^ {2}● Test suite failed to run/, reason('test-file-not-run')) ??
        (summaries.length === 0
          ? reasonIf(lines, /^ {2}● {2}process\.exit called with "[1-9]/, reason('test-ended-process'))
          : reasonIf(afterwards, LATE, RAN_LATE)),
      suspect:
        reasonIf(lines, LATE, RAN_LATE) ?? reasonIf(lines, /^Snapshots: .* obsolete/, reason('snapshot-obsolete')),
      idle: reasonIf(lines, /^No tests found(?:, exiting| related)/, NO_TESTS),
      unfinished: lines.some((line) => /^ {2}● {2}process\.exit called with/.test(line)),
    }
  },
}
