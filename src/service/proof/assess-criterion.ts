import type { Assessment, RunAssessment as Assessed } from '../../checks/types.ts'
import type { CommandSpecification } from '../../domain/criterion.ts'
import type { Fact } from '../../domain/fact.ts'
import { impliedOutcome } from '../../domain/implied-outcome.ts'
import { plural } from '../../domain/wording.ts'

export type RunAssessment = Omit<Assessed, 'reason'> & { reason: string }

const unknown = (run: RunAssessment, reason: string): RunAssessment => ({ ...run, outcome: 'unknown', reason })

/** Takes in the report that a criterion names. `report` is undefined unless this very run wrote it. */
export function withReport(run: RunAssessment, path: string, report: Assessment | undefined): RunAssessment {
  if (run.errorCode) return run
  if (!report)
    return run.outcome === 'fail' ? { ...run, failedOnlyByCounts: false } : unknown(run, `it did not write ${path}`)
  // jest-junit and bun leave out files that failed to load, so their reports pass only beside a run that passed.
  if (
    report.outcome === 'unknown' &&
    report.passed &&
    run.outcome === 'pass' &&
    (run.tool === 'jest' || run.tool === 'bun')
  )
    return { ...run, ...report, outcome: 'pass', reason: run.reason, complete: true }
  if (report.outcome === 'unknown') return run.outcome === 'fail' ? run : unknown(run, `${path}: ${report.reason}`)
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

/** Holds a run against the limits of its criterion, which may be stricter or more lenient than the tool. */
export function againstLimits(specification: CommandSpecification, run: RunAssessment): RunAssessment {
  if (specification.kind === 'command-exit' || run.outcome === 'unknown') return run
  const tolerable = run.outcome === 'pass' || (run.failedOnlyByCounts && run.complete)

  if (specification.kind === 'test-report') {
    const least = specification.minPassed ?? 1
    if (!tolerable || (run.failed ?? 0) > (specification.maxFailed ?? 0)) return { ...run, outcome: 'fail' }
    if (run.passed === undefined)
      return least === 0 || (least === 1 && run.tool)
        ? run
        : unknown(run, 'its output does not show how many tests passed')
    return run.passed >= least
      ? { ...run, outcome: 'pass' }
      : unknown(run, `${plural(run.passed, 'test')} passed, but at least ${least} must`)
  }

  const { errors = 0, warnings = 0 } = run
  const { maxErrors, maxWarnings } = specification
  if (errors > maxErrors || warnings > maxWarnings) {
    return {
      ...run,
      outcome: 'fail',
      reason: `${plural(errors, 'error')} and ${plural(warnings, 'warning')}, where ${maxErrors} and ${maxWarnings} are allowed`,
    }
  }
  if (!tolerable) return run
  return run.tool && !run.complete
    ? unknown(run, 'its warnings could not be counted, because not all of its output was shown')
    : { ...run, outcome: 'pass' }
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
    : { kind: 'verifier', providerId: specification.kind, verdict, detail: run.reason }
}
