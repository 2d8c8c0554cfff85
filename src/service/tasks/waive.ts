import type { Contract } from '../../domain/contract.ts'
import { givenText } from '../../domain/given-text.ts'
import { isTestIntegrity, TEST_INTEGRITY } from '../../domain/criterion.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask } from '../snapshots.ts'
import { followTask } from '../verdict/follow-task.ts'
import { loadTask } from '../verdict/task.ts'
import { describeWeakenings, standingWeakenings } from '../integrity/test-integrity.ts'
import { findCriterion, reviseTask } from './revise-task.ts'

/** Accepts the weakenings that stand now, and no later one. */
export async function waive(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  typed: string,
  why: string,
  expectedRevision?: number,
): Promise<Contract> {
  const reason = oneLine(parseInput(givenText, why, 'the reason'))
  const { contract, evidence, isLive } = await followTask(ledger, await loadTask(ledger, id, place), place.programs)
  const criterion = findCriterion(contract, typed)
  if (!isTestIntegrity(criterion))
    throw new LedgerError(
      'invalid-input',
      `only ${TEST_INTEGRITY} and old-failures can be waived. \`check remove\` drops another criterion.`,
    )
  if (!isLive)
    throw new LedgerError(
      'invalid-input',
      "this task keeps its last verdict. Waive the change in the workspace's newest task.",
    )
  const now = await captureTask(ledger, contract, place.programs)
  if (!isSnapshot(now)) throw new LedgerError('evidence-missing', `the workspace cannot be read: ${now.problem}`)
  const standing = await standingWeakenings({ ledger, programs: place.programs, now }, contract, evidence)
  if (standing.length === 0)
    throw new LedgerError('invalid-input', 'there is nothing to waive: no test was removed, disabled or deselected.')
  const waiver = {
    criterionId: criterion.id,
    changes: standing.map(({ key }) => key),
    summary: inEnglish(describeWeakenings(standing)),
    summaryData: describeWeakenings(standing),
    reason,
    at: Date.now(),
  }
  return reviseTask(ledger, id, { expectedRevision, change: ({ waivers = [] }) => ({ waivers: [...waivers, waiver] }) })
}
