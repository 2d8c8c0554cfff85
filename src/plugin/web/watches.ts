import { setTimeout as sleep } from 'node:timers/promises'
import { digestOf } from '../../domain/ids.ts'
import type { SessionState } from '../../service/web/protocol.ts'
import { ledgerVersion, sessionState } from '../../service/web/session-state.ts'
import type { Runtime } from '../runtime.ts'
import type { SessionReader } from './readers.ts'

/** Between two looks at a workspace. A large one rests longer, so that watching takes about a tenth of the time at most. */
const LOOK_EVERY_MS = 2_000
const REST_PER_WORK = { unwritten: 10, written: 3 }
const LONGEST_REST_MS = 30_000
/** A browser has six connections for all its pages, so a poll never waits longer. */
const LONGEST_WAIT_MS = 250
const FORGET_AFTER_MS = 60_000

interface Watch {
  result?: { state: SessionState; digest: string } | { error: unknown }
  work?: Promise<void>
  endedAt: number
  tookMs: number
  /** Of `Watches`, when the work behind `result` began. */
  generation?: number
  inSandbox: boolean
}

export interface Watched {
  state?: SessionState
  digest?: string
  pending: boolean
}

/** Each watched session's state, worked out once for all its pages. Nothing happens between polls. */
export class Watches {
  readonly #runtime: Runtime
  readonly #watches = new Map<string, Watch>()
  #generation = 0

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  /** A person has acted, and must see the effect without any rest. */
  expire(): void {
    this.#generation++
  }

  async read(reader: SessionReader): Promise<Watched> {
    const watch = this.#watchOf(reader)
    if (await this.#isDue(watch, reader))
      watch.work ??= this.#renew(watch, reader).finally(() => {
        watch.work = undefined
      })
    if (watch.work) await Promise.race([watch.work, sleep(LONGEST_WAIT_MS, undefined, { ref: false })])
    if (watch.result && 'error' in watch.result) throw watch.result.error
    return { ...watch.result, pending: watch.generation !== this.#generation }
  }

  #watchOf({ place: { sessionId = '' }, inSandbox }: SessionReader): Watch {
    const known = this.#watches.get(sessionId)
    // Once the host has the session live, its messages can be read.
    if (known && (known.inSandbox || !inSandbox) && (known.work || performance.now() - known.endedAt < FORGET_AFTER_MS))
      return known
    for (const [id, { work, endedAt }] of this.#watches)
      if (!work && performance.now() - endedAt >= FORGET_AFTER_MS) this.#watches.delete(id)
    const watch = { endedAt: performance.now(), tookMs: 0, inSandbox }
    this.#watches.set(sessionId, watch)
    return watch
  }

  async #isDue({ result, work, generation, endedAt, tookMs }: Watch, { ledger }: SessionReader): Promise<boolean> {
    if (work) return false
    if (!result || generation !== this.#generation) return true
    const rested = performance.now() - endedAt
    if (rested >= Math.min(Math.max(LOOK_EVERY_MS, tookMs * REST_PER_WORK.unwritten), LONGEST_REST_MS)) return true
    return (
      'state' in result &&
      rested >= tookMs * REST_PER_WORK.written &&
      result.state.ledgerVersion !== (await ledgerVersion(ledger))
    )
  }

  async #renew(watch: Watch, reader: SessionReader): Promise<void> {
    const generation = this.#generation
    const last = watch.result && 'state' in watch.result ? watch.result : undefined
    let startedAt = performance.now()
    try {
      // What a host that died had logged must count before a verdict is shown.
      if (!watch.result) await this.#runtime.settleById(reader.place.sessionId)
      startedAt = performance.now()
      const state = await sessionState(reader, last?.state)
      watch.result = state === last?.state ? last : { state, digest: digestOf(state) }
    } catch (error) {
      watch.result = { error }
    }
    const endedAt = performance.now()
    // The first judgement also loads code and fills caches, so it says little of the next.
    Object.assign(watch, { generation, endedAt, tookMs: last ? endedAt - startedAt : 0 })
  }
}
