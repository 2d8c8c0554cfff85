// Watches a call as it happens, the agent's or our own: the workspace is captured before and after it.
import { join } from 'node:path'
import type { LinePlan, ShellState } from '../../checks/line.ts'
import type { Effects } from '../../checks/match/effects.ts'
import { bindRun, unbound, type LineChange } from '../../domain/binding.ts'
import type { Contract } from '../../domain/contract.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { isKeptByRunner, looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import type { FileChange } from '../../workspace/snapshot.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, changesThatMatter, isSnapshot, type Capture } from '../snapshots.ts'
import type { PlannedCall, Surroundings, TestedCode } from './call.ts'
import { planCall, writesBesideChecks } from './plan-call.ts'
import { reportFilesOf, reportPathOf, reportsWrittenBy } from './reports.ts'

export interface WatchRequest {
  contract: Contract
  call: ShellCall
  shell?: ShellState
  /** For a task without checks, whose line may set up the project: gives the task with the checks that it has by then. */
  adoptChecks?: () => Promise<Contract>
}

export interface CallWatch {
  planned: PlannedCall
  /** At how many places the line may write, other than by running a check. */
  writes: number
  /** The line may run a check, tests or their build, so the workspace was captured before it. */
  mayRunTests: boolean
  /** Call it when another call that may write has ended while this one still runs. */
  noteOverlap(): Promise<void>
  /** Call it as soon as the line has ended. `ranIn` is the folder that the host reports. */
  finish(overlapped: boolean, ranIn?: string): Promise<PlannedCall & Surroundings>
}

const mayBeOutput = ({ path, tracked }: FileChange): boolean =>
  isKeptByRunner(path) || (!tracked && !looksLikeSourceOrTest(path))

const expectsRuns = ({ runs, builds, tests }: LinePlan): boolean =>
  runs.length + builds.length > 0 || tests.some(({ likely }) => likely)

/** What changed during the line. `disturbed` was seen to differ meanwhile, though it may have been put back since. */
function lineChanges(call: PlannedCall, changes: readonly FileChange[], disturbed: readonly string[]): LineChange[] {
  const root = call.contract.scope.workspaceRoot
  const { runs, tests } = call.plan
  const named = new Set([
    ...[...runs, ...tests].flatMap(({ outputFiles }) => outputFiles),
    ...runs.map((run) => join(root, reportPathOf(call, run) ?? '')),
  ])
  const outputOf = (change: FileChange): LineChange['output'] => {
    if (named.has(join(root, change.path))) return 'named'
    return mayBeOutput(change) ? 'plausible' : undefined
  }
  const undone = disturbed.filter((path) => !changes.some((change) => change.path === path))
  return [
    ...changes.map((change) => ({ path: change.path, hash: change.after ?? '', output: outputOf(change) })),
    ...undone.slice(0, RUN_LIMITS.pathsInFact).map((path) => ({ path, hash: '' })),
  ]
}

async function codeAround(
  call: PlannedCall,
  [before, after]: [Capture, Capture],
  disturbed: readonly string[],
  overlapped: boolean,
): Promise<Surroundings['codeOf']> {
  if (!isSnapshot(before)) return () => ({ binding: unbound(before.cause) })
  if (!isSnapshot(after)) return () => ({ binding: unbound(after.cause) })
  const changes = lineChanges(call, await changesThatMatter(call.contract, before, after), disturbed)
  return (run: Effects): TestedCode => {
    const binding = bindRun({ ...run, before: before.fingerprint, after: after.fingerprint, changes, overlapped })
    return { binding, snapshot: [after, before].find(({ fingerprint }) => fingerprint === binding.fingerprint) }
  }
}

export async function watchCall(ledger: Ledger, place: Place, request: WatchRequest): Promise<CallWatch> {
  const { contract, call, shell, adoptChecks } = request
  const capture = (): Promise<Capture> => captureTask(ledger, contract, place.programs)
  const planned = await planCall(ledger, contract, place.cwd, call, shell)
  const before = expectsRuns(planned.plan) || adoptChecks ? await capture() : undefined
  const reportsBefore = await reportFilesOf(planned)
  let disturbed: string[] = []

  async function noteOverlap(): Promise<void> {
    if (disturbed.length > 0 || !isSnapshot(before)) return
    const now = await capture()
    const changes = isSnapshot(now) ? await changesThatMatter(contract, before, now) : []
    const code = changes.filter((change) => !mayBeOutput(change)).map(({ path }) => path)
    if (code.length > 0) disturbed = code
  }

  /** The plan holds, unless the line wrote the very script that it then ran, set up the project, or ran elsewhere. */
  async function finalPlan(hasChanged: boolean, ranIn: string | undefined): Promise<PlannedCall> {
    const adopted = (await adoptChecks?.()) ?? contract
    const { runs, tests } = planned.plan
    const rewritten = hasChanged && [...runs, ...tests].some(({ writesBefore }) => writesBefore)
    const moved = ranIn !== undefined && ranIn !== (call.workdir ?? place.cwd)
    if (adopted.revision === contract.revision && !rewritten && !moved) return planned
    return planCall(ledger, adopted, place.cwd, { ...call, workdir: ranIn ?? call.workdir }, shell)
  }

  async function finish(overlapped: boolean, ranIn?: string): Promise<PlannedCall & Surroundings> {
    if (!before) return { ...planned, codeOf: () => ({ binding: unbound(reason('code-unknown')) }) }
    const after = await capture()
    const isSame = isSnapshot(before) && isSnapshot(after) && before.fingerprint === after.fingerprint
    const final = await finalPlan(!isSame, ranIn)
    return {
      ...final,
      before: isSnapshot(before) ? before : undefined,
      codeOf: await codeAround(final, [before, after], disturbed, overlapped),
      reports: await reportsWrittenBy(final, reportsBefore),
    }
  }

  return { planned, writes: writesBesideChecks(planned.plan), mayRunTests: before !== undefined, noteOverlap, finish }
}
