import { captures, clauseIf, countOf, NO_TESTS, type Reader, type Summary, summariesAt, THRESHOLD_MISSED } from './reader.ts'

/** The report of `--json`, which vitest imitates. */
export const jsonSummaries = (lines: readonly string[]): Summary[] => summariesAt(lines, /^\{"num(?:Total|Failed)TestSuites":/, ({ input }) => {
  const field = (name: string): number => Number(new RegExp(`"num${name}Tests":(\\d+)`).exec(input)?.[1] ?? 0)
  const broke = input.includes('"success":false') && field('Failed') === 0 ? 'it reports a failure outside its tests' : undefined
  return { passed: field('Passed'), failed: field('Failed'), skipped: field('Pending') + field('Todo'), broke, partial: !input.includes('"success":') }
})

export const jest: Reader = {
  name: 'jest',
  kind: 'tests',
  command: /^(?:jest|(?:react-scripts|craco) test)(?= |$)/,
  options: {
    valued: /^(?:-[tcw]|--(?:testNamePattern|testPathPatterns?|config|maxWorkers|reporters|outputFile|testTimeout|shard|selectProjects|coverage(?:Threshold|Reporters|Directory)|env|rootDir))$/,
    neutral: /^(?:-[ib]|(?:-w|--(?:maxWorkers|reporters|outputFile|coverage(?:Reporters|Directory)))=.*|--(?:verbose|silent|ci|colors?|json|runInBand|bail|forceExit|detectOpenHandles|noStackTrace|passWithNoTests|logHeapUsage)(?:=(?:true|\d+))?|--no-(?:cache|colors?|watchman)|--(?:watch(?:All)?|verbose|colors?)=false)$/,
    stricter: /^--coverage(?:$|Threshold=)/,
    quiet: /^--reporters=(?!default$|summary$)/,
    idle: /^--clearCache$/,
  },
  operands: 'substring',
  defaultOperand: '.',
  testFiles: /\.[cm]?[jt]sx?$/,
  summaryOn: 'stderr',
  lastLine: /^Ran all test suites/,
  failureLines: [],
  threshold: {
    option: /^--(?:coverage|collectCoverage)(?!=false)/,
    setting: /^(?=[^]*collectCoverage["']?: *true)[^]*coverageThreshold/,
    files: ['package.json', ...['js', 'cjs', 'mjs', 'ts', 'json'].map(extension => `jest.config.${extension}`)],
  },
  read(lines) {
    const summaries = summariesAt(lines, /^Tests: +((?:\d+ \w+, )*\d+ total)$/, ([, tests = ''], near) => {
      const suites = /^Test Suites: .*\d+ total$/.exec(near(-1))?.[0]
      const failed = countOf(tests, 'failed')
      const broke = countOf(suites ?? '', 'failed') > failed ? 'a test file failed to run' : /^Snapshots:.* failed/.test(near(1)) && !failed ? 'a snapshot failed' : undefined
      return { passed: countOf(tests, 'passed'), failed, skipped: countOf(tests, 'skipped|todo'), broke, partial: !suites }
    })
    const named = captures(lines, /^ {2}● (?!Console$|Test suite failed| |Validation|Deprecation)(.+)/)
    const files = captures(lines, /^ ?FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/)
    return {
      summaries: summaries.length > 0 ? summaries : jsonSummaries(lines),
      failures: files.length > 0 && named.length > 0 ? named : files,
      broke: clauseIf(lines, /^Jest: .*(?:threshold|Coverage data for)/, THRESHOLD_MISSED) ?? clauseIf(lines, /^ {2}● Test suite failed to run/, 'a test file failed to run'),
      idle: clauseIf(lines, /^No tests found(?:, exiting| related)/, NO_TESTS),
      unfinished: lines.some(line => /^ {2}● {2}process\.exit called with/.test(line)),
    }
  },
}
