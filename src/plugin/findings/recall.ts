// Appends recalled findings to a step. Nothing earlier in the request changes, so the prefix cache holds.
import { asksForCodeWork } from '../../domain/findings/code-work.ts'
import { estimateTokens } from '../../domain/findings/tokens.ts'
import { hasFindings } from '../../persistence/findings/presence.ts'
import { entriesIn } from '../../service/findings/briefing.ts'
import type { Occasion } from '../../service/findings/recall-candidates.ts'
import { noteOnTask } from '../../service/findings/tasks.ts'
import { realPathOf } from '../../workspace/paths.ts'
import { eventsOf, pluginMessage, textOf } from '../host/messages.ts'
import type { Message, Session, Step } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import { filesTouchedBy, looksAtWorkspace } from './touched-files.ts'

/** The newest message may be only "go on". */
const PROMPTS_AFTER_COMPACTION = 3

/** What recall keeps of a session. What the model has been told is read from its context, which outlasts a restart. */
class Progress {
  /** Whether the ledger had any finding at the last prompt. While it has none, a step costs nothing. */
  hasFindings = false
  wasCompacted = false
  /** A tool has run since the last step, so the model is about to be called again. */
  toolRan = false
  work: 'not begun' | 'begun' | 'briefed' = 'not begun'
  /** Tokens recalled, and files touched, since the last prompt. */
  spent = 0
  readonly files = new Set<string>()
  newFiles: string[] = []
  unlogged?: { messageId: string; ids: string[] }
  noting?: Promise<void>
}

type Block = Message['content'][number] & { content?: readonly Block[] }
const entriesOf = (blocks: readonly Block[]): [string, string][] =>
  blocks.flatMap(({ text, content }) => [...entriesIn(text ?? ''), ...entriesOf(Array.isArray(content) ? content : [])])

/** A person's message, or the task that a subagent is given. */
const isPrompt = (message: Message): boolean => message.source?.kind === 'user'

const earlierPrompts = (session: Session): string[] =>
  eventsOf(session)
    .filter(({ type, data }) => type === 'user/message' && isPrompt(data as Message))
    .slice(-PROMPTS_AFTER_COMPACTION)
    .map(({ data }) => textOf(data as Message))
    .reverse()

/** Takes what has happened since the last step. Compaction drops what the model was told, so all of it is due again. */
function occasionOf(session: Session, progress: Progress, messages: readonly Message[]): Occasion {
  const prompts = [...messages.filter(isPrompt).map(textOf), ...(progress.wasCompacted ? earlierPrompts(session) : [])]
  const files = progress.newFiles
  if (prompts.length > 0) {
    progress.spent = 0
    progress.files.clear()
  }
  const isDue =
    progress.work === 'briefed' ? progress.wasCompacted : progress.work === 'begun' || prompts.some(asksForCodeWork)
  if (isDue) progress.work = 'briefed'
  progress.newFiles = []
  progress.wasCompacted = false
  return { prompts, files, beginsWork: isDue }
}

export function installRecall({ ctx, ledger, guard, onEvent, placeOf, settle }: Runtime): void {
  const sessions = new WeakMap<Session, Progress>()

  function progressOf(session: Session): Progress {
    const progress = sessions.get(session) ?? new Progress()
    sessions.set(session, progress)
    return progress
  }

  async function recallFor(session: Session, progress: Progress, occasion: Occasion): Promise<Message | undefined> {
    const { prompts = [], files = [], beginsWork } = occasion
    if (prompts.length > 0) progress.hasFindings = await ledger.store.read(({ sql }) => hasFindings(sql))
    if (!progress.hasFindings) return undefined
    const inContext = new Map(session.deriveMessages().flatMap(({ content }) => entriesOf(content)))
    if (prompts.length + files.length + inContext.size === 0 && !beginsWork) return undefined

    const { recallFindings } = await import('../../service/findings/recall.ts')
    const realFiles = await Promise.all(files.map((file) => realPathOf(file).catch(() => file)))
    const caller = { ledger, place: placeOf(session), actor: { type: 'system' } } as const
    const recall = await recallFindings(caller, { ...occasion, files: realFiles, inContext }, progress.spent)
    if (!recall) return undefined
    const message = pluginMessage(session.header, recall.text, { form: 'recall' })
    progress.spent += estimateTokens(recall.text)
    progress.unlogged = { messageId: message.id, ids: recall.ids }
    return message
  }

  ctx.on('tools/execute', async ({ name, arguments: args, agent }, next) => {
    await guard(async () => {
      if (!agent) return
      const progress = progressOf(agent.session)
      progress.toolRan = true
      progress.hasFindings ||= name.startsWith('finding_')
      if (progress.work === 'not begun' && looksAtWorkspace(name, args)) progress.work = 'begun'
      if (!progress.hasFindings) return
      const fresh = filesTouchedBy(name, args, placeOf(agent.session).cwd).filter((file) => !progress.files.has(file))
      for (const file of fresh) progress.files.add(file)
      progress.newFiles.push(...fresh)
    })
    return next()
  })

  ctx.on('agent/pre-step', async (position, next) => {
    const { agent, step = 1 } = position as Step & { step?: number }
    const { session } = agent
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const message = await guard(async () => {
      const progress = progressOf(session)
      // A message of ours must not cause a model call: in an empty turn, or after the model's last word.
      const callsModel = decision.messages.length > 0 || (step > 1 && progress.toolRan)
      progress.toolRan = false
      return callsModel ? recallFor(session, progress, occasionOf(session, progress, decision.messages)) : undefined
    })
    return message ? { ...decision, messages: [...decision.messages, message] } : decision
  })

  onEvent((session, { type, data, time }) => {
    if (type === 'compaction/summary') progressOf(session).wasCompacted = true
    const progress = type === 'user/message' ? sessions.get(session) : undefined
    const recalled = progress?.unlogged
    if (!recalled || (data as Partial<Message> | undefined)?.id !== recalled.messageId) return
    progress.unlogged = undefined
    // Only now is the person's message in the log, and so the task open.
    progress.noting = guard(async () => {
      await settle(session)
      await ledger.store.write(({ sidecar }) =>
        noteOnTask(sidecar, placeOf(session).sessionId, 'recalled', recalled.ids, time),
      )
    })
  })

  ctx.on('agent/turn-stopping', async ({ agent }) => sessions.get(agent.session)?.noting)
}
