import { reason } from '../../domain/reasons/reason.ts'
import { reasonIf, countOf, type Reader, summariesAt } from './reader.ts'
import { rspecJsonResults, rspecResults } from './results/rspec.ts'
import { missedCoverage } from './simplecov.ts'

export const rspec: Reader = {
  name: 'rspec',
  kind: 'tests',
  command: /^(?:rspec|\.\/bin\/rspec)(?= |$)/,
  options: {
    valued: /^(?:-[fetorIP]|--(?:format|example|tag|out|require|pattern|exclude-pattern|seed|order))$/,
    neutral:
      /^(?:-[bc]|-f=?\w+|--(?:(?:format|out|seed|order)=.*|(?:no-|force-)?colou?r|backtrace|fail-fast(?:=\d+)?|profile))$/,
    quiet: /^(?:-f=?|--format=)(?![pd])|^--out=/,
  },
  operands: 'folder',
  defaultOperand: 'spec',
  testFiles: /_spec\.rb$/,
  clue: / examples?, /,
  summaryOn: 'stdout',
  fullReporters: true,
  failureLines: ['2 examples, 1 failure'],
  readJson: (lines) =>
    summariesAt(lines, /"summary_line":"(\d+) examples?, ([^"]*)"\}$/, ([, total, rest = '']) => ({
      passed: Number(total) - countOf(rest, 'failures?|pending'),
      failed: countOf(rest, 'failures?'),
      skipped: countOf(rest, 'pending'),
      broke: rest.includes('outside') ? reason('error-outside-examples') : undefined,
    })),
  jsonResults: rspecJsonResults,
  read(lines) {
    const summaries = summariesAt(
      lines,
      /^(\d+) examples?, \d+ failures?(?:, \d+ pending)?(, \d+ errors? occurred outside of examples)?$/,
      ([line, total, outside], near) => {
        const [failed, skipped] = [countOf(line, 'failures?'), countOf(line, 'pending')]
        const partial = !near(-1).startsWith('Finished in ') && (near(-1) !== '' || failed > 0)
        return {
          passed: Number(total) - failed - skipped,
          failed,
          skipped,
          broke: outside ? reason('error-outside-examples') : undefined,
          partial,
        }
      },
    )
    return {
      summaries,
      results: rspecResults(lines),
      broke:
        missedCoverage(lines) ??
        reasonIf(lines, /^An error occurred while loading /, reason('test-file-not-loaded')) ??
        (summaries.length === 0
          ? reasonIf(lines, /^Failures:$| \(FAILED - \d+\)$/, reason('tests-failed'))
          : undefined),
      unfinished: lines.some((line) => line.startsWith('RSpec is shutting down')),
    }
  },
}
