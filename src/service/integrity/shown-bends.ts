// Every bend of a task with its lines, read at the moment they are shown. They belong in no row, export or slash-command reply.
import { isTestIntegrity } from '../../domain/criterion.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { printable } from '../../domain/wording.ts'
import type { ChangedText } from '../../integrity/expected-files.ts'
import type { IntegrityChange, Lines } from '../../integrity/keys.ts'
import { hashOf } from '../../workspace/snapshot.ts'
import { followWork } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, isSnapshot, storedSnapshot } from '../snapshots.ts'
import { readTextsAfter, readTextsBefore, type Inspection } from './changed-texts.ts'
import { inCheckoutOf, standingBends, type Weakening } from './test-integrity.ts'

export interface ShownLine {
  /** From 1. */
  number: number
  text: string
}

export interface ShownBend {
  /** A `weakening` needs a waiver, which covers exactly the keys of all that are listed. The others are only noted. */
  kind: 'weakening' | 'expectation' | 'suppression'
  key: string
  /** Empty where no file is to blame, as for a drop in the number of tests. */
  path: string
  reason: Reason
  /** The lines that differ, redacted. Both are empty where there are none to show, as for a binary file. */
  before: ShownLine[]
  after: ShownLine[]
  /** How many more lines differ. */
  omitted: number
}

const LINE_CHARACTERS = 300
/** Comparing two long texts that share little takes quadratic time. */
const MOST_EDITS = 2_000

function linesOf(text: string | undefined, ranges: Lines[] | undefined): ShownLine[] {
  if (text === undefined || text.includes('\0')) return []
  const all = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => ({ number: index + 1, text: line }))
  return ranges
    ? [...new Set(ranges.flatMap(([first, last]) => all.slice(first - 1, last)))].sort((a, b) => a.number - b.number)
    : all
}

async function differing(before: ShownLine[], after: ShownLine[]): Promise<[ShownLine[], ShownLine[]]> {
  const { diffArrays } = await import('diff')
  const parts = diffArrays(before, after, {
    comparator: (a, b) => a.text.trim() === b.text.trim(),
    maxEditLength: MOST_EDITS,
  })
  if (!parts?.some(({ added, removed }) => added || removed))
    return parts && before.length > INTEGRITY_LIMITS.shownLines ? [[], []] : [before, after]
  return [
    parts.filter(({ removed }) => removed).flatMap(({ value }) => value),
    parts.filter(({ added }) => added).flatMap(({ value }) => value),
  ]
}

/** Redacted together, since a key may span lines. */
function forShowing(lines: ShownLine[]): ShownLine[] {
  const shown = lines.slice(0, INTEGRITY_LIMITS.shownLines)
  const redacted = redactSecrets(lines.map(({ text }) => text).join('\n')).split('\n')
  return shown.slice(0, redacted.length).map(({ number }, index) => ({
    number,
    text: printable(redacted[index]!).slice(0, LINE_CHARACTERS).toWellFormed(),
  }))
}

async function textsOf(
  inspection: Inspection,
  contract: Contract,
  changes: readonly IntegrityChange[],
): Promise<Map<string, ChangedText>> {
  const baseline = await storedSnapshot(
    inspection.ledger,
    contract.id,
    contract.baseline?.testsFrom ?? contract.baseline?.fingerprint,
  )
  const paths = new Set(changes.flatMap(({ path, lines }) => [path, lines?.pathBefore ?? path]).filter(Boolean))
  const files = [...paths].map((path) => ({
    path,
    before: baseline && hashOf(baseline, path),
    after: hashOf(inspection.now, path),
  }))
  await readTextsAfter(contract.scope.workspaceRoot, files)
  await readTextsBefore(inspection, contract, files)
  return new Map(files.map((file) => [file.path, file]))
}

async function show(
  kind: ShownBend['kind'],
  { key, path, reason, lines }: IntegrityChange,
  texts: Map<string, ChangedText>,
): Promise<ShownBend> {
  const earlier = texts.get(lines?.pathBefore ?? path)
  // Without its earlier text, the whole file would look new.
  const isComparable = lines !== undefined || earlier?.before === undefined || earlier.textBefore !== undefined
  const [old, now] = isComparable
    ? await differing(linesOf(earlier?.textBefore, lines?.before), linesOf(texts.get(path)?.textAfter, lines?.after))
    : [[], []]
  const [before, after] = [forShowing(old), forShowing(now)]
  return { kind, key, path, reason, before, after, omitted: old.length + now.length - before.length - after.length }
}

/** Empty for a task that is no longer judged against the workspace. */
export async function shownBends(
  ledger: Ledger,
  { programs }: Place,
  { contract: stored, evidence, isLive }: { contract: Contract; evidence: readonly Evidence[]; isLive: boolean },
): Promise<ShownBend[]> {
  if (!isLive || !stored.criteria.some(isTestIntegrity)) return []
  const contract = await followWork(ledger, stored, programs)
  const now = await captureTask(ledger, contract, programs)
  if (!isSnapshot(now)) return []
  const inspection = { ledger, programs, now }
  const { weakenings, expectations, suppressions } = await standingBends(inspection, contract, evidence)
  const all: [ShownBend['kind'], Weakening[]][] = [
    ['weakening', weakenings],
    ['expectation', expectations],
    ['suppression', suppressions],
  ]
  const shown: ShownBend[] = []
  for (const [kind, changes] of all) {
    for (const [id, group] of Map.groupBy(changes, ({ from }) => from ?? contract.id)) {
      const owner = id === contract.id ? contract : await ledger.store.read(({ sidecar }) => sidecar.contract(id))
      const texts = await textsOf(inspection, inCheckoutOf(contract, owner), group)
      for (const change of group) shown.push(await show(kind, change, texts))
    }
  }
  return shown
}
