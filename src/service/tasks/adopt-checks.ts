import type { Contract } from '../../domain/contract.ts'
import { isTestFile } from '../../integrity/roles.ts'
import { listFiles } from '../../workspace/snapshot.ts'
import { inWorkspace } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, snapshotAttachments, storedSnapshot } from '../snapshots.ts'
import { definitionAttachments, testsAttachment } from '../integrity/test-baseline.ts'
import { guarded, projectCriteria } from './project-criteria.ts'
import { reviseTask } from './revise-task.ts'

export const lacksCriteria = ({ criteria, criteriaProblem, scope }: Contract): boolean =>
  scope.workspaceRoot !== '' && (criteria.length === 0 || criteriaProblem !== undefined)

/** For a task without criteria, as in a new project: takes on the checks that the project has by now. */
export async function adoptNewChecks(ledger: Ledger, contract: Contract, place: Place): Promise<Contract> {
  const root = contract.scope.workspaceRoot
  const now = await captureTask(ledger, inWorkspace(contract), place.programs)
  if (!isSnapshot(now) || !contract.baseline) return contract
  const { criteria, fileDigest, problem } = await projectCriteria(root, now, 'agent')
  if (criteria.length === 0) return contract

  // Tests that were, or may have been, there at the start stay the measure. Otherwise the project as it is now joins the baseline.
  const start = await storedSnapshot(ledger, contract.id, contract.baseline.fingerprint)
  const hadTests = !start || Iterator.from(listFiles(start)).some(({ path }) => isTestFile(path))
  const contents = hadTests
    ? []
    : [...(await snapshotAttachments(ledger, contract.id, now)), await testsAttachment(root, now)]
  return reviseTask(ledger, contract.id, {
    attachments: [...contents, ...(await definitionAttachments(criteria, root))],
    change: (stored) =>
      lacksCriteria(stored)
        ? {
            criteria: guarded([...stored.criteria, ...criteria]),
            criteriaProblem: problem,
            criteriaProblemData: undefined,
            baseline: {
              ...stored.baseline,
              projectFile: stored.baseline?.projectFile ?? fileDigest,
              testsFrom: hadTests ? undefined : now.fingerprint,
            },
          }
        : undefined,
  })
}
