// Checks a whole file, and only then stores it, in batches so that the host and other processes keep their turn.
import { setImmediate as pause } from 'node:timers/promises'
import { LedgerError } from '../../domain/errors.ts'
import type { Finding } from '../../domain/findings/records.ts'
import { badLine, findCycle, isWhole, parseRow, type Row } from '../../domain/findings/transfer.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { enter, personOnly, type Caller } from './caller.ts'
import { reachOf, storeClaim, storeRelations, storeWhole, type Importing, type Stored } from './import-rows.ts'
import { figure } from '../../domain/wording.ts'

export interface Imported {
  imported: number
  /** Duplicates, and findings that the project has already. */
  skipped: number
  /** Of those, how many the file had news of. Absent if none. */
  updated?: number
  /** What the file would make global or recall always, and did not, since nobody said that it may. Absent if none. */
  heldBack?: Pick<Finding, 'id' | 'statement'>[]
}

export interface WideRow {
  statement: string
  always: boolean
  global: boolean
}

export interface ImportOptions {
  progress?: (text: string) => void
  signal?: AbortSignal
  /** Whether the file may make findings global or recall them always. A function is asked only if it tries to. */
  trust?: boolean | ((rows: WideRow[]) => Promise<boolean>)
}

const { batchRows, importRows } = FINDING_LIMITS
/** Blank lines are fine, but not without end. */
const LINES_PER_ROW = 4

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

async function isTrusted(rows: readonly Row[], { trust }: ImportOptions): Promise<boolean> {
  if (typeof trust !== 'function') return trust === true
  const wide = rows.flatMap((row) => {
    const { retrievalPolicy, projectId } = reachOf(row)
    const [always, global] = [retrievalPolicy === 'always', projectId === null]
    return always || global ? { statement: row.statement, always, global } : []
  })
  return wide.length > 0 && trust(wide)
}

/** A bad line stores nothing. An import that was cut short is completed by running it again. */
export async function importFindings(caller: Caller, text: string, options: ImportOptions = {}): Promise<Imported> {
  personOnly(caller, 'import findings')
  const rows = await readRows(text, options)
  const trusted = await isTrusted(rows, options)
  const visit = await enter(caller)
  const whole = rows.filter(isWhole)
  const importing: Importing = { trusted, placed: new Map(), ofFile: new Set(whole.map(({ id }) => id)), heldBack: [] }

  const counts: Record<Stored, number> = { imported: 0, updated: 0, unchanged: 0 }
  for (let start = 0; start < rows.length; start += batchRows) {
    if (options.signal?.aborted)
      throw new LedgerError(
        'turn-aborted',
        `the import was cancelled after ${figure(start)} findings. Run it again to complete it.`,
      )
    const batch = rows.slice(start, start + batchRows)
    const results = await visit.write((book) =>
      batch.map((row) => (isWhole(row) ? storeWhole(book, importing, row) : storeClaim(book, importing, row))),
    )
    for (const result of results) counts[result]++
    if (rows.length > batchRows) options.progress?.(`Stored ${figure(start + batch.length)} of ${figure(rows.length)}`)
    await pause()
  }
  // Newest first, so that the search for a cycle finds no chain to walk yet.
  const related = whole.filter((row) => row.relations.length > 0).reverse()
  for (let start = 0; start < related.length; start += batchRows) {
    await visit.write((book) =>
      related.slice(start, start + batchRows).forEach((row) => storeRelations(book, importing, row)),
    )
    await pause()
  }
  const { imported, updated } = counts
  const heldBack = [...new Map(importing.heldBack.map(({ id, statement }) => [id, { id, statement }])).values()]
  return {
    imported,
    skipped: rows.length - imported,
    ...(updated > 0 && { updated }),
    ...(heldBack.length > 0 && { heldBack }),
  }
}
