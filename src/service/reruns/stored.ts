// What reruns found, as attachments of the task. Reading them runs nothing.
import * as z from 'zod/mini'
import { withoutProse, type Change } from '../../domain/change.ts'
import type { Contract } from '../../domain/contract.ts'
import { digestOf } from '../../domain/ids.ts'
import { storedNote, storedNoteSchema, type Note, type NoteCode } from '../../domain/notes.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { attachmentNames } from '../../persistence/attachment-names.ts'
import { attach } from '../../persistence/attachments.ts'
import { jsonAttachment, readJsonAttachment } from '../attachments.ts'
import type { Ledger } from '../ledger.ts'

/** What reruns have shown. */
export interface RerunFacts {
  /** Believed runs of the starting code. They tell old failures from new ones. */
  onStart: TestRun[]
  /** Tests that fail on the starting code and on today's, and whether they fail alike. */
  compared: [test: string, isAlike: boolean][]
  /** Failing tests that passed on an immediate second try. */
  flaky: string[]
  notes: Note[]
}

export const NO_RERUNS: RerunFacts = { onStart: [], compared: [], flaky: [], notes: [] }

const KINDS = ['start', 'second-try', 'fix', 'expectations', 'hunks'] as const
export type RerunKind = (typeof KINDS)[number]

const recordSchema = z.lazy(() =>
  z.object({
    /** The failing tests that it was about. */
    tests: z.array(z.string()),
    /** Whether it got as far as it ever will on these files. */
    settled: z.boolean(),
    onStart: z.array(z.custom<TestRun>((run) => Array.isArray((run as Partial<TestRun> | null)?.results))),
    compared: z._default(z.array(z.tuple([z.string(), z.boolean()])), []),
    flaky: z.array(z.string()),
    notes: z.array(storedNoteSchema),
  }),
)
export type RerunRecord = z.infer<typeof recordSchema>

/** Reruns are remembered by this, so that an edit of the README costs none. */
export const contentKey = (change: Change): string =>
  digestOf(withoutProse(change).map(({ path, hash }) => [path, hash])).slice(0, 16)

const prefixOf = (kind: RerunKind, key: string): string => `rerun:${kind}:${key}:`

/** By name, the oldest of each kind and content first. */
async function readRecords(
  ledger: Ledger,
  { id }: Contract,
  isWanted: (name: string) => boolean,
): Promise<[name: string, record: RerunRecord][]> {
  const names = (await ledger.store.read(({ sql }) => attachmentNames(sql, id, 'rerun:'))).filter(isWanted)
  const records = await Promise.all(names.map((name) => readJsonAttachment(ledger, id, name, recordSchema)))
  return records.flatMap((record, at) => (record ? [[names[at]!, record]] : []))
}

/** Oldest first. */
export async function recordsOf(
  ledger: Ledger,
  contract: Contract,
  kind: RerunKind,
  key: string,
): Promise<RerunRecord[]> {
  const records = await readRecords(ledger, contract, (name) => name.startsWith(prefixOf(kind, key)))
  return records.map(([, record]) => record)
}

export async function storeRecord(
  ledger: Ledger,
  { id }: Contract,
  [kind, key]: [RerunKind, string],
  found: RerunFacts & Pick<RerunRecord, 'tests' | 'settled'>,
): Promise<void> {
  const record: RerunRecord = { ...found, notes: found.notes.map(storedNote) }
  const attachment = jsonAttachment(prefixOf(kind, key) + Date.now(), record)
  await ledger.store.write(({ sql, sidecar }) => {
    if (sidecar.tables.get('contracts', id)) attach(sql, id, attachment)
  })
}

/** What holds of the starting code holds for the whole task. All else holds for this change only. */
export async function storedReruns(ledger: Ledger, contract: Contract, change: Change): Promise<RerunFacts> {
  const key = contentKey(change)
  const all = await readRecords(
    ledger,
    contract,
    (name) => name.startsWith('rerun:start:') || name.includes(`:${key}:`),
  )
  const facts: RerunFacts = { onStart: all.flatMap(([, { onStart }]) => onStart), compared: [], flaky: [], notes: [] }
  for (const kind of KINDS) {
    const records = all.filter(([name]) => name.startsWith(prefixOf(kind, key))).map(([, record]) => record)
    facts.compared.push(...records.flatMap(({ compared }) => compared))
    facts.flaky.push(...records.flatMap(({ flaky }) => flaky))
    for (const { code, text, textData } of records.at(-1)?.notes ?? [])
      facts.notes.push({ code: code as NoteCode, reason: storedReason(textData, text) })
  }
  return facts
}
