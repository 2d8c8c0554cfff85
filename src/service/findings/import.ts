// Checks a whole file, and only then stores it, in batches so that the host and other processes keep their turn.
import { setImmediate as pause } from 'node:timers/promises'
import { LedgerError } from '../../domain/errors.ts'
import { derivedId, randomId } from '../../domain/findings/records.ts'
import {
  badLine,
  findCycle,
  isWhole,
  parseRow,
  SOURCE_PROJECT,
  type ClaimRow,
  type Row,
  type WholeRow,
} from '../../domain/findings/transfer.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { duplicatesOf, indexFinding } from '../../persistence/findings/catalogue.ts'
import {
  addCitation,
  docLinks,
  events,
  findingById,
  findings,
  leadsTo,
  relations,
} from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller } from './caller.ts'
import { change, type Book } from './journal.ts'
import { isVisible } from './look-up.ts'
import { createFinding } from './record.ts'

export interface Imported {
  imported: number
  /** Duplicates, and findings that the project has already. */
  skipped: number
}

export interface ImportOptions {
  progress?: (text: string) => void
  signal?: AbortSignal
}

const { batchRows, importRows } = FINDING_LIMITS
/** Blank lines are fine, but not without end. */
const LINES_PER_ROW = 4
const figure = (count: number): string => count.toLocaleString('en-US')

async function readRows(text: string, { progress, signal }: ImportOptions): Promise<Row[]> {
  const lines: { content: string; line: number }[] = []
  let number = 0
  for (const [typed] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    const content = typed.trim()
    if (++number > importRows * LINES_PER_ROW || (content !== '' && lines.push({ content, line: number }) > importRows))
      throw badLine(number, `a file may have ${figure(importRows)} findings`)
  }

  const rows: Row[] = []
  const lineOfId = new Map<string, number>()
  for (const { content, line } of lines) {
    const row = parseRow(content, line)
    if (isWhole(row) && !lineOfId.has(row.id)) lineOfId.set(row.id, line)
    if (rows.push(row) % batchRows > 0) continue
    if (signal?.aborted) throw new LedgerError('turn-aborted', 'the import was cancelled. Nothing was imported.')
    progress?.(`Checked ${figure(rows.length)} of ${figure(lines.length)}`)
    await pause()
  }
  const circular = findCycle(rows.filter(isWhole))
  if (circular) throw badLine(lineOfId.get(circular.id) ?? 0, 'findings in the file supersede each other in a cycle')
  return rows
}

function storeClaim(
  book: Book,
  { statement, claim_kind: claimKind, details, tags, scope: given, retrieval_policy }: ClaimRow,
): boolean {
  const scope = { match: given?.match ?? {}, context: given?.context ?? {}, revalidate_on: [] }
  if (duplicatesOf(book.sql, book.projectId, { statement, claimKind, scope }).length > 0) return false
  createFinding(
    book,
    { statement, claimKind, details, tags, retrievalPolicy: retrieval_policy ?? undefined },
    scope,
    [],
    book.projectId,
    'imported',
  )
  return true
}

/** An id stays, unless another project of this home has it. */
function localId(book: Book, id: string): string {
  const holder = findingById(book.sql, id)
  return !holder || isVisible(book, holder) ? id : derivedId('finding', book.projectId, id)
}

/** `placed` maps the file's ids to the ledger's. */
function storeWhole(
  book: Book,
  { format: _format, global, evidence, relations: _later, links, history, ...rest }: WholeRow,
  placed: Map<string, string>,
  ofFile: ReadonlySet<string>,
): boolean {
  const { sql } = book
  const id = localId(book, rest.id)
  // A history may hold one claim twice, as when a change was taken back.
  const known =
    findingById(sql, id) ??
    duplicatesOf(sql, book.projectId, rest).find(
      (twin) => !ofFile.has(twin.id) && twin.lifecycleState === rest.lifecycleState,
    )
  placed.set(rest.id, known?.id ?? id)
  if (known) return false

  const finding = { ...rest, id, projectId: global ? null : book.projectId }
  findings.insert(sql, finding)
  indexFinding(sql, finding)
  for (const { source, ...bearing } of evidence) {
    const projectId = source.metadata.projectId === SOURCE_PROJECT.own ? book.projectId : SOURCE_PROJECT.other
    addCitation(sql, id, { ...bearing, source: { ...source, metadata: { ...source.metadata, projectId } } })
  }
  for (const event of history)
    if (!events.insert(sql, { ...event, findingId: id }))
      events.insert(sql, { ...event, findingId: id, id: randomId('event') })
  for (const link of links)
    if (!docLinks.insert(sql, { ...link, findingId: id }))
      docLinks.insert(sql, { ...link, findingId: id, id: randomId('link') })
  return true
}

/** A relation whose other end is neither in the file nor in the project is left out. */
function storeRelations(book: Book, row: WholeRow, placed: ReadonlyMap<string, string>): void {
  const fromFindingId = placed.get(row.id) ?? ''
  for (const { toFindingId, ...relation } of row.relations) {
    const to = findingById(book.sql, placed.get(toFindingId) ?? localId(book, toFindingId))
    const supersedes = relation.relation === 'supersedes'
    if (!isVisible(book, to) || to.id === fromFindingId || !findingById(book.sql, fromFindingId)) continue
    // What the ledger says already outweighs a file that says the reverse.
    if (supersedes && leadsTo(book.sql, to.id, 'supersedes', fromFindingId)) continue
    relations.insert(book.sql, { ...relation, fromFindingId, toFindingId: to.id })
    if (supersedes && to.lifecycleState === 'current') {
      change(book, to, { lifecycleState: 'superseded' }, 'superseded', relation.reason ?? 'imported', {
        relation: 'supersedes',
        from: fromFindingId,
      })
    }
  }
}

/** A bad line stores nothing. An import that was cut short is completed by running it again. */
export async function importFindings(caller: Caller, text: string, options: ImportOptions = {}): Promise<Imported> {
  personOnly(caller, 'import findings')
  const rows = await readRows(text, options)
  const visit = await enter(caller)
  const whole = rows.filter(isWhole)
  const placed = new Map<string, string>()
  const ofFile = new Set(whole.map(({ id }) => id))

  let imported = 0
  for (let start = 0; start < rows.length; start += batchRows) {
    if (options.signal?.aborted)
      throw new LedgerError(
        'turn-aborted',
        `the import was cancelled after ${figure(start)} findings. Run it again to complete it.`,
      )
    imported += await visit.write(
      (book) =>
        rows.slice(start, start + batchRows).filter((row) => {
          if (!isWhole(row)) return storeClaim(book, row)
          ofFile.add(localId(book, row.id))
          return storeWhole(book, row, placed, ofFile)
        }).length,
    )
    if (rows.length > batchRows)
      options.progress?.(`Stored ${figure(Math.min(start + batchRows, rows.length))} of ${figure(rows.length)}`)
    await pause()
  }
  // Newest first, so that the search for a cycle finds no chain to walk yet.
  const related = whole.filter((row) => row.relations.length > 0).reverse()
  for (let start = 0; start < related.length; start += batchRows) {
    await visit.write((book) =>
      related.slice(start, start + batchRows).forEach((row) => storeRelations(book, row, placed)),
    )
    await pause()
  }
  return { imported, skipped: rows.length - imported }
}
