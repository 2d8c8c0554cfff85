// The parts of DSH's page that the browser half uses, as shapes.
import type { ComponentType } from 'react'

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
  /** As much of the log as the page has loaded. The result of a tool call has a `callId`. */
  nodes?: readonly { seq: number; callId?: string }[]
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
  row?.querySelector<HTMLElement>('[aria-expanded=false]')?.click()
  row?.scrollIntoView({ block: 'center' })
  row?.animate({ background: ['var(--dsw-alias-interactive-bg-hover)', 'transparent'] }, 2_000)
  return row !== null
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
    inject(slot: string, register: () => unknown): void
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): unknown
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
  connection: { rpc: Rpc }
  inject(services: string[], use: (ctx: Context) => void): void
  effect(start: () => () => void): void
  on(name: 'command/executed', listener: (sessionId: string, name: string, result: CommandResult) => void): void
}
