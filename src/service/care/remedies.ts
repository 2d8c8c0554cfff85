import type { LedgerError } from '../../domain/errors.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { faultKind } from '../../persistence/fault-kind.ts'
import type { Ledger } from '../ledger.ts'
import { newestBackup } from './backup.ts'

function forDamage(ledger: Ledger, { message }: LedgerError): Reason {
  const { files } = ledger.store
  if (message.startsWith(files.lock)) return reason('remedy-lock', { file: files.lock })
  if (!message.startsWith(ledger.home)) return reason('remedy-install')
  if (message.includes('ENOTDIR')) return reason('remedy-home')
  return reason('remedy-restore', { backup: newestBackup(ledger), isJson: message.startsWith(files.json) })
}

/** What a person can do about a fault of storage. */
export function remedyFor(ledger: Ledger, fault: LedgerError): Reason {
  const kind = faultKind(fault)
  if (kind === 'damaged') return forDamage(ledger, fault)
  if (kind === 'read-only') return reason('remedy-read-only', { folder: ledger.store.files.folder })
  return reason(`remedy-${kind}`)
}
