import type { Contract } from '../../domain/contract.ts'
import { givenText } from '../../domain/primitives.ts'
import { isTestIntegrity, needsRun, TEST_INTEGRITY, type Criterion } from '../../domain/criterion.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import { isTestFile } from '../../integrity/roles.ts'
import { attach, type Attachment } from '../../persistence/attachments.ts'
import { requireRevision } from '../../persistence/sidecar.ts'
import { confinePath } from '../../workspace/paths.ts'
import { compileJsonSchema } from '../../workspace/probes.ts'
import { listFiles } from '../../workspace/snapshot.ts'
import { inWorkspace } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, snapshotAttachments, storedSnapshot } from '../snapshots.ts'
import { followTask } from '../verdict/follow-task.ts'
import { loadTask } from '../verdict/task.ts'
import { definitionAttachments, testsAttachment } from '../integrity/test-baseline.ts'
import { describeWeakenings, standingWeakenings } from '../integrity/test-integrity.ts'
import { distinct, guarded, projectCriteria } from './project-criteria.ts'

interface Revision {
  expectedRevision?: number
  attachments?: Attachment[]
  /** Sees the contract as it is in the transaction, so that changes from two processes both survive. Undefined leaves it alone. */
  change(contract: Contract): Partial<Contract> | undefined
}

function reviseTask(
  ledger: Ledger,
  id: ContractId,
  { expectedRevision, attachments = [], change }: Revision,
): Promise<Contract> {
  return ledger.store.write(({ sql, sidecar }) => {
    const stored = sidecar.contract(id)
    requireRevision(`task ${id}`, stored.revision, expectedRevision ?? stored.revision)
    const changes = change(stored)
    if (!changes) return stored
    const revised = { ...stored, ...changes, revision: stored.revision + 1, updatedAt: Date.now() }
    if (revised.criteria.length > INPUT_LIMITS.criteriaPerTask + 1)
      throw new LedgerError('invalid-input', `a task has at most ${INPUT_LIMITS.criteriaPerTask} criteria`)
    sidecar.putContract(revised, stored.revision)
    for (const attachment of attachments) attach(sql, id, attachment)
    return sidecar.contract(id)
  })
}

/** Refuses what could never be checked, before anything is stored. */
export async function requireCheckable(criteria: readonly Criterion[], root: string): Promise<void> {
  for (const { specification } of criteria) {
    const path = specification.path ?? specification.reportPath
    if (root && typeof path === 'string') await confinePath(root, path)
    if (specification.kind === 'json-schema') await compileJsonSchema(specification.schema)
  }
}

export async function addCriterion(
  ledger: Ledger,
  contract: Contract,
  criterion: Criterion,
  expectedRevision?: number,
): Promise<Contract> {
  const root = contract.scope.workspaceRoot
  await requireCheckable([criterion], root)
  return reviseTask(ledger, contract.id, {
    expectedRevision,
    attachments: await definitionAttachments([criterion], root),
    change({ criteria, baseline }) {
      const same = criteria.find(({ id }) => id === criterion.id)
      // A person who names the agent's own check vouches for it.
      if (same)
        return same.addedBy === 'agent'
          ? { criteria: criteria.map((each) => (each === same ? criterion : each)) }
          : undefined
      const all = [...criteria.filter((each) => !isTestIntegrity(each)), criterion, ...criteria.filter(isTestIntegrity)]
      // With a check already there, a missing test-integrity is a person's choice.
      return { criteria: baseline?.fingerprint && !criteria.some(needsRun) ? guarded(all) : distinct(all) }
    },
  })
}

/** Replaces whole lists. A criterion that stays keeps its id, and so its evidence. */
export async function replaceDemands(
  ledger: Ledger,
  contract: Contract,
  demands: Partial<Pick<Contract, 'criteria' | 'constraints'>>,
  expectedRevision: number,
): Promise<Contract> {
  const root = contract.scope.workspaceRoot
  await requireCheckable(demands.criteria ?? [], root)
  return reviseTask(ledger, contract.id, {
    expectedRevision,
    attachments: await definitionAttachments(demands.criteria ?? [], root),
    change({ criteria, constraints, baseline }) {
      const next =
        demands.criteria?.map((criterion) => criteria.find(({ id }) => id === criterion.id) ?? criterion) ?? criteria
      return {
        criteria: demands.criteria && baseline?.fingerprint ? guarded(next) : distinct(next),
        constraints: demands.constraints ?? constraints,
      }
    },
  })
}

/** By id or its beginning, by command, or by description. */
export function findCriterion({ criteria }: Contract, typed: string): Criterion {
  const byName = criteria.filter((each) =>
    [each.id, each.description, each.specification.command, each.specification.providerId].includes(typed),
  )
  const [only, ...others] =
    byName.length > 0
      ? byName
      : criteria.filter(({ id }) => typed !== '' && (id.startsWith(typed) || id.startsWith(`olcr-${typed}`)))
  if (!only)
    throw new LedgerError(
      'criterion-not-found',
      `the task has no criterion "${oneLine(typed, 60)}". \`check list\` shows them.`,
    )
  if (others.length > 0)
    throw new LedgerError(
      'invalid-input',
      `"${oneLine(typed, 60)}" could mean ${listed([only, ...others].map(({ id }) => id))}. Give the id.`,
    )
  return only
}

export const removeCriterion = (
  ledger: Ledger,
  id: ContractId,
  typed: string,
  expectedRevision?: number,
): Promise<Contract> =>
  reviseTask(ledger, id, {
    expectedRevision,
    change(contract) {
      const removed = findCriterion(contract, typed)
      return {
        criteria: contract.criteria.filter((each) => each !== removed),
        removedCriteria: [...(contract.removedCriteria ?? []), { description: removed.description, at: Date.now() }],
      }
    },
  })

/** Accepts the weakenings that stand now, and no later one. */
export async function waive(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  typed: string,
  why: string,
  expectedRevision?: number,
): Promise<Contract> {
  const reason = oneLine(parseInput(givenText, why, 'the reason'))
  const { contract, evidence, isLive } = await followTask(ledger, await loadTask(ledger, id, place), place.programs)
  const criterion = findCriterion(contract, typed)
  if (!isTestIntegrity(criterion))
    throw new LedgerError(
      'invalid-input',
      `only ${TEST_INTEGRITY} and old-failures can be waived. \`check remove\` drops another criterion.`,
    )
  if (!isLive)
    throw new LedgerError(
      'invalid-input',
      "this task keeps its last verdict. Waive the change in the workspace's newest task.",
    )
  const now = await captureTask(ledger, contract, place.programs)
  if (!isSnapshot(now)) throw new LedgerError('evidence-missing', `the workspace cannot be read: ${now.problem}`)
  const standing = await standingWeakenings({ ledger, programs: place.programs, now }, contract, evidence)
  if (standing.length === 0)
    throw new LedgerError('invalid-input', 'there is nothing to waive: no test was removed, disabled or deselected.')
  const waiver = {
    criterionId: criterion.id,
    changes: standing.map(({ key }) => key),
    summary: inEnglish(describeWeakenings(standing)),
    summaryData: describeWeakenings(standing),
    reason,
    at: Date.now(),
  }
  return reviseTask(ledger, id, { expectedRevision, change: ({ waivers = [] }) => ({ waivers: [...waivers, waiver] }) })
}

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
