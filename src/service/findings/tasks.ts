import type { Actor } from '../../domain/findings/records.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import { openTaskOf } from '../find-task.ts'

/**
 * Notes on the session's open task what it recalled or recorded. Its criteria are the same, so its revision is too.
 * `at` is a time within the turn where that happened. What a person records belongs to no turn.
 */
export function noteOnTask(
  sidecar: Sidecar,
  sessionId: string | undefined,
  list: 'recalled' | 'recorded',
  ids: readonly string[],
  at: number | undefined,
): void {
  const task = sessionId === undefined ? undefined : openTaskOf(sidecar, sessionId)
  const findings = task?.findings ?? { recalled: [], recorded: [] }
  const added = [...new Set(ids)].filter((id) => !findings[list].includes(id))
  if (!task || added.length === 0) return
  const times = at === undefined ? {} : Object.fromEntries(added.map((id) => [id, at]))
  const noted = { [list]: [...findings[list], ...added], [`${list}At`]: { ...findings[`${list}At`], ...times } }
  sidecar.putContract({ ...task, findings: { ...findings, ...noted } }, task.revision)
}

export const timeInTurn = ({ type }: Actor): number | undefined => (type === 'user' ? undefined : Date.now())
