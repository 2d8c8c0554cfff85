import { buildCriterion, commandCheck, testIntegrityCriterion } from '../../domain/build-criterion.ts'
import { isTestIntegrity, needsRun, type Criterion } from '../../domain/criterion.ts'
import { isInfrastructureFault, toLedgerError, messageOf } from '../../domain/errors.ts'
import { reasonOf } from '../../domain/reasons/explained-error.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { detectChecks } from '../../workspace/detect.ts'
import { readProjectFile } from '../../workspace/project-file.ts'
import { listFiles } from '../../workspace/snapshot.ts'
import { provenEarlier, type EarlierEvidence } from '../proven-commands.ts'
import { isSnapshot, type Capture } from '../snapshots.ts'

export interface ProjectCriteria {
  criteria: Criterion[]
  ignore: string[]
  fileDigest?: string
  /** A mistake in the project file. Detection is no stand-in then: it could pass a task that the file's checks would fail. */
  problem?: string
  cause?: Reason
}

/** What the project file asks for, else what detection finds, corrected by the evidence of `earlier` tasks. */
export async function projectCriteria(
  root: string,
  capture: Capture,
  addedBy?: 'agent',
  earlier: EarlierEvidence = async () => [],
): Promise<ProjectCriteria> {
  async function detected(): Promise<Criterion[]> {
    const paths = isSnapshot(capture) ? Array.from(listFiles(capture), ({ path }) => path) : []
    const checks = await provenEarlier(await detectChecks(root, paths), earlier, root)
    return checks.map(({ command, covers }) => ({
      ...buildCriterion(commandCheck(command), addedBy ?? 'detection'),
      covers,
    }))
  }

  try {
    const file = await readProjectFile(root)
    const criteria =
      file?.checks?.map((stated) => buildCriterion(stated, addedBy ?? 'project-file')) ?? (await detected())
    return { criteria, ignore: file?.ignore ?? [], fileDigest: file?.digest }
  } catch (error) {
    if (isInfrastructureFault(toLedgerError(error))) throw error
    return {
      criteria: [],
      ignore: [],
      fileDigest: 'invalid',
      problem: redactSecrets(messageOf(error)),
      cause: reasonOf(error),
    }
  }
}

export const distinct = (criteria: readonly Criterion[]): Criterion[] =>
  criteria.filter(({ id }, index) => criteria.findIndex((other) => other.id === id) === index)

/** Adds `test-integrity` where there is something that the agent could weaken. */
export function guarded(criteria: readonly Criterion[]): Criterion[] {
  const canWeaken = criteria.some((criterion) => needsRun(criterion) || criterion.addedBy === 'project-file')
  return distinct(canWeaken && !criteria.some(isTestIntegrity) ? [...criteria, testIntegrityCriterion()] : criteria)
}
