import type { Effects } from '../../checks/match/effects.ts'
import { unbound } from '../../domain/binding.ts'
import type { Contract } from '../../domain/contract.ts'
import { reason } from '../../domain/reasons/reason.ts'
import type { Ledger, Place } from '../ledger.ts'
import type { Proof } from '../rows.ts'
import { captureTask, isSnapshot } from '../snapshots.ts'
import { taskAt } from '../task-at.ts'
import type { TestedCode } from './call.ts'
import { evidenceOf } from './evidence.ts'
import { replayLogs, type LoggedCall, type LoggedSession, type ShellText } from './logged-calls.ts'

/**
 * Proof from the results from `firstSeq` on, which nobody watched, as after a crash. It can never pass a task.
 * A failure stands only if the log shows neither a possible writer nor another run of the same tests after it.
 * `session` holds the log from its beginning, since a persistent shell may have changed its folder long before.
 */
export async function catchUp(
  ledger: Ledger,
  place: Place,
  session: LoggedSession,
  firstSeq: number,
  shellText: ShellText,
): Promise<Proof[]> {
  const taskThen = (time: number): Promise<Contract | undefined> =>
    ledger.store.read((transaction) => taskAt(transaction, session.facts.rootId, time))
  const replay = await replayLogs(ledger, [session], shellText, taskThen)
  const unwatched = replay.calls.filter(
    ({ sourceRef, contract }) => sourceRef.seq >= firstSeq && contract.baseline && contract.closedAt === undefined,
  )

  const proofs: Proof[] = []
  for (const [index, call] of unwatched.entries()) {
    const { runs, tests } = call.plan
    const isRepeated = unwatched.slice(index + 1).some((later) => repeats(later, call))
    const stands = (run: Effects): boolean => !isRepeated && call.stateOf(run) === replay.writes
    const capture = [...runs, ...tests].some(stands)
      ? await captureTask(ledger, call.contract, place.programs)
      : undefined
    const codeOf = (run: Effects): TestedCode => {
      const snapshot = stands(run) && isSnapshot(capture) ? capture : undefined
      return { snapshot, binding: { ...unbound(reason('known-from-log')), recordedOn: snapshot?.fingerprint ?? '' } }
    }
    const pending = await evidenceOf(ledger, place.programs, { ...call, codeOf, epoch: 0, startedBy: 'agent' })
    if (pending) proofs.push(pending(call.origin, call.sourceRef))
  }
  return proofs
}

function repeats(later: LoggedCall, earlier: LoggedCall): boolean {
  const whole = later.plan.runs.filter(({ narrowed }) => !narrowed).map(({ checkId }) => checkId)
  const { runs } = earlier.plan
  return later.command === earlier.command || (runs.length > 0 && runs.every(({ checkId }) => whole.includes(checkId)))
}
