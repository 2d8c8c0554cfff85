import { reason, type Reason, type ReasonCode } from '../../domain/reasons/reason.ts'
import { NO_TESTS } from '../readers/reader.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import { describeCounts } from '../wording.ts'
import type { Attempt } from './attempt.ts'
import { onlyAfterFailure } from './exit-status.ts'
import { whyNoPass } from './masked.ts'
import { isWhole, observe, type Observed } from './observe.ts'
import { closingSummaries, isFailing, isOpaque, type Report } from './report.ts'
import { interruption, troubleByCode, troubleInOutput } from './trouble.ts'

type Verdict = Pick<RunAssessment, 'outcome' | 'reason'> & Partial<RunAssessment>

/** With these, a report file may show the result that the output does not. */
const HIDES_RESULT = new Set<ReasonCode>([
  'output-unseen',
  'output-hidden',
  'output-without-result',
  'output-without-summary',
  'output-filtered',
])

const unknown = (why: Reason): Verdict => ({ outcome: 'unknown', reason: why })
const hasSummary = ({ summaries }: Report): boolean => summaries.length > 0

/** Why a run that reports no failure proves nothing. */
function emptiness({ reports, neighbours }: Observed): Reason | undefined {
  const tests = reports.filter(({ reader }) => reader.kind === 'tests')
  const ranNone = (report: Report): boolean => {
    const closing = closingSummaries(report)
    // The last summary may then be the other command's.
    if (
      neighbours.printer &&
      report.expected === 1 &&
      report.summaries.some(({ passed, partial }) => passed === 0 && !partial)
    )
      return true
    return closing.length > 0
      ? closing.every(({ passed }) => passed === 0 || (passed === undefined && report.idle))
      : report.idle !== undefined
  }
  if (tests.length > 0) return tests.every(ranNone) ? (tests.find(({ idle }) => idle)?.idle ?? NO_TESTS) : undefined
  return reports.find(({ idle }) => idle)?.idle
}

function asFailed({ fit }: Attempt, { reports, visibilities, own, vouched, failure }: Observed): Verdict {
  const testsFailed = failure?.inTests && reports.some(({ reader }) => reader.kind === 'tests')
  const differs =
    fit.unrelated ??
    (reports.length === 0 || testsFailed ? undefined : (fit.stricter ?? (failure?.inTests ? undefined : fit.narrowed)))
  if (differs) return unknown(reason('run-failed-but', { why: differs }))
  const endsGreen = reports.some(
    (report) =>
      report.expected === undefined &&
      closingSummaries(report)
        .slice(-1)
        .some((summary) => summary.passed && !isFailing(summary)),
  )
  if (vouched && endsGreen) return unknown(reason('run-exit-contradicted'))
  if (!failure && visibilities.some(({ filters }) => filters.some(({ kind }) => kind === 'head')))
    return unknown(reason('run-stopped-by-head'))
  return {
    outcome: 'fail',
    reason: failure?.reason ?? (own.code ? reason('run-exited', { code: own.code }) : reason('run-failed')),
    failedOnlyByCounts: failure?.onlyCounts ?? false,
  }
}

function asPassed(attempt: Attempt, observed: Observed, output: RunOutput): Verdict {
  const { reports, visibilities, neighbours, runners, vouched, forged, counts } = observed
  if (
    visibilities.some(
      (visibility) =>
        visibility.report.unfinished && (isWhole(visibility) || (!vouched && hasSummary(visibility.report))),
    )
  )
    return unknown(reason('run-unfinished'))
  const doubt = vouched ? undefined : whyNoPass(attempt, reports, neighbours, output)
  if (doubt) return { ...unknown(reason('status-masked', { why: doubt })), resultUnseen: HIDES_RESULT.has(doubt.code) }
  if (forged) return unknown(reason('summary-echoed'))
  const owesSummary = ({ reader, workers, quiet, finished, summaries, expected = 1 }: Report): boolean =>
    workers[0]?.reader === reader &&
    !reader.silent &&
    !quiet &&
    !finished &&
    summaries.filter((summary) => !summary.partial && !isFailing(summary)).length < expected
  // A script may choose among its runners.
  const choseAnother = runners.result !== 'passed' && reports.some(hasSummary)
  const lacking = choseAnother
    ? undefined
    : visibilities.find(
        (visibility) =>
          isWhole(visibility) &&
          owesSummary(visibility.report) &&
          !(vouched && visibility.viaFile && onlyAfterFailure(attempt, visibility.carriers.at(-1)!)),
      )
  if (lacking)
    return { ...unknown(reason('summary-missing', { name: lacking.report.reader.name })), resultUnseen: true }

  const pass: Omit<Verdict, 'reason'> = vouched ? { outcome: 'pass' } : { outcome: 'pass', strength: 'medium' }
  if (
    reports.length > 0 &&
    !attempt.workers.some(isOpaque) &&
    reports.every(({ reader }) => reader.kind === 'diagnostics')
  ) {
    const { warnings = 0 } = counts
    return {
      ...pass,
      errors: 0,
      warnings,
      reason: reason('run-clean', { warnings }),
    }
  }
  return {
    ...pass,
    reason:
      counts.passed && !counts.failed
        ? describeCounts(counts, [])
        : vouched
          ? reason('run-exited', { code: 0 })
          : reason('run-passed'),
  }
}

