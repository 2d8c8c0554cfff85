import type { Contract } from '../../domain/contract.ts'
import type { Ledger } from '../ledger.ts'
import { openingRequest } from '../requests.ts'
import { firstWords } from '../tasks/views.ts'

const REMEMBERED = 20_000
/** A task's request never changes, and a search would otherwise read every session log at each key. */
const titles = new Map<string, string>()

/** The first words of the task's request, where its session's log is there to read. */
export async function titleOf(ledger: Ledger, contract: Contract): Promise<string | undefined> {
  if (contract.goal.kind === 'explicit') return firstWords(contract.goal.text)
  const known = titles.get(contract.id)
  if (known) return known
  const request = await openingRequest(ledger, contract)
  if (!request) return undefined
  if (titles.size >= REMEMBERED) titles.clear()
  titles.set(contract.id, firstWords(request))
  return titles.get(contract.id)
}
