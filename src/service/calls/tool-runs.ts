// A line that runs only the linter or type checker of a check is no run of that check, but its result is kept.
import type { ToolRun } from '../../domain/evidence.ts'
import type { CheckOutcome } from './runs.ts'

export const ranOnlyTools = ({ effects }: CheckOutcome): boolean => effects.attempt.fit.onlyTools !== undefined

/** None where the result was hidden, or the tools had other options than in the check. */
export function toolRunsOf({ effects, run }: CheckOutcome): ToolRun[] {
  const { onlyTools = [], unrelated } = effects.attempt.fit
  const stashed = unrelated?.code === 'ran-stashed' || undefined
  const outcome = run.reason.code === 'run-failed-but' ? 'fail' : run.outcome
  if (outcome === 'unknown' || (!stashed && unrelated?.code !== 'ran-only-tools')) return []
  return onlyTools.map((tool) => ({ tool, outcome, stashed }))
}
