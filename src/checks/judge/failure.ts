import { describeCounts, listNames, plural } from '../wording.ts'
import { closingSummaries, countsOf, isFailing, type Report } from './report.ts'

export interface Failure {
  reason: string
  /** Tests failed or did not load, or errors were found: not just a threshold. */
  inTests: boolean
  onlyCounts: boolean
}

/** How far the exit status speaks for the tool. */
export type Trust = 'passed' | 'failed' | 'open'

function failureIn(report: Report, trust: Trust, imitated: boolean): Failure | undefined {
  const { reader, summaries, failures } = report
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
  const broke =
    failing.find((summary) => summary.broke)?.broke ??
    (total > 0 && /^(?:a suite|tests) failed$/.test(loose ?? '') ? undefined : loose)
  const what =
    reader.kind === 'diagnostics'
      ? `${reader.name} reports ${total > 0 ? plural(total, 'error') : 'errors'}`
      : total > 0
        ? describeCounts(counts, failures)
        : `tests failed${listNames(failures)}`
  return {
    reason: !broke
      ? what
      : total > 0
        ? `${what}, and ${broke}`
        : broke + (reader.kind === 'tests' ? listNames(failures) : ''),
    inTests: total > 0 || !/threshold|too many/.test(broke ?? ''),
    onlyCounts: total > 0 && !broke && concluded,
  }
}

/** The failure that a check's tools visibly report. */
export function visibleFailure(reports: readonly Report[], trust: Trust, imitated: boolean): Failure | undefined {
  const [first, ...more] = reports.flatMap((report) => failureIn(report, trust, imitated) ?? [])
  return first && { ...first, onlyCounts: first.onlyCounts && more.length === 0 }
}
