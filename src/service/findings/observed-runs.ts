import type { Source } from '../../domain/findings/records.ts'
import { sha256 } from '../../domain/ids.ts'
import { currentTask } from '../find-task.ts'
import type { Caller, Visit, Witnessed } from './caller.ts'
import { commandOf, sourceOfRun, type CheckEvidence } from '../finding-journal/cited-runs.ts'

const RECENT_TASKS = 5

/** Models cite a command without the folder change before it and the filter after it. */
const coreOf = (command: string): string =>
  command
    .replaceAll(/\s+/g, ' ')
    .trim()
    .replace(/^cd \S+ && /, '')
    .replace(/ ?\| ?(?:tail|head)(?: [-+]?\w+){0,2}$/, '')
    .replace(/ 2>&1$/, '')

export function newestRun({ witness }: Caller, command: string): (Witnessed & { command: string }) | undefined {
  for (const run of witness?.runs() ?? []) if (coreOf(run.command) === coreOf(command)) return run
  return undefined
}

/** The newest run of a command: as the checks that it ran, if the outcome ledger judged any, and as the session's log has it. */
export async function observedRuns(
  visit: Visit,
  command: string,
): Promise<{ checks: Source[]; run?: Witnessed & { command: string } }> {
  const run = newestRun(visit, command)
  const digest = sha256((run?.command ?? command).trim())
  const checks = await visit.read(({ now }, { sidecar }) => {
    const current = currentTask(sidecar, visit.place)
    if (!current) return []
    const where =
      visit.place.sessionId === undefined
        ? (['workspace_root', current.scope.workspaceRoot] as const)
        : (['session_id', current.sessionId] as const)
    for (const contract of sidecar.contracts({ where, limit: RECENT_TASKS })) {
      const rows = sidecar
        .evidence(contract.id)
        .filter(
          (row): row is CheckEvidence =>
            row.checkRun !== undefined &&
            (row.checkRun.commandDigest === digest || (!row.checkRun.narrowed && commandOf(contract, row) === command)),
        )
      const newest = rows.at(-1)
      if (newest)
        return rows
          .filter(({ observedAt }) => observedAt === newest.observedAt)
          .map((row) => sourceOfRun(contract, row, now))
    }
    return []
  })
  return { checks, run }
}
