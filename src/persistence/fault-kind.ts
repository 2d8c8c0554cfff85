import { LedgerError } from '../domain/errors.ts'
import { Busy } from './sql.ts'

export type FaultKind = 'locked' | 'full' | 'read-only' | 'version' | 'damaged'

/** What a fault of storage calls for: waiting, room, permission, another release, or a backup. */
export function faultKind({ code, cause }: LedgerError): FaultKind {
  if (cause instanceof Busy) return 'locked'
  if (code === 'schema-version-unsupported') return 'version'
  const system = String((cause as { code?: unknown } | undefined)?.code)
  // SQLite reports a quota or a file size limit as a failed write.
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|SHMOPEN|TRUNCATE))$/.test(system)) return 'full'
  return /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN|PERM))/.test(system) ? 'read-only' : 'damaged'
}

/** Whether the home may still be read. */
export const stopsOnlyWriting = (error: unknown): boolean =>
  error instanceof LedgerError && ['full', 'read-only'].includes(faultKind(error))
