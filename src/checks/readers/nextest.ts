import { reason } from '../../domain/reasons/reason.ts'
import { CARGO_VALUED } from './cargo-test.ts'
import { captures, countOf, linesBefore, type Reader, reasonIf, sectionsOf, summariesAt } from './reader.ts'
import type { PrintedResult, Status } from './results/result.ts'
import { cratesNotCompiled, nextestBinary, panicCause, rustResult } from './results/rust.ts'

const ENDED =
  /^ *(?:TRY \d+ )?(PASS|LEAK|FLAKY \d+\/\d+|SKIP|FAIL(?: \+ LEAK)?|LEAK-FAIL|XFAIL|TIMEOUT|TMT|ABORT|SIG[A-Z]+|SEGV|ABRT) \[[ \d.s]*\] (?:\(.*?\) )?(\S+) +(\S.*)$/
const SUMMARY = /^ +Summary \[ *[\d.]+s\] (\d+)(?:\/(\d+))? tests? run: (.*)/

function statusOf(word: string): Status {
  if (word === 'SKIP') return 'skipped'
  return /^(?:PASS|LEAK|FLAKY .*)$/.test(word) ? 'passed' : 'failed'
}

/** A test's last try counts. Failures are listed again after the summary, without their output. */
function resultsIn(lines: readonly string[]): PrintedResult[] {
  const tests = new Map<string, PrintedResult>()
  for (const { heading, body } of sectionsOf(lines, ENDED, SUMMARY)) {
    const [, word = '', binary = '', name = ''] = heading
    const key = `${binary} ${name}`
    const status = statusOf(word)
    const cause =
      status === 'failed' ? (panicCause(linesBefore(body, /^(?:error|warning): /)) ?? tests.get(key)?.cause) : undefined
    tests.set(key, { ...rustResult(name, status, nextestBinary(binary)), cause })
  }
  return [...tests.values()]
}

export const nextest: Reader = {
  name: 'cargo nextest',
  kind: 'tests',
  command: /^cargo(?:(?: (?:-q|--quiet|--offline|--locked))*|-nextest) nextest r(?:un)?(?= |$)/,
  options: {
    valued: new RegExp(
      `${CARGO_VALUED.source}|^(?:-[EP]|--(?:filterset|filter-expr|partition|retries|(?:final-)?status-level|(?:failure|success)-output|run-ignored|max-fail|no-tests|show-progress|cargo-profile|build-jobs))$`,
    ),
    neutral:
      /^(?:-v+|-j=?\d+|--(?:verbose|offline|locked|frozen|(?:no-)?fail-fast|n?ff|no-?capture|hide-progress-bar|cargo-quiet|(?:color|jobs|build-jobs|test-threads|target-dir|(?:final-)?status-level|(?:failure|success)-output|max-fail|no-tests|show-progress)=.*))$/,
    stricter: /^--(?:workspace|all|run-ignored=all)$/,
  },
  clue: /Summary \[ *[\d.]+s\] \d|Nextest run ID /,
  summaryOn: 'stderr',
  lastLine: SUMMARY,
  failureLines: ['     Summary [   0.010s] 2 tests run: 1 passed, 1 failed, 0 skipped'],
  read(lines) {
    const summaries = summariesAt(lines, SUMMARY, ([, , planned, text = '']) => {
      const failed = countOf(text.replaceAll(/\(.*?\)/g, ''), 'failed|exec failed|timed out')
      return {
        passed: countOf(text, 'passed'),
        failed,
        skipped: countOf(text, 'skipped'),
        partial: Boolean(planned) && !failed,
      }
    })
    const hasCounted = summaries.some(({ failed }) => failed)
    return {
      summaries,
      results: [...resultsIn(lines), ...cratesNotCompiled(lines)],
      broke:
        reasonIf(lines, /^error: could not compile /, reason('not-compiled')) ??
        (hasCounted ? undefined : reasonIf(lines, /^error: (?:test run|setup script) failed/, reason('tests-failed'))),
      idle: reasonIf(lines, /^error: could not find `Cargo\.toml`/, reason('no-project-found', { tool: 'cargo' })),
      stoppedEarly: lines.some((line) => SUMMARY.exec(line)?.[2] !== undefined),
      unfinished: captures(lines, /^ +Starting \d+ tests? across /).length > summaries.length,
    }
  },
}
