import type { Contract } from '../../domain/contract.ts'
import { givenText } from '../../domain/given-text.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { inEnglish, reason } from '../../domain/reasons/reason.ts'
import { reviewOf } from '../../domain/review.ts'
import { oneLine } from '../../domain/wording.ts'
import { requireRevision } from '../../persistence/sidecar.ts'
import type { Ledger, Place } from '../ledger.ts'
import { addKnownFailures, projectKeyOf } from '../project-memory.ts'
import { judgeTask } from '../verdict/judge.ts'
import { loadTask } from '../verdict/task.ts'

export const OLD_FAILURES = 'old-failures'

/** Makes the task's old failures known to its project. A failure that is not shown to be old cannot be waived. */
export async function waiveOldFailures(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  why: string,
  expectedRevision?: number,
): Promise<Contract> {
  const given = oneLine(parseInput(givenText, why, 'the reason'))
  const { failures } = reviewOf((await judgeTask(ledger, await loadTask(ledger, id, place), place)).verdict)
  const old = failures.filter(({ since }) => since === 'old')
  if (old.length === 0) {
    const hint = failures.some(({ since }) => since === 'unknown')
      ? ' `verify --run` tries the failing tests on the starting code.'
      : ''
    throw new LedgerError(
      'invalid-input',
      `there is nothing to waive: no failing test is known to have failed before the change.${hint}`,
    )
  }
  const tests = old.slice(0, RUN_LIMITS.failuresInRow).map(({ test }) => test)
  const summaryData = reason('old-failures-waived', { tests, count: old.length })
  const waiver = { summary: inEnglish(summaryData), summaryData, reason: given, at: Date.now() }

  return ledger.store.write(({ sql, sidecar }) => {
    const stored = sidecar.contract(id)
    requireRevision(`task ${id}`, stored.revision, expectedRevision ?? stored.revision)
    addKnownFailures(
      sql,
      projectKeyOf(stored),
      old.map(({ test, file, cause }) => ({ id: test, file, cause })),
    )
    const oldFailureWaivers = [...(stored.oldFailureWaivers ?? []), waiver]
    const revised = { ...stored, oldFailureWaivers, revision: stored.revision + 1, updatedAt: waiver.at }
    sidecar.putContract(revised, stored.revision)
    return revised
  })
}
