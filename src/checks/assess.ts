// Judges a planned line by its output, through `judge/` (status and summaries) and `runs/` (test runs).
import { reason } from '../domain/reasons/reason.ts'
import type { TestRun } from '../domain/test-run.ts'
import { judge } from './judge/judge.ts'
import type { PlannedRun, PlannedTests } from './line.ts'
import { runsInMembers } from './runs/members.ts'
import { runOfKnownRunner, runsOfOpaqueProgram } from './runs/test-runs.ts'
import type { RunAssessment, RunOutput } from './types.ts'

export type { RunAssessment }

/** What a planned run of a check proves, now that its line has ended. */
export function assessPlannedRun(
  { settle, project }: PlannedRun,
  output: RunOutput,
  { expectExitCode }: { expectExitCode?: number } = {},
): RunAssessment {
  const attempt = settle()
  if (attempt) return judge(attempt, output, project, expectExitCode)
  const nothing = { strength: 'medium', executed: false, complete: false, failedOnlyByCounts: false } as const
  return { ...nothing, outcome: 'unknown', reason: reason('line-runs-no-check') }
}

/** The test runs that a planned command was: none if it never ran or ran no tests, and several if it started several. */
export function testRunsOf({ execution }: PlannedTests, output: RunOutput): TestRun[] {
  const { reader, members = [] } = execution.step
  if (reader) return runOfKnownRunner(execution, reader, output)
  return members.length > 0 ? runsInMembers(execution, output) : runsOfOpaqueProgram(execution, output)
}
