import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, NO_TESTS, type Reader, summariesAt } from './reader.ts'
import { ctestResults } from './results/ctest.ts'

export const ctest: Reader = {
  name: 'ctest',
  kind: 'tests',
  command: /^ctest(?= |$)/,
  options: {
    valued:
      /^(?:-[RELjCI]|-LE|--(?:test-dir|output-junit|parallel|timeout|preset|build-config|tests-regex|exclude-regex|label-regex))$/,
    neutral:
      /^(?:-VV?|-Q|-j=?\d*|--(?:output-on-failure|verbose|extra-verbose|progress|quiet|stop-on-failure|(?:output-junit|parallel|no-tests)=.*))$/,
    quiet: /^(?:-Q|--quiet)$/,
    idle: /^(?:-N|--show-only.*)$/,
  },
  clue: /Test project |% tests passed/,
  summaryOn: 'stdout',
  failureLines: ['\t  1 - a (Skipped)'],
  read(lines) {
    // Skipped tests count as passed in the summary; disabled ones are not in it.
    const [skipped = 0, disabled = 0] = ['Skipped', 'Disabled'].map(
      (word) => captures(lines, new RegExp(`^\\s+\\d+ - .* \\(${word}\\)`)).length,
    )
    const summaries = summariesAt(
      lines,
      /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/,
      ([, failed = '0', total]) => ({
        passed: Math.max(0, Number(total) - Number(failed) - skipped),
        failed: Number(failed),
        skipped: skipped + disabled,
      }),
    )
    return {
      summaries,
      results: ctestResults(lines),
      broke:
        summaries.some(({ failed }) => failed) || lines.includes('No tests were found!!!')
          ? undefined
          : reasonIf(lines, /^Errors while running CTest$/, reason('tests-failed')),
      idle: reasonIf(lines, /^No tests were found!!!|^No test configuration file found!/, NO_TESTS),
      unfinished: captures(lines, /^Test project \S/).length > summaries.length,
    }
  },
}
