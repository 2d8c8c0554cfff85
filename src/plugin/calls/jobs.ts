import type { RunOutput } from '../../checks/types.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { CallWatch } from '../../service/calls/watch-call.ts'
import { storeProofs } from '../../service/consume.ts'
import type { Agent } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import type { SessionTree } from '../sessions/session-tree.ts'
import type { Activity, RunningCall } from './activity.ts'

interface JobState {
  id: string
  status: string
  detail?: string
  startedAt: number
  finishedAt?: number
}

interface JobService {
  get(id: string, caller: Agent): JobState
  onJobDone(listener: (job: JobState) => void): unknown
}

export interface StartedJob {
  agent: Agent
  tree: SessionTree
  running: RunningCall
  watched: CallWatch | undefined
  epoch: number
}

interface Job extends StartedJob {
  /** What the agent has read. Reading it ourselves would take it from the agent. */
  text: string
  lost: boolean
  ended?: Promise<Awaited<ReturnType<CallWatch['finish']>> | undefined>
}

const hasEnded = ({ status }: JobState): boolean => status !== 'running' && status !== 'stopping'

/** Shell calls that go on in the background. One is judged by its exit code when it ends, and again when the agent has read its output. */
export class Jobs {
  readonly #runtime: Runtime
  readonly #activity: Activity
  readonly #jobs = new Map<string, Job>()

  constructor(runtime: Runtime, activity: Activity) {
    this.#runtime = runtime
    this.#activity = activity
    runtime.ctx.inject(
      ['jobs'],
      (ctx) => void ctx.get<Partial<JobService>>('jobs')?.onJobDone?.((state) => this.#end(state)),
    )
  }

  start(id: string, started: StartedJob): void {
    this.#jobs.set(id, { ...started, text: '', lost: false })
    const state = this.#runtime.ctx.get<JobService>('jobs')?.get(id, started.agent)
    if (state && hasEnded(state)) this.#end(state)
  }

  /** With the value of `job_output`. */
  async read({ text, job: state }: { text?: string; job?: JobState }): Promise<void> {
    const job = state && this.#jobs.get(state.id)
    if (!state || !job?.watched?.mayRunTests) return
    const all = job.text + (text ?? '')
    job.text = all.slice(-RUN_LIMITS.commandOutputBytes)
    job.lost ||= job.text.length < all.length || all.includes('[some output was dropped from memory')
    if (!hasEnded(state)) return
    this.#end(state)
    this.#jobs.delete(state.id)
    await this.#record(job, state, 'read', { stdout: job.text, truncated: job.lost })
  }

  #end(state: JobState): void {
    const job = this.#jobs.get(state.id)
    if (!job || job.ended) return
    const { running, watched, tree } = job
    // An install that was started before a failed run may have ended after it.
    if (running.writes && !watched?.mayRunTests) tree.epoch++
    job.ended = this.#runtime
      .guard(async () => watched?.finish(running.overlapped))
      .finally(() => this.#activity.end(running))
    this.#activity.hold(job.ended)
    if (watched?.mayRunTests) void this.#record(job, state, 'ended', { stdout: '', outputUnseen: true })
    else this.#jobs.delete(state.id)
  }

  #record(
    job: Job,
    state: JobState,
    stage: string,
    seen: Pick<RunOutput, 'stdout' | 'truncated' | 'outputUnseen'>,
  ): Promise<void> {
    return job.tree.enqueue(async () => {
      const finished = await job.ended
      if (!finished) return
      const { ledger, placeOf } = this.#runtime
      const { evidenceOf } = await import('../../service/calls/evidence.ts')
      const code = state.status === 'completed' ? /^exit code: (\d+)$/.exec(state.detail ?? '')?.[1] : undefined
      const output = { ...seen, stderr: '', exitCode: code === undefined ? null : Number(code) }
      // Job ids begin anew with each host.
      const name = `${state.id}@${state.startedAt}`
      const observedAt = state.finishedAt ?? Date.now()
      const pending = await evidenceOf(ledger, placeOf(job.agent.session).programs, {
        ...finished,
        output,
        observedAt,
        durationMs: Math.max(0, observedAt - state.startedAt),
        epoch: job.epoch,
        startedBy: 'agent',
        job: name,
      })
      const proof = pending?.({ sessionId: job.agent.session.header.id, key: `job:${name}:${stage}` })
      if (proof) await ledger.store.write((transaction) => storeProofs(transaction, [proof]))
    })
  }
}
