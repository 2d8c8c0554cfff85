import type { Counts } from '../readers/reader.ts'
import type { RunOutput } from '../types.ts'
import type { Attempt } from './attempt.ts'
import { complaintsIn, type Standing, standingOf } from './exit-status.ts'
import { type Failure, visibleFailure } from './failure.ts'
import { countsOf, type Report, reportsOf } from './report.ts'
import { type Neighbours, neighboursOf, type Visibility, visibilityOf } from './visibility.ts'
import { linesOf } from './text.ts'

/** What the exit status and the output show of an attempt, before any verdict. */
export interface Observed {
  lines: string[]
  reports: Report[]
  visibilities: (Visibility & { report: Report })[]
  neighbours: Neighbours
  /** By the exit status: the check, and the test runners within it. */
  own: Standing
  runners: Standing
  /** The check succeeded, and does not hide a runner's status as `jest | tee log` would. */
  vouched: boolean
  failure: Failure | undefined
  /** Empty where they may be another command's. */
  counts: Counts
  /** The line echoes a summary. */
  forged: boolean
  folderFailed: boolean
}

export const isWhole = ({ hidden, filters }: Visibility): boolean => !hidden && filters.length === 0

export function observe(attempt: Attempt, output: RunOutput): Observed {
  const { line, targets, workers } = attempt
  const seen = !output.outputUnseen
  const streams = { stdout: linesOf(seen ? output.stdout : ''), stderr: linesOf(seen ? output.stderr : '') }
  const lines = streams.stderr.concat(streams.stdout)
  const reports = reportsOf(attempt, streams, (worker, reader) =>
    visibilityOf(attempt, worker, reader, output).filters.some(({ kind }) => kind !== 'head'),
  )
  const visibilities = reports.flatMap((report) =>
    report.workers.map((worker) => ({ report, ...visibilityOf(attempt, worker, report.reader, output) })),
  )
  const neighbours = neighboursOf(
    attempt,
    reports.map(({ reader }) => reader),
  )
  const imitated = neighbours.imitations.length > 0
  const echoed = reportsOf(attempt, { stdout: neighbours.imitations.flatMap(linesOf), stderr: [] }, () => true)
  const forged = echoed.some(({ summaries }) => summaries.length > 0)

  const complaints = seen ? complaintsIn(lines) : undefined
  const exitCode = output.textOnly && neighbours.imitations.some((text) => /exit/i.test(text)) ? null : output.exitCode
  const ending = {
    exitCode,
    lines: seen && !output.truncated ? lines : undefined,
    forgeable: neighbours.printer !== undefined,
    complaints,
  }
  const own = standingOf(line, targets, ending)
  const testRunners = workers.filter((step) => step.reader?.kind === 'tests')
  const runners = testRunners.length > 0 && own.result === 'passed' ? standingOf(line, testRunners, ending) : own
  const vouched = own.result === 'passed' && (runners.result === 'passed' || runners.noneFailed === true)

  const trust = own.result === 'failed' ? 'failed' : vouched && testRunners.length > 0 ? 'passed' : 'open'
  const contested = neighbours.rival !== undefined || visibleFailure(echoed, 'open', true) !== undefined
  const surplus = visibilities.some(
    ({ hidden, report }) => hidden || report.reader.piecewise || report.summaries.length > (report.expected ?? 1),
  )
  return {
    lines,
    reports,
    visibilities,
    neighbours,
    own,
    runners,
    vouched,
    forged,
    failure: contested && own.result !== 'failed' ? undefined : visibleFailure(reports, trust, imitated),
    counts:
      forged ||
      (neighbours.printer && surplus && (neighbours.rival || !reports.every(({ reader }) => reader.piecewise)))
        ? {}
        : countsOf(reports),
    folderFailed: complaints !== undefined && (complaints.has('cd') || complaints.has('pushd')),
  }
}
