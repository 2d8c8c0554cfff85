import type { ShellState } from '../../checks/line.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Ledger } from '../ledger.ts'
import { proveLine } from '../proof/prove-line.ts'
import { planTaskLine, writesBesideChecks } from '../proof/watch-line.ts'
import type { Capture } from '../snapshots.ts'
import type { PastSession, SessionArchive } from './session-archive.ts'

export interface Replay {
  /** In place of a fingerprint, each row has the number of possible writes before it. */
  runs: Evidence[]
  /** That number at the end. */
  writes: number
  /** Nothing may have been written, and no check was started. */
  idle: boolean
}

/** Goes through the calls of a session and its subagents in the order of time, and reads each run of a check from its text. */
export async function replayRuns(
  ledger: Ledger,
  archive: SessionArchive,
  contract: Contract,
  capture: Capture,
  tree: readonly PastSession[],
): Promise<Replay> {
  const replay: Replay = { runs: [], writes: 0, idle: true }
  const shells = new Map<PastSession, ShellState>()
  const writesAtLastEvent = new Map<PastSession, number>()
  let jobMayWrite = false

  const timeline = tree
    .flatMap((session) => session.observations.map((observation) => ({ session, observation })))
    .sort((a, b) => a.observation.time - b.observation.time)
  for (const { session, observation } of timeline) {
    if (observation.kind === 'write') replay.writes++
    if (observation.kind === 'shell-result') {
      const { call, text, isError, seq, time, key } = observation
      const { id: sessionId, logVersion } = session.facts
      const line = await planTaskLine(
        ledger,
        contract,
        session.cwd,
        call,
        session.hasPersistentShell ? (shells.get(session) ?? { unsure: false }) : undefined,
        capture,
      )
      const output = archive.outputOf(text)
      const overlapped = jobMayWrite || (writesAtLastEvent.get(session) ?? replay.writes) !== replay.writes
      const mayWrite = writesBesideChecks(line.plan) > 0
      if (mayWrite) replay.writes++
      if (output && !isError) {
        const bindings = line.plan.runs.map(
          ({ checkId, writesAfter }) =>
            [
              checkId,
              {
                binding:
                  overlapped || writesAfter
                    ? { unbound: 'files may have changed during or after that run' }
                    : { fingerprint: String(replay.writes) },
              },
            ] as const,
        )
        const draft = await proveLine(
          line,
          { runs: new Map(bindings), attachments: [] },
          { output, observedAt: time, epoch: replay.writes, startedBy: 'agent' },
        )
        replay.runs.push(
          ...draft({ sessionId, key }, { sessionId, seq, logVersion }).evidence.map((row) => ({
            ...row,
            strength: 'weak' as const,
          })),
        )
      }
      // The log does not show when a job ends.
      jobMayWrite ||= !output && mayWrite
      replay.idle &&= line.plan.runs.length === 0
      shells.set(session, line.plan.shell)
    }
    writesAtLastEvent.set(session, replay.writes)
  }
  return { ...replay, idle: replay.idle && replay.writes === 0 }
}
