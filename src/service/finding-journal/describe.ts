import { dataBehind } from '../../domain/findings/wording.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { evidenceOf, findingById } from '../../persistence/findings/tables.ts'
import type { Transaction } from '../../persistence/store.ts'

/** In the order of `ids`. A purged finding is left out. Only one that the ledger wrote itself has `statementData`. */
export function describeFindings(
  { sql }: Pick<Transaction, 'sql'>,
  ids: readonly string[],
): { id: string; statement: string; statementData?: Reason }[] {
  return ids
    .flatMap((id) => findingById(sql, id) ?? [])
    .map(({ id, statement }) => {
      const statementData = dataBehind(statement, evidenceOf(sql, id)[0]?.source.metadata.wordings?.statement)
      return { id, statement, ...(statementData && { statementData }) }
    })
}
