import { NO_TESTS } from '../readers/reader.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import { describeCounts, plural } from '../wording.ts'
import type { Attempt } from './attempt.ts'
import { complaintsIn, standingOf } from './exit-status.ts'
import { visibleFailure } from './failure.ts'
import { whyNoPass } from './masked.ts'
import { closingSummaries, countsOf, isFailing, isOpaque, type Report, reportsOf } from './report.ts'
import { companyOf, sightOf } from './sight.ts'
import { linesOf } from './text.ts'
import { interruption, troubleByCode, troubleInOutput } from './trouble.ts'

type Verdict = Pick<RunAssessment, 'outcome' | 'reason'> & Partial<RunAssessment>

const unknown = (reason: string): Verdict => ({ outcome: 'unknown', reason })

/** Why a run that reports no failure proves nothing. */
function emptiness(reports: readonly Report[]): string | undefined {
  const tests = reports.filter(({ reader }) => reader.kind === 'tests')
  const ranNone = (report: Report): boolean => {
    const closing = closingSummaries(report)
    return closing.length > 0 ? closing.every(({ passed }) => passed === 0 || (passed === undefined && report.idle)) : report.idle !== undefined
  }
  if (tests.length > 0) return tests.every(ranNone) ? tests.find(({ idle }) => idle)?.idle ?? NO_TESTS : undefined
  return reports.find(({ idle }) => idle)?.idle
}

