import { reason } from '../../domain/reasons/reason.ts'
import { captures, countOf, type Reader, reasonIf, summariesAt } from './reader.ts'
import { missingModuleIn } from './results/cause.ts'
import { minitestResults } from './results/minitest.ts'
import { missedCoverage } from './simplecov.ts'

/** minitest-reporters counts tests, not runs. So does test-unit, which adds counts of its own. */
const SUMMARY = /^(\d+) (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors(?:, \d+ [a-z]+)+$/
const START = /[Rr]un options:? .*--seed \d|^Loaded suite /
const FINISHED = /Finished (?:tests )?in [\d.]+/
const UNCAUGHT = /\.rb>?:\d+:(?:in .* \([A-Z][\w:]*\)$| syntax error)/

/** Between a run's first line and its timing, whatever looks like a summary is a test's own output. */
function afterTheTests(lines: readonly string[]): string[] {
  let isRunning = false
  return lines.filter((line) => {
    isRunning = isRunning ? !FINISHED.test(line) : START.test(line)
    return !isRunning
  })
}

/** As Rails starts it. It reads test-unit's output too. */
export const minitest: Reader = {
  name: 'minitest',
  kind: 'tests',
  command: /^(?:ruby (?:\.\/)?bin\/|\.\/bin\/)?rails (?:test|t)(?= |$)/,
  options: {
    valued: /^(?:-[nies]|--(?:name|include|exclude|environment|seed))$/,
    neutral:
      /^(?:-[vbcdfw]+|-s=?\d+|--(?:seed=\d+|verbose|backtrace|(?:no-)?color|defer-output|no-plugins|fail-fast|warnings))$/,
    filters: /^-[ni]|^--(?:name|include|exclude)=/,
  },
  operands: 'folder',
  defaultOperand: 'test',
  testFiles: /_(?:test|spec)\.rb$|(?:^|\/)(?:test|spec)_(?!helper)[^/]*\.rb$/,
  clue: / assertions, \d+ failures|un options:? |Loaded suite /,
  summaryOn: 'stdout',
  failureLines: ['2 runs, 2 assertions, 1 failures, 0 errors, 0 skips'],
  read(lines) {
    const summaries = summariesAt(afterTheTests(lines), SUMMARY, ([line, total]) => {
      const [failed, skipped] = [countOf(line, 'failures|errors'), countOf(line, 'skips|pendings|omissions')]
      return { passed: Math.max(0, Number(total) - failed - skipped), failed, skipped }
    })
    // It sums up the tests that ran until then. Rails stops at a failure in the same way.
    const wasInterrupted = lines.some((line) => line.endsWith('Interrupted. Exiting...'))
    const isGreen = summaries.every(({ failed }) => failed === 0)
    const starts = captures(lines, START).length
    const results = minitestResults(lines)
    const hasStarted = starts + summaries.length + results.length > 0
    const uncaught = lines.find((line) => UNCAUGHT.test(line))
    const loadError = hasStarted ? undefined : uncaught
    return {
      summaries,
      results,
      broke: loadError ? reason('test-file-not-loaded') : missedCoverage(lines),
      // Code may run after the summary, and raise.
      suspect: uncaught ? reason('process-crashed') : undefined,
      missingModule: missingModuleIn(loadError),
      stoppedEarly: wasInterrupted,
      unfinished: (wasInterrupted && isGreen) || starts > summaries.length,
    }
  },
}

/** Options that put only the project's own folders on the load path, or turn warnings on. */
const RUBY_OPTION = String.raw`-[wW]\d?|-I ?(?::?(?:\.|(?:\./)?(?:lib|test|spec)/?))+`

/** Ruby is given one test file, which starts the runner as it ends. */
export const minitestFile: Reader = {
  ...minitest,
  command: new RegExp(String.raw`^ruby(?: (?:${RUBY_OPTION}))*(?= [^-\s][^\s*?{[]*\.rb(?: |$))`),
  driver: { script: /\.rb$/, source: /^[ \t]*class \S+ < \S*Test(?:Case)?\b|^describe\b/m },
}

/** A task of Rake's that starts the runner once. Only the Rakefile tells, so `tasks/rake.ts` gives a step this reader. */
export const minitestTask: Reader = {
  ...minitest,
  command: /^rake \S+/,
  options: { neutral: /^(?:-[tvqs]|--(?:trace|verbose|quiet|silent)|TESTOPTS=(?:-v|--verbose)|SEED=\d+)$/ },
  failureLines: [...minitest.failureLines, 'rake aborted!'],
  read(lines) {
    const reading = minitest.read(lines)
    const isExplained = reading.summaries.length === 0 || reading.summaries.some(({ failed }) => failed)
    const aborted = isExplained ? undefined : reasonIf(lines, /^rake aborted!$/, reason('runner-broke'))
    return { ...reading, broke: reading.broke ?? aborted }
  },
}
