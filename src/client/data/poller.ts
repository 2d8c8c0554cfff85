import type { SessionState } from '../../service/web/protocol.ts'
import { Cell } from './cell.ts'
import { ask, type Trouble } from './channel.ts'

const POLL_MS = 1_000
const PENDING_MS = 100
const LONGEST_RETRY_MS = 8_000
const GIVE_UP_MS = 15_000

export interface Polled {
  state?: SessionState
  /** Then `state` is the last that was known. */
  failure?: Trouble
}

/** Follows one session for all that show it on this page, while any does and the page is visible. */
export class Poller {
  readonly polled = new Cell<Polled>({})
  readonly #sessionId: string
  #users = 0
  #tag: string | undefined
  #failures = 0
  #timer: ReturnType<typeof setTimeout> | undefined
  #queue: Promise<void> = Promise.resolve()

  constructor(sessionId: string) {
    this.#sessionId = sessionId
  }

  /** Gives the function that ends this use. */
  use(): () => void {
    if (this.#users++ === 0) {
      document.addEventListener('visibilitychange', this.#wake)
      this.#wake()
    }
    return () => {
      if (--this.#users > 0) return
      document.removeEventListener('visibilitychange', this.#wake)
      clearTimeout(this.#timer)
      // A verdict from an earlier visit may no longer hold.
      this.#tag = undefined
      this.polled.set({})
    }
  }

  /** Resolves once the state is at least as new as this call. */
  refresh(): Promise<void> {
    return (this.#queue = this.#queue.then(async () => {
      clearTimeout(this.#timer)
      while (this.#isWanted() && (await this.#poll())) await new Promise((resolve) => setTimeout(resolve, PENDING_MS))
      if (this.#isWanted())
        this.#timer = setTimeout(this.#wake, Math.min(POLL_MS * 2 ** this.#failures, LONGEST_RETRY_MS))
    }))
  }

  readonly #wake = (): void => void this.refresh()

  #isWanted(): boolean {
    return this.#users > 0 && !document.hidden
  }

  /** True if the host is still working out a newer state. */
  async #poll(): Promise<boolean> {
    const { reply, failure } = await ask(
      'poll',
      { sessionId: this.#sessionId, tag: this.#tag },
      AbortSignal.timeout(GIVE_UP_MS),
    )
    if (this.#users === 0) return false
    this.#failures = failure ? this.#failures + 1 : 0
    if (failure) {
      this.#tag = undefined
      this.polled.set({ state: this.polled.get().state, failure })
    } else if (reply.state) {
      this.#tag = reply.tag
      this.polled.set({ state: reply.state })
    }
    return reply?.pending === true
  }
}

const pollers = new Map<string, Poller>()

export function pollerOf(sessionId: string): Poller {
  const poller = pollers.get(sessionId) ?? new Poller(sessionId)
  pollers.set(sessionId, poller)
  return poller
}
