import type { ShellState } from '../../checks/line.ts'
import type { Contract } from '../../domain/contract.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { watchCall, type CallWatch } from '../calls/watch-call.ts'
import type { Ledger, Place } from '../ledger.ts'
import { openTaskOf } from '../find-task.ts'
import { adoptNewChecks, lacksCriteria } from './adopt-checks.ts'

/** In a task without criteria, other lines are not worth a search for new checks. The turn's end makes one anyway. */
const MAY_RUN_TESTS =
  /test|spec|check|verify|\b(?:make|just|tox|nox|mvnw?|gradlew?|jest|mocha|ava|tap|phpunit|npm t)\b/i

/** Begins to watch a shell call for the session's open task. Undefined if it has none. */
export async function watchAgentCall(
  ledger: Ledger,
  place: Place,
  call: ShellCall,
  shell: ShellState | undefined,
): Promise<CallWatch | undefined> {
  const open = await ledger.store.read(({ sidecar }) => openTaskOf(sidecar, place.sessionId ?? ''))
  if (!open) return undefined
  const awaitsChecks = (task: Contract): boolean =>
    lacksCriteria(task) && (task.criteriaProblem !== undefined || MAY_RUN_TESTS.test(call.command))
  const contract = awaitsChecks(open) ? await adoptNewChecks(ledger, open, place) : open
  const adoptChecks = awaitsChecks(contract) ? () => adoptNewChecks(ledger, contract, place) : undefined
  return watchCall(ledger, place, { contract, call, shell, adoptChecks })
}
