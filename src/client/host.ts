// The parts of DSH's page that the browser half uses, as shapes.
import { createElement, type ComponentType } from 'react'

export interface Rpc {
  call(
    channel: string,
    endpoint: string,
    payload: unknown,
    signal?: AbortSignal,
  ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>
}

type PageCall = (endpoint: string, request: unknown, signal?: AbortSignal) => ReturnType<Rpc['call']>

/** Calls the plugin over whichever route this host gave it: a channel of its own, or a path below `/api`. */
export function pageCall(rpc: Rpc): PageCall {
  const overChannel: PageCall = (endpoint, request, signal) => rpc.call('/outcome-ledger', endpoint, request, signal)
  const overApi: PageCall = (endpoint, request, signal) =>
    rpc.call('/api', 'outcome-ledger', { endpoint, request }, signal)
  let route = overChannel
  return async (...call) => {
    const tried = route
    try {
      return await tried(...call)
    } catch (error) {
      // Only a request that found no route is sent again, so no action is taken twice.
      if (tried === overApi || !/HTTP 40[45]\b/.test(String(error))) throw error
      const result = await overApi(...call)
      route = overApi
      return result
    }
  }
}

/** After a restart the host shows a session from its log alone. Asking for its commands makes it live, with its sandbox. */
export const resumeSession = (rpc: Rpc, sessionId: string): ReturnType<Rpc['call']> =>
  rpc.call('/api', 'commands/list', { args: { agentId: sessionId } })

interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

interface Conversation {
  running: boolean
  blank: boolean
  /** The page has not loaded the start of the log. */
  hasMore?: boolean
}

export interface SessionProps {
  sessionId: string
  useSession<T>(select: (session: Conversation) => T): T
  useSessions<T>(select: (list: { byId: Record<string, { title?: string } | undefined> }) => T): T
}

export interface DockProps extends SessionProps {
  input?: { draft: string }
  inputActions?: { setDraft(text: string): void }
}

/** Scrolls to a tool call in the conversation, and unfolds it. False if the page does not show it. */
export function revealCall(callId: string): boolean {
  const row = document.querySelector<HTMLElement>(`[data-chat-call-id="${CSS.escape(callId)}"]`)
  // Later hosts fold a finished turn, and unfold it for the browser's search.
  row?.closest('[hidden]')?.dispatchEvent(new Event('beforematch', { bubbles: true }))
  row?.querySelector<HTMLElement>('[aria-expanded=false]')?.click()
  row?.scrollIntoView({ block: 'center' })
  row?.animate({ background: ['var(--dsw-alias-interactive-bg-hover)', 'transparent'] }, 2_000)
  return row !== null
}

interface Sessions {
  binding?(sessionId: string): { session?: { loadOlder?(): Promise<void> } } | undefined
}

/** Adds one earlier page of the log to the conversation. */
export async function loadEarlier(ctx: Context, sessionId: string): Promise<void> {
  await ctx.get<Sessions>('sessions')?.binding?.(sessionId)?.session?.loadOlder?.()
}

export interface CommandProps {
  sessionId: string
  node: { commandId?: string; name: string | null; time: number; outcome: CommandResult | null }
}

export interface SlotEntry {
  name: string
  id?: string
  key?: string
  order?: number
  label?(): string
}

export interface Context {
  slots: {
    spec?(slot: string): { kind?: string } | undefined
    inject(slot: string, register: () => unknown): void
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): () => void
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
  connection: { rpc: Rpc }
  get<Service>(name: string): Service | undefined
  inject(services: string[], use: (ctx: Context) => void): void
  effect(start: () => () => void): void
  on(name: 'command/executed', listener: (sessionId: string, name: string, result: CommandResult) => void): void
}

export interface TurnProps {
  sessionId: string
  turn: number
}

const TURN_TAIL = 'conversation.chat.turnTail'
const CHAT_NODE = 'conversation.chat.node'
const OUR_NODE = 'outcome-ledger'

/** After the turn's answer, and before the host's own last row: a row after that would disable its Branch button. */
const AFTER_ANSWER = 0.07

interface TurnEnd {
  event: { seq: number; data?: { turn?: number } }
  location?: { turn?: { data?: { get?(key: string): { closing?: { finalNode?: { seq?: number } } } | undefined } } }
}

/** A row for each `turn/end` of the log. The host calls this unguarded while it builds the conversation, so it assumes no field. */
const turnEndRow = {
  kind: OUR_NODE,
  target: 'chat',
  match: ({ type, seq }: { type: string; seq: number }) =>
    type === 'turn/end' ? { id: String(seq), role: 'start' } : null,
  start: () => ({}),
  update: () => ({}),
  buildViewNode({ key, id, start }: { key: string; id: string; start?: TurnEnd }) {
    const answerSeq = start?.location?.turn?.data?.get?.('turn-tail')?.closing?.finalNode?.seq
    return {
      key,
      id,
      kind: OUR_NODE,
      target: 'chat',
      anchorSeq: (answerSeq ?? Number(id) - 1) + AFTER_ANSWER,
      location: start?.location ?? { kind: 'unresolved' },
      visibility: 'visible',
      data: { turn: start?.event.data?.turn },
    }
  },
}

interface NodeRegistry {
  register?(definition: typeof turnEndRow): () => void
}

/** Gives the function that takes the rows out again. */
function addTurnEndRows(ctx: Context, Row: ComponentType<TurnProps>): () => void {
  const registry =
    ctx.get<NodeRegistry>('conversationEvents') ?? ctx.get<{ events?: NodeRegistry }>('uiConversation')?.events
  const removeView = ctx.slots.register(
    { name: CHAT_NODE, key: OUR_NODE },
    ({ sessionId, node }: { sessionId: string; node?: { data?: { turn?: number } } }) =>
      createElement(Row, { sessionId, turn: node?.data?.turn ?? 0 }),
  )
  const removeRows = registry?.register?.(turnEndRow)
  return () => {
    removeRows?.()
    removeView()
  }
}

/**
 * Shows a row below the answer of each finished turn. Later hosts have a list for that. On the first ones that slot
 * has one occupant, which is the list of changed files, so there the row is a node of the conversation.
 */
export function addBelowTurns(ctx: Context, Row: ComponentType<TurnProps>): void {
  ctx.slots.inject(TURN_TAIL, () => {
    if (ctx.slots.spec?.(TURN_TAIL)?.kind !== 'list') return addTurnEndRows(ctx, Row)
    return ctx.slots.register(
      { name: TURN_TAIL, id: OUR_NODE, order: 20 },
      ({ sessionId, turn }: { sessionId: string; turn?: { turn?: number } }) =>
        createElement(Row, { sessionId, turn: turn?.turn ?? 0 }),
    )
  })
}
