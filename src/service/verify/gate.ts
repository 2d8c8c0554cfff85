import { reasonOfResult, type CriterionResult } from '../../domain/criterion-result.ts'
import { decidesVerdict, isTestIntegrity, type Criterion } from '../../domain/criterion.ts'
import type { ContractId } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { sayingWhere } from '../integrity/work-elsewhere.ts'
import type { Ledger, Place } from '../ledger.ts'
import { gateOf } from '../project-memory.ts'
import { askVerifiers } from './ask-verifiers.ts'
import { judgeTask } from '../verdict/judge.ts'
import { runLackingChecks } from './run-for-verdict.ts'
import { loadTask } from '../verdict/task.ts'
import { gateMayRun, loadTaskWithChecks } from './verify.ts'

export interface SendBack {
  status: 'failed' | 'inconclusive'
  reasons: Reason[]
  fingerprint: string
  /** It told the agent of old failures, which is done once: they may well be none of its business. */
  aboutOldFailures: boolean
}

/** Only a person or another plugin can settle a manual or custom criterion that is undecided. */
function agentCanAct(criterion: Criterion, { status }: CriterionResult): boolean {
  if (!decidesVerdict(criterion) || criterion.kind === 'manual') return false
  return status === 'fail' || (status === 'unknown' && (criterion.kind !== 'custom' || isTestIntegrity(criterion)))
}

/** For an agent that is about to stop. `earlier` are this turn's send-backs. */
export async function passGate(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  earlier: readonly SendBack[],
  signal: AbortSignal,
): Promise<SendBack | undefined> {
  let task = await loadTaskWithChecks(ledger, id, place)
  const mayRun = await gateMayRun(ledger, task)
  await askVerifiers(ledger, place, task.contract, mayRun, signal)
  task = await loadTask(ledger, id, place)
  const { verdict, fingerprint, contract } = mayRun
    ? await runLackingChecks(ledger, place, task, { signal })
    : await judgeTask(ledger, task, place)
  const { status, results } = verdict

  if (!contract || fingerprint === undefined || (status !== 'failed' && status !== 'inconclusive')) return undefined
  if ((await gateOf(ledger, task.contract)) !== 'enforce') return undefined
  if (earlier.length >= RUN_LIMITS.sendBacksPerTurn || earlier.some((sent) => sent.fingerprint === fingerprint))
    return undefined
  const wasToldOfOld = earlier.some(({ aboutOldFailures }) => aboutOldFailures)
  const open = results.filter(
    (result, index) =>
      agentCanAct(task.contract.criteria[index] as Criterion, result) && !(result.onlyOldFailures && wasToldOfOld),
  )
  const reasons = sayingWhere(
    contract,
    open.flatMap((result) => reasonOfResult(result) ?? []),
  )
  const aboutOldFailures = open.some(({ onlyOldFailures }) => onlyOldFailures)
  return reasons.length > 0 ? { status, reasons, fingerprint, aboutOldFailures } : undefined
}
