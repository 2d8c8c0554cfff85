import type { PlannedRun } from './line.ts'
import type { RunAssessment, RunOutput } from './types.ts'

export type { RunAssessment }

export function assessPlannedRun(_run: PlannedRun, { exitCode, timedOut }: RunOutput, options: { expectExitCode?: number } = {}): RunAssessment {
  const base = { strength: 'strong', executed: true, complete: false, failedOnlyByCounts: false } as const
  if (exitCode === null || timedOut || exitCode > 123) return { ...base, outcome: 'unknown', reason: 'it did not finish' }
  return { ...base, outcome: exitCode === (options.expectExitCode ?? 0) ? 'pass' : 'fail', reason: `it exited with ${exitCode}`, ownExitCode: exitCode }
}
