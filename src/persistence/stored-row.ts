import type { Contract } from '../domain/contract.ts'
import { storedSpecification } from '../domain/criterion.ts'
import { asStored, redactSecretsIn } from '../domain/redaction.ts'
import type { Row, Table } from './schema.ts'

function storedContract(contract: Contract): Contract {
  const stored = asStored(contract)
  // A row that is no contract is for its schema to refuse.
  if (!Array.isArray(stored.criteria)) return stored
  return {
    ...stored,
    constraints: redactSecretsIn(stored.constraints),
    criteria: stored.criteria.map((criterion, index) => {
      const given = contract.criteria[index]?.specification
      return given ? { ...criterion, specification: storedSpecification(given) } : criterion
    }),
  }
}

/** Every row of the sidecar passes through this on its way into either route, so no caller need redact. */
export const storedRow = <T extends Table>(table: T, row: Row<T>): Row<T> =>
  table === 'contracts' ? (storedContract(row as Contract) as Row<T>) : asStored(row)
