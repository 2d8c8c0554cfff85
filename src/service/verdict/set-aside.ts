// A person may discard the work, or switch branches, before they close its task. What lies there then is not the task's.
import type { ChangedFile } from '../../domain/change.ts'
import { closesTask } from '../../domain/disposition.ts'
import { branchAt } from '../../workspace/branch.ts'
import { hashOf, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { startSnapshot } from '../snapshots.ts'
import { isAllJudged, type Task } from './task.ts'

function isAsJudged({ path, hash }: ChangedFile, now: Snapshot): boolean {
  const today = hashOf(now, path)
  return hash === '' ? today === undefined : today?.startsWith(hash) === true
}

/** Whether the task is closed, and the work that its last verdict speaks of has left the folder. */
export async function isSetAside(ledger: Ledger, task: Task, now: Snapshot): Promise<boolean> {
  const { contract, disposition, lastRun } = task
  if (!disposition || !closesTask(disposition.status) || !lastRun?.changes?.length || !isAllJudged(task)) return false
  const start = await startSnapshot(ledger, contract)
  const isUndone = ({ path }: ChangedFile): boolean => start !== undefined && hashOf(now, path) === hashOf(start, path)
  // `git reset` and `git checkout` leave new files lying.
  const edited = lastRun.changes.filter(({ status }) => status !== 'added')
  const isDiscarded = (edited.length > 0 ? edited : lastRun.changes).every(isUndone)
  if (!isDiscarded && lastRun.branch === branchAt(contract.scope.workspaceRoot)) return false
  // A pass does not follow its files through a further edit.
  return lastRun.status !== 'passed' || lastRun.changes.every((file) => isUndone(file) || isAsJudged(file, now))
}
