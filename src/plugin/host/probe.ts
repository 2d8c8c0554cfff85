// Finds out which of the host's seams are as we know them. A service is looked at; an event must be seen to come.
import type { HostFeature } from '../../domain/host-features.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { Features } from './features.ts'
import type { Context, Session, SessionEvent, ToolResult } from './shapes.ts'
import { shellCallOf } from './tool-kinds.ts'

const NEWEST_LOG_FORMAT = 4

/** A service, and the methods of which it must have one. A profile may do without an `optional` service. */
const SERVICES: { feature: HostFeature; name: string; methods: string[]; optional?: boolean }[] = [
  { feature: 'jobs', name: 'jobs', methods: ['onJobDone', 'readAt'], optional: true },
  { feature: 'git', name: 'subprocess', methods: ['spawn'] },
  { feature: 'checks', name: 'shell', methods: ['run', 'execute'] },
  { feature: 'tools', name: 'tools', methods: ['register'] },
  { feature: 'commands', name: 'commands', methods: ['register'], optional: true },
  { feature: 'history', name: 'sessionPersistence', methods: ['readFrom', 'open'], optional: true },
]

const lacking = (name: string): Reason => reason('host-lacks', { name })

/** Only once the host has booted are all its services there. */
function probeServices(ctx: Context, features: Features): void {
  for (const { feature, name, methods, optional } of SERVICES) {
    const service = ctx.get<Record<string, unknown>>(name)
    if (features.isKnown(feature) || (!service && optional)) continue
    const fits = methods.some((method) => typeof service?.[method] === 'function')
    features.note(feature, fits ? undefined : lacking(service ? `${name}.${methods.at(-1)}` : name))
  }
  if (ctx.get('webServer') && !ctx.get('connection')) features.note('page', lacking('connection'))
}

function logProblem(session: Session): Reason | undefined {
  const { version } = session.header
  if (version > NEWEST_LOG_FORMAT) return reason('host-log-format', { version })
  return 'snapshotEvents' in session || 'events' in session ? undefined : lacking('session.snapshotEvents')
}

function resultProblem({ value }: ToolResult): Reason | undefined {
  const { kind, jobId } = (value ?? {}) as { kind?: string; jobId?: string }
  return typeof value === 'string' || kind === 'foreground' || jobId ? undefined : reason('host-shell-result')
}

/** The feature that each event carries, and the logged event that shows that it should have come. */
const EVENTS = [
  { feature: 'recall', name: 'agent/pre-step', dueBy: 'assistant/message' },
  { feature: 'calls', name: 'tools/execute', dueBy: 'tool/result' },
  { feature: 'gate', name: 'agent/turn-stopping', dueBy: 'assistant/message' },
] as const

/** A call that was refused, or had invalid arguments, never reaches `tools/execute`. */
const isRefusal = ({ type, data }: SessionEvent): boolean =>
  type === 'tool/result' && (data as { error?: unknown }).error !== undefined

export function watchFeatures(
  ctx: Context,
  features: Features,
  onEvent: (listener: (session: Session, event: SessionEvent) => void) => void,
): void {
  /** The types of event in each turn that we have seen from its start. */
  const turns = new WeakMap<Session, Set<string>>()

  /** It waits for a turn's end, by when a ledger that must not be written to has been turned off. */
  let saving: Promise<unknown> | undefined

  function endTurn(logged: ReadonlySet<string>, { data }: SessionEvent): void {
    const isCompleted = (data as { reason?: { kind?: string } }).reason?.kind === 'completed'
    for (const { feature, name, dueBy } of EVENTS)
      if (isCompleted && logged.has(dueBy) && !features.isKnown(feature)) features.note(feature, lacking(name))
    saving = features.save()
  }

  let hearsSessions = false
  onEvent((session, event) => {
    hearsSessions = true
    if (event.type === 'turn/start') {
      turns.set(session, new Set())
      features.note('sessions', logProblem(session))
      probeServices(ctx, features)
    }
    const logged = turns.get(session)
    if (!isRefusal(event)) logged?.add(event.type)
    if (logged && event.type === 'turn/end') endTurn(logged, event)
  })
  ctx.on('agent/pre-step', (_step, next) => {
    features.note('recall')
    return next()
  })
  ctx.on('agent/turn-stopping', async () => {
    features.note('gate')
    if (!hearsSessions) features.note('sessions', lacking('session/event'))
  })
  ctx.on('tools/execute', async ({ name, arguments: args }, next) => {
    const result = await next()
    if (shellCallOf(name, args) && !result.isError) features.note('calls', resultProblem(result))
    else if (!features.isKnown('calls')) features.note('calls')
    return result
  })
  // Headless exits after its last flush.
  ctx.on('session/flush', async () => void (saving && ctx.get('headlessStartup') && (await saving)))
}
