import type { LedgerError } from '../../domain/errors.ts'
import { faultKind } from '../../persistence/fault-kind.ts'
import type { Ledger } from '../ledger.ts'
import { newestBackup } from './backup.ts'

function forDamage(ledger: Ledger, { message }: LedgerError): string {
  const { files } = ledger.store
  if (message.startsWith(files.lock)) return `Stop every DSH host and delete ${files.lock}. It holds no data.`
  if (!message.startsWith(ledger.home)) return 'Install dsh-outcome-ledger again, with the Node that runs it.'
  if (message.includes('ENOTDIR')) return 'Point DSH_HOME at a folder, or move the file that stands in the way.'
  const backup = newestBackup(ledger)
  const repair = message.startsWith(files.json)
    ? 'Or correct the file in an editor.'
    : "The sqlite3 program's .recover may save rows from a copy."
  return `Stop every DSH host, then run \`outcome restore ${backup ?? 'FOLDER'}\`${backup ? '' : ' if you have a backup'}. ${repair} To start afresh, move the file elsewhere.`
}

/** What a person can do about a fault of storage. */
export function remedyFor(ledger: Ledger, fault: LedgerError): string {
  switch (faultKind(fault)) {
    case 'locked':
      return 'End the program that holds it, such as a database browser or a suspended host. Running hosts then catch up by themselves.'
    case 'full':
      return 'Free some disk space. Running hosts then catch up by themselves.'
    case 'read-only':
      return `Give yourself write access to the file and to all of ${ledger.store.files.folder}, then restart DSH.`
    case 'version':
      return 'Use the release of dsh-outcome-ledger that wrote it, or a later one, in every profile and for the binary. Or `outcome restore` an earlier backup.'
    case 'damaged':
      return forDamage(ledger, fault)
  }
}
