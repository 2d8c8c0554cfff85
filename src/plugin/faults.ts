import { isInfrastructureFault, toLedgerError, type LedgerError } from '../domain/errors.ts'
import { redactSecrets } from '../domain/redaction.ts'
import { oneLine } from '../domain/wording.ts'
import { faultKind } from '../persistence/fault-kind.ts'
import { PLUGIN_NAME } from './host/messages.ts'

/** The host's logger prints nothing, in either profile. */
export function tell(line: string): void {
  process.stderr.write(`${PLUGIN_NAME}: ${oneLine(redactSecrets(line))}\n`)
}

const passesByItself = (error: LedgerError): boolean => ['locked', 'full'].includes(faultKind(error))

/** Keeps our faults from the host, and turns the ledger off at one that needs repair. */
export class Faults {
  off: LedgerError | undefined
  readonly #told = new Set<string>()

  readonly report = (caught: unknown): void => {
    const error = toLedgerError(caught)
    // After a shutdown, or for a task that was deleted meanwhile, nothing is wrong.
    if (error.code === 'plugin-disposed' || error.code === 'contract-not-found' || this.#told.has(error.message)) return
    this.#told.add(error.message)
    const lasts = isInfrastructureFault(error) && !passesByItself(error)
    if (lasts) this.off ??= error
    tell(
      `${error.code}: ${error.message}. ${lasts ? 'The ledger is off until the host restarts; `outcome doctor` says what to do.' : 'The host goes on.'}`,
    )
  }

  readonly guard = async <T>(work: () => Promise<T>): Promise<T | undefined> => {
    try {
      return this.off ? undefined : await work()
    } catch (error) {
      this.report(error)
      return undefined
    }
  }
}
