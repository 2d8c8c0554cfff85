// Background jobs. The first hosts know a job's owner as an agent and have `onJobDone`; later ones have events and `readAt`.
import type { RunOutput } from '../../checks/types.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { Agent, Context } from './shapes.ts'

export interface JobState {
  id: string
  status: string
  detail?: string
  exitCode?: number
  startedAt: number
  finishedAt?: number
}

interface Chunk {
  text: string
  channel?: string
  gapBefore?: boolean
}

interface JobService {
  get(id: string, caller: Agent | string): JobState
  onJobDone?(listener: (job: JobState) => void): unknown
  events?: { subscribe(filter: { owners: 'all' }, listener: (event: { type: string; job: JobState }) => void): unknown }
  readAt?(id: string, from: number, sessionId: string): { chunks: Chunk[]; lossy: boolean }
}

export type JobOutput = Pick<RunOutput, 'stdout' | 'stderr' | 'truncated'>

export const hasEnded = ({ status }: JobState): boolean => status !== 'running' && status !== 'stopping'

/** Null for a job that was killed, or that never started. */
export function exitCodeOf({ status, exitCode, detail = '' }: JobState): number | null {
  const code = exitCode ?? /^exit code: (\d+)(?:;|$)/.exec(detail)?.[1]
  return status === 'completed' && code !== undefined ? Number(code) : null
}

/** For every job of the host. On later hosts, each foreground shell call is one too. */
export function onJobEnd(ctx: Context, listener: (job: JobState) => void): void {
  ctx.inject(['jobs'], (scoped) => {
    const jobs = scoped.get<JobService>('jobs')
    if (jobs?.onJobDone) jobs.onJobDone(listener)
    else jobs?.events?.subscribe({ owners: 'all' }, ({ type, job }) => void (type === 'settled' && listener(job)))
  })
}

export function jobState(ctx: Context, id: string, agent: Agent): JobState | undefined {
  const jobs = ctx.get<JobService>('jobs')
  return jobs?.get(id, jobs.onJobDone ? agent : agent.session.header.id)
}

/** All that a job has printed. Undefined on a host where reading it would take it from the agent. */
export function jobOutput(ctx: Context, id: string, agent: Agent): JobOutput | undefined {
  const read = ctx.get<JobService>('jobs')?.readAt?.(id, 0, agent.session.header.id)
  if (!read) return undefined
  const chunks = read.chunks.filter(({ channel }) => channel !== 'log')
  // What stands before a gap does not join up with what follows it.
  const gap = chunks.findLastIndex(({ gapBefore }) => gapBefore)
  const textOf = (isStderr: boolean): string =>
    chunks
      .slice(Math.max(0, gap))
      .flatMap(({ channel, text }) => ((channel === 'stderr') === isStderr ? text : []))
      .join('')
  const [stdout, stderr] = [textOf(false), textOf(true)]
  const limit = RUN_LIMITS.commandOutputBytes
  return {
    stdout: stdout.slice(-limit),
    stderr: stderr.slice(-limit),
    truncated: read.lossy || gap >= 0 || Math.max(stdout.length, stderr.length) > limit,
  }
}
