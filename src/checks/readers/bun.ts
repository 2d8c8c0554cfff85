import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, NO_TESTS, type Reader, summariesAt } from './reader.ts'
import { bunResults } from './results/bun.ts'

export const bun: Reader = {
  name: 'bun',
  kind: 'tests',
  command: /^bun test(?= |$)/,
  options: {
    valued: /^(?:-t|--(?:test-name-pattern|timeout|preload|reporter|reporter-outfile|rerun-each|coverage-reporter))$/,
    neutral: /^--(?:bail(?:=\d+)?|dots|only-failures|(?:reporter|reporter-outfile|coverage-reporter)=.*)$/,
    stricter: /^--coverage$/,
  },
  operands: 'substring',
  defaultOperand: '.',
  testFiles: /\.[cm]?[jt]sx?$/,
  clue: /bun test v|Ran \d+ tests? across/,
  summaryOn: 'stderr',
  closingLines: /^ *\d+ [a-z]|^snapshots: |^Ran \d/,
  failureLines: [' 1 error'],
  threshold: {
    option: /^--coverage$/,
    sign: /^-+\|-+\|-+\|-+$/,
    setting: /coverageThreshold/,
    files: ['bunfig.toml'],
    reported: 'never',
  },
  read(lines) {
    const summaries = summariesAt(lines, /^Ran \d+ tests? across \d+ files?\./, (_, near) => {
      let block = ''
      for (let back = 1; back < 10 && /^ *\d+ [a-z]|^snapshots: /.test(near(-back)); back++) block += `${near(-back)}\n`
      const broke = countOf(block, 'errors?') > 0 ? reason('error-outside-tests') : undefined
      const passed = /\d pass$/m.test(block) ? countOf(block, 'pass') : undefined
      return {
        passed,
        failed: countOf(block, 'fail'),
        skipped: countOf(block, 'skip|todo'),
        broke,
        partial: passed === undefined || !/\d fail$/m.test(block),
      }
    })
    return {
      summaries,
      results: bunResults(lines),
      stoppedEarly: lines.some((line) => line.startsWith('Bailed out after ')),
      broke:
        reasonIf(lines, /^# Unhandled error between tests/, reason('error-outside-tests')) ??
        reasonIf(lines, /^Bailed out after \d+ failure/, reason('tests-failed')),
      idle: reasonIf(
        lines,
        /^No tests found!|^error: (?:regex .* matched 0 tests|0 test files matching)|^The following filters did not match/,
        NO_TESTS,
      ),
      unfinished: captures(lines, /^bun test v\d/).length > summaries.length,
    }
  },
}
