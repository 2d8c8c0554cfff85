import { reason, type Reason, type ReasonCode } from '../../domain/reasons/reason.ts'
import type { Counts, Summary } from '../readers/reader.ts'
import { describeCounts, withNames } from '../wording.ts'
import { closingSummaries, countsOf, isFailing, type Report } from './report.ts'

export interface Failure {
  reason: Reason
  /** Tests failed or did not load, or errors were found: not just a threshold. */
  inTests: boolean
  onlyCounts: boolean
}

/** How far the exit status speaks for the tool. */
export type Trust = 'passed' | 'failed' | 'open'

function describeFailure({ reader, failures }: Report, counts: Counts, broke: Reason | undefined): Reason {
  const total = counts.failed ?? counts.errors ?? 0
  if (total === 0 && reader.kind === 'tests') return withNames(broke ?? reason('tests-failed'), failures)
  const counted =
    reader.kind === 'tests'
      ? describeCounts(counts, failures)
      : reason('count-errors', { tool: reader.name, errors: total })
  if (!broke) return counted
  return total > 0 ? reason('two-failures', { first: counted, second: broke }) : broke
}

const hasConcluded = (report: Report): boolean =>
  closingSummaries(report).length >= (report.expected ?? 1) && !report.unfinished

/** A script that starts its runner several times ends with the first run that fails. */
function stopsAtFailure(report: Report): boolean {
  const last = closingSummaries(report).at(-1)
  return last !== undefined && isFailing(last) && !report.unfinished
}

/** The summaries that show a failure, and a failure that is reported outside them. Undefined if nothing shows one. */
function signsOfFailure(
  report: Report,
  trust: Trust,
  imitated: boolean,
): { failing: Summary[]; loose: Reason | undefined } | undefined {
  const concluded = hasConcluded(report)
  // Beside a closing summary, anything else may be a test's own output, a retry or an expected failure.
  const summaryDecides = concluded && trust !== 'failed'
  const failing = (summaryDecides && !imitated ? closingSummaries(report) : report.summaries).filter(isFailing)
  const loose = trust === 'passed' && concluded ? undefined : report.broke
  const namesFailure = report.failures.length > 0 && !summaryDecides
  return failing.length > 0 || loose || namesFailure ? { failing, loose } : undefined
}

const REPEATS_COUNT = new Set<ReasonCode | undefined>(['tests-failed', 'suite-failed'])
const THRESHOLDS = new Set<ReasonCode | undefined>(['coverage-missed', 'too-many-warnings'])

function failureIn(report: Report, trust: Trust, imitated: boolean): Failure | undefined {
  const signs = signsOfFailure(report, trust, imitated)
  if (!signs) return undefined
  const { failing, loose } = signs
  const closingFails = closingSummaries(report).some(isFailing)
  const counts = countsOf([closingFails || failing.length === 0 ? report : { ...report, summaries: failing }])
  const total = counts.failed ?? counts.errors ?? 0
  const besides = total > 0 && REPEATS_COUNT.has(loose?.code) ? undefined : loose
  const broke = failing.find((summary) => summary.broke)?.broke ?? besides
  return {
    reason: describeFailure(report, counts, broke),
    inTests: total > 0 || !THRESHOLDS.has(broke?.code),
    onlyCounts: total > 0 && !broke && (hasConcluded(report) || (trust === 'failed' && stopsAtFailure(report))),
  }
}

/** The failure that a check's tools visibly report. */
export function visibleFailure(reports: readonly Report[], trust: Trust, imitated: boolean): Failure | undefined {
  const [first, ...more] = reports.flatMap((report) => failureIn(report, trust, imitated) ?? [])
  return first && { ...first, onlyCounts: first.onlyCounts && more.length === 0 }
}
