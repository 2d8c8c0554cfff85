// Reads calls back from session logs, for catching up after a crash and for backfill.
import type { ShellState } from '../../checks/line.ts'
import type { Effects } from '../../checks/match/effects.ts'
import type { RunOutput } from '../../checks/types.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Origin } from '../../domain/fact.ts'
import type { Observation, SessionFacts } from '../../domain/observation.ts'
import type { LogRef } from '../../domain/primitives.ts'
import type { Ledger } from '../ledger.ts'
import type { PlannedCall } from './call.ts'
import { planCall, writesBesideChecks } from './plan-call.ts'

/** How this host words the result of a shell call. */
export interface ShellText {
  /** Undefined for the start of a background job. */
  outputOf(text: string): RunOutput | undefined
  wasReset(text: string): boolean
}

export interface LoggedSession {
  facts: SessionFacts
  /** A real path, or empty. */
  cwd: string
  observations: readonly Observation[]
}

export interface LoggedCall extends PlannedCall {
  output: RunOutput
  observedAt: number
  origin: Origin
  sourceRef: LogRef
  /** A log has no fingerprints. In their place, a state of the workspace is the number of possible writes before it. */
  stateOf(run: Effects): number | undefined
  /** That number when the call had ended. */
  writes: number
}

export interface Replay {
  /** Those that ended with an output, oldest first. */
  calls: LoggedCall[]
  /** The state at the end. */
  writes: number
  /** A check or a test runner was started, perhaps with no result. */
  triedTests: boolean
}

const NEW_SHELL: ShellState = { unsure: false }

/** Goes through the calls of sessions that share a workspace, in the order of time. */
export async function replayLogs(
  ledger: Ledger,
  sessions: readonly LoggedSession[],
  shellText: ShellText,
  taskAt: (time: number) => Promise<Contract | undefined>,
): Promise<Replay> {
  const replay: Replay = { calls: [], writes: 0, triedTests: false }
  const shells = new Map<LoggedSession, ShellState>()
  const writesAtLastEvent = new Map<LoggedSession, number>()
  let jobMayWrite = false

  async function readCall(session: LoggedSession, result: Observation & { kind: 'shell-result' }): Promise<void> {
    const { call, text, isError, persistent, seq, time, key } = result
    const contract = await taskAt(time)
    if (!contract) return
    const shell = persistent ? (shells.get(session) ?? NEW_SHELL) : undefined
    const planned = await planCall(ledger, contract, session.cwd, call, shell)
    if (persistent && !isError) shells.set(session, shellText.wasReset(text) ? NEW_SHELL : planned.plan.shell)

    const overlapped = jobMayWrite || (writesAtLastEvent.get(session) ?? replay.writes) !== replay.writes
    const mayWrite = writesBesideChecks(planned.plan) > 0
    // Wider permissions make it another experiment, as a write would.
    const writes = (replay.writes += Number(mayWrite || (call.escalated === true && planned.plan.runs.length > 0)))
    const output = shellText.outputOf(text)
    // The log does not show when a job ends.
    jobMayWrite ||= !output && mayWrite
    replay.triedTests ||= planned.plan.runs.some(({ attempt }) => !attempt.fit.onlyTools)
    if (!output || isError) return
    const { id: sessionId, logVersion } = session.facts
    replay.calls.push({
      ...planned,
      output,
      observedAt: time,
      origin: { sessionId, key },
      sourceRef: { sessionId, seq, logVersion },
      stateOf: ({ writesAfter }) => (overlapped || writesAfter ? undefined : writes),
      writes,
    })
  }

  const timeline = sessions
    .flatMap((session) => session.observations.map((observation) => ({ session, observation })))
    .sort((a, b) => a.observation.time - b.observation.time)
  for (const { session, observation } of timeline) {
    if (observation.kind === 'write') replay.writes++
    else if (observation.kind === 'resumed') shells.delete(session)
    else if (observation.kind === 'shell-result') await readCall(session, observation)
    writesAtLastEvent.set(session, replay.writes)
  }
  return replay
}
