import { reason } from '../../domain/reasons/reason.ts'
import { reasonIf, countOf, type Reader, type Summary, sumOf } from './reader.ts'
import { cargoResults } from './results/rust.ts'

export const CARGO_VALUED =
  /^(?:-[pjFDWA]|--(?:package|jobs|features|color|message-format|test|bin|example|exclude|target|target-dir|profile|manifest-path|test-threads|skip|format))$/

export const cargoTest: Reader = {
  name: 'cargo test',
  kind: 'tests',
  command: /^cargo(?: (?:-q|--quiet|--offline|--locked))* t(?:est)?(?= |$)/,
  options: {
    valued: CARGO_VALUED,
    neutral:
      /^(?:-[qv]+|-j=?\d+|--(?:quiet|verbose|offline|locked|frozen|no-fail-fast|no-?capture|show-output|(?:color|jobs|test-threads|message-format|target-dir)=.*))$/,
    stricter: /^--(?:workspace|all|include-ignored)$/,
  },
  clue: /test result: /,
  summaryOn: 'stdout',
  piecewise: true,
  // Nothing runs unless all has compiled, so a result beside none of these is a pass.
  failureLines: ['test result: FAILED. 1 passed; 1 failed; 0 ignored', 'error: test failed', 'error: doctest failed'],
  read(lines) {
    const binaries: Summary[] = []
    let expected: number | undefined
    let unfinished = false
    let headed = false
    for (const line of lines) {
      const running = /^running (\d+) tests?$/.exec(line)
      if (running) {
        unfinished ||= expected !== undefined
        expected = Number(running[1])
        headed = true
      }
      if (!/^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed; \d+ ignored/.test(line)) continue
      // One that disagrees with its heading was printed by a test.
      if (expected === undefined ? headed : expected !== countOf(line, 'passed|failed|ignored|measured')) continue
      binaries.push({
        passed: countOf(line, 'passed'),
        failed: countOf(line, 'failed'),
        skipped: countOf(line, 'ignored'),
      })
      expected = undefined
    }
    const counts = sumOf(binaries)
    return {
      summaries: binaries.length > 0 ? [counts] : [],
      results: cargoResults(lines),
      broke:
        reasonIf(lines, /^error: could not compile /, reason('not-compiled')) ??
        reasonIf(lines, /^ +process didn't exit successfully: .*signal/, reason('test-binary-crashed')) ??
        (counts.failed
          ? undefined
          : reasonIf(lines, /^error: (?:(?:doc)?test failed|\d+ targets? failed)/, reason('tests-failed'))),
      idle: reasonIf(lines, /^error: could not find `Cargo\.toml`/, reason('no-project-found', { tool: 'cargo' })),
      // Cargo ends every failed run with an error, even under --no-fail-fast.
      repeatsFailure: true,
      unfinished: unfinished || expected !== undefined,
    }
  },
}
