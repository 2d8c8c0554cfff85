// The parts of DSH that the plugin uses, as shapes. Nothing is imported from the host, so no version range can shut the plugin out.

export interface SessionHeader {
  id: string
  version: number
  createdAt: number
  cwd?: string
  parentSession?: string
  seedLength?: number
  isSeeded?: boolean
  origin?: string
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: unknown
  surfaceOp?: unknown
  sourceEventSeqs?: readonly number[]
}

export interface Message {
  id: string
  role: string
  content: readonly { type: string; text?: string }[]
  source: { kind: string; plugin?: string; form?: string; summary?: string }
}

export interface Session {
  readonly header: SessionHeader
  readonly seq: number
  readonly events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  deriveMessages(): readonly Message[]
}

export interface Agent {
  readonly session: Session
  steer(message: Message): void
}

export interface ToolExecution {
  name: string
  arguments: unknown
  callId: string
  agent?: Agent
  signal?: AbortSignal
}

export interface ToolResult {
  isError: boolean
  value?: unknown
  /** Later hosts say where a shell call ran, which may differ from the session's folder. */
  meta?: { cwd?: string }
  error?: { message: string; info?: { code?: string } }
}

export interface Step {
  agent: Agent
  messages: readonly Message[]
  signal: AbortSignal
}
type StepDecision = { kind: 'enter'; messages: readonly Message[] } | { kind: 'reject' }

interface HostEvents {
  'session/event'(session: Session, event: SessionEvent): void
  'session/created'(session: Session): void
  'session/disposed'(session: Session): void
  'session/flush'(session: Session): Promise<void> | undefined
  'domain/changed'(change: { domain: string; key: string; value?: unknown }): void
  'tools/execute'(execution: ToolExecution, next: () => Promise<ToolResult>): Promise<ToolResult>
  'agent/pre-step'(step: Step, next: () => Promise<StepDecision>): Promise<StepDecision>
  'agent/turn-stopping'(stop: { agent: Agent; turn: number; signal: AbortSignal }): Promise<void>
}

export interface Context {
  readonly baseUrl?: string
  on<Name extends keyof HostEvents>(name: Name, listener: HostEvents[Name], options?: { global: boolean }): () => void
  /** A service, if this profile has it. The caller states its shape. */
  get<Service>(name: string): Service | undefined
  inject(services: string[], use: (ctx: Context) => void): void
  provide(name: string, service: unknown): void
  effect(start: () => () => void | Promise<void>): void
}
