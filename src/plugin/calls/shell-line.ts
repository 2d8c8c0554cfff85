import type { ShellState } from '../../checks/line.ts'
import type { Contract } from '../../domain/contract.ts'
import type { ShellCall } from '../../domain/observation.ts'
import type { Ledger, Place } from '../../service/ledger.ts'
import {
  lookAfter,
  lookBefore,
  lookMeanwhile,
  planTaskLine,
  writesBesideChecks,
  type Aftermath,
  type Before,
  type Line,
} from '../../service/proof/watch-line.ts'
import { captureTask } from '../../service/snapshots.ts'
import { openTaskOf } from '../../service/tasks/find-task.ts'
import { adoptNewChecks, lacksCriteria } from '../../service/tasks/revise-task.ts'

/** In a task without criteria, other lines are not worth a capture for new checks. The turn's end takes one anyway. */
const MAY_RUN_TESTS =
  /test|spec|check|verify|\b(?:make|just|tox|nox|mvnw?|gradlew?|jest|mocha|ava|tap|phpunit|npm t)\b/i

/** An agent's command line, from before it starts. */
export interface WatchedLine {
  line: Line
  writes: number
  /** Undefined where the line can hold no check. */
  before?: Before
  /** Reads the workspace while the line runs. */
  meanwhile(): Promise<void>
  /** Reads the workspace after the line. A line may have set up the project whose check it then ran. */
  finish(overlapped: boolean, ranIn?: string): Promise<{ line: Line; aftermath: Aftermath } | undefined>
}

export async function watchLine(
  ledger: Ledger,
  place: Place,
  call: ShellCall,
  shell: ShellState | undefined,
): Promise<WatchedLine | undefined> {
  const open = await ledger.store.read(({ sidecar }) => openTaskOf(sidecar, place.sessionId ?? ''))
  if (!open) return undefined
  const awaitsChecks = (task: Contract): boolean =>
    lacksCriteria(task) && (task.criteriaProblem !== undefined || MAY_RUN_TESTS.test(call.command))
  const contract = awaitsChecks(open) ? await adoptNewChecks(ledger, open, place) : open

  let line = await planTaskLine(ledger, contract, place.cwd, call, shell)
  const capture =
    line.plan.runs.length > 0 || awaitsChecks(contract)
      ? await captureTask(ledger, contract, place.programs)
      : undefined
  // Whether given paths cover every test depends on the test files that exist by now.
  if (capture && line.plan.runs.length > 0) line = await planTaskLine(ledger, contract, place.cwd, call, shell, capture)
  const before = capture && (await lookBefore(line, capture))

  return {
    line,
    writes: writesBesideChecks(line.plan),
    before,
    meanwhile: async () => before && lookMeanwhile(ledger, place, line, before),
    async finish(overlapped, ranIn) {
      if (!before) return undefined
      const adopted = awaitsChecks(contract) ? await adoptNewChecks(ledger, contract, place) : contract
      // What the line wrote before its check may be a new test file, or the very script that it then ran.
      const holds =
        adopted === contract && ranIn === undefined && !line.plan.runs.some(({ writesBefore }) => writesBefore)
      const after = holds ? undefined : await captureTask(ledger, adopted, place.programs)
      const known = after
        ? await planTaskLine(ledger, adopted, place.cwd, { ...call, workdir: ranIn ?? call.workdir }, shell, after)
        : line
      return known.plan.runs.length > 0
        ? { line: known, aftermath: await lookAfter(ledger, place, known, before, overlapped, after) }
        : undefined
    },
  }
}
