import type { RunOutput } from '../../checks/types.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { CallWatch } from '../../service/calls/watch-call.ts'
import { storeProofs } from '../../service/sessions/consume.ts'
import { exitCodeOf, hasEnded, jobOutput, type JobState, jobState, onJobEnd } from '../host/jobs.ts'
import type { Agent } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import type { SessionTree } from '../sessions/session-tree.ts'
import type { Activity, RunningCall } from './activity.ts'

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

const UNSEEN = { stdout: '', stderr: '', outputUnseen: true }

/**
 * Shell calls that go on in the background. One is judged when it ends. Where the host does not let us read its
 * output, that is by its exit code, and again once the agent has read it.
 */
export class Jobs {
  readonly #runtime: Runtime
  readonly #activity: Activity
  readonly #jobs = new Map<string, Job>()

  constructor(runtime: Runtime, activity: Activity) {
    this.#runtime = runtime
    this.#activity = activity
    onJobEnd(runtime.ctx, (state) => this.#end(state))
  }

  start(id: string, started: StartedJob): void {
    this.#jobs.set(id, { ...started, text: '', lost: false })
    const state = jobState(this.#runtime.ctx, id, started.agent)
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
    if (this.#jobs.delete(state.id))
      await this.#record(job, state, 'read', { stdout: job.text, stderr: '', truncated: job.lost })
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
    const output = watched?.mayRunTests ? jobOutput(this.#runtime.ctx, state.id, job.agent) : undefined
    if (output || !watched?.mayRunTests) this.#jobs.delete(state.id)
    if (watched?.mayRunTests) void this.#record(job, state, 'ended', output ?? UNSEEN)
  }

  #record(job: Job, state: JobState, stage: string, seen: Omit<RunOutput, 'exitCode'>): Promise<void> {
    return job.tree.enqueue(async () => {
      const finished = await job.ended
      if (!finished) return
      const { ledger, placeOf } = this.#runtime
      const { evidenceOf } = await import('../../service/calls/evidence.ts')
      const output = { ...seen, exitCode: exitCodeOf(state) }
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
