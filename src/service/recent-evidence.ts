import type { Contract } from '../domain/contract.ts'
import type { Evidence } from '../domain/evidence.ts'
import type { Ledger } from './ledger.ts'

/** What checks and tests showed in so many of a workspace's latest tasks, oldest first. */
export function recentEvidence(
  ledger: Ledger,
  root: string,
  tasks: number,
  isWanted: (task: Contract) => boolean = () => true,
): Promise<Evidence[]> {
  return ledger.store.read(({ sidecar }) =>
    sidecar
      .contracts({ where: ['workspace_root', root], limit: tasks })
      .filter(isWanted)
      .reverse()
      .flatMap((task) => sidecar.evidenceOfRuns(task.id)),
  )
}
