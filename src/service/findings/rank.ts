// The index proposes candidates; their words decide the order.
import type { Finding } from '../../domain/findings/records.ts'
import { matcherFor, similarity, termsOf, weigh, type Match } from '../../domain/findings/relevance.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { countHolders, countIndexed, selectMatching } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import type { Book } from './journal.ts'

export interface Ranked extends Match {
  finding: Finding
}

export function rank({ sql, projectId }: Book, query: string, filter: Filter, candidates: number): Ranked[] {
  const size = countIndexed(sql)
  const terms = termsOf(query).map((term) => weigh(term, countHolders(sql, term.words), size))
  const match = matcherFor(terms)
  return selectMatching(sql, projectId, filter, terms.map(({ words }) => words)).ids(candidates)
    .flatMap((id) => findingById(sql, id) ?? []).map((finding) => ({ finding, ...match(finding) })).sort((a, b) => b.score - a.score)
}

export function neighboursOf(book: Book, { id, statement }: Finding): Finding[] {
  return rank(book, statement, { lifecycleState: 'current' }, 20).map(({ finding }) => finding)
    .filter((other) => other.id !== id && similarity(statement, other.statement) >= 0.6).slice(0, 3)
}
