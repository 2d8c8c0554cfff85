import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, NO_TESTS, type Reader, summariesAt, THRESHOLD_MISSED } from './reader.ts'
import { pytestResults, withoutInnerSessions } from './results/pytest.ts'
import { missingModuleIn } from './results/cause.ts'
import { exceptionIn } from './results/python.ts'

const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ [a-z]+(?: [a-z]+)?(?:, \d+ [a-z]+(?: [a-z]+)?)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/
const OUTCOMES = /no tests ran|\d (?:passed|failed|skipped|deselected|x(?:failed|passed)|errors?|warnings?)\b/

export const pytest: Reader = {
  name: 'pytest',
  kind: 'tests',
  command: /^pytest(?= |$)/,
  options: {
    valued:
      /^(?:-[kmnpcoWr]|--(?:tb|maxfail|color|durations|junit-?xml|cov|cov-(?:report|fail-under|config)|ignore(?:-glob)?|deselect|rootdir|timeout|log-(?:cli-)?level|capture|dist|numprocesses|basetemp|assert|override-ini))$/,
    neutral:
      /^(?:-[xvsql]+|-r=?\w+|-n=?\w+|-p=no:(?:cacheprovider|warnings)|--(?:tb|maxfail|color|durations|junit-?xml|cov-report|log-(?:cli-)?level|capture|dist|numprocesses|basetemp|show-capture)=.*|--assert=(?:plain|rewrite)|(?:-o|--override-ini)=(?:console_output_style|log_cli|cache_dir)=.*|--(?:verbose|quiet|exitfirst|no-header|no-summary|no-cov|showlocals|disable-(?:pytest-)?warnings|ff|failed-first|cache-clear|full-trace))$/,
    stricter: /^(?:-W=?error.*|--(?:cov(?:=.*)?|cov-branch|cov-fail-under=.*|timeout=.*|strict(?:-markers|-config)?))$/,
    quiet: /^-\w*q\w*q|^-p=no:terminal/,
    idle: /^--(?:co|fixtures|markers|setup-(?:only|plan))$/,
  },
  operands: 'folder',
  defaultOperand: '.',
  testFiles: /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/,
  clue: /test session starts|(?:ran|passed|failed|skipped|deselected|errors?|warnings?|rerun) in [\d.]+(?:s| seconds)/,
  summaryOn: 'stdout',
  closingLines: new RegExp(
    `${SUMMARY.source}|^=+ (?:short test summary info|slowest .*) =+$|^(?:PASSED|SKIPPED|XFAIL|XPASS) |^[\\d.]+s (?:setup|call|teardown) |^\\(\\d+ durations <`,
  ),
  failureLines: ['1 failed, 1 passed in 0.01s', '1 passed, 1 error in 0.01s', '!!! KeyboardInterrupt !!!'],
  threshold: {
    option: /^--cov-fail-under/,
    off: /^--no-cov$|^--cov-fail-under=0$/,
    setting: /^(?=[^]*--cov)[^]*fail[-_]under/,
    files: ['pyproject.toml', 'setup.cfg', 'pytest.ini', 'tox.ini', '.coveragerc'],
    met: /^Required test coverage of .* reached/,
    missed: 'FAIL Required test coverage of 2% not reached.',
  },
  read(lines) {
    const outer = withoutInnerSessions(lines, SUMMARY)
    const collectionFailed = outer.some((line) => /^!+ Interrupted: \d+ errors? during collection/.test(line))
    const summaries = summariesAt(lines, SUMMARY, ([, text = '']) =>
      OUTCOMES.test(text)
        ? {
            passed: countOf(text, 'passed|xpassed'),
            failed: countOf(text, collectionFailed ? 'failed' : 'failed|errors?|subtests failed'),
            skipped: countOf(text, 'skipped|xfailed'),
            broke: collectionFailed && countOf(text, 'errors?') > 0 ? reason('test-file-not-loaded') : undefined,
          }
        : undefined,
    )
    // A second -q, often from the configuration, leaves only these marks.
    const progress = summaries.length > 0 ? [] : lines.filter((line) => /^[.sxXFE]+(?: +\[ *\d+%\])?$/.test(line))
    const hasStarted = summaries.length + progress.length > 0 || lines.some((line) => /^collected \d|\.py::/.test(line))
    const finished = progress.at(-1)?.endsWith('[100%]') ?? false
    return {
      summaries,
      finished,
      results: pytestResults(outer),
      missingModule: hasStarted ? undefined : missingModuleIn(exceptionIn(lines)),
      stoppedEarly:
        collectionFailed || outer.some((line) => /^!+ (?:stopping after \d|xdist\.dsession\.Interrupted)/.test(line)),
      broke:
        reasonIf(lines, /^(?:FAIL Required test coverage|ERROR: Coverage failure)/, THRESHOLD_MISSED) ??
        reasonIf(
          lines,
          /^(?:INTERNALERROR>|Fatal Python error: |ImportError while loading conftest)/,
          reason('runner-broke'),
        ) ??
        (summaries.length === 0
          ? reasonIf(
              lines,
              /^=+ (?:FAILURES|ERRORS) =+$|^(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$/,
              reason('tests-failed'),
            )
          : undefined),
      suspect: reasonIf(
        lines.slice(lines.findLastIndex((line) => SUMMARY.test(line)) + 1),
        /^Traceback \(most recent call last\):$/,
        reason('exception-after-summary'),
      ),
      idle:
        reasonIf(
          lines,
          /^ERROR: (?:file or directory not found|not found|usage): /,
          reason('arguments-refused', { tool: 'pytest' }),
        ) ?? (finished && !/[.X]/.test(progress.join()) ? NO_TESTS : undefined),
      unfinished:
        outer.some((line) => /^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit|Exit: )/.test(line)) ||
        (progress.length > 0 && !finished) ||
        captures(outer, /^=+ test session starts =+$/).length > captures(outer, SUMMARY).length,
    }
  },
}
