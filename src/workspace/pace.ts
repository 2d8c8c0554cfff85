import { LedgerError } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'

/** Shares the event loop during a long stretch of synchronous work, and ends that work on time. Use as `if (pace.due) await pace.rest()`. */
export class Pace {
  readonly signal: AbortSignal | undefined
  readonly #deadline = performance.now() + WORKSPACE_LIMITS.snapshotTimeoutMs
  #rested = performance.now()

  constructor(signal?: AbortSignal) {
    this.signal = signal
  }

  get due(): boolean {
    return performance.now() - this.#rested > WORKSPACE_LIMITS.busyMs
  }

  async rest(): Promise<void> {
    await new Promise((resolve) => {
      setImmediate(resolve)
    })
    this.#rested = performance.now()
    this.check()
  }

  check(): void {
    if (this.signal?.aborted) throw new LedgerError('turn-aborted', 'reading the workspace was cancelled')
    if (performance.now() > this.#deadline) {
      throw new LedgerError(
        'verification-timeout',
        `reading the workspace took more than ${WORKSPACE_LIMITS.snapshotTimeoutMs / 1000} s`,
      )
    }
  }
}
