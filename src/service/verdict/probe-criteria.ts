import type { Contract } from '../../domain/contract.ts'
import { criterionResult, type CriterionResult } from '../../domain/criterion-result.ts'
import type { Criterion, Specification } from '../../domain/criterion.ts'
import { toLedgerError, type ErrorCode } from '../../domain/errors.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Fact } from '../../domain/fact.ts'
import { impliedOutcome } from '../../domain/implied-outcome.ts'
import { nameOf } from '../../domain/rules/judge-evidence.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { reason, sentenceOf, verbatim, type Reason } from '../../domain/reasons/reason.ts'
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
  /** Every path that differs from the baseline, committed or not; or why that is not known. */
  changedPaths(): Promise<string[] | Reason>
}

async function probe(specification: ProbeSpecification, { contract, changedPaths }: ProbeSite): Promise<Fact | Reason> {
  if (!contract.scope.workspaceRoot) return reason('workspace-none')
  if (specification.kind !== 'git-scope') return probeFile(contract.scope.workspaceRoot, specification)
  const { allowedPrefixes, forbiddenPrefixes } = specification
  const paths = await changedPaths()
  if (!Array.isArray(paths)) return paths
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
  const impossible = (cause: Reason, code: ErrorCode = 'evidence-missing'): { result: CriterionResult } => ({
    result: criterionResult(criterion, 'unknown', reason('check-impossible', { check: nameOf(criterion), cause }), {
      code,
    }),
  })
  let fact: Fact | Reason
  try {
    fact = await probe(criterion.specification, site)
  } catch (caught) {
    const { code, message } = toLedgerError(caught)
    const cause = verbatim(message.replaceAll(`${site.contract.scope.workspaceRoot}/`, ''))
    return impossible(cause, code === 'unknown' ? undefined : code)
  }
  if (!('kind' in fact)) return impossible(fact as Reason)

  const workspaceState = { epoch: 0, fingerprint: site.fingerprint }
  const row = evidenceRow(site.contract, { criterionId: criterion.id, source: 'verifier', fact, workspaceState })
  const { outcome, reason: why } = impliedOutcome(criterion.specification, fact) ?? {
    outcome: 'unknown',
    reason: reason('fact-no-regular-file', { description: criterion.description }),
  }
  const details = {
    pass: { strength: 'strong' },
    fail: { code: 'criterion-failed' },
    unknown: { code: 'evidence-missing' },
  } as const
  return {
    row,
    result: criterionResult(criterion, outcome, sentenceOf(why), { evidenceIds: [row.id], ...details[outcome] }),
  }
}
