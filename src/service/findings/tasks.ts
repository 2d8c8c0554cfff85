import type { Sidecar } from '../../persistence/sidecar.ts'
import { openTaskOf } from '../find-task.ts'

/** Notes on the session's open task what it recalled or recorded. Its criteria are the same, so its revision is too. */
export function noteOnTask(
  sidecar: Sidecar,
  sessionId: string | undefined,
  list: 'recalled' | 'recorded',
  ids: readonly string[],
): void {
  const task = sessionId === undefined ? undefined : openTaskOf(sidecar, sessionId)
  const findings = { recalled: [], recorded: [], ...task?.findings }
  const merged = [...new Set([...findings[list], ...ids])]
  if (task && merged.length > findings[list].length)
    sidecar.putContract({ ...task, findings: { ...findings, [list]: merged } }, task.revision)
}
