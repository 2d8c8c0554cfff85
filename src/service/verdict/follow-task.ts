import type { Evidence } from '../../domain/evidence.ts'
import type { Programs } from '../../workspace/programs.ts'
import { followWork, type FollowedContract } from '../follow-work.ts'
import type { Ledger } from '../ledger.ts'
import type { Task } from './task.ts'

/** The task in the checkout that holds its work. */
export async function followTask(
  ledger: Ledger,
  task: Task,
  programs: Programs,
): Promise<Task & { contract: FollowedContract }> {
  const contract = await followWork(ledger, task.contract, programs)
  const [first, own] = [contract.followed.stored, contract].map(({ baseline }) => baseline?.fingerprint)
  // Runs on another start tell neither which failures are old here, nor how many tests there were.
  const isOfThisStart = ({ workspaceState }: Evidence): boolean => first === own || workspaceState.fingerprint !== first
  return { ...task, contract, evidence: task.evidence.filter(isOfThisStart) }
}
