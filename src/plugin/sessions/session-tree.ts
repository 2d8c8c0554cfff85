import type { Gate } from '../../domain/config.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import { nextSeq, type TurnEnd } from '../../service/sessions/consume.ts'
import type { PendingProof } from '../../service/calls/evidence.ts'
import { gateOf } from '../../service/project-memory.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import { eventsOf } from '../host/messages.ts'
import { finishedCallOf, isInTurn } from '../host/observe.ts'
import type { Session, SessionEvent } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import { ingest } from './ingest.ts'

/** Token counts are not urgent: after a crash the log still has them. */
const BATCH_MS = 10_000

interface Feed {
  firstLiveSeq: number
  /** The first seq that is not counted yet; undefined until the cursor has been read. */
  next?: number
  hasNews: boolean
  /** Proof that waits for its result to be logged, by call id; then for the cursor, by seq. */
  unlogged: Map<string, PendingProof>
  proofs: Map<number, PendingProof>
}

export interface TreeHooks {
  flush(session: Session): Promise<void>
  onVerdict(run: VerificationRun, gate: Gate): void
}

/** A root session and its subagents. What they write to the ledger goes through one queue, in order. */
export class SessionTree {
  readonly rootId: string
  /** How many calls that may write they have made. */
  epoch = 0
  /** Each settles without error: once the latest message has its task, and once the latest turn has its verdict. */
  opened: Promise<void> | undefined
  judged: Promise<void> | undefined

  readonly #runtime: Runtime
  readonly #hooks: TreeHooks
  readonly #feeds = new Map<Session, Feed>()
  #queue: Promise<void>
  #timer: NodeJS.Timeout | undefined
  /** The last attempt to store events met a fault. */
  #behind = false
  #rehearsal: Promise<void> | undefined
  /** The epoch of this turn's latest rehearsal. */
  #rehearsedAt: number | undefined

  constructor(runtime: Runtime, rootId: string, hooks: TreeHooks, ready: Promise<void>) {
    this.rootId = rootId
    this.#runtime = runtime
    this.#hooks = hooks
    this.#queue = ready
    this.opened = this.enqueue(async () => {
      const cursor = await runtime.ledger.store.read(({ sidecar }) => sidecar.tables.get('session_cursors', rootId))
      // Anything may have been installed since the last host had this session.
      if (cursor) this.epoch += (cursor.epoch ?? 0) + 1
    })
  }

  enqueue(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue.then(() => this.#runtime.guard(work)))
  }

  /** Resolves once the latest message has its task. If a lock or a full disk prevented that, it tries again. */
  async ready(): Promise<void> {
    await this.opened
    if (this.#behind) await this.settle()
  }

  has(session: Session): boolean {
    return this.#feeds.has(session)
  }

  join(session: Session, firstLiveSeq: number): Feed {
    const feed = this.#feeds.get(session) ?? { firstLiveSeq, hasNews: true, unlogged: new Map(), proofs: new Map() }
    this.#feeds.set(session, feed)
    return feed
  }

  /** True if it was the last. */
  async leave(session: Session): Promise<boolean> {
    await this.settle()
    this.#feeds.delete(session)
    return this.#feeds.size === 0
  }

  /** The proof is stored with the cursor that passes the call's result. */
  awaitResult(session: Session, callId: string, proof: PendingProof): void {
    this.join(session, session.seq).unlogged.set(callId, proof)
  }

  /** Called from the host's synchronous listener, so it only takes note. True if the event should not wait for a batch. */
  note(session: Session, event: SessionEvent): boolean {
    const feed = this.join(session, event.seq)
    feed.hasNews = true
    this.#timer ??= setTimeout(() => void this.settle(), BATCH_MS).unref()
    const callId = feed.unlogged.size > 0 ? (finishedCallOf(event) ?? '') : ''
    const proof = feed.unlogged.get(callId)
    if (proof) feed.proofs.set(event.seq, proof)
    return feed.unlogged.delete(callId)
  }

  /** Prepares the turn's verdict in the background: after its first edit, and after tests that follow a write. */
  rehearse(session: Session, after: 'edit' | 'tests', latest?: Snapshot): void {
    const isDue = after === 'edit' ? this.#rehearsedAt === undefined : this.epoch > (this.#rehearsedAt ?? 0)
    if (!isDue || this.#rehearsal) return
    this.#rehearsedAt = this.epoch
    const { ledger, placeOf } = this.#runtime
    this.#rehearsal = import('../../service/verdict/rehearse.ts')
      .then(({ rehearseVerdict }) => rehearseVerdict(ledger, placeOf(session), latest))
      // The verdict itself meets any fault that lasts, and reports it.
      .catch(() => {})
      .finally(() => (this.#rehearsal = undefined))
  }

  /** Resolves once all that has been logged so far is in the ledger. */
  settle(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    return this.enqueue(async () => {
      // The root comes first, since it opens the task; its verdict comes last, since it counts the subagents' runs.
      const feeds = [...this.#feeds]
        .filter(([, { hasNews }]) => hasNews)
        .sort(([a], [b]) => Number(b.header.id === this.rootId) - Number(a.header.id === this.rootId))
      const turnEnds = []
      try {
        for (const [session, feed] of feeds) turnEnds.push({ session, ended: await this.#drain(session, feed) })
      } finally {
        this.#behind = turnEnds.length < feeds.length
      }
      for (const { session, ended } of turnEnds) if (ended) await this.#judge(session, ended)
    })
  }

  async #judge(session: Session, { id, ...turnEnd }: TurnEnd): Promise<void> {
    const { ledger, placeOf } = this.#runtime
    const { verifyTask } = await import('../../service/verify/verify.ts')
    await this.#rehearsal
    this.#rehearsedAt = undefined
    const run = await verifyTask(ledger, placeOf(session), id, { run: 'none', turnEnd })
    const gate = await gateOf(ledger, await ledger.store.read(({ sidecar }) => sidecar.contract(id)))
    this.#hooks.onVerdict(run, gate)
  }

  async #drain(session: Session, feed: Feed): ReturnType<typeof ingest> {
    const { ledger, placeOf } = this.#runtime
    const { header } = session
    const cursor =
      feed.next === undefined
        ? await ledger.store.read(({ sidecar }) => sidecar.tables.get('session_cursors', header.id))
        : undefined
    const log = eventsOf(session)
    if (log.length === 0 && session.seq !== 0)
      throw new LedgerError('dsh-version-unsupported', "this host does not show a session's events")
    const { firstLiveSeq, proofs, next: from = nextSeq(cursor, header.version ?? 0, firstLiveSeq) } = feed
    const flush = (): Promise<void> => this.#hooks.flush(session)
    const ended = await ingest(ledger, placeOf(session), {
      header,
      rootId: this.rootId,
      log,
      from,
      firstLiveSeq,
      proofs,
      inTurn: isInTurn(log),
      epoch: this.epoch,
      flush,
    })
    feed.next = log.length
    feed.hasNews = session.seq > log.length
    for (const seq of proofs.keys()) if (seq < log.length) proofs.delete(seq)
    return ended
  }
}
