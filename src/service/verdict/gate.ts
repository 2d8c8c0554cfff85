import { decidesVerdict, isTestIntegrity, type Criterion } from '../../domain/criterion.ts'
import type { ContractId } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { Ledger, Place } from '../ledger.ts'
import { askVerifiers } from './ask-verifiers.ts'
import { judgeTask, loadTask } from './judge.ts'
import { gateMayRun, loadTaskWithChecks, runLackingChecks } from './verify.ts'

export interface SendBack {
  status: 'failed' | 'inconclusive'
  reasons: string[]
  fingerprint: string
}

/** Only a person or another plugin can settle these while they are undecided. */
const isBeyondAgent = (criterion: Criterion): boolean =>
  criterion.kind === 'manual' || (criterion.kind === 'custom' && !isTestIntegrity(criterion))

/** For an agent that is about to stop. `earlier` are this turn's send-backs. */
export async function passGate(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  earlier: readonly SendBack[],
  signal: AbortSignal,
): Promise<SendBack | undefined> {
  let task = await loadTaskWithChecks(ledger, id, place)
  const mayRun = gateMayRun(ledger, task)
  await askVerifiers(ledger, place, task.contract, mayRun, signal)
  task = await loadTask(ledger, id, place)
  const {
    verdict: { status, results },
    fingerprint,
  } = mayRun ? await runLackingChecks(ledger, place, task, signal) : await judgeTask(ledger, task, place)

  if (
    ledger.config.gate !== 'enforce' ||
    fingerprint === undefined ||
    (status !== 'failed' && status !== 'inconclusive')
  )
    return undefined
  if (earlier.length >= RUN_LIMITS.sendBacksPerTurn || earlier.some((sent) => sent.fingerprint === fingerprint))
    return undefined
  const reasons = task.contract.criteria.flatMap((criterion, index) => {
    const { status: found, note } = results[index] ?? {}
    const agentCanAct =
      (found === 'fail' && criterion.kind !== 'manual') || (found === 'unknown' && !isBeyondAgent(criterion))
    return decidesVerdict(criterion) && agentCanAct ? (note ?? []) : []
  })
  return reasons.length > 0 ? { status, reasons, fingerprint } : undefined
}
