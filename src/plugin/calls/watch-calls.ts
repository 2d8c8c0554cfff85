import type { ShellState } from '../../checks/line.ts'
import type { ShellCall } from '../../domain/observation.ts'
import type { Ending } from '../../service/calls/call.ts'
import { callOnlyLooks } from '../../service/calls/only-looks.ts'
import type { CallWatch } from '../../service/calls/watch-call.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import { programResultOf, type ShellResult } from '../host/programs.ts'
import type { Agent, ToolExecution, ToolResult } from '../host/shapes.ts'
import { outputOfText, wasShellReset } from '../host/shell-text.ts'
import { isPersistent, mayWrite, shellCallOf } from '../host/tool-kinds.ts'
import { inCurrentFolder } from '../host/working-folder.ts'
import type { Runtime } from '../runtime.ts'
import type { SessionTrees } from '../sessions/session-trees.ts'
import type { Activity } from './activity.ts'
import { Jobs } from './jobs.ts'

const NEW_SHELL: ShellState = { unsure: false }

type Next = () => Promise<ToolResult>

/** The structured result, or the persistent shell's text. Any other shape proves nothing. */
function endingOf({ isError, value }: ToolResult): Pick<Ending, 'output' | 'denied'> | undefined {
  if (isError) return undefined
  const output = typeof value === 'string' ? outputOfText(value) : undefined
  if (output) return { output }
  const result =
    (value as { kind?: string } | undefined)?.kind === 'foreground' ? programResultOf(value as ShellResult) : undefined
  return result && { output: result, denied: result.denied }
}

/** Stands around each tool call, to know which code a check ran on and what may have written since. */
export function watchCalls(runtime: Runtime, trees: SessionTrees, activity: Activity): void {
  const { ctx, ledger, guard, placeOf } = runtime
  const jobs = new Jobs(runtime, activity)
  const persistentShells = new WeakMap<Agent, ShellState>()
  /** The agents whose last run of tests had wider permissions. */
  const escalated = new WeakSet<Agent>()

  /** A run with wider permissions than the last is another experiment, so a pass after a failure is no flake. */
  function widensPermissions(agent: Agent, call: ShellCall): boolean {
    const wasEscalated = escalated.delete(agent)
    if (call.escalated) escalated.add(agent)
    return call.escalated === true && !wasEscalated
  }

  async function followShell(
    agent: Agent,
    watched: CallWatch | undefined,
    earlier: ShellState | undefined,
    { value, error }: ToolResult,
  ): Promise<void> {
    const code = error?.info?.code
    if (typeof value === 'string' ? wasShellReset(value) : code === 'ABORTED') persistentShells.delete(agent)
    else if (typeof value === 'string' && watched && persistentShells.get(agent) === earlier)
      persistentShells.set(agent, watched.planned.plan.shell)
    else if (typeof value === 'string' || (earlier && code !== 'INVALID_ARGS'))
      persistentShells.set(agent, (await import('../../checks/line.ts')).UNSURE_SHELL)
  }

  async function aroundShell(
    { callId, arguments: args }: ToolExecution,
    agent: Agent,
    call: ShellCall,
    next: Next,
  ): Promise<ToolResult> {
    const { session } = agent
    const [tree, place, shell] = [trees.of(session), placeOf(session), persistentShells.get(agent)]
    const watched = await guard(async () =>
      (await import('../../service/tasks/watch-agent-call.ts')).watchAgentCall(
        ledger,
        place,
        inCurrentFolder(ctx, session, call),
        shell ?? (isPersistent(args) ? NEW_SHELL : undefined),
      ),
    )
    const writes = watched?.writes ?? 1
    const running = activity.begin(place.cwd, writes > 0)
    running.onOverlap = () => guard(async () => watched?.noteOverlap())
    if (watched?.mayRunTests && widensPermissions(agent, call)) tree.epoch++
    const [epoch, startedAt] = [tree.epoch, Date.now()]
    tree.epoch += writes
    let goesOn = false
    let after: Snapshot | undefined
    try {
      const result = await activity.inForeground(next)
      const observedAt = Date.now()
      await guard(async () => {
        await followShell(agent, watched, shell, result)
        const { kind, jobId } = (result.value ?? {}) as { kind?: string; jobId?: string }
        goesOn = kind !== 'foreground' && jobId !== undefined
        if (goesOn) return jobs.start(jobId ?? '', { agent, tree, running, watched, epoch })
        const ending = endingOf(result)
        const finished = ending && (await watched?.finish(running.overlapped, result.meta?.cwd))
        if (!finished) return
        after = finished.after
        const { evidenceOf } = await import('../../service/calls/evidence.ts')
        const timing = { observedAt, durationMs: Math.max(0, observedAt - startedAt), epoch }
        const proof = await evidenceOf(ledger, place.programs, {
          ...finished,
          ...ending,
          ...timing,
          startedBy: 'agent',
        })
        if (proof) tree.awaitResult(session, callId, proof)
      })
      return result
    } finally {
      if (watched?.mayRunTests) tree.rehearse(session, 'tests', after)
      if (!goesOn) await activity.leave(running)
    }
  }

  ctx.on('tools/execute', async (execution, next) => {
    const { name, agent, arguments: args } = execution
    if (name === 'job_output') {
      const result = await next()
      await guard(() => jobs.read(result.value ?? {}))
      return result
    }
    const tree = agent && mayWrite(name, args) ? await guard(async () => trees.of(agent.session)) : undefined
    if (!agent || !tree) return next()
    // The baseline comes before the first change.
    await tree.ready()
    await activity.clearToWrite()
    const call = shellCallOf(name, args)
    if (call) {
      const onlyLooks = !isPersistent(args) && (await guard(() => callOnlyLooks(ledger, placeOf(agent.session), call)))
      return onlyLooks ? activity.inForeground(next) : aroundShell(execution, agent, call, next)
    }
    tree.epoch++
    const running = activity.begin(placeOf(agent.session).cwd, true)
    return next().finally(() => {
      tree.rehearse(agent.session, 'edit')
      return activity.leave(running)
    })
  })
}
