import type { RunOutput } from '../../checks/types.ts'
import type { Observation, SessionFacts } from '../../domain/observation.ts'
import { taskAt } from '../consume.ts'
import type { Ledger, Place } from '../ledger.ts'
import type { Proof } from '../rows.ts'
import { isSnapshot, captureTask, snapshotAttachments } from '../snapshots.ts'
import { proveLine } from './prove-line.ts'
import { planTaskLine, writesBesideChecks } from './watch-line.ts'

const UNBOUND = 'that run is known only from the session log, so not on which code'

/**
 * Proof from results that nobody watched, as after a crash. It can never pass a task.
 * A failure stands only if the log shows neither a possible writer nor another run of that check after it.
 */
export async function proveLoggedRuns(
  ledger: Ledger,
  place: Place,
  session: SessionFacts,
  observations: readonly Observation[],
  outputOf: (text: string) => RunOutput | undefined,
): Promise<Proof[]> {
  const proofs: Proof[] = []
  const ranLater = new Set<string>()
  let wroteLater = false
  for (const observation of observations.toReversed()) {
    wroteLater ||= observation.kind === 'write'
    if (observation.kind !== 'shell-result') continue
    const { call, text, isError, seq, time, key } = observation
    const contract = await ledger.store.read((transaction) => taskAt(transaction, session.rootId, time))
    if (!contract?.baseline || contract.closedAt !== undefined) continue
    const line = await planTaskLine(ledger, contract, place.cwd, call)
    const output = isError ? undefined : outputOf(text)

    if (output && line.plan.runs.length > 0) {
      const standing = new Set(
        line.plan.runs.filter(({ checkId, writesAfter }) => !wroteLater && !writesAfter && !ranLater.has(checkId)),
      )
      const capture = standing.size > 0 ? await captureTask(ledger, contract, place.programs) : undefined
      const attachments = isSnapshot(capture) ? await snapshotAttachments(ledger, contract.id, capture) : []
      const runs = new Map(
        line.plan.runs.map((run) => [
          run.checkId,
          {
            binding: {
              unbound: UNBOUND,
              recordedOn: standing.has(run) && isSnapshot(capture) ? capture.fingerprint : '',
            },
          },
        ]),
      )
      const draft = await proveLine(
        line,
        { runs, attachments },
        { output, observedAt: time, epoch: 0, startedBy: 'agent' },
      )
      proofs.push(draft({ sessionId: session.id, key }, { sessionId: session.id, seq, logVersion: session.logVersion }))
      for (const { checkId, narrowed } of line.plan.runs) if (narrowed === undefined) ranLater.add(checkId)
    }
    wroteLater ||= writesBesideChecks(line.plan) > 0
  }
  return proofs.reverse()
}
