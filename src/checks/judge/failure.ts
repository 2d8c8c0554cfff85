import { type Reason, reason } from '../../domain/reasons/reason.ts'
import type { Counts } from '../readers/reader.ts'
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

function failureIn(report: Report, trust: Trust, imitated: boolean): Failure | undefined {
  const { summaries, failures } = report
  const closing = closingSummaries(report)
  const concluded = closing.length >= (report.expected ?? 1) && !report.unfinished
  // Beside a closing summary, anything else may be a test's own output, a retry or an expected failure.
  const counted = concluded && trust !== 'failed' && !imitated ? closing : summaries
  const failing = counted.filter(isFailing)
  const loose = trust === 'passed' && concluded ? undefined : report.broke
  if (failing.length === 0 && !loose && (failures.length === 0 || (concluded && trust !== 'failed'))) return undefined

  const counts = countsOf([
    { ...report, summaries: closing.some(isFailing) || failing.length === 0 ? summaries : failing },
  ])
  const total = counts.failed ?? counts.errors ?? 0
  const repeatsCount = total > 0 && (loose?.code === 'tests-failed' || loose?.code === 'suite-failed')
  const broke = failing.find((summary) => summary.broke)?.broke ?? (repeatsCount ? undefined : loose)
  return {
    reason: describeFailure(report, counts, broke),
    inTests: total > 0 || (broke?.code !== 'coverage-missed' && broke?.code !== 'too-many-warnings'),
    onlyCounts: total > 0 && !broke && concluded,
  }
}

/** The failure that a check's tools visibly report. */
export function visibleFailure(reports: readonly Report[], trust: Trust, imitated: boolean): Failure | undefined {
  const [first, ...more] = reports.flatMap((report) => failureIn(report, trust, imitated) ?? [])
  return first && { ...first, onlyCounts: first.onlyCounts && more.length === 0 }
}
