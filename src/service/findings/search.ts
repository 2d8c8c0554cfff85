import { setImmediate as breathe } from 'node:timers/promises'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { pageRequestSchema, type Filter, type PageRequest } from '../../domain/findings/requests.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { selectAll } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import { dossierOf } from './applicability.ts'
import { enter, type Caller } from './caller.ts'
import { Environment } from './environment.ts'
import type { Book } from '../finding-journal/journal.ts'
import { searchIds } from './rank.ts'
import { viewOf, type FindingView } from './views.ts'

export interface Page {
  items: FindingView[]
  /** The offset of the next page, or null on the last. */
  next: number | null
  /** How many there are in all. Null for a search, and where the filter is on applicability, which is computed page by page. */
  total: number | null
}

type Ids = (book: Book, filter: Filter, limit: number, offset: number) => string[]

async function pageOf(caller: Caller, request: PageRequest, idsOf: Ids, counted: boolean): Promise<Page> {
  const { applicability, limit, offset, ...asked } = parseInput(pageRequestSchema, request, 'the filter')
  // `never` keeps a finding from the model; a person still finds it.
  const filter: Filter =
    caller.actor.type === 'agent' ? { ...asked, retrievalPolicies: ['always', 'relevant', 'on_demand'] } : asked
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const total =
    counted && !applicability
      ? await visit.read(({ sql, projectId }) => selectAll(sql, projectId, filter).count())
      : null
  const items: FindingView[] = []
  const batch = applicability ? FINDING_LIMITS.batchRows : limit + 1
  for (let at = offset; ;) {
    const dossiers = await visit.read((book) =>
      idsOf(book, filter, batch, at)
        .flatMap((id) => findingById(book.sql, id) ?? [])
        .map((finding) => dossierOf(book, finding)),
    )
    for (const dossier of dossiers) {
      const view = await viewOf(environment, dossier)
      if (!applicability || view.applicability === applicability) {
        if (items.length === limit) return { items, next: at, total }
        items.push(view)
      }
      at++
    }
    if (dossiers.length < batch) return { items, next: null, total }
    await breathe()
  }
}

/** Newest first. */
export const listFindings = (caller: Caller, request: PageRequest = {}): Promise<Page> =>
  pageOf(
    caller,
    request,
    ({ sql, projectId }, filter, limit, offset) => selectAll(sql, projectId, filter).ids(limit, offset),
    true,
  )

/** Best first. The query is plain words: nothing in it is an operator. */
export async function searchFindings(caller: Caller, query: string, request: PageRequest = {}): Promise<Page> {
  if (typeof query !== 'string' || query.trim() === '')
    throw new LedgerError('invalid-input', 'query: give some words to search for.')
  return pageOf(caller, request, (book, filter, limit, offset) => searchIds(book, query, filter, limit, offset), false)
}
