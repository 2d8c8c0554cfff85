import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { ExplainedError } from '../domain/reasons/explained-error.ts'
import { reason } from '../domain/reasons/reason.ts'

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
    if (this.signal?.aborted) throw new ExplainedError('turn-aborted', reason('workspace-cancelled'))
    if (performance.now() <= this.#deadline) return
    const seconds = WORKSPACE_LIMITS.snapshotTimeoutMs / 1000
    throw new ExplainedError('verification-timeout', reason('workspace-too-slow', { seconds }))
  }
}
