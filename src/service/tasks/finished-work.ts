import type { Contract } from '../../domain/contract.ts'
import { committedFiles } from '../../workspace/committed.ts'
import { looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import { followWork } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, changesThatMatter, isSnapshot, startSnapshot } from '../snapshots.ts'

/** Whether the task has changed something, and all of that is in HEAD. A log that was left lying about is no work. */
export async function isAllCommitted(ledger: Ledger, { programs }: Place, task: Contract): Promise<boolean> {
  const contract = await followWork(ledger, task, programs)
  // Until it is merged, the next message may well be about the same work.
  if (contract.followed.checkout || contract.followed.left.length > 0) return false
  const start = await startSnapshot(ledger, contract)
  const now = start?.git ? await captureTask(ledger, contract, programs) : undefined
  if (!start || !isSnapshot(now) || now.head === start.head) return false
  const changes = await changesThatMatter(contract, start, now)
  const work = changes.filter(({ path, tracked }) => tracked || looksLikeSourceOrTest(path))
  const head = await committedFiles(contract.scope.workspaceRoot, programs, now).catch(() => undefined)
  return head !== undefined && work.length > 0 && work.every(({ path, after }) => head.get(path) === after)
}