function decide(attempt: Attempt, observed: Observed, output: RunOutput, expectExitCode: number): Verdict {
  const { fit } = attempt
  const { lines, reports, own, failure } = observed
  const stopped = interruption(output)
  if (stopped) return { outcome: 'unknown', ...stopped }
  if (own.result === 'not-run') return { ...unknown(reason('run-never-started')), executed: false }
  if (fit.doubt) return unknown(fit.doubt)
  if (observed.folderFailed) return unknown(reason('run-folder-change-failed'))

  const unexplained = !failure && (own.result === 'failed' || (own.result === 'masked' && !reports.some(hasSummary)))
  // mocha exits with its number of failures, which may be 127.
  const trouble =
    (unexplained ? troubleInOutput(lines) : undefined) ??
    (failure?.onlyCounts && own.code !== 124 ? undefined : troubleByCode(attempt, own.code))
  if (trouble && own.code !== expectExitCode) return { outcome: 'unknown', ...trouble }
  if (expectExitCode !== 0) {
    if (own.code === undefined || fit.narrowed) return unknown(fit.narrowed ?? reason('run-exit-code-unknown'))
    return own.code === expectExitCode
      ? { outcome: 'pass', reason: reason('run-exited', { code: own.code }) }
      : { outcome: 'fail', reason: reason('run-exited-otherwise', { code: own.code, expected: expectExitCode }) }
  }
  const empty = failure ? undefined : emptiness(observed)
  if (empty) return unknown(empty)
  return failure || own.result === 'failed' ? asFailed(attempt, observed) : asPassed(attempt, observed, output)
}

/** The counts are those of the whole check. */
function isComplete(
  { workers }: Attempt,
  { reports, visibilities, neighbours, forged }: Observed,
  { outcome }: Verdict,
): boolean {
  const isSummed = (report: Report): boolean =>
    report.reader.silent
      ? !report.quiet
      : !report.unfinished && closingSummaries(report).length >= (report.expected ?? 1)
  const reachedEnd =
    outcome === 'pass' || reports.some((report) => report.workers.includes(workers.at(-1)!) && hasSummary(report))
  return (
    outcome !== 'unknown' &&
    reports.length > 0 &&
    !neighbours.rival &&
    !forged &&
    reachedEnd &&
    reports.every(isSummed) &&
    visibilities.every(
      ({ report, ...visibility }) =>
        isWhole(visibility) ||
        (!visibility.hidden && report.expected === 1 && !report.reader.piecewise && hasSummary(report)),
    )
  )
}

function failingIds(reports: readonly Report[]): string[] | undefined {
  const failed = reports.flatMap(({ results }) => results).filter(({ status }) => status === 'failed')
  return failed.length > 0 ? [...new Set(failed.map(({ id }) => id))] : undefined
}

export function judge(attempt: Attempt, output: RunOutput, expectExitCode = 0): RunAssessment {
  const observed = observe(attempt, output)
  const { reports, own, counts } = observed
  const verdict = decide(attempt, observed, output, expectExitCode)
  return {
    // A failed test beside a pass was printed by a test.
    ...(verdict.outcome === 'pass' && expectExitCode === 0 && counts.failed ? {} : counts),
    strength: own.result !== 'masked' && !own.printed && !output.textOnly && !output.outputUnseen ? 'strong' : 'medium',
    executed: true,
    ownExitCode: own.code,
    tool: (reports.find(({ reader }) => reader.kind === 'tests') ?? reports[0])?.reader.name,
    complete: isComplete(attempt, observed, verdict),
    failedOnlyByCounts: false,
    failures: verdict.outcome === 'fail' ? failingIds(reports) : undefined,
    narrowed: attempt.fit.narrowed,
    ...verdict,
  }
}
