import type { RunOutput } from '../checks/types.ts'
import type { Observation, SessionFacts } from '../domain/observation.ts'
import { taskAt } from './consume.ts'
import type { Ledger, Place } from './ledger.ts'
import { proveLine } from './prove-line.ts'
import type { Proof } from './rows.ts'
import { isSnapshot, lookAtTask, snapshotAttachments, type Look } from './snapshots.ts'
import { planTaskLine } from './watch-line.ts'

export type ShellResult = Extract<Observation, { kind: 'shell-result' }>

const UNBOUND = 'that run is known only from the session log, so not on which code'

/** Proof from results that nobody watched, as after a crash. It can fail a task, and never pass it. */
export async function proveLoggedRuns(
  ledger: Ledger, place: Place, session: SessionFacts, results: readonly ShellResult[], outputOf: (text: string) => RunOutput | undefined,
): Promise<Proof[]> {
  const proofs: Proof[] = []
  let look: Look | undefined
  for (const { call, text, isError, seq, time, key } of results) {
    const output = isError ? undefined : outputOf(text)
    const contract = output && await ledger.store.read((transaction) => taskAt(transaction, session.rootId, time))
    if (!contract?.baseline || contract.closedAt !== undefined) continue
    const line = await planTaskLine(ledger, contract, place.cwd, call)
    if (line.plan.runs.length === 0) continue

    look ??= await lookAtTask(ledger, contract, place.programs)
    const binding = { unbound: UNBOUND, recordedOn: isSnapshot(look) ? look.fingerprint : '' }
    const attachments = isSnapshot(look) && proofs.length === 0 ? await snapshotAttachments(ledger, contract.id, look) : []
    const runs = new Map(line.plan.runs.map(({ checkId }) => [checkId, { binding }]))
    const draft = await proveLine(line, { runs, attachments }, { output: output as RunOutput, observedAt: time, epoch: 0, startedBy: 'agent' })
    proofs.push(draft({ sessionId: session.id, key }, { sessionId: session.id, seq, logVersion: session.logVersion }))
  }
  return proofs
}
