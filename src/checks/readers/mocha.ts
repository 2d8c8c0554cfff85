import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, NO_TESTS, type Reader, summariesAt } from './reader.ts'
import { mochaJsonResults, mochaResults } from './results/mocha.ts'

export const mocha: Reader = {
  name: 'mocha',
  kind: 'tests',
  command: /^_?mocha(?= |$)/,
  options: {
    valued:
      /^(?:-[RrgftsuOj]|--(?:reporter(?:-options?)?|require|f?grep|timeout|slow|ui|config|spec|ignore|exclude|extension|file|jobs|retries))$/,
    neutral:
      /^(?:-[bcC]|(?:-[RsO]|--(?:reporter(?:-options?)?|slow))=.*|--(?:bail|exit|(?:no-)?colors?|full-trace|inline-diffs))$/,
    stricter: /^--(?:forbid-only|forbid-pending|check-leaks|fail-zero)$/,
    quiet: /^(?:-R|--reporter)=(?!(?:spec|dot|list|min|progress|landing|nyan)$)/,
  },
  operands: 'file',
  testFiles: /\.[cm]?[jt]sx?$/,
  clue: / (?:pass|fail)ing|No test files found/,
  summaryOn: 'stdout',
  fullReporters: true,
  failureLines: ['  1 failing'],
  readJson: (lines) =>
    summariesAt(lines, /^ {4}"passes": (\d+),$/, ([, passed], near) => {
      const [, skipped, failed] = /"pending": (\d+), +"failures": (\d+)/.exec(near(1) + near(2)) ?? []
      return failed === undefined
        ? undefined
        : { passed: Number(passed), failed: Number(failed), skipped: Number(skipped) }
    }),
  jsonResults: mochaJsonResults,
  read(lines) {
    const summaries = summariesAt(lines, /^ {2}(\d+) passing \(\d+\w+\)$/, ([, passed], near) => {
      const skipped = /^ {2}(\d+) pending$/.exec(near(1))?.[1]
      const failed = /^ {2}(\d+) failing$/.exec(near(skipped ? 2 : 1))?.[1]
      return { passed: Number(passed), failed: Number(failed ?? 0), skipped: Number(skipped ?? 0) }
    })
    const isSpec = lines.some((line) => /^ {2,}[✔✓] \S|^ {2}\d+ failing$/.test(line))
    // The details of failures follow the summary, and are all that `tail` leaves.
    const detailed = summariesAt(lines, /^ {2}\d+\) \S/, (_, near) =>
      [1, 2, 3, 4].some((at) => /^ {5,6}\w*Error\b/.test(near(at))) ? {} : undefined,
    ).length
    return {
      summaries:
        summaries.length > 0
          ? summaries
          : captures(lines, /^ {2}(\d+) failing$/).map((failed) => ({ failed: Number(failed), partial: true })),
      results: mochaResults(lines),
      failures: isSpec ? captures(lines, /^ {4,}\d+\) (.+)/) : [],
      broke:
        reasonIf(
          lines,
          /^ Exception during run: |^ {4}at .*mocha\/lib\/(?:nodejs\/)?esm-utils\.js/,
          reason('test-file-not-loaded'),
        ) ??
        reasonIf(lines, /^\S*mocha\/lib\/runner\.js:\d+$/, reason('error-outside-tests')) ??
        (summaries.length === 0 && detailed > 0 ? reason('tests-failed') : undefined),
      idle: reasonIf(lines, /^Error: No test files found/, NO_TESTS),
    }
  },
}
