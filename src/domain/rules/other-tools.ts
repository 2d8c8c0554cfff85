// A detected check may also run linters and type checkers. Other test runs can stand for its tests, but not for those.
import type { Evidence } from '../evidence.ts'
import type { RecordedRun } from '../test-run.ts'
import { checkRowOf, type TestFacts } from './test-facts.ts'

export interface OtherTools {
  /** They are not known to pass on today's code. */
  unproven: string[]
  /** Those of them that fail on it, and were not seen to fail on the starting code. */
  failing: string[]
}

/** `tools` are the check's own, and `believed` the test runs that would stand for it. */
export function otherToolsOf(facts: TestFacts, tools: readonly string[], believed: readonly RecordedRun[]): OtherTools {
  const { criterion, evidence, workspace, start } = facts
  const passedThroughCheck = (run: RecordedRun): boolean =>
    run.launcher === criterion.specification.command && checkRowOf(facts, run)?.checkRun?.outcome === 'pass'
  if (believed.some(passedThroughCheck)) return { unproven: [], failing: [] }

  const isOfToday = ({ workspaceState: { fingerprint } }: Evidence): boolean =>
    fingerprint !== undefined && workspace.changedSince(fingerprint)?.length === 0
  const runs = evidence.flatMap((row) =>
    (row.toolRuns ?? []).map((run) => ({
      ...run,
      isOfStart: run.stashed || row.workspaceState.fingerprint === start,
      isOfToday: !run.stashed && isOfToday(row),
    })),
  )
  const today = (name: string): string | undefined =>
    runs.findLast((run) => run.tool === name && run.isOfToday)?.outcome
  const failedOnStart = (name: string): boolean =>
    runs.some((run) => run.tool === name && run.isOfStart && run.outcome === 'fail')
  return {
    unproven: tools.filter((name) => today(name) !== 'pass'),
    failing: tools.filter((name) => today(name) === 'fail' && !failedOnStart(name)),
  }
}
