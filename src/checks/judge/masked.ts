import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { argumentsOf } from '../arguments.ts'
import { programOf, type Step, stepsOf } from '../shell/flow.ts'
import { cmdletOf } from '../shell/powershell/role.ts'
import { readable } from '../shell/scope.ts'
import type { Filter } from '../shell/view.ts'
import type { RunOutput } from '../types.ts'
import { type Attempt, hasOption } from './attempt.ts'
import { followsSuccessOf, runsBefore } from './exit-status.ts'
import { closingSummaries, isFailing, isOpaque, type Report } from './report.ts'
import { type Neighbours, showsLastWords, visibilityOf } from './visibility.ts'
import { hasTimeLimit, taskFailed } from './trouble.ts'

const nameOf = (step: Step): { name: string } => ({ name: cmdletOf(step) ?? readable(programOf(step)) })
const coversPackages = ({ members, argv }: Step): boolean => members !== undefined || argv.includes('--workspaces')

/** A program that we cannot look into may go on after the runner that it started. */
function endsWithRunner(step: Step, { reader }: Report, { alone }: Attempt): boolean {
  if (step.reader || coversPackages(step)) return true
  if (step.task) return alone && step.task !== 'script'
  return (
    /^(?:c8|nyc)$/.test(programOf(step)) ||
    (reader.name === 'node:test' && /^(?:node|tsx)$/.test(programOf(step))) ||
    (reader.name === 'unittest' && programOf(step) === 'python')
  )
}

const mayPrintSummary = (step: Step): boolean =>
  step.reader?.kind === 'tests' || (isOpaque(step) && /test|spec/i.test(step.argv.join(' ')))

/** As in `tsc && vitest`: that it ran at all shows that the check's other programs have succeeded. */
function comesAfterAllOthers(worker: Step, { line, workers }: Attempt): boolean {
  const earlier = workers.slice(0, -1)
  const isOnlyRunner = worker.reader?.kind === 'tests' && !earlier.some(mayPrintSummary)
  return workers.at(-1) === worker && isOnlyRunner && followsSuccessOf(line, worker, earlier)
}

/** No part of its output speaks for the rest. */
function reportsInParts(worker: Step, report: Report, attempt: Attempt): boolean {
  const { reader, summaries, foreignFormat, repeatsFailure } = report
  const hasOthers = attempt.workers.length > 1 && !comesAfterAllOthers(worker, attempt)
  const manyRuns =
    worker.doubt !== undefined || hasOthers || coversPackages(worker) || closingSummaries(report).length > 1
  if (foreignFormat || manyRuns) return true
  const mayRunNone = hasOption(worker, reader.options.mayRunNone) || summaries.some(({ passed }) => passed === 0)
  const showsTests = !mayRunNone || summaries.some(({ passed }) => passed)
  return Boolean(reader.piecewise) && !(repeatsFailure && worker.reader && showsTests)
}

/** A threshold may be set, and no line says that it was met. */
function hasOpenThreshold(worker: Step, { reader, lines }: Report, { thresholds, alone }: Attempt): boolean {
  const { met, sign } = reader.threshold ?? {}
  const mayBeSet = thresholds.has(worker) || (alone && lines.some((line) => sign?.test(line)))
  return mayBeSet && !lines.some((line) => met?.test(line))
}

/** It names test files, or a folder within the tests. A coverage threshold does not hold for such a part. */
function runsPartOfSuite({ argv, reader }: Step): boolean {
  const operands = reader?.operands === 'folder' ? argumentsOf(argv, reader).operands : []
  return operands.length > 0 && operands.every((path) => /\.py\b|\btest(?:s|ing)?\/\w|\w\/\w+\/tests\b/.test(path))
}

/** The first filter that may have dropped the only sign of a failure. */
function droppingFilter(
  filters: readonly Filter[],
  worker: Step,
  report: Report,
  attempt: Attempt,
): Filter | undefined {
  const { reader, lines } = report
  const { alone } = attempt
  const { reported, missed } = reader.threshold ?? {}
  // Without the project, a threshold may be set in a file, and a script may go on after its runner.
  const startsLate = alone && !runsPartOfSuite(worker) && reader.closingLines?.test(lines.find(Boolean) ?? '')
  const mayGoOn = alone && worker.task !== undefined && !worker.reader
  if (startsLate || reportsInParts(worker, report, attempt)) return filters[0]
  const threshold = hasOpenThreshold(worker, report, attempt)
  const omits = closingSummaries(report).at(-1)?.omits
  const signsOfFailure = reader.failureLines.concat(alone ? (missed ?? []) : [])
  return filters.find((filter) => {
    switch (filter.kind) {
      case 'tail':
        return (threshold && reported !== 'last') || omits === 'before'
      case 'head':
        return threshold || filters.length > 1 || !reader.lastLine?.test(lines.findLast(Boolean) ?? '')
      case 'select':
        return threshold || mayGoOn || omits !== undefined || !signsOfFailure.every(filter.keeps)
      default:
        return true
    }
  })
}

/** Some failures are reported only on the stream that does not hold the summary, or nowhere. */
function doubtAboutStreams(worker: Step, report: Report, attempt: Attempt, bothStreams: boolean): Reason | undefined {
  const { piecewise, threshold } = report.reader
  if (!bothStreams && (piecewise || coversPackages(worker) || worker.task === 'target'))
    return reason('output-without-errors')
  const isUnseen = hasOpenThreshold(worker, report, attempt) && (threshold?.reported === 'never' || !bothStreams)
  return isUnseen ? reason('output-without-threshold') : undefined
}

