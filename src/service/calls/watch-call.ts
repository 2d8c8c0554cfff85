// Watches a call as it happens, the agent's or our own: the workspace is captured before and after it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LinePlan, ShellState } from '../../checks/line.ts'
import type { Effects } from '../../checks/match/effects.ts'
import { bindRun, unbound, type LineChange } from '../../domain/binding.ts'
import type { Contract } from '../../domain/contract.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { isKeptByRunner, looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import { inventoryOf } from '../../workspace/snapshot-files.ts'
import type { FileChange, Snapshot } from '../../workspace/snapshot.ts'
import { asOpened, checkoutOf, followCall, inWorkspace } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, changesThatMatter, isSnapshot, type Capture } from '../snapshots.ts'
import type { PlannedCall, Surroundings, TestedCode } from './call.ts'
import { planCall, writesBesideChecks } from './plan-call.ts'
import { reportFilesOf, reportPathOf, reportsWrittenBy } from './reports.ts'
import { unbuiltUntilLater } from './stale-build.ts'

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

/** For the checkout in which the line runs its tests. A task that was already followed stays where it is. */
async function planWhereItRuns(
  ledger: Ledger,
  { cwd, programs }: Place,
  contract: Contract,
  call: ShellCall,
  shell: ShellState | undefined,
): Promise<PlannedCall> {
  const planned = await planCall(ledger, inWorkspace(contract), cwd, call, shell)
  const there = checkoutOf(contract)
    ? undefined
    : await followCall(ledger, asOpened(contract), programs, planned.plan.folder)
  return there ? planCall(ledger, there, cwd, call, shell) : planned
}

/** The folders that do not exist yet, and in which a line that makes a checkout runs tests. */
function checkoutsAwaitedBy({ command, plan }: PlannedCall): string[] {
  if (!/\bworktree add\b|\bclone\b/.test(command)) return []
  const folders = plan.tests.map(({ execution: { callers, step } }) => (callers[0] ?? step).typedIn)
  return folders.filter((folder) => !existsSync(folder))
}

/** Long enough for the host to have started the line. */
const LINE_STARTS_MS = 20

/** Reading a run needs the project's test files. They are picked out while it runs, when nobody waits for us. */
const sortFilesMeanwhile = (snapshot: Snapshot): Promise<unknown> =>
  sleep(LINE_STARTS_MS, snapshot)
    .then(inventoryOf)
    // Reading the run meets the same fault, and reports it.
    .catch(() => {})

export async function watchCall(ledger: Ledger, place: Place, request: WatchRequest): Promise<CallWatch> {
  const { call, shell, adoptChecks } = request
  const planned = await planWhereItRuns(ledger, place, request.contract, call, shell)
  const { contract } = planned
  const capture = (task = contract): Promise<Capture> => captureTask(ledger, task, place.programs)
  const before = expectsRuns(planned.plan) || adoptChecks ? await capture() : undefined
  const reportsBefore = await reportFilesOf(planned)
  const unbuilt = isSnapshot(before) ? await unbuiltUntilLater(ledger, planned, before) : undefined
  const awaited = checkoutsAwaitedBy(planned)
  let disturbed: string[] = []
  if (isSnapshot(before)) void sortFilesMeanwhile(before)

  async function noteOverlap(): Promise<void> {
    if (disturbed.length > 0 || !isSnapshot(before)) return
    const now = await capture()
    const changes = isSnapshot(now) ? await changesThatMatter(contract, before, now) : []
    const code = changes.filter((change) => !mayBeOutput(change)).map(({ path }) => path)
    if (code.length > 0) disturbed = code
  }

  /** The plan holds, unless the line wrote the very script that it then ran, set up the project or its checkout, or ran elsewhere. */
  async function finalPlan(hasChanged: boolean, ranIn: string | undefined): Promise<PlannedCall> {
    const adopted = (checkoutOf(contract) ? undefined : await adoptChecks?.()) ?? contract
    const { runs, tests } = planned.plan
    const rewritten = hasChanged && [...runs, ...tests].some(({ writesBefore }) => writesBefore)
    const moved = ranIn !== undefined && ranIn !== (call.workdir ?? place.cwd)
    if (adopted.revision === contract.revision && !rewritten && !moved && awaited.length === 0) return planned
    const task = moved ? asOpened(adopted) : adopted
    return planWhereItRuns(ledger, place, task, { ...call, workdir: ranIn ?? call.workdir }, shell)
  }

  async function finish(overlapped: boolean, ranIn?: string): Promise<PlannedCall & Surroundings> {
    if (!before || !awaited.every((folder) => existsSync(folder)))
      return { ...planned, codeOf: () => ({ binding: unbound(reason('code-unknown')) }) }
    const here = await capture()
    const isSame = isSnapshot(before) && isSnapshot(here) && before.fingerprint === here.fingerprint
    const final = await finalPlan(!isSame, ranIn)
    const stayed = final.contract.scope.workspaceRoot === contract.scope.workspaceRoot
    const after = stayed ? here : await capture(final.contract)
    return {
      ...final,
      before: isSnapshot(before) ? before : undefined,
      after: isSnapshot(after) ? after : undefined,
      codeOf: await codeAround(final, [before, after], disturbed, overlapped),
      unbuilt,
      reports: await reportsWrittenBy(final, reportsBefore),
    }
  }

  return { planned, writes: writesBesideChecks(planned.plan), mayRunTests: before !== undefined, noteOverlap, finish }
}
