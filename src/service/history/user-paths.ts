import { join } from 'node:path'
import { LedgerError } from '../../domain/errors.ts'
import type { UserPath } from '../../persistence/out-file.ts'
import { isWithin, realPathOf } from '../../workspace/paths.ts'
import type { Ledger } from '../ledger.ts'

/** Where a file may be written: through links, and never over the ledger or a session log. `path` is absolute. */
export async function outputPath({ home, store }: Ledger, path: string, label: string): Promise<UserPath> {
  if (label.trim() === '') throw new LedgerError('invalid-input', 'the path is empty.')
  const real = await realPathOf(path)
  const guarded = await Promise.all(
    [store.files.folder, store.files.json, join(home, 'sessions')].map((each) => realPathOf(each)),
  )
  if (guarded.some((each) => isWithin(each, real)))
    throw new LedgerError(
      'policy-denied',
      `${label} belongs to the ledger or to the session logs. Choose another place.`,
    )
  return { path: real, label }
}
