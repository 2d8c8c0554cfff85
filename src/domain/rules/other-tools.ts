// A detected check may also run linters and type checkers. Other test runs can stand for its tests, but not for those.
import type { Evidence } from '../evidence.ts'
import type { RecordedRun } from '../test-run.ts'
import { isCurrent } from './freshness.ts'
import { checkRowOf, type TestFacts } from './test-facts.ts'

export interface OtherTools {
  /** They are not known to pass on today's code. */
  unproven: string[]
  /** Those of them that fail on it, and were not seen to fail on the starting code. */
  failing: string[]
}

/** The tool whose errors failed this run of a check. */
export function toolThatFailed({ checkRun }: Evidence): string | undefined {
  const said = checkRun?.outcome === 'fail' ? checkRun.reasonData : undefined
  return said?.code === 'count-errors' ? String(said.params?.tool) : undefined
}

/** On its own or in a check: before the first edit, or under a stash. */
export function failedOnStart({ evidence, start }: TestFacts, tool: string): boolean {
  return evidence.some((row) => {
    const isOfStart = start !== undefined && row.workspaceState.fingerprint === start
    const failedAlone = row.toolRuns?.some(
      (run) => run.tool === tool && run.outcome === 'fail' && (isOfStart || run.stashed),
    )
    return failedAlone || (isOfStart && toolThatFailed(row) === tool)
  })
}

/** `tools` are the check's own, and `believed` the test runs that would stand for it. */
export function otherToolsOf(facts: TestFacts, tools: readonly string[], believed: readonly RecordedRun[]): OtherTools {
  const { criterion, evidence, workspace } = facts
  const passedThroughCheck = (run: RecordedRun): boolean =>
    run.launcher === criterion.specification.command && checkRowOf(facts, run)?.checkRun?.outcome === 'pass'
  if (believed.some(passedThroughCheck)) return { unproven: [], failing: [] }

  const isOfToday = ({ workspaceState: { fingerprint } }: Evidence): boolean =>
    fingerprint !== undefined && isCurrent(workspace, fingerprint)
  const runs = evidence.filter(isOfToday).flatMap(({ toolRuns = [] }) => toolRuns.filter(({ stashed }) => !stashed))
  const outcomeOf = (tool: string): string | undefined => runs.findLast((run) => run.tool === tool)?.outcome
  return {
    unproven: tools.filter((tool) => outcomeOf(tool) !== 'pass'),
    failing: tools.filter((tool) => outcomeOf(tool) === 'fail' && !failedOnStart(facts, tool)),
  }
}
