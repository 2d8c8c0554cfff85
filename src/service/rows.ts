import type { Contract } from '../domain/contract.ts'
import type { Evidence, Sensitivity } from '../domain/evidence.ts'
import type { Fact } from '../domain/fact.ts'
import { evidenceIdOf } from '../domain/ids.ts'
import type { TestRun } from '../domain/test-run.ts'
import { VERSION } from '../domain/version.ts'
import { attach, type Attachment } from '../persistence/attachments.ts'
import { citesTestRuns } from '../persistence/findings/presence.ts'
import type { Transaction } from '../persistence/store.ts'
import { reactToCheckRun } from './finding-journal/check-flips.ts'
import { forgetFixedFailures, projectKeyOf } from './project-memory.ts'

const SENSITIVITY: Partial<Record<Fact['kind'], Sensitivity>> = {
  command: 'confidential',
  'file-state': 'confidential',
  'user-confirmation': 'personal-data',
  turn: 'public',
  usage: 'public',
}

export type RowDetails = Pick<Evidence, 'source' | 'fact'> &
  Partial<
    Pick<
      Evidence,
      | 'criterionId'
      | 'sourceRef'
      | 'observedAt'
      | 'workspaceState'
      | 'strength'
      | 'sensitivity'
      | 'checkRun'
      | 'testRun'
      | 'ran'
      | 'toolRuns'
      | 'builds'
    >
  >

export function evidenceRow(contract: Pick<Contract, 'id' | 'revision'>, details: RowDetails): Evidence {
  const { criterionId, source, sourceRef, fact, checkRun, testRun, ran, toolRuns, builds } = details
  return {
    schemaVersion: 1,
    id: evidenceIdOf(contract.id, criterionId, fact),
    contractId: contract.id,
    criterionId,
    source,
    sourceRef,
    observedAt: details.observedAt ?? Date.now(),
    workspaceState: details.workspaceState ?? { epoch: 0 },
    fact,
    strength: details.strength ?? 'strong',
    sensitivity: details.sensitivity ?? SENSITIVITY[fact.kind] ?? 'internal',
    contractRevision: contract.revision,
    verifierVersion: VERSION,
    checkRun,
    testRun,
    ran,
    toolRuns,
    builds,
  }
}

/** Evidence with the snapshots that it refers to. They are stored together. */
export interface Proof {
  evidence: Evidence[]
  attachments: Attachment[]
  /** The test runs among the evidence, as far as they can show that a known failure is fixed. */
  testRuns?: TestRun[]
}

export function storeProof(
  transaction: Transaction,
  contract: Contract,
  { evidence, attachments, testRuns = [] }: Proof,
): void {
  const byPerson = evidence.some(({ testRun }) => testRun?.startedBy === 'person')
  if (testRuns.length > 0) forgetFixedFailures(transaction.sql, projectKeyOf(contract), testRuns, byPerson)
  for (const attachment of attachments) attach(transaction.sql, contract.id, attachment)
  for (const row of evidence) {
    const isNew = transaction.sidecar.addEvidence(row)
    if (isNew && row.checkRun && citesTestRuns(transaction.sql)) reactToCheckRun(transaction, contract, row)
  }
}
