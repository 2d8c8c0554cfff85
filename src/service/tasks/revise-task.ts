import type { Contract } from '../../domain/contract.ts'
import { isTestIntegrity, needsRun, type Criterion } from '../../domain/criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import { attach, type Attachment } from '../../persistence/attachments.ts'
import { requireRevision } from '../../persistence/sidecar.ts'
import { confinePath } from '../../workspace/paths.ts'
import { compileJsonSchema } from '../../workspace/probes.ts'
import type { Ledger } from '../ledger.ts'
import { definitionAttachments } from '../integrity/test-baseline.ts'
import { distinct, guarded } from './project-criteria.ts'

interface Revision {
  expectedRevision?: number
  attachments?: Attachment[]
  /** Sees the contract as it is in the transaction, so that changes from two processes both survive. Undefined leaves it alone. */
  change(contract: Contract): Partial<Contract> | undefined
}

export function reviseTask(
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
