import type { Contract } from '../../domain/contract.ts'
import type { Criterion, Specification } from '../../domain/criterion.ts'
import { toLedgerError } from '../../domain/errors.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Fact } from '../../domain/fact.ts'
import { impliedOutcome } from '../../domain/implied-outcome.ts'
import { nameOf } from '../../domain/judge-evidence.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { CriterionResult } from '../../domain/verification-run.ts'
import { sentence } from '../../domain/wording.ts'
import { probeFile, type FileSpecification } from '../../workspace/probes.ts'
import { isUnder } from '../../workspace/task-scope.ts'
import { evidenceRow } from '../rows.ts'

type ProbeSpecification = FileSpecification | Extract<Specification, { kind: 'git-scope' }>

/** Whether looking at the workspace decides it, with no command run. */
export const isProbe = (criterion: Criterion): criterion is Criterion & { specification: ProbeSpecification } =>
  ['file-exists', 'file-absent', 'file-digest', 'json-schema', 'git-scope'].includes(criterion.specification.kind)

export interface ProbeSite {
  contract: Contract
  fingerprint: string | undefined
  /** Every path that differs from the baseline, committed or not. Throws if that is not known. */
  changedPaths(): Promise<string[]>
}

async function probe(specification: ProbeSpecification, { contract, changedPaths }: ProbeSite): Promise<Fact> {
  if (!contract.scope.workspaceRoot) throw new Error('the task has no workspace')
  if (specification.kind !== 'git-scope') return probeFile(contract.scope.workspaceRoot, specification)
  const { allowedPrefixes, forbiddenPrefixes } = specification
  const paths = await changedPaths()
  const violations = paths.filter(
    (path) =>
      forbiddenPrefixes.some((prefix) => isUnder(path, prefix)) ||
      (allowedPrefixes.length > 0 && !allowedPrefixes.some((prefix) => isUnder(path, prefix))),
  )
  return {
    kind: 'git-scope',
    changedPaths: paths.slice(0, RUN_LIMITS.pathsInFact),
    violations: violations.slice(0, RUN_LIMITS.pathsInFact),
  }
}

/** Looks now. The row is stored only if the verdict is recorded. */
export async function probeCriterion(
  criterion: Criterion & { specification: ProbeSpecification },
  site: ProbeSite,
): Promise<{ result: CriterionResult; row?: Evidence }> {
  const base = { criterionId: criterion.id, evidenceIds: [], staleEvidenceIds: [], conflict: false }
  try {
    const fact = await probe(criterion.specification, site)
    const row = evidenceRow(site.contract, {
      criterionId: criterion.id,
      source: 'verifier',
      fact,
      workspaceState: { epoch: 0, fingerprint: site.fingerprint },
    })
    const { outcome, reason } = impliedOutcome(criterion.specification, fact) ?? {
      outcome: 'unknown',
      reason: `${criterion.description}: it is no regular file`,
    }
    const detail =
      outcome === 'pass'
        ? { strength: 'strong' as const }
        : { code: outcome === 'fail' ? ('criterion-failed' as const) : ('evidence-missing' as const) }
    return { row, result: { ...base, evidenceIds: [row.id], status: outcome, note: sentence(reason), ...detail } }
  } catch (caught) {
    const { code, message } = toLedgerError(caught)
    const cause = message.replaceAll(`${site.contract.scope.workspaceRoot}/`, '')
    return {
      result: {
        ...base,
        status: 'unknown',
        code: code === 'unknown' ? 'evidence-missing' : code,
        note: `${nameOf(criterion)} cannot be checked: ${sentence(cause)}`,
      },
    }
  }
}
