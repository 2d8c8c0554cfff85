import { judge } from './judge/judge.ts'
import type { PlannedRun } from './line.ts'
import type { RunAssessment, RunOutput } from './types.ts'

export type { RunAssessment }

/** What a planned run proves, now that its line has ended. */
export function assessPlannedRun(
  { attempt }: PlannedRun,
  output: RunOutput,
  { expectExitCode }: { expectExitCode?: number } = {},
): RunAssessment {
  return judge(attempt, output, expectExitCode)
}
