import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { Failure } from '../../service/web/cards.ts'
import type { Checking } from '../../service/web/protocol.ts'
import { failureOf } from './failure.ts'

/** How long a page is told how a run ended. */
const END_SHOWN_MS = 30_000

interface Job {
  sessionId: string | undefined
  checking: Checking
  stop: AbortController
}

/** Checks that a page has started. They outlive its request, and every page follows them by polling. */
export class CheckJobs {
  readonly #jobs = new Map<string, Job>()

  /** Those that this session's pages show: started there, or for its task. */
  shownIn(sessionId: string | undefined, contractId: string | undefined): Checking | undefined {
    return (this.#jobs.get(contractId ?? '') ?? this.#jobs.values().find((job) => job.sessionId === sessionId))
      ?.checking
  }

  start(
    sessionId: string | undefined,
    { contractId, deep }: Pick<Checking, 'contractId' | 'deep'>,
    run: (signal: AbortSignal, progress: (text: string, data?: Reason) => void) => Promise<unknown>,
  ): void {
    if (this.#jobs.get(contractId)?.checking.running)
      throw new ExplainedError('contract-revision-conflict', reason('checks-running'))
    const job: Job = { sessionId, checking: { contractId, deep, running: true }, stop: new AbortController() }
    const forget = (): void => {
      if (this.#jobs.get(contractId) === job) this.#jobs.delete(contractId)
    }
    this.#jobs.set(contractId, job)
    const end = (failure?: Failure): void => {
      job.checking = { contractId, deep, running: false, failure }
      if (job.stop.signal.aborted) forget()
      else setTimeout(forget, END_SHOWN_MS).unref()
    }
    void run(job.stop.signal, (_, progress) => {
      job.checking = { ...job.checking, progress }
    }).then(
      () => end(),
      (error: unknown) => end(failureOf(error)),
    )
  }

  stop(contractId: string): void {
    this.#jobs.get(contractId)?.stop.abort()
  }

  stopAll(): void {
    for (const contractId of this.#jobs.keys()) this.stop(contractId)
  }
}
