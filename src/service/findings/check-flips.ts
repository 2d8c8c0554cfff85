import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Transaction } from '../../persistence/store.ts'

export function reactToCheckRun(_transaction: Transaction, _contract: Contract, _evidence: Evidence): void {}
