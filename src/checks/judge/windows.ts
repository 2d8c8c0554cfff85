import { reason } from '../../domain/reasons/reason.ts'
import { isSpawnRefusal, whyNotStarted } from '../shell/powershell/output.ts'
import type { Observed } from './observe.ts'
import type { Trouble } from './trouble.ts'

const errorCode = 'verification-command-failed'

/** The sandbox stopped every test, or is the cause of each failure. */
function wasRefused({ lines, reports, counts, failure, own }: Observed): boolean {
  if (!(failure || own.result !== 'passed') || !lines.some(isSpawnRefusal)) return false
  const failed = reports.flatMap(({ results }) => results).filter(({ status }) => status === 'failed')
  const allKnown = failed.length > 0 && failed.length >= (counts.failed ?? 0)
  return !counts.passed || (allKnown && failed.every(({ cause }) => isSpawnRefusal(cause)))
}

/** Windows or PowerShell kept the check from running. No exit code tells this from a failure, and it may even be 0. */
export function troubleOnWindows(observed: Observed): Trouble | undefined {
  if (wasRefused(observed)) return { reason: reason('windows-spawn-refused'), errorCode }
  const { lines, own, failure, reports, inPowershell } = observed
  const ran =
    failure || own.result === 'passed' || (!inPowershell && reports.some(({ summaries }) => summaries.length > 0))
  const why = ran ? undefined : whyNotStarted(lines)
  return why && { reason: why, errorCode }
}
