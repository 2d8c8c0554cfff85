import type { Contract } from '../domain/contract.ts'
import type { Disposition } from '../domain/disposition.ts'
import type { Evidence } from '../domain/evidence.ts'
import type { Verdict } from '../domain/verification-run.ts'

/** A task with its last recorded verdict. No workspace is looked at, so the same ledger always gives the same one. */
export interface PastTask {
  contract: Contract
  evidence: Evidence[]
  disposition: Disposition | undefined
  verdict: Verdict
}

/** The specification's rule: a strong or medium label, and no conflict. */
export const isTrainingCandidate = ({ labelStrength, results }: Verdict): boolean =>
  (labelStrength === 'strong' || labelStrength === 'medium') && !results.some(({ conflict }) => conflict)

export const zeroCounts = <Key extends string>(keys: readonly Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>
