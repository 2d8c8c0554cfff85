import type { Transaction } from '../../persistence/store.ts'

/** In the order of `ids`. A purged finding is left out. */
export function describeFindings({ sql }: Transaction, ids: readonly string[]): { id: string; statement: string }[] {
  return ids.flatMap(
    (id) => sql.get<{ id: string; statement: string }>('SELECT id, statement FROM findings WHERE id = ?', id) ?? [],
  )
}