function doubtAbout(worker: Step, report: Report, attempt: Attempt, output: RunOutput): Reason | undefined {
  const { reader } = report
  const { hidden, filters, bothStreams, viaFile, carriers } = visibilityOf(attempt, worker, reader, output)
  if (hidden) return reason('output-hidden')
  // Where only one tool's report is judged, all that matters is that nothing of it was cut.
  const showsAllOfIt = attempt.only !== undefined && filters.length === 0 && bothStreams
  if (!showsAllOfIt && !endsWithRunner(worker, report, attempt)) return reason('wrapper-opaque', nameOf(worker))
  // Such reports leave out errors between tests.
  if (report.foreignFormat && !reader.fullReporters) return reason('reporter-incomplete')
  if (viaFile && !runsBefore(attempt.line, worker, carriers.at(-1)!)) return reason('output-from-old-log')
  if (reader.piecewise && bothStreams && hasTimeLimit(attempt)) return reason('run-near-time-limit')
  const dropping = droppingFilter(filters, worker, report, attempt)
  return (
    doubtAboutStreams(worker, report, attempt, bothStreams) ??
    (dropping && reason('output-filtered', { by: dropping.by }))
  )
}

const isSummed = (report: Report): boolean => closingSummaries(report).length >= (report.expected ?? 1)

function whyNoSummary(
  { workers }: Attempt,
  reports: readonly Report[],
  printer: Step | undefined,
  output: RunOutput,
): Reason | undefined {
  if (output.outputUnseen) return reason('output-unseen')
  const last = workers.at(-1)
  if (!last || !reports.some((report) => isSummed(report) && report.workers.includes(last)))
    return reason(reports.length === 0 || last?.reader?.silent ? 'output-without-result' : 'output-without-summary')
  return printer && reason('output-of-other-command', nameOf(printer))
}

function whySummaryIsNotAll(attempt: Attempt, reports: readonly Report[], output: RunOutput): Reason | undefined {
  const { line, workers } = attempt
  const last = workers.at(-1)!
  const summed = reports.filter(isSummed)
  const unsummed = workers.filter(
    (worker) => !summed.some((report) => report.workers.includes(worker) && (worker.reader || worker === last)),
  )
  if (unsummed.length > 0 && !followsSuccessOf(line, last, unsummed))
    return reason('output-without-step', nameOf(unsummed[0]!))
  return summed
    .flatMap((report) =>
      report.workers
        .filter((worker) => !unsummed.includes(worker))
        .map((worker) => doubtAbout(worker, report, attempt, output)),
    )
    .find(Boolean)
}

const suspectIn = (reports: readonly Report[]): Reason | undefined => reports.find(({ suspect }) => suspect)?.suspect

/** Why the output may not be the tools' own and whole account, whatever that says. Undefined if it is. */
export const whyNotOwnReport = (
  attempt: Attempt,
  reports: readonly Report[],
  printer: Step | undefined,
  output: RunOutput,
): Reason | undefined =>
  whyNoSummary(attempt, reports, printer, output) ?? suspectIn(reports) ?? whySummaryIsNotAll(attempt, reports, output)

function signOfFailure(reports: readonly Report[]): Reason | undefined {
  if (reports.some(({ summaries, failures }) => failures.length > 0 || summaries.some(isFailing)))
    return reason('output-disagrees')
  return (
    suspectIn(reports) ?? (reports.some(({ lines }) => taskFailed(lines)) ? reason('task-runner-failed') : undefined)
  )
}

/** Without options, make's last words are its own whenever a recipe has failed. So the end of its output stands for its status. */
function endsAsMakeSucceeds(
  attempt: Attempt,
  { printer }: Neighbours,
  lines: readonly string[],
  output: RunOutput,
): boolean {
  const [make, ...others] = attempt.targets
  if (make?.type !== 'step' || others.length > 0 || !/^g?make \w[\w-]*$/.test(make.typed.join(' '))) return false
  if (
    printer ||
    !make.pipeline ||
    make.env.size > 0 ||
    attempt.workers.some(({ reader }) => reader) ||
    hasTimeLimit(attempt)
  )
    return false
  const visibility = visibilityOf(attempt, make, undefined, output)
  const isOwn = (step: Step): boolean => visibility.carriers.includes(step) || stepsOf(make).includes(step)
  // Output of another command could be taken for a sign that make ran at all.
  const isAlone = stepsOf(attempt.line).every((step) => programOf(step) === 'cd' || isOwn(step))
  const complains = (line: string): boolean => /^(?:g?make|\S*sh): /.test(line)
  return showsLastWords(visibility) && isAlone && lines.some(Boolean) && !lines.some(complains)
}

/** Why the output does not show a pass where the exit status is not the check's. Undefined if it does. */
export function whyNoPass(
  attempt: Attempt,
  { reports, neighbours, lines }: { reports: readonly Report[]; neighbours: Neighbours; lines: readonly string[] },
  output: RunOutput,
): Reason | undefined {
  if (reports.length === 0 && endsAsMakeSucceeds(attempt, neighbours, lines, output)) return undefined
  return (
    whyNoSummary(attempt, reports, neighbours.printer, output) ??
    signOfFailure(reports) ??
    whySummaryIsNotAll(attempt, reports, output)
  )
}
