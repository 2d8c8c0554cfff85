import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { readable } from '../shell/scope.ts'
import type { RunOutput } from '../types.ts'
import { type Attempt, hasOption } from './attempt.ts'
import { followsSuccessOf, runsBefore } from './exit-status.ts'
import { closingSummaries, isFailing, type Report } from './report.ts'
import { type Neighbours, visibilityOf } from './visibility.ts'
import { hasTimeLimit, taskFailed } from './trouble.ts'

const nameOf = (step: Step): { name: string } => ({ name: readable(programOf(step)) })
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

function doubtAbout(worker: Step, report: Report, attempt: Attempt, output: RunOutput): Reason | undefined {
  const { reader, lines } = report
  const { piecewise } = reader
  const { hidden, filters, bothStreams, viaFile, carriers } = visibilityOf(attempt, worker, reader, output)
  if (hidden) return reason('output-hidden')
  if (!endsWithRunner(worker, report, attempt)) return reason('wrapper-opaque', nameOf(worker))
  // Such reports leave out errors between tests.
  if (report.foreignFormat && !reader.fullReporters) return reason('reporter-incomplete')
  if (viaFile && !runsBefore(attempt.line, worker, carriers.at(-1)!)) return reason('output-from-old-log')
  const manyRuns =
    report.foreignFormat ||
    worker.doubt !== undefined ||
    attempt.workers.length > 1 ||
    coversPackages(worker) ||
    closingSummaries(report).length > 1
  const showsTests = !hasOption(worker, reader.options.mayRunNone) || report.summaries.some(({ passed }) => passed)
  const several = manyRuns || (piecewise && !(report.repeatsFailure && worker.reader && showsTests))
  if (!bothStreams && (piecewise || coversPackages(worker) || worker.task === 'target'))
    return reason('output-without-errors')
  if (piecewise && hasTimeLimit(attempt)) return reason('run-near-time-limit')
  const { reported, met, missed, sign } = reader.threshold ?? {}
  const mayHaveThreshold = attempt.thresholds.has(worker) || (attempt.alone && lines.some((line) => sign?.test(line)))
  const threshold = mayHaveThreshold && !lines.some((line) => met?.test(line))
  if (threshold && (reported === 'never' || !bothStreams)) return reason('output-without-threshold')
  const omits = closingSummaries(report).at(-1)?.omits
  // Without the project, a threshold may be set in a file, and a script may go on after its runner.
  const startsLate = attempt.alone && reader.closingLines?.test(lines.find(Boolean) ?? '')
  const mayGoOn = attempt.alone && worker.task !== undefined && !worker.reader
  const dropping = filters.find((filter) => {
    if (filter.kind === 'rewrite' || (threshold && !(filter.kind === 'tail' && reported === 'last'))) return true
    if (startsLate || (mayGoOn && filter.kind === 'select')) return true
    if (omits && (filter.kind === 'select' || (filter.kind === 'tail' && omits === 'before'))) return true
    if (filter.kind === 'select')
      return several || !reader.failureLines.concat(attempt.alone ? (missed ?? []) : []).every(filter.keeps)
    return filter.kind === 'head'
      ? several || filters.length > 1 || !reader.lastLine?.test(lines.findLast(Boolean) ?? '')
      : several
  })
  return dropping && reason('output-filtered', { by: dropping.by })
}

/** Why the output does not show a pass where the exit status is not the check's. Undefined if it does. */
export function whyNoPass(
  attempt: Attempt,
  reports: readonly Report[],
  { printer }: Neighbours,
  output: RunOutput,
): Reason | undefined {
  const { line, workers } = attempt
  if (output.outputUnseen) return reason('output-unseen')
  const summed = reports.filter((report) => closingSummaries(report).length >= (report.expected ?? 1))
  const last = workers.at(-1)
  if (!last || !summed.some((report) => report.workers.includes(last))) {
    return reports.length === 0 || last?.reader?.silent
      ? reason('output-without-result')
      : reason('output-without-summary')
  }
  if (printer) return reason('output-of-other-command', nameOf(printer))
  if (reports.some(({ summaries, failures }) => failures.length > 0 || summaries.some(isFailing)))
    return reason('output-disagrees')
  const suspect = reports.find((report) => report.suspect)?.suspect
  if (suspect) return suspect
  if (reports.some(({ lines }) => taskFailed(lines))) return reason('task-runner-failed')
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
