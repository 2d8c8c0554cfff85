// Whether evidence still speaks of the workspace as it is now.
import type { Evidence } from '../evidence.ts'
import { reason, type Reason } from '../reasons/reason.ts'
import { storedReason } from '../reasons/stored.ts'
import type { Criterion } from '../criterion.ts'
import type { Outcome } from '../fact.ts'
import { RUN_LIMITS } from '../limits.ts'

export interface WorkspaceNow {
  now: number
  /** The files that differ between that content and today's: none if it is the same, undefined if it differs in ways unknown. */
  changedSince(fingerprint: string): readonly string[] | undefined
  /** For a task that is rebuilt from a log, which shows only that something may have been written. */
  mayHaveChanged?: boolean
  /** Why today's content is not known. */
  problem?: Reason
  /** A task without a workspace has nothing that could change. */
  hasWorkspace: boolean
}

/** What a row of evidence reports, for the words of a reason. */
export interface Report {
  check: string
  event: Outcome | 'decided'
}

/** Why the row says nothing about the workspace as it is now. Undefined if it is fresh. */
export function whyStale(
  { workspaceState, observedAt }: Evidence,
  report: Report,
  { maxAgeMs, invalidateOnWorkspaceChange }: Criterion['freshness'],
  workspace: WorkspaceNow,
): Reason | undefined {
  const { fingerprint, recordedOn, unbound, unboundData } = workspaceState
  const because = (cause: Reason): Reason => reason('stale-by-cause', { ...report, cause })
  const whyUnbound = unbound === undefined ? reason('code-unknown') : storedReason(unboundData, unbound)

  if (maxAgeMs !== undefined && workspace.now - observedAt > maxAgeMs)
    return reason('stale-by-age', { ...report, seconds: maxAgeMs / 1000 })
  if (recordedOn !== undefined && report.event !== 'fail') return because(whyUnbound)
  if (!invalidateOnWorkspaceChange || !workspace.hasWorkspace) return undefined
  const content = fingerprint ?? recordedOn
  if (content === undefined) return because(whyUnbound)
  if (workspace.problem) return because(workspace.problem)
  const changed = workspace.changedSince(content)
  if (changed?.length === 0) return undefined
  if (workspace.mayHaveChanged) return reason('stale-perhaps', { ...report })
  return reason('stale-by-change', { ...report, files: changed?.slice(0, RUN_LIMITS.changedFilesKept) })
}

/** Nothing that counts has changed since the workspace had this fingerprint. */
export const isCurrent = (workspace: WorkspaceNow, fingerprint: string): boolean =>
  workspace.changedSince(fingerprint)?.length === 0

/** Whether a run replaces an earlier one instead of contradicting it. */
export function startsAnew(earlier: Evidence, later: Evidence, workspace: WorkspaceNow): boolean {
  const startedBy = (later.checkRun ?? later.testRun)?.startedBy
  if (startedBy === undefined || startedBy === 'person') return true
  const [before, after] = [earlier.workspaceState, later.workspaceState]
  if (before.fingerprint === undefined || after.fingerprint === undefined || after.epoch > before.epoch) return true
  if (after.terminal !== undefined && after.terminal !== before.terminal) return true
  return (
    before.fingerprint !== after.fingerprint &&
    !(isCurrent(workspace, before.fingerprint) && isCurrent(workspace, after.fingerprint))
  )
}
