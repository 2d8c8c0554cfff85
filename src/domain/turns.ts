import type { Change } from './change.ts'
import type { RunStatus, VerificationRun } from './verification-run.ts'

export interface Turn {
  turn: number
  endedAt: number
  /** The files that differ from the end of the turn before. */
  files: string[]
  status: RunStatus
}

function filesBetween(earlier: Change, later: Change): string[] {
  const isIn = (change: Change, { path, hash }: Change[number]): boolean =>
    change.some((each) => each.path === path && each.hash === hash)
  const differing = [...later.filter((file) => !isIn(earlier, file)), ...earlier.filter((file) => !isIn(later, file))]
  return [...new Set(differing.map(({ path }) => path))].sort()
}

/** Each turn of a task with its files and its verdict. `runs` are oldest first. */
export function turnsOf(runs: readonly VerificationRun[]): Turn[] {
  const turns: Turn[] = []
  let earlier: Change = []
  for (const { turn, startedAt, status, changes = earlier } of runs) {
    if (turn === undefined) continue
    turns.push({ turn, endedAt: startedAt, files: filesBetween(earlier, changes), status })
    earlier = changes
  }
  return turns
}
