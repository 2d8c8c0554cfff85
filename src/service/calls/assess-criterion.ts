import type { RunAssessment } from '../../checks/types.ts'
import type { CommandSpecification } from '../../domain/criterion.ts'
import type { Fact } from '../../domain/fact.ts'
import { impliedOutcome } from '../../domain/implied-outcome.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import type { ReportReading } from './reports.ts'

const unknown = (run: RunAssessment, why: Reason): RunAssessment => ({ ...run, outcome: 'unknown', reason: why })

/** jest-junit and bun leave out files that failed to load, so their reports pass only beside a run that passed. */
const vouchesForReport = ({ outcome, tool }: RunAssessment): boolean =>
  outcome === 'pass' && (tool === 'jest' || tool === 'bun')

function withUnclearReport(run: RunAssessment, path: string, report: ReportReading): RunAssessment {
  if (report.passed && vouchesForReport(run))
    return { ...run, ...report, outcome: 'pass', reason: run.reason, complete: true }
  return run.outcome === 'fail' ? run : unknown(run, reason('report-unclear', { path, cause: report.reason }))
}

/** Adds the report that a criterion names. `report` is undefined unless this very run wrote it. */
export function withReport(run: RunAssessment, path: string, report: ReportReading | undefined): RunAssessment {
  if (run.errorCode) return run
  if (!report)
    return run.outcome === 'fail'
      ? { ...run, failedOnlyByCounts: false }
      : unknown(run, reason('report-not-written', { path }))
  if (report.outcome === 'unknown') return withUnclearReport(run, path, report)
  // A green report beside a failed run: it crashed afterwards, or missed a threshold.
  if (run.outcome === 'fail' && report.outcome === 'pass') return { ...run, failedOnlyByCounts: false }
  if (run.outcome === 'unknown' && report.outcome === 'pass' && !run.resultUnseen) return run
  const strength = run.ownExitCode === undefined ? 'medium' : run.strength
  return {
    ...run,
    ...report,
    strength,
    complete: true,
    failedOnlyByCounts: (report.failed ?? 0) > 0 && (run.failed === undefined || run.failedOnlyByCounts),
  }
}

type Limits<Kind> = Extract<CommandSpecification, { kind: Kind }>

/** Its counts are the whole story, so a criterion may put up with them. */
const isTolerable = (run: RunAssessment): boolean => run.outcome === 'pass' || (run.failedOnlyByCounts && run.complete)

function againstTestLimits({ minPassed, maxFailed }: Limits<'test-report'>, run: RunAssessment): RunAssessment {
  const least = minPassed ?? 1
  if (!isTolerable(run) || (run.failed ?? 0) > (maxFailed ?? 0)) return { ...run, outcome: 'fail' }
  if (run.passed === undefined)
    return least === 0 || (least === 1 && run.tool) ? run : unknown(run, reason('passes-uncounted'))
  return run.passed >= least
    ? { ...run, outcome: 'pass' }
    : unknown(run, reason('too-few-passed', { passed: run.passed, least }))
}

function againstDiagnosticLimits(
  { maxErrors, maxWarnings }: Limits<'diagnostic-count'>,
  run: RunAssessment,
): RunAssessment {
  const { errors = 0, warnings = 0 } = run
  if (errors > maxErrors || warnings > maxWarnings) {
    const found = reason('fact-diagnostics', { errors, warnings })
    return {
      ...run,
      outcome: 'fail',
      reason: reason('too-many-diagnostics', { found, errors: maxErrors, warnings: maxWarnings }),
    }
  }
  if (!isTolerable(run)) return run
  return run.tool && !run.complete ? unknown(run, reason('warnings-uncounted')) : { ...run, outcome: 'pass' }
}

/** Holds a run against the limits of its criterion, which may be stricter or more lenient than the tool. */
export function againstLimits(specification: CommandSpecification, run: RunAssessment): RunAssessment {
  if (specification.kind === 'command-exit' || run.outcome === 'unknown') return run
  return specification.kind === 'test-report'
    ? againstTestLimits(specification, run)
    : againstDiagnosticLimits(specification, run)
}

export interface RunDetails {
  commandLabel: string
  commandDigest: string
  durationMs?: number
  /** Narrowed, or bound to no content. */
  provesNoPass: boolean
}

/** The v1 fact for a run. Where that would imply another verdict than ours to a plain v1 reader, it is a `verifier` fact. */
export function factOfRun(
  specification: CommandSpecification,
  run: RunAssessment,
  { commandLabel, commandDigest, durationMs, provesNoPass }: RunDetails,
): Fact {
  const { ownExitCode: exitCode, passed, failed = 0, skipped, errors = 0, warnings = 0 } = run
  const natural: Record<CommandSpecification['kind'], Fact | undefined> = {
    'command-exit':
      exitCode === undefined
        ? undefined
        : { kind: 'command', argvDigest: commandDigest, commandLabel, exitCode, durationMs },
    'test-report':
      passed === undefined
        ? undefined
        : { kind: 'test-report', framework: run.tool ?? 'any', passed, failed, skipped, sourceLabel: commandLabel },
    'diagnostic-count': { kind: 'diagnostic-count', toolLabel: commandLabel, errors, warnings },
  }
  const verdict = run.outcome === 'pass' && provesNoPass ? 'unknown' : run.outcome
  const fact = natural[specification.kind]
  return fact && impliedOutcome(specification, fact)?.outcome === verdict
    ? fact
    : { kind: 'verifier', providerId: specification.kind, verdict, detail: inEnglish(run.reason) }
}
