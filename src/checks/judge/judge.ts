import { reason, type Reason, type ReasonCode } from '../../domain/reasons/reason.ts'
import { failingIds } from '../readers/place.ts'
import { NO_TESTS } from '../readers/reader.ts'
import type { Project } from '../shell/context.ts'
import { leavesOf } from '../shell/flow.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import { describeCounts } from '../wording.ts'
import type { Attempt } from './attempt.ts'
import { onlyAfterFailure } from './exit-status.ts'
import { whyNoPass } from './masked.ts'
import { showsEveryPart, isWhole, observe, type Observed } from './observe.ts'
import { closingSummaries, isFailing, isOpaque, type Report, resultsOf } from './report.ts'
import {
  interruption,
  type Trouble,
  troubleByCode,
  troubleInOutput,
  troubleInSurroundings,
  wasInterrupted,
} from './trouble.ts'
import { troubleOnWindows } from './windows.ts'
import type { Visibility } from './visibility.ts'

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
function emptiness({ reports, neighbours, visibilities, vouched }: Observed): Reason | undefined {
  // Cargo's last summary is that of the doctests, which may be none. What was cut before it decides.
  const isCutShort = visibilities.some(
    ({ report, filters }) => report.reader.piecewise && !report.idle && filters.length > 0,
  )
  if (isCutShort && !vouched) return undefined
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

/** Why a failure may not be the check's. */
function whyNotItsFailure({ fit }: Attempt, { reports, failure }: Observed): Reason | undefined {
  if (fit.unrelated) return fit.unrelated
  const testsFailed = failure?.inTests && reports.some(({ reader }) => reader.kind === 'tests')
  if (reports.length === 0 || testsFailed) return undefined
  return fit.stricter ?? (failure?.inTests ? undefined : fit.narrowed)
}

function endsGreen(report: Report): boolean {
  const last = closingSummaries(report).at(-1)
  return report.expected === undefined && Boolean(last?.passed && !isFailing(last))
}

function asFailed(attempt: Attempt, observed: Observed): Verdict {
  const { reports, visibilities, own, vouched, failure } = observed
  const why = whyNotItsFailure(attempt, observed)
  if (why) return unknown(reason('run-failed-but', { why }))
  if (vouched && reports.some(endsGreen)) return unknown(reason('run-exit-contradicted'))
  if (!failure && visibilities.some(({ filters }) => filters.some(({ kind }) => kind === 'head')))
    return unknown(reason('run-stopped-by-head'))
  return {
    outcome: 'fail',
    reason: failure?.reason ?? (own.code ? reason('run-exited', { code: own.code }) : reason('run-failed')),
    failedOnlyByCounts: failure?.onlyCounts ?? false,
  }
}

const owesSummary = ({ reader, workers, quiet, finished, summaries, expected = 1 }: Report): boolean =>
  workers[0]?.reader === reader &&
  !reader.silent &&
  !quiet &&
  !finished &&
  summaries.filter((summary) => !summary.partial && !isFailing(summary)).length < expected

/** A tool whose whole output is shown, and lacks its summary. */
function toolWithoutSummary(
  attempt: Attempt,
  { reports, visibilities, runners, vouched }: Observed,
): string | undefined {
  // A script may choose among its runners.
  if (runners.result !== 'passed' && reports.some(hasSummary)) return undefined
  const isShownOnlyOnFailure = ({ viaFile, carriers }: Visibility): boolean =>
    vouched && viaFile && onlyAfterFailure(attempt, carriers.at(-1)!)
  return visibilities.find((each) => isWhole(each) && owesSummary(each.report) && !isShownOnlyOnFailure(each))?.report
    .reader.name
}

function describePass({ workers }: Attempt, observed: Observed): Omit<Verdict, 'outcome'> {
  const { reports, counts, vouched } = observed
  const onlyDiagnostics = !workers.some(isOpaque) && reports.every(({ reader }) => reader.kind === 'diagnostics')
  if (reports.length > 0 && onlyDiagnostics) {
    const { warnings = 0 } = counts
    return { errors: 0, warnings, reason: reason('run-clean', { warnings }) }
  }
  if (counts.passed && !counts.failed && showsEveryPart(observed)) return { reason: describeCounts(counts, []) }
  return { reason: vouched ? reason('run-exited', { code: 0 }) : reason('run-passed') }
}

function asPassed(attempt: Attempt, observed: Observed, output: RunOutput): Verdict {
  const { visibilities, vouched, forged } = observed
  if (visibilities.some((each) => each.report.unfinished && (isWhole(each) || (!vouched && hasSummary(each.report)))))
    return unknown(reason('run-unfinished'))
  const why = vouched ? undefined : whyNoPass(attempt, observed, output)
  if (why) return { ...unknown(reason('status-masked', { why })), resultUnseen: HIDES_RESULT.has(why.code) }
  if (forged) return unknown(reason('summary-echoed'))
  if (observed.own.nonePassed) return unknown(reason('run-status-contradicts-output'))
  const name = toolWithoutSummary(attempt, observed)
  if (name) return { ...unknown(reason('summary-missing', { name })), resultUnseen: true }
  return { outcome: 'pass', ...(!vouched && { strength: 'medium' }), ...describePass(attempt, observed) }
}

const showsTestResult = ({ summaries, results, reader }: Report): boolean =>
  reader.kind === 'diagnostics'
    ? summaries.some(isFailing)
    : results.some(({ didNotLoad }) => !didNotLoad) ||
      summaries.some(({ passed, failed }) => passed || (failed && results.length === 0))

/** What stopped a run that did not succeed, where that is no fault of the code. */
function troubleOf(attempt: Attempt, { lines, reports, own, failure }: Observed): Trouble | undefined {
  // mocha exits with its number of failures, which may be 127.
  const byCode = failure?.onlyCounts && own.code !== 124 ? undefined : troubleByCode(attempt, own.code)
  if (own.result === 'passed') return byCode
  const unexplained = !failure && (own.result === 'failed' || !reports.some(hasSummary))
  const noTestRan = (unexplained || failure !== undefined) && !reports.some(showsTestResult)
  const hasKnownRunner = attempt.workers.some(({ reader }) => reader?.kind === 'tests')
  if (unexplained && wasInterrupted(lines)) return { reason: reason('run-interrupted') }
  return (
    (unexplained ? troubleInOutput(lines) : undefined) ??
    byCode ??
    (noTestRan ? troubleInSurroundings(lines, hasKnownRunner) : undefined)
  )
}

function byExitCode({ fit }: Attempt, { own: { code } }: Observed, expected: number): Verdict {
  if (code === undefined || fit.narrowed) return unknown(fit.narrowed ?? reason('run-exit-code-unknown'))
  return code === expected
    ? { outcome: 'pass', reason: reason('run-exited', { code }) }
    : { outcome: 'fail', reason: reason('run-exited-otherwise', { code, expected }) }
}

function decide(attempt: Attempt, observed: Observed, output: RunOutput, expectExitCode: number): Verdict {
  const { own, failure, replayed } = observed
  const stopped = interruption(output)
  if (stopped) return { outcome: 'unknown', ...stopped }
  if (own.result === 'not-run') return { ...unknown(reason('run-never-started')), executed: false }
  if (attempt.fit.doubt) return unknown(attempt.fit.doubt)
  if (observed.folderFailed) return unknown(reason('run-folder-change-failed'))

  const neverRan = troubleOnWindows(attempt, observed)
  if (neverRan) return { outcome: 'unknown', ...neverRan }
  const trouble = troubleOf(attempt, observed)
  if (trouble && own.code !== expectExitCode) return { outcome: 'unknown', ...trouble }
  if (expectExitCode !== 0) return byExitCode(attempt, observed, expectExitCode)
  if (failure) return asFailed(attempt, observed)
  if (replayed && own.result !== 'failed') return { ...unknown(replayed), replayed }
  const empty = emptiness(observed)
  if (empty) return unknown(empty)
  return own.result === 'failed' ? asFailed(attempt, observed) : asPassed(attempt, observed, output)
}

/** pnpm, turbo and nx start no further package once one has failed. */
function reachedEveryPackage({ workers }: Attempt, reports: readonly Report[]): boolean {
  const spread = workers.flatMap(({ members }) => (members ? [members] : []))
  const runners = spread.flat().flatMap(({ flow }) => leavesOf(flow).filter(({ reader }) => reader?.kind === 'tests'))
  const summaries = reports.filter(({ reader }) => reader.kind === 'tests').flatMap(closingSummaries)
  return spread.length === 0 || (runners.length > 0 && summaries.length >= runners.length)
}

/** The counts are those of the whole check. */
function isComplete(
  attempt: Attempt,
  { reports, visibilities, neighbours, forged }: Observed,
  { outcome }: Verdict,
): boolean {
  const isSummed = (report: Report): boolean =>
    report.reader.silent
      ? !report.quiet
      : !report.unfinished && closingSummaries(report).length >= (report.expected ?? 1)
  const reachedEnd =
    outcome === 'pass' ||
    (reachedEveryPackage(attempt, reports) &&
      reports.some((report) => report.workers.includes(attempt.workers.at(-1)!) && hasSummary(report)))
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

/** The verdict on what has been observed of an attempt. */
export function verdictOn(attempt: Attempt, observed: Observed, output: RunOutput, expectExitCode = 0): RunAssessment {
  const { reports, own, counts } = observed
  const verdict = decide(attempt, observed, output, expectExitCode)
  const hasOwnStatus = own.result !== 'masked' && !own.printed && !output.textOnly && !output.outputUnseen
  return {
    // A failed test beside a pass was printed by a test.
    ...(verdict.outcome === 'pass' && expectExitCode === 0 && counts.failed ? {} : counts),
    strength: hasOwnStatus ? 'strong' : 'medium',
    executed: true,
    ownExitCode: own.code,
    tool: (reports.find(({ reader }) => reader.kind === 'tests') ?? reports[0])?.reader.name,
    complete: isComplete(attempt, observed, verdict),
    failedOnlyByCounts: false,
    narrowed: attempt.fit.narrowed,
    missingModule: verdict.outcome === 'pass' ? undefined : reports.find((each) => each.missingModule)?.missingModule,
    ...verdict,
  }
}

export function judge(attempt: Attempt, output: RunOutput, project: Project, expectExitCode = 0): RunAssessment {
  const observed = observe(attempt, output)
  const assessment = verdictOn(attempt, observed, output, expectExitCode)
  if (assessment.outcome !== 'fail') return assessment
  const failures = failingIds(observed.reports.flatMap((report) => resultsOf(report, project)))
  return failures.length > 0 ? { ...assessment, failures } : assessment
}