export function judge(attempt: Attempt, output: RunOutput, expectExitCode = 0): RunAssessment {
  const { line, targets, fit, workers } = attempt
  const seen = !output.outputUnseen
  const streams = { stdout: linesOf(seen ? output.stdout : ''), stderr: linesOf(seen ? output.stderr : '') }
  const lines = [...streams.stderr, ...streams.stdout]
  const reports = reportsOf(attempt, streams, (worker, reader) => sightOf(attempt, worker, reader, output).filters.some(({ kind }) => kind !== 'head'))
  const company = companyOf(attempt, reports.map(({ reader }) => reader))
  const imitated = company.imitations.length > 0
  const complaints = seen ? complaintsIn(lines) : undefined
  const ending = { exitCode: output.textOnly && imitated ? null : output.exitCode, lines: seen && !output.truncated ? lines : undefined, forgeable: company.printer !== undefined, complaints }
  const own = standingOf(line, targets, ending)
  const runners = workers.filter(step => step.reader?.kind === 'tests')
  // A script may hide its runner's status, as in `jest | tee log`.
  const inner = runners.length > 0 && own.result === 'passed' ? standingOf(line, runners, ending) : own
  const vouched = own.result === 'passed' && (inner.result === 'passed' || inner.noneFailed === true)
  const sights = reports.flatMap(report => report.workers.map(worker => ({ report, ...sightOf(attempt, worker, report.reader, output) })))
  const isWhole = ({ hidden, filters }: typeof sights[number]): boolean => !hidden && filters.length === 0
  const counts = imitated ? {} : countsOf(reports)

  function passed(): Verdict {
    const isLint = reports.length > 0 && !workers.some(isOpaque) && reports.every(({ reader }) => reader.kind === 'diagnostics')
    if (isLint) return { outcome: 'pass', errors: 0, warnings: counts.warnings ?? 0, reason: counts.warnings ? `no errors, ${plural(counts.warnings, 'warning')}` : 'no errors' }
    return { outcome: 'pass', reason: counts.passed ? describeCounts(counts, []) : own.result === 'passed' ? 'it exited with 0' : 'its tests passed' }
  }

  function decide(): Verdict {
    const stopped = interruption(output) ?? (output.exitCode === null && !output.textOnly ? { reason: 'it ended without an exit code' } : undefined)
    if (stopped) return { outcome: 'unknown', ...stopped }
    if (own.result === 'not-run') return { ...unknown('it never ran'), executed: false }
    if (fit.doubt) return unknown(fit.doubt)
    if (complaints?.has('cd') || complaints?.has('pushd')) return unknown('a change of folder failed')

    const trust = own.result === 'failed' ? 'failed' : vouched && runners.length > 0 ? 'passed' : 'open'
    const forged = reportsOf(attempt, { stdout: company.imitations.flatMap(linesOf), stderr: [] }, () => true)
    const contested = company.rival !== undefined || visibleFailure(forged, 'open', true) !== undefined
    const failure = contested && own.result !== 'failed' ? undefined : visibleFailure(reports, trust, imitated)
    const concluded = reports.some(({ summaries }) => summaries.length > 0)
    const trouble = own.result === 'passed' ? undefined : (!failure && (!concluded || own.result === 'failed') ? troubleInOutput(lines) : undefined)
      ?? (failure?.onlyCounts && own.code !== 124 ? undefined : troubleByCode(attempt, own.code))
    if (trouble && own.code !== expectExitCode) return { outcome: 'unknown', ...trouble }
    if (expectExitCode !== 0) {
      if (own.code === undefined || fit.narrowed) return unknown(fit.narrowed ?? 'its own exit code is not known')
      return { outcome: own.code === expectExitCode ? 'pass' : 'fail', reason: `it exited with ${own.code}${own.code === expectExitCode ? '' : `, not ${expectExitCode}`}` }
    }

    const empty = failure ? undefined : emptiness(reports)
    if (empty) return unknown(empty)
    if (failure || own.result === 'failed') {
      const differs = fit.unrelated ?? (reports.length === 0 || (failure?.inTests && runners.length > 0) ? undefined : fit.stricter ?? (failure?.inTests ? undefined : fit.narrowed))
      if (differs) return unknown(`it failed, but ${differs}`)
      const endsGreen = reports.some(report => report.expected === undefined && closingSummaries(report).slice(-1).some(summary => summary.passed && !isFailing(summary)))
      if (own.result === 'passed' && vouched && endsGreen) return unknown('it exited with 0, but its output holds results that disagree')
      if (!failure && sights.some(({ filters }) => filters.some(({ kind }) => kind === 'head'))) return unknown('head may have stopped it')
      return { outcome: 'fail', reason: failure?.reason ?? (own.code ? `it exited with ${own.code}` : 'it failed'), failedOnlyByCounts: failure?.onlyCounts ?? false }
    }
    if (sights.some(sight => sight.report.unfinished && (isWhole(sight) || !vouched))) return unknown('it stopped before its closing summary')
    if (!vouched) {
      const doubt = whyNoPass(attempt, reports, company, output)
      return doubt ? unknown(`its exit status is masked, and ${doubt}`) : { ...passed(), strength: 'medium' }
    }
    if (forged.some(({ summaries }) => summaries.length > 0)) return unknown('the line itself prints a summary')
    const due = sights.filter(sight => isWhole(sight) && !sight.report.quiet && !sight.report.finished && !sight.report.reader.silent && sight.report.expected !== undefined)
    // A script may choose among its runners.
    const lacking = inner.result !== 'passed' && concluded ? undefined : due.find(({ report }) => report.summaries.filter(summary => !summary.partial && !isFailing(summary)).length < report.expected!)
    return lacking ? unknown(`${lacking.report.reader.name} exited with 0 before its closing summary`) : passed()
  }

  const verdict = decide()
  const accountsForAll = (report: Report): boolean => report.reader.silent ? !report.quiet
    : !report.unfinished && closingSummaries(report).length >= (report.expected ?? 1)
  const isEnough = (sight: typeof sights[number]): boolean => isWhole(sight) || (!sight.hidden && sight.report.expected === 1 && !sight.report.reader.piecewise && sight.report.summaries.length > 0)
  return {
    ...counts,
    strength: own.result !== 'masked' && !own.printed && !output.textOnly && seen ? 'strong' : 'medium',
    executed: true,
    ownExitCode: own.code,
    tool: (reports.find(({ reader }) => reader.kind === 'tests') ?? reports[0])?.reader.name,
    complete: verdict.outcome !== 'unknown' && reports.length > 0 && !company.rival && !imitated && reports.every(accountsForAll) && sights.every(isEnough)
      && (verdict.outcome === 'pass' || workers.length === 1 || reports.some(report => report.workers.includes(workers.at(-1)!) && report.summaries.length > 0)),
    failedOnlyByCounts: false,
    ...verdict,
  }
}
