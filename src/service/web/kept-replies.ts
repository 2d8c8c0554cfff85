// A command's card, kept across a restart. The session log has only the reply's text, and must not be written to.
// Of a task or a finding only the id is kept, so deleting one leaves none of its words here.
import { appendFile, mkdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { digestOf, type ContractId } from '../../domain/ids.ts'
import { redactSecretsIn } from '../../domain/redaction.ts'
import { VERSION } from '../../domain/version.ts'
import type { Ledger } from '../ledger.ts'
import { storyOfTask, type TaskStory } from '../tasks/views.ts'
import type { Card, CommandReply, PastVerdict } from './cards.ts'
import type { Reader } from './task-page.ts'

type KeptCard =
  | Exclude<Card, { kind: 'task' | 'tasks' | 'findings' }>
  | ({ kind: 'task'; digest: string } & PastVerdict)
  | { kind: 'tasks'; ids: ContractId[] }
  | { kind: 'findings'; ids: string[] }

interface KeptReply extends Pick<CommandReply, 'verb' | 'failure'> {
  commandId: string
  /** Of the release that wrote it. Another's cards may have other shapes. */
  version: string
  card?: KeptCard
}

const fileOf = ({ store }: Ledger, sessionId: string): string =>
  join(store.files.cards, `${digestOf(sessionId).slice(0, 32)}.jsonl`)

/** Of what a task's card says. */
const digestOfStory = ({ review: { status, reasons, notes }, criterionNames }: TaskStory): string =>
  digestOf([status, reasons, notes, criterionNames]).slice(0, 16)

function toKeep(card: Card): KeptCard {
  if (card.kind === 'tasks') return { kind: 'tasks', ids: card.stories.map(({ view }) => view.contractId) }
  if (card.kind === 'findings') return { kind: 'findings', ids: card.items.map(({ id }) => id) }
  if (card.kind !== 'task') return redactSecretsIn(card)
  const { contractId, status, disposition } = card.story.view
  return { kind: 'task', contractId, status, disposition, digest: digestOfStory(card.story) }
}

/** Never rejects: without its line, a card shows the reply's text. */
export async function keepReply(
  ledger: Ledger,
  sessionId: string,
  commandId: string,
  { verb, card, failure }: CommandReply,
): Promise<void> {
  const kept: KeptReply = {
    commandId,
    version: VERSION,
    verb,
    card: card && toKeep(card),
    // An error's message may quote a record.
    failure: failure && { code: failure.code, message: '', reason: failure.reason },
  }
  await mkdir(ledger.store.files.cards, { recursive: true, mode: 0o700 })
    .then(() => appendFile(fileOf(ledger, sessionId), `\n${JSON.stringify(kept)}`, { mode: 0o600 }))
    .catch(() => undefined)
}

async function readKept(ledger: Ledger, sessionId: string, commandId: string): Promise<KeptReply | undefined> {
  const start = JSON.stringify({ commandId }).slice(0, -1)
  try {
    const lines = (await readFile(fileOf(ledger, sessionId), 'utf8')).split('\n')
    return JSON.parse(lines.findLast((line) => line.startsWith(start)) ?? '') as KeptReply
  } catch {
    // The command predates the file, or a crash cut its line short.
    return undefined
  }
}

async function storiesOf({ ledger, place }: Reader, ids: readonly ContractId[]): Promise<TaskStory[]> {
  const left = await ledger.store.read(({ sidecar }) => ids.filter((id) => sidecar.tables.get('contracts', id)))
  const stories: TaskStory[] = []
  for (const id of left) stories.push(await storyOfTask(ledger, place, id))
  return stories
}

async function restored(reader: Reader, card: KeptCard): Promise<Pick<CommandReply, 'card' | 'isUpdated'>> {
  if (card.kind === 'tasks')
    return { card: { kind: 'tasks', stories: await storiesOf(reader, card.ids) }, isUpdated: card.ids.length > 0 }
  if (card.kind === 'findings') {
    const { findingsById } = await import('../findings/index.ts')
    const items = await findingsById({ ...reader, actor: { type: 'system' } }, card.ids)
    return { card: { kind: 'findings', items }, isUpdated: card.ids.length > 0 }
  }
  if (card.kind !== 'task') return { card }
  const { contractId, status, disposition, digest } = card
  const [story] = await storiesOf(reader, [contractId])
  if (!story || digestOfStory(story) !== digest) return { card: { kind: 'verdict', contractId, status, disposition } }
  return { card: { kind: 'task', story: { ...story, view: { ...story.view, disposition } } } }
}

/** The reply to a command that this host does not remember. */
export async function keptReply(reader: Reader, commandId: string): Promise<CommandReply> {
  const kept = await readKept(reader.ledger, reader.place.sessionId ?? '', commandId)
  if (kept?.version !== VERSION) return { verb: kept?.verb }
  const { verb, card, failure } = kept
  return { verb, failure, ...(card && (await restored(reader, card))) }
}
