// The runs of checks that the outcome ledger observed, as sources of findings.
import { relative } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import type { CheckRun, Evidence } from '../../domain/evidence.ts'
import { derivedId, type CitedRun, type Source } from '../../domain/findings/records.ts'
import { digestOf } from '../../domain/ids.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import { findRepository } from '../../workspace/repository.ts'

export type CheckEvidence = Evidence & { checkRun: CheckRun }

export function commandOf({ criteria }: Contract, { criterionId }: Evidence): string | undefined {
  const specification = criteria.find(({ id }) => id === criterionId)?.specification
  return specification && 'command' in specification && typeof specification.command === 'string'
    ? specification.command
    : undefined
}

/** One command in one folder of a project is one check, in whichever task or worktree it runs. */
function runOf(contract: Contract, evidence: CheckEvidence): CitedRun {
  const { workspaceRoot } = contract.scope
  const folder = relative(findRepository(workspaceRoot)?.top ?? workspaceRoot, workspaceRoot)
  const { outcome, narrowed = false, commandDigest } = evidence.checkRun
  const check = digestOf([folder, commandOf(contract, evidence) ?? evidence.criterionId]).slice(0, 16)
  return {
    check,
    line: commandDigest.slice(0, 16),
    outcome,
    narrowed,
    fingerprint: evidence.workspaceState.fingerprint,
  }
}

export const excerptOfRun = (run: Pick<CheckRun, 'outcome' | 'reason' | 'reasonData'>): Reason =>
  reason('cited-run', { outcome: run.outcome, why: storedReason(run.reasonData, run.reason) })

/** `repeats` is the cited run that this one is held against. */
export function sourceOfRun(
  contract: Contract,
  evidence: CheckEvidence,
  now: string,
  repeats?: string,
): Source & { metadata: { run: CitedRun } } {
  const run = runOf(contract, evidence)
  const excerpt = excerptOfRun(evidence.checkRun)
  return {
    id: derivedId('source', evidence.id, repeats ?? ''),
    sourceKind: 'test_result',
    sourceRef: evidence.checkRun.commandLabel,
    locator: contract.id,
    revision: run.fingerprint ?? null,
    excerpt: inEnglish(excerpt),
    contentHash: null,
    capturedAt: new Date(evidence.observedAt).toISOString(),
    metadata: { located: true, run, repeats, wordings: { excerpt } },
    createdAt: now,
  }
}
