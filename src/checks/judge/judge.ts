import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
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

const HIDES_RESULT =
  /^its (?:output (?:is|was) not|output does not show the result|closing summary is not)|may have dropped a failure$/

const unknown = (reason: string): Verdict => ({ outcome: 'unknown', reason })
const hasSummary = ({ summaries }: Report): boolean => summaries.length > 0

/** Why a run that reports no failure proves nothing. */
function emptiness({ reports, company }: Observed): Reason | undefined {
  const tests = reports.filter(({ reader }) => reader.kind === 'tests')
  const ranNone = (report: Report): boolean => {
    const closing = closingSummaries(report)
    // The last summary may then be the other command's.
    if (
      company.printer &&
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

function asFailed({ fit }: Attempt, { reports, sights, own, vouched, failure }: Observed): Verdict {
  const testsFailed = failure?.inTests && reports.some(({ reader }) => reader.kind === 'tests')
  const differs =
    fit.unrelated ??
    (reports.length === 0 || testsFailed ? undefined : (fit.stricter ?? (failure?.inTests ? undefined : fit.narrowed)))
  if (differs) return unknown(`it failed, but ${differs}`)
  const endsGreen = reports.some(
    (report) =>
      report.expected === undefined &&
      closingSummaries(report)
        .slice(-1)
        .some((summary) => summary.passed && !isFailing(summary)),
  )
  if (vouched && endsGreen) return unknown('it exited with 0, but its output holds results that disagree')
  if (!failure && sights.some(({ filters }) => filters.some(({ kind }) => kind === 'head')))
    return unknown('head may have stopped it')
  return {
    outcome: 'fail',
    reason: failure ? inEnglish(failure.reason) : own.code ? `it exited with ${own.code}` : 'it failed',
    failedOnlyByCounts: failure?.onlyCounts ?? false,
  }
}

function asPassed(attempt: Attempt, observed: Observed, output: RunOutput): Verdict {
  const { reports, sights, company, runners, vouched, forged, counts } = observed
  if (sights.some((sight) => sight.report.unfinished && (isWhole(sight) || (!vouched && hasSummary(sight.report)))))
    return unknown('it stopped before its closing summary')
  const doubt = vouched ? undefined : whyNoPass(attempt, reports, company, output)
  if (doubt) return { ...unknown(`its exit status is masked, and ${doubt}`), resultUnseen: HIDES_RESULT.test(doubt) }
  if (forged) return unknown('the line itself prints a summary')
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
    : sights.find(
        (sight) =>
          isWhole(sight) &&
          owesSummary(sight.report) &&
          !(vouched && sight.viaFile && onlyAfterFailure(attempt, sight.carriers.at(-1)!)),
      )
  if (lacking)
    return { ...unknown(`the closing summary of ${lacking.report.reader.name} is missing`), resultUnseen: true }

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
      reason: warnings > 0 ? `no errors, ${plural(warnings, 'warning')}` : 'no errors',
    }
  }
  return {
    ...pass,
    reason:
      counts.passed && !counts.failed
        ? inEnglish(describeCounts(counts, []))
        : vouched
          ? 'it exited with 0'
          : 'its tests passed',
  }
}

function decide(attempt: Attempt, observed: Observed, output: RunOutput, expectExitCode: number): Verdict {
  const { fit } = attempt
  const { lines, reports, own, failure } = observed
  const stopped = interruption(output)
  if (stopped) return { outcome: 'unknown', ...stopped }
  if (own.result === 'not-run') return { ...unknown('it never ran'), executed: false }
  if (fit.doubt) return unknown(fit.doubt)
  if (observed.folderFailed) return unknown('a change of folder failed')

  const unexplained = !failure && (own.result === 'failed' || (own.result === 'masked' && !reports.some(hasSummary)))
  // mocha exits with its number of failures, which may be 127.
  const trouble =
    (unexplained ? troubleInOutput(lines) : undefined) ??
    (failure?.onlyCounts && own.code !== 124 ? undefined : troubleByCode(attempt, own.code))
  if (trouble && own.code !== expectExitCode) return { outcome: 'unknown', ...trouble }
  if (expectExitCode !== 0) {
    if (own.code === undefined || fit.narrowed) return unknown(fit.narrowed ?? 'its own exit code is not known')
    return own.code === expectExitCode
      ? { outcome: 'pass', reason: `it exited with ${own.code}` }
      : { outcome: 'fail', reason: `it exited with ${own.code}, not ${expectExitCode}` }
  }
  const empty = failure ? undefined : emptiness(observed)
  if (empty) return unknown(inEnglish(empty))
  return failure || own.result === 'failed' ? asFailed(attempt, observed) : asPassed(attempt, observed, output)
}

/** The counts are those of the whole check. */
function isComplete(
  { workers }: Attempt,
  { reports, sights, company, forged }: Observed,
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
    !company.rival &&
    !forged &&
    reachedEnd &&
    reports.every(isSummed) &&
    sights.every(
      ({ report, ...sight }) =>
        isWhole(sight) || (!sight.hidden && report.expected === 1 && !report.reader.piecewise && hasSummary(report)),
    )
  )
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
    ...verdict,
  }
}
