import type { Contract } from '../../domain/contract.ts'
import { runIdOf } from '../../domain/ids.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import type { Transaction } from '../../persistence/store.ts'
import { branchAt } from '../../workspace/branch.ts'
import { storeProof } from '../rows.ts'
import type { Judgement } from './judge.ts'

export interface Occasion {
  source: VerificationRun['source']
  startedAt: number
  /** Names an occasion that may be replayed, such as a turn's end. */
  key?: string
  turn?: number
}

export function recordRun(
  transaction: Transaction,
  contract: Contract,
  { verdict, probes, fingerprint, contract: judged, keptBranch }: Judgement,
  occasion: Occasion,
): VerificationRun {
  const { sidecar } = transaction
  const run: VerificationRun = {
    schemaVersion: 1,
    id: runIdOf(contract.id, occasion.key ?? sidecar.tables.count('verification_runs', ['contract_id', contract.id])),
    contractId: contract.id,
    contractRevision: contract.revision,
    // The newest run is the task's verdict, also when the clock has been set back.
    startedAt: Math.max(occasion.startedAt, sidecar.latestRun(contract.id)?.startedAt ?? 0),
    finishedAt: Date.now(),
    results: verdict.results,
    status: verdict.status,
    labelStrength: verdict.labelStrength,
    reasons: verdict.reasons,
    reasonData: verdict.reasonData,
    changes: verdict.changes,
    notes: verdict.notes,
    branch: judged ? branchAt(judged.scope.workspaceRoot) : keptBranch,
    turn: occasion.turn,
    source: occasion.source,
    fingerprint,
  }
  // A task that was deleted meanwhile stays deleted.
  sidecar.contract(contract.id)
  storeProof(transaction, contract, { evidence: probes, attachments: [] })
  sidecar.addRun(run)
  return run
}
