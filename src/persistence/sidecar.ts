import type { Contract } from '../domain/contract.ts'
import type { Disposition } from '../domain/disposition.ts'
import { LedgerError } from '../domain/errors.ts'
import type { Evidence } from '../domain/evidence.ts'
import type { ContractId } from '../domain/ids.ts'
import type { VerificationRun } from '../domain/verification-run.ts'
import type { Selection, Tables } from './tables.ts'

export function requireRevision(what: string, stored: number, expected: number): void {
  if (stored === expected) return
  throw new LedgerError(
    'contract-revision-conflict',
    `${what} is at revision ${stored}, not ${expected}: it was changed meanwhile`,
  )
}

/** The sidecar's rules, the same over either route: revisions are checked, and evidence and runs are never updated. */
export class Sidecar {
  readonly tables: Tables

  constructor(tables: Tables) {
    this.tables = tables
  }

  contract(id: string): Contract {
    const contract = this.tables.get('contracts', id)
    if (!contract) throw new LedgerError('contract-not-found', `there is no task ${id}`)
    return contract
  }

  /** Newest first. */
  contracts(selection: Omit<Selection, 'newestFirst'> = {}): Contract[] {
    return this.tables.select('contracts', { ...selection, newestFirst: true }).map(([, row]) => row)
  }

  /** `expectedRevision` is 0 for a new contract. */
  putContract(contract: Contract, expectedRevision: number): void {
    requireRevision(`task ${contract.id}`, this.tables.get('contracts', contract.id)?.revision ?? 0, expectedRevision)
    this.tables.put('contracts', contract.id, contract)
  }

  disposition(id: ContractId): Disposition | undefined {
    return this.tables.get('dispositions', id)
  }

  putDisposition(disposition: Disposition, expectedRevision: number): void {
    requireRevision(
      `the disposition of ${disposition.contractId}`,
      this.disposition(disposition.contractId)?.revision ?? 0,
      expectedRevision,
    )
    this.tables.put('dispositions', disposition.contractId, disposition)
  }

  /** Oldest first, from the time `since` on. */
  evidence(id: ContractId, since?: number): Evidence[] {
    return this.tables.select('evidence', { where: ['contract_id', id], since }).map(([, row]) => row)
  }

  /** Only what checks and tests showed, which is a small part of a task's evidence. Oldest first. */
  evidenceOfRuns(id: ContractId): Evidence[] {
    const rows = this.tables.select('evidence', { where: ['contract_id', id], having: ['checkRun', 'testRun'] })
    return rows.map(([, row]) => row)
  }

  /** False if the id is taken: the first row stays. */
  addEvidence(evidence: Evidence): boolean {
    if (this.tables.get('evidence', evidence.id)) return false
    this.tables.put('evidence', evidence.id, evidence)
    return true
  }

  /** Oldest first. */
  runs(id: ContractId): VerificationRun[] {
    return this.tables.select('verification_runs', { where: ['contract_id', id] }).map(([, row]) => row)
  }

  latestRun(id: ContractId): VerificationRun | undefined {
    return this.tables.select('verification_runs', { where: ['contract_id', id], newestFirst: true, limit: 1 })[0]?.[1]
  }

  addRun(run: VerificationRun): boolean {
    if (this.tables.get('verification_runs', run.id)) return false
    this.tables.put('verification_runs', run.id, run)
    return true
  }
}
