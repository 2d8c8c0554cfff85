// tox and nox start other runners in environments of their own, and then say how each environment ended.
import { type Reason, reason } from '../../domain/reasons/reason.ts'
import { pytest } from './pytest.ts'
import {
  linesBefore,
  NO_TESTS,
  type PartialReading,
  type Reader,
  reasonIf,
  sectionsOf,
  type Summary,
  sumOf,
} from './reader.ts'
import { merged } from './results/result.ts'
import { unittest } from './unittest.ts'

const COMMAND_FAILED =
  /^\S+: exit -?\d+ \(|^ERROR: InvocationError for command |^nox > Command .* failed with exit code /
const INSTALL_FAILED =
  /^(?:\S+: exit \d+ \(.*> |nox > Command ).*(?:pip|uv|conda) .*install |^ERROR: could not install deps/

interface Ending {
  /** The tool has given its verdict on every environment. */
  concluded: boolean
  failed: boolean
  /** Why no environment ran its commands. */
  idle: Reason | undefined
}

/** What the runners report. Tests print before their runner sums up, so a command's last summary counts. */
function innerReadings(lines: readonly string[], command: RegExp): PartialReading[] {
  const readAll = (own: readonly string[]): PartialReading[] => [pytest.read(own), unittest.read(own)]
  const announced = sectionsOf(lines, command).flatMap(({ body }) => readAll(body))
  return [
    ...readAll(linesBefore(lines, command)),
    ...announced.map((reading) => ({ ...reading, summaries: reading.summaries.slice(-1) })),
  ]
}

/** More commands failed than runners did, so the counts do not explain the failure. */
function failedBesideTests(lines: readonly string[], summaries: readonly Summary[]): boolean {
  // pytest also exits with an error where it ran no test.
  const explained = summaries.filter(({ passed, failed, broke }) => failed || broke || passed === 0).length
  return explained === 0 || lines.filter((line) => COMMAND_FAILED.test(line)).length > explained
}

function read(lines: readonly string[], command: RegExp, { concluded, failed, idle }: Ending): PartialReading {
  const inner = innerReadings(lines, command)
  const summaries = inner.flatMap((reading) => reading.summaries)
  const results = merged(inner.flatMap((reading) => reading.results ?? []))
  const whyIdle = idle ?? inner.find((reading) => reading.idle)?.idle
  if (whyIdle && summaries.length + results.length === 0) return { summaries: [], idle: whyIdle }

  const counts = sumOf(summaries)
  const besides = failed && failedBesideTests(lines, summaries) ? reason('environment-failed') : undefined
  const broke = [...summaries, ...inner].find((part) => part.broke)?.broke ?? besides
  const summary: Summary = {
    ...counts,
    broke,
    partial: !concluded && !broke && !counts.failed,
    // Without the runner's own summary, it is not known that any test ran.
    omits: summaries.length > 0 ? undefined : 'before',
  }
  return {
    summaries: summary.partial && summaries.length === 0 ? [] : [summary],
    results,
    suspect: failed ? reason('environment-failed') : undefined,
    stoppedEarly: !concluded || inner.some(({ stoppedEarly }) => stoppedEarly),
  }
}

const sessions = {
  kind: 'tests',
  testFiles: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
} satisfies Partial<Reader>

const TOX_END = /^ {2}(?:congratulations :\)|evaluation failed :\()/
/** Version 4's line for an environment, and version 3's. */
const TOX_FAILED =
  /^ {2}\S+: (?:IGNORED )?FAIL |^ERROR: {3}\S+: (?!InterpreterNotFound)|^ {2}\S+: ignored failed command$/
const TOX_PASSED = /^ {2}\S+: (?:OK \(|commands succeeded$)/
const TOX_SKIPPED =
  /^ {2}\S+: (?:SKIP \(|skipped tests$)|^(?:SKIPPED|ERROR): +\S+: (?:InterpreterNotFound|platform mismatch)/

export const tox: Reader = {
  ...sessions,
  name: 'tox',
  command:
    /^tox(?! (?:l|list|c|config|d|devenv|de|depends|e|exec|q|quickstart|schema)(?: |$))(?: (?:r|run|p|run-parallel))?(?= |$)/,
  options: {
    valued:
      /^(?:-[ecmfpx]|--(?:conf|workdir|root|parallel|override|colored|hashseed|result-json|installpkg|skip-env))$/,
    neutral:
      /^(?:-[qvro]+|-p(?:=.*)?|--(?:quiet|verbose|recreate|parallel(?:-no-spinner|-live|=.*)?|(?:colored|workdir|result-json)=.*))$/,
    idle: /^(?:-[lan]v*|--(?:listenvs(?:-all)?|showconfig|notest|devenv.*))$/,
  },
  summaryOn: 'stdout',
  lastLine: TOX_END,
  failureLines: [
    '  py: FAIL code 1 (0.10 seconds)',
    '  py: IGNORED FAIL code 1 (0.10 seconds)',
    '1 failed, 1 passed in 0.01s',
  ],
  read(lines) {
    const shows = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line))
    const noneRan = shows(TOX_SKIPPED) && !shows(TOX_PASSED) && !shows(TOX_FAILED)
    return read(lines, /^\S+(?: run-test)?: commands\[\d+\]/, {
      concluded: shows(TOX_END) || shows(/^ERROR: {3}\S+: commands failed$/),
      failed: shows(TOX_FAILED) || shows(/^ {2}evaluation failed/),
      idle: noneRan ? NO_TESTS : reasonIf(lines, INSTALL_FAILED, reason('dependencies-unavailable', { tool: 'tox' })),
    })
  },
}

const NOX_ENDED =
  /^nox > (?:Session \S.* (was successful|failed|aborted|skipped|interrupted|raised exception)\b.*|\* .*?: (success|failed|aborted|skipped)\b.*)$/

export const nox: Reader = {
  ...sessions,
  name: 'nox',
  command: /^nox(?= |$)/,
  options: {
    valued: /^(?:-[sekptf]|-db|--(?:sessions?|keywords|pythons?|tags|noxfile|envdir|default-venv-backend|report))$/,
    neutral:
      /^(?:-[rRvx]+|--(?:verbose|reuse-existing-virtualenvs|no-install|non-interactive|nocolor|forcecolor|stop-on-first-error|(?:envdir|report|reuse-venv)=.*))$/,
    idle: /^(?:-l|--(?:list-sessions|install-only))$/,
  },
  summaryOn: 'stderr',
  // Its own lines go to stderr, and the runner's to stdout.
  piecewise: true,
  failureLines: ['nox > Session a failed.', 'nox > * a: failed', '1 failed, 1 passed in 0.01s'],
  read(lines) {
    const words = lines.flatMap((line) => NOX_ENDED.exec(line)?.slice(1).filter(Boolean) ?? [])
    const last = lines.findLast((line) => line.startsWith('nox > ')) ?? ''
    const isSkipped = words.length > 0 && words.every((word) => word === 'skipped')
    const reading = read(lines, /^nox > /, {
      concluded: NOX_ENDED.test(last),
      failed: words.some((word) => !/success|skipped/.test(word)),
      idle: isSkipped
        ? NO_TESTS
        : (reasonIf(
            lines,
            /^nox > (?:Error while collecting sessions|Failed to load Noxfile|No sessions selected)/,
            NO_TESTS,
          ) ?? reasonIf(lines, INSTALL_FAILED, reason('dependencies-unavailable', { tool: 'nox' }))),
    })
    // After several sessions it lists them all, under a heading.
    const showsAll =
      !last.startsWith('nox > * ') || lines.some((line) => /^nox > Ran (?:\d+|multiple) sessions/.test(line))
    return { ...reading, repeatsFailure: showsAll && reading.summaries[0]?.passed !== undefined }
  },
}
