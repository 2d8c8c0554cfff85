// A detected check may also run linters and type checkers. Other test runs can stand for its tests, but not for those.
import { isSameCall, type Evidence } from '../evidence.ts'
import type { Reason } from '../reasons/reason.ts'
import type { RecordedRun } from '../test-run.ts'
import { whyStale } from './freshness.ts'
import { readingsOf } from './judge-evidence.ts'
import { checkRowOf, type TestFacts } from './test-facts.ts'

/** A run of the check that left out all its tests. */
interface ToolRun {
  row: Evidence
  failed: boolean
  /** Why it is not the check: it ran only some tools, or under a stash. */
  lack: Reason
}

function toolRunsOf({ criterion, evidence, runs }: TestFacts): ToolRun[] {
  return readingsOf(criterion, evidence).flatMap(({ evidence: row, reason, outcome }) => {
    const failed = reason.code === 'run-failed-but'
    const ranTests = runs.some((run) => isSameCall(row, run.row))
    if (ranTests || (!failed && outcome !== 'pass')) return []
    return { row, failed, lack: failed ? (reason.params?.why as Reason) : reason }
  })
}

const toolsOf = ({ lack }: ToolRun): string[] =>
  lack.code === 'ran-only-tools' ? (lack.params?.tools as string[]) : []

/** By tool, its latest run on its own on today's code. */
function latestByTool({ criterion, workspace }: TestFacts, toolRuns: readonly ToolRun[]): Map<string, ToolRun> {
  const fresh = toolRuns.filter(
    ({ row }) => !whyStale(row, { check: '', event: 'pass' }, criterion.freshness, workspace),
  )
  return new Map(fresh.flatMap((run) => toolsOf(run).map((tool) => [tool, run] as const)))
}

export interface OtherTools {
  /** They fail on today's code, and were not seen to fail on the starting code. */
  failing: string[]
  /** They are not known to pass. */
  unproven: string[]
}

/** `tools` are the check's own, and `believed` the test runs that would stand for it. */
export function otherToolsOf(facts: TestFacts, tools: readonly string[], believed: readonly RecordedRun[]): OtherTools {
  const passedThroughCheck = (run: RecordedRun): boolean =>
    run.launcher === facts.criterion.specification.command && checkRowOf(facts, run)?.checkRun?.outcome === 'pass'
  const toolRuns = toolRunsOf(facts)
  const latest = latestByTool(facts, toolRuns)
  const failedOnStart = (tool: string): boolean =>
    toolRuns.some((run) => {
      const isOfStart = run.row.workspaceState.fingerprint === facts.start && toolsOf(run).includes(tool)
      return run.failed && (isOfStart || run.lack.code === 'ran-stashed')
    })
  const unproven = believed.some(passedThroughCheck) ? [] : tools.filter((tool) => latest.get(tool)?.failed !== false)
  return { failing: unproven.filter((tool) => latest.has(tool) && !failedOnStart(tool)), unproven }
}
