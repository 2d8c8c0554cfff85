// Appends recalled findings to a step. Nothing earlier in the request changes, so the prefix cache holds.
import { noteOnTask } from '../../service/findings/tasks.ts'
import { isFromPerson, isSubagent, pluginMessage, textOf } from '../host/messages.ts'
import type { Message, Session, Step } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import { personMessagesOf } from './witness.ts'

/** The newest message may be only "go on". */
const PROMPTS_AFTER_COMPACTION = 3

/** An entry of a recall or of a tool's reply: the id, and then the state in brackets. A summary that only names an id is not one. */
const ENTRY = /olf-[\w-]+(?= \[(?:observation|diagnosis|constraint|decision|procedure))/g

type Block = Message['content'][number] & { content?: readonly Block[] }
const idsIn = (blocks: readonly Block[]): string[] =>
  blocks.flatMap(({ text, content }) => [
    ...(text?.match(ENTRY) ?? []),
    ...idsIn(Array.isArray(content) ? content : []),
  ])

export function installRecall({ ctx, ledger, guard, onEvent, placeOf, settle }: Runtime): void {
  const compacted = new WeakSet<Session>()
  const unlogged = new WeakMap<Session, { messageId: string; ids: string[] }>()
  const noting = new WeakMap<Session, Promise<void>>()

  async function recallFor(session: Session, said: string[], afterCompaction: boolean): Promise<Message | undefined> {
    if (!(await ledger.store.read(({ sql }) => sql.get('SELECT 1 FROM findings')))) return undefined
    const earlier = afterCompaction
      ? Iterator.from(personMessagesOf(session))
          .take(PROMPTS_AFTER_COMPACTION)
          .map(({ text }) => text)
      : []
    const inContext = new Set(session.deriveMessages().flatMap(({ content }) => idsIn(content)))
    const { recallFindings } = await import('../../service/findings/recall.ts')
    const recall = await recallFindings(
      { ledger, place: placeOf(session), actor: { type: 'system' } },
      [...said, ...earlier],
      inContext,
    )
    if (!recall) return undefined
    const message = pluginMessage(session.header, recall.text, { form: 'recall' })
    unlogged.set(session, { messageId: message.id, ids: recall.ids })
    return message
  }

  ctx.on('agent/pre-step', async (position, next) => {
    const {
      agent: { session },
      step = 1,
    } = position as Step & { step?: number }
    const decision = await next()
    if (decision.kind !== 'enter' || isSubagent(session.header)) return decision
    const message = await guard(async () => {
      const said = decision.messages.filter((each) => isFromPerson(session.header, each)).map(textOf)
      // A message of ours must not cause a model call: in an empty turn, or after the model's last word.
      const callsModel =
        decision.messages.length > 0 ||
        (step > 1 && compacted.has(session) && session.deriveMessages().at(-1)?.role !== 'assistant')
      const afterCompaction = callsModel && compacted.delete(session)
      return said.length > 0 || afterCompaction ? recallFor(session, said, afterCompaction) : undefined
    })
    return message ? { ...decision, messages: [...decision.messages, message] } : decision
  })

  onEvent((session, { type, data }) => {
    if (type === 'compaction/summary') compacted.add(session)
    const recalled = type === 'user/message' ? unlogged.get(session) : undefined
    if (!recalled || (data as Partial<Message> | undefined)?.id !== recalled.messageId) return
    unlogged.delete(session)
    // Only now is the person's message in the log, and so the task open.
    noting.set(
      session,
      guard(async () => {
        await settle(session)
        await ledger.store.write(({ sidecar }) => noteOnTask(sidecar, session.header.id, 'recalled', recalled.ids))
      }),
    )
  })

  ctx.on('agent/turn-stopping', async ({ agent }) => noting.get(agent.session))
}
