import type { PersonMessage } from '../../domain/observation.ts'
import { storageNotices } from '../../service/care/storage-notices.ts'
import { tell } from '../faults.ts'
import { eventsOf, isFromPerson, isSubagent, textOf } from '../host/messages.ts'
import { isObserved } from '../host/observe.ts'
import type { Message, Session, SessionEvent } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import { SessionTree, type TreeHooks } from './session-tree.ts'
import { recoverOrphans, rootOf } from './recover.ts'

interface Sessions {
  get(id: string): Session | undefined
  flush(session: Session): Promise<unknown>
}

/** Every session that this host has live, by its root. */
export class SessionTrees {
  onVerdict: TreeHooks['onVerdict'] = () => {}

  readonly #runtime: Runtime
  readonly #byRoot = new Map<string, SessionTree>()
  readonly #rootIds = new WeakMap<Session, string>()
  #started: Promise<void> | undefined
  #flushing = false

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  listen(): void {
    const { ctx, ledger, onEvent } = this.#runtime
    ledger.liveMessages = (id) => this.#messagesOf(id)
    onEvent((session, event) => {
      if (isObserved(event)) this.#note(session, event)
    })
    // Headless exits after its last flush, and the next turn of a web session begins with one.
    ctx.on('session/flush', (session) => (this.#flushing ? undefined : this.#byRoot.get(session.header.id)?.judged))
    ctx.on('session/disposed', (session) => {
      const tree = this.#byRoot.get(this.rootIdOf(session))
      if (tree?.has(session)) void tree.leave(session).then((last) => last && this.#byRoot.delete(tree.rootId))
    })
  }

  rootIdOf(session: Session): string {
    const rootId = this.#rootIds.get(session) ?? rootOf(session.header, (id) => this.#sessions()?.get(id)?.header)
    this.#rootIds.set(session, rootId)
    return rootId
  }

  of(session: Session, firstLiveSeq = session.seq): SessionTree {
    const rootId = this.rootIdOf(session)
    const hooks: TreeHooks = {
      flush: (each: Session) => this.#flush(each),
      onVerdict: (run, gate) => this.onVerdict(run, gate),
    }
    const tree = this.#byRoot.get(rootId) ?? new SessionTree(this.#runtime, rootId, hooks, this.start())
    this.#byRoot.set(rootId, tree)
    tree.join(session, firstLiveSeq)
    return tree
  }

  /** What this host does once, before its first task. It is not done at boot, when the host's services may be missing. */
  start(): Promise<void> {
    const runtime = this.#runtime
    // A moment later, so that the session that occasions it has joined.
    return (this.#started ??= Promise.resolve().then(() =>
      runtime.guard(async () => {
        for (const notice of await storageNotices(runtime.ledger)) tell(notice)
        await recoverOrphans(runtime, (id) => this.#byRoot.has(id))
      }),
    ))
  }

  /** One tree's, or every tree's. */
  async settle(rootId?: string): Promise<void> {
    await this.start()
    await Promise.all(
      [...this.#byRoot.values()].filter((tree) => (rootId ?? tree.rootId) === tree.rootId).map((tree) => tree.settle()),
    )
  }

  /** At shutdown, when there may have been no session at all. */
  async drain(): Promise<void> {
    if (this.#started) await this.settle()
  }

  #note(session: Session, event: SessionEvent): void {
    const tree = this.of(session, event.seq)
    const hasProof = tree.note(session, event)
    if (event.type === 'user/message' && isFromPerson(session.header, event.data as Message))
      tree.opened = tree.settle()
    else if (event.type === 'turn/end' && !isSubagent(session.header)) tree.judged = tree.settle()
    else if (hasProof || event.type === 'turn/end' || event.type === 'feedback/record') void tree.settle()
  }

  #messagesOf(id: string): PersonMessage[] | undefined {
    const session = this.#sessions()?.get(id)
    if (!session) return undefined
    return eventsOf(session)
      .filter(({ type, data }) => type === 'user/message' && isFromPerson(session.header, data as Message))
      .map(({ seq, time, data }) => ({ seq, time, text: textOf(data as Message) }))
  }

  #sessions(): Sessions | undefined {
    return this.#runtime.ctx.get<Sessions>('sessions')
  }

  /** The host calls its flush listeners at once, ours among them, and ours must not wait for the work that asked. */
  async #flush(session: Session): Promise<void> {
    this.#flushing = true
    const flushed = (async () => this.#sessions()?.flush(session))()
    this.#flushing = false
    // A session that has ended was flushed by the host. Should a log still fall short of its cursor, it is read again.
    await flushed.catch(() => {})
  }
}
