import { onlyLooks } from '../../checks/shell/looking.ts'
import { needsRun } from '../../domain/criterion.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { openTaskOf } from '../find-task.ts'
import type { Ledger, Place } from '../ledger.ts'

/** Whether a call in a new shell plainly only looks at files, and is none of the open task's checks. It needs no watching. */
export async function callOnlyLooks(ledger: Ledger, place: Place, { command, dialect }: ShellCall): Promise<boolean> {
  if (!onlyLooks(command, dialect, [])) return false
  const task = await ledger.store.read(({ sidecar }) => openTaskOf(sidecar, place.sessionId ?? ''))
  const checks = task?.criteria.filter(needsRun).flatMap(({ specification }) => specification.command ?? [])
  return onlyLooks(command, dialect, checks ?? [])
}
