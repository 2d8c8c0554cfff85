import { reason } from '../../domain/reasons/reason.ts'
import { captures, linesBefore, sectionsOf, reasonIf, NO_TESTS, type Reader, summariesAt, sumOf } from './reader.ts'
import { exceptionCause, jvmResult } from './results/jvm.ts'
import { merged, type PrintedResult } from './results/result.ts'

const FAILURE = /^(?:\[ERROR\] )?(?!Tests run)([\w$].*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/
const CLASS = /^(?:\[\w+\] )?Tests run: .*Time elapsed.* in ([\w.$]+)$/

/** Surefire 3 prints `class.method`. Surefire 2 prints `method(class)`, or for JUnit 5 the method under its class. */
function failedTest(printed: string, lastClass: string | undefined): PrintedResult {
  const [, method = '', owner] = /^(.+)\(([\w$]+(?:\.[\w$]+)+|[A-Z]\w*Test\w*)\)$/.exec(printed) ?? []
  if (owner) return jvmResult(owner, method, 'failed')
  const [, className, member = ''] = /^((?:[\w$]+\.)*[A-Z][\w$]*)\.([^.([]+(?:[([].*)?)$/.exec(printed) ?? []
  if (className) return jvmResult(className, member, 'failed')
  // A class stands alone where its set-up failed.
  if (printed === lastClass || lastClass === undefined)
    return { id: printed, status: 'failed', didNotLoad: printed === lastClass }
  return jvmResult(lastClass, printed, 'failed')
}

function surefireResults(lines: readonly string[]): PrintedResult[] {
  const failuresIn = (body: readonly string[], lastClass?: string): PrintedResult[] =>
    sectionsOf(body, FAILURE).map(({ heading: [, printed = ''], body: details }) => ({
      ...failedTest(printed, lastClass),
      name: printed.replace(/[([].*/, ''),
      cause: exceptionCause(details),
    }))
  const classes = sectionsOf(lines, CLASS)
  return merged([
    ...failuresIn(linesBefore(lines, CLASS)),
    ...classes.flatMap(({ heading, body }) => failuresIn(body, heading[1])),
  ])
}

export const maven: Reader = {
  name: 'maven',
  kind: 'tests',
  command: /^mvn(?=(?: \S+)* (?:test|verify)(?: |$))/,
  options: {
    valued: /^(?:-[fPTs]|-pl|-rf|--(?:file|projects|threads|settings|activate-profiles))$/,
    neutral:
      /^(?:-[BqeoUVX]|-ntp|-fae|-T=?\w+|--(?:batch-mode|quiet|errors|offline|no-transfer-progress|fail-at-end)|-Dstyle\.color=\w+|clean)$/,
    quiet: /^(?:-q|--quiet)$/,
    idle: /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/,
  },
  clue: /Tests run: |\] BUILD /,
  summaryOn: 'stdout',
  lastLine: /^\[INFO\] Finished at: /,
  failureLines: ['[INFO] BUILD FAILURE', '[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0'],
  read(lines) {
    // Surefire 2.20 and later log their totals, which tells them from a test's output.
    const logged = lines.some((line) => /^\[\w+\] Tests run: /.test(line))
    // The line of each class goes on with its time; that of a module ends here.
    const modules = summariesAt(
      lines,
      /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/,
      (match) => {
        if (logged && !match.input.startsWith('[')) return undefined
        const [total = 0, failures = 0, errors = 0, skipped = 0] = match.slice(1).map(Number)
        return { passed: total - failures - errors - skipped, failed: failures + errors, skipped }
      },
    )
    const counts = sumOf(modules)
    const end = captures(lines, /^\[INFO\] BUILD (SUCCESS|FAILURE)$/).at(-1)
    const unresolved = reasonIf(
      lines,
      /^\[ERROR\] .*(?:could not be resolved|Could not (?:resolve dependencies|transfer artifact)|there is no POM|No plugin found)/,
      reason('dependencies-unavailable', { tool: 'Maven' }),
    )
    const failed =
      !unresolved &&
      !counts.failed &&
      (end === 'FAILURE' || lines.some((line) => line.startsWith('[ERROR] Failed to execute goal')))
    const broke = failed
      ? (reasonIf(lines, /^\[ERROR\] .*(?:COMPILATION ERROR|Compilation failure)/, reason('not-compiled')) ??
        reason('build-failed'))
      : undefined
    return {
      summaries:
        modules.length > 0 || broke
          ? [{ ...counts, broke, partial: end !== 'SUCCESS' && !counts.failed && !broke }]
          : [],
      results: surefireResults(lines),
      idle:
        unresolved ??
        (modules.length === 0
          ? reasonIf(lines, /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/, NO_TESTS)
          : undefined),
      unfinished: unresolved !== undefined,
    }
  },
}
