import { reason } from '../../domain/reasons/reason.ts'
import { programOf, stepsOf } from '../shell/flow.ts'
import { isSpawnRefusal, whyNotStarted } from '../shell/powershell/output.ts'
import type { Attempt } from './attempt.ts'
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

/** Where the sandbox does not let `npm.ps1` start Node, it prints nothing and exits with 0. */
function silentShim({ line, workers }: Attempt, { lines, own }: Observed): string | undefined {
  const steps = stepsOf(line)
  const echoes = steps.filter((step) => programOf(step) === 'echo' && step.powershell && step.out.kind === 'shown')
  const printed = lines.filter((each) => each !== '' && each !== '(no output)')
  if (own.result !== 'passed' || printed.length > echoes.length) return undefined
  const starters = steps.filter((step) => stepsOf(step).some((inner) => workers.includes(inner)))
  return starters.map(({ powershell }) => (powershell?.kind === 'program' ? powershell.shim : undefined)).find(Boolean)
}

/** Windows or PowerShell kept the check from running. No exit code tells this from a failure, and it may even be 0. */
export function troubleOnWindows(attempt: Attempt, observed: Observed): Trouble | undefined {
  if (wasRefused(observed)) return { reason: reason('windows-spawn-refused'), errorCode }
  const shim = silentShim(attempt, observed)
  if (shim) return { reason: reason('windows-silent-shim', { name: shim }), errorCode }
  const { lines, own, failure, reports, inPowershell } = observed
  const ran =
    failure || own.result === 'passed' || (!inPowershell && reports.some(({ summaries }) => summaries.length > 0))
  const why = ran ? undefined : whyNotStarted(lines)
  return why && { reason: why, errorCode }
}
