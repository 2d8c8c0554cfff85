import { type Reason, reason } from '../../domain/reasons/reason.ts'
import { captures, type Counts, countOf, NO_TESTS, type Reader, reasonIf, sectionsOf, sumOf } from './reader.ts'
import { exceptionCause, jvmResult } from './results/jvm.ts'
import { isFailed, type PrintedResult, type Status } from './results/result.ts'

const TASK = /^> Task (\S*:([^\s:]+))(?: ([A-Z-]+))?$/
const USUAL_TEST_TASK = /^(?:test|test\w+UnitTest|(?:unit|int\w*|functional|e2e|jvm|js\w*)Tests?)$/
/** Plugins name the tasks that prepare or inspect tests after them, as in `compileIntegrationTest`. */
const OTHER_TEST_TASK =
  /^(?!compile|clean|process|generate|assemble|package|lint|check|pmd|spotbugs|ktlint|detekt|pre)\w+Tests?$/
const ENDED = /^(\S.*? > .+) (PASSED|FAILED|SKIPPED)$/
const STATUS: Record<string, Status> = { PASSED: 'passed', FAILED: 'failed', SKIPPED: 'skipped' }
const UNAVAILABLE =
  /^ *> (?:Could not (?:resolve|download|GET|HEAD) |No cached version |Cannot find a Java installation)|^Plugin \[id: .*\] was not found|^ERROR: JAVA_HOME /
const REFUSED =
  /^(?:Task '.*' not found in |Cannot locate tasks that match|Unknown command-line option|Directory '.*' does not contain a Gradle build)|^> Unknown command-line option/

/** How each test task ended: `UP-TO-DATE`, `NO-SOURCE` and so on, or nothing if it ran. */
function testTaskOutcomes(lines: readonly string[]): string[] {
  const tasks = lines.map((line) => TASK.exec(line)).filter((match) => match !== null)
  const named = (pattern: RegExp): RegExpExecArray[] =>
    tasks.filter(([, path, name = '']) => pattern.test(name) && !path?.startsWith(':buildSrc:'))
  const usual = named(USUAL_TEST_TASK)
  const tests = usual.length > 0 ? usual : named(OTHER_TEST_TASK)
  return [...new Map(tests.map(([, path, , outcome = '']) => [path, outcome])).values()]
}

function resultsIn(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, ENDED, /^\S|^$/).map(({ heading: [, path = '', word = ''], body }) => {
    // The class, the classes nested in it, the method, and its parameters.
    const parts = path.split(' > ').filter((part) => !/^Gradle Test (?:Run|Executor) /.test(part))
    const nested = parts.slice(1, -1).findIndex((part) => !/^[A-Z]\w*$/.test(part))
    const classes = nested < 0 ? parts.length - 1 : nested + 1
    const result = jvmResult(parts.slice(0, classes).join('$'), parts.slice(classes).join(' > '), STATUS[word]!)
    return {
      ...result,
      cause: isFailed(result)
        ? exceptionCause(body.map((line) => line.replace(/^( +\S+) at \S+:\d+$/, '$1')))
        : undefined,
    }
  })
}

/** Gradle counts tests only when some fail. A build may have it list them all. */
function countsIn(lines: readonly string[], results: readonly PrintedResult[]): Counts {
  const count = (wanted: Status): number => results.filter(({ status }) => status === wanted).length
  if (count('passed') > 0 && count('failed') === 0 && !lines.some((line) => / tests? completed, /.test(line)))
    return { passed: count('passed'), failed: 0, skipped: count('skipped') }
  return sumOf(
    captures(lines, /^(\d+ tests? completed, \d+ failed.*)/).map((text) => {
      const [failed, skipped] = [countOf(text, 'failed'), countOf(text, 'skipped')]
      return { passed: Math.max(0, countOf(text, 'tests?') - failed - skipped), failed, skipped }
    }),
  )
}

function whyNotStarted(lines: readonly string[]): Reason | undefined {
  return (
    reasonIf(lines, UNAVAILABLE, reason('dependencies-unavailable', { tool: 'Gradle' })) ??
    reasonIf(lines, REFUSED, reason('arguments-refused', { tool: 'Gradle' })) ??
    reasonIf(lines, /^> (?:No tests found for given includes|There are test sources present and no filters)/, NO_TESTS)
  )
}

/** A failure that the counts do not explain. With `ignoreFailures`, the build succeeds after failing tests. */
function failureIn(lines: readonly string[], { failed }: Counts): Reason | undefined {
  const compiling = reasonIf(lines, /^> Compilation (?:failed|error)/, reason('not-compiled'))
  const otherTask = lines.some(
    (line) => /^> Task \S+ FAILED$/.test(line) && !/[tT]ests?(?:\w*Test)? FAILED$/.test(line),
  )
  if (compiling || otherTask) return compiling ?? reason('build-failed')
  if (failed) return undefined
  return (
    reasonIf(lines, /^(?:> )?There were failing tests\./, reason('tests-failed')) ??
    reasonIf(lines, /^BUILD FAILED\b|^FAILURE: Build /, reason('build-failed'))
  )
}

export const gradle: Reader = {
  name: 'gradle',
  kind: 'tests',
  // `build -x test` is only a build.
  command:
    /^gradle(?!(?=.* build\b).* (?:-x|--exclude-task) :?test(?: |$))(?=(?: \S+)* (?<!-x )(?:\S*:)?(?:test|check|build|(?!clean|compile|assemble)\w+Test)(?: |$))/,
  options: {
    valued:
      /^(?:-[pxbgI]|--(?:tests|project-dir|exclude-task|console|warning-mode|max-workers|gradle-user-home|init-script))$/,
    neutral:
      /^(?:-[qiswS]|--(?:quiet|info|warn|(?:full-)?stacktrace|continue|offline|rerun(?:-tasks)?|fail-fast|(?:no-)?(?:daemon|parallel|build-cache|configuration-cache|watch-fs)|(?:console|warning-mode|max-workers)=.*)|clean|(?:\S*:)?cleanTest)$/,
    idle: /^-m$|^--test-dry-run$/,
  },
  clue: /^BUILD (?:SUCCESSFUL|FAILED) in /m,
  summaryOn: 'stdout',
  failureLines: ['BUILD FAILED in 1s', 'There were failing tests.', '> Task :test UP-TO-DATE'],
  // A filter may have cut the only lines that tell of such failures.
  threshold: { option: /ignoreFailures/, setting: /[iI]gnoreFailures/, files: ['build.gradle', 'build.gradle.kts'] },
  read(lines) {
    const results = resultsIn(lines)
    const counts = countsIn(lines, results)
    const notStarted = counts.failed ? undefined : whyNotStarted(lines)
    if (notStarted) return { summaries: [], idle: notStarted }
    const broke = failureIn(lines, counts)
    if (broke || counts.failed) return { summaries: [{ ...counts, broke }], results }

    const outcomes = testTaskOutcomes(lines)
    const succeeded = lines.some((line) => /^BUILD SUCCESSFUL\b/.test(line))
    const whyNone = outcomes.length > 0 ? NO_TESTS : reason('test-task-unseen')
    const hasRun = outcomes.includes('') || Boolean(counts.passed)
    return {
      summaries: succeeded ? [counts] : [],
      results,
      broke: results.some(isFailed) ? reason('tests-failed') : undefined,
      replayed: outcomes.some((outcome) => outcome === 'UP-TO-DATE' || outcome === 'FROM-CACHE'),
      idle: hasRun ? undefined : whyNone,
    }
  },
}
