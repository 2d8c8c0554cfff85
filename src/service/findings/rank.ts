// The index proposes candidates; their words decide the order.
import { literalOf, termsOf, type Term } from '../../domain/findings/query.ts'
import type { Finding } from '../../domain/findings/records.ts'
import { isRelevant, matcherFor, rarityOf, similarity, type CountedTerm, type Match } from '../../domain/findings/relevance.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { countHolders, countIndexed, selectMatching } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import type { Book } from './journal.ts'

const RERANKED = { search: 100, recall: 25 }
/** Recall follows the most telling words until they lead to this many findings, so that a large ledger costs little more. */
const POSTINGS_READ = 1_000
const SIMILAR = 0.6

type Ranked = Match & { finding: Finding }

function counted({ sql }: Book, terms: readonly Term[]): CountedTerm[] {
  const size = countIndexed(sql)
  return terms.map((term) => {
    const holders = countHolders(sql, term.words)
    return { ...term, holders, rarity: rarityOf(holders, size) }
  })
}

function ranked({ sql }: Book, terms: readonly CountedTerm[], ids: readonly string[]): Ranked[] {
  const match = matcherFor(terms)
  return ids.flatMap((id) => findingById(sql, id) ?? []).map((finding) => ({ finding, ...match(finding) })).sort((a, b) => b.score - a.score)
}

/** Best first. Past the first hundred the order is the index's own. */
export function searchIds(book: Book, query: string, filter: Filter, limit: number, offset: number): string[] {
  const literal = literalOf(query)
  if (literal) return selectMatching(book.sql, book.projectId, filter, [literal]).ids(limit, offset)
  const terms = counted(book, termsOf(query))
  // A word such as "the" helps to order the results, but finds none.
  const phrases = (telling: boolean): string[][] => terms.filter(({ holders, prior }) => holders > 0 && prior > 0 === telling).map(({ words }) => words)
  const ids = selectMatching(book.sql, book.projectId, filter, phrases(true), phrases(false)).ids(Math.max(RERANKED.search, offset + limit))
  const head = ranked(book, terms, ids.slice(0, RERANKED.search)).map(({ finding }) => finding.id)
  return [...head, ...ids.slice(RERANKED.search)].slice(offset, offset + limit)
}

function closest(book: Book, text: string, filter: Filter): Ranked[] {
  const terms = counted(book, termsOf(text).filter(({ prior }) => prior > 0))
  let postings = 0
  const telling = terms.filter(({ holders }) => holders > 0).sort((a, b) => b.prior * b.rarity - a.prior * a.rarity)
    .filter(({ holders }, index) => (postings += holders) <= POSTINGS_READ || index === 0)
  return ranked(book, terms, selectMatching(book.sql, book.projectId, filter, telling.map(({ words }) => words)).ids(RERANKED.recall))
}

/** The findings that a prompt is about, best first. */
export function relevantTo(book: Book, prompt: string): Finding[] {
  const size = countIndexed(book.sql)
  return closest(book, prompt, { lifecycleState: 'current', retrievalPolicies: ['always', 'relevant'] })
    .filter((match) => isRelevant(match, size)).map(({ finding }) => finding)
}

export function neighboursOf(book: Book, { id, statement }: Finding): Finding[] {
  return closest(book, statement, { lifecycleState: 'current' }).map(({ finding }) => finding)
    .filter((other) => other.id !== id && (book.actor.type === 'user' || other.retrievalPolicy !== 'never') && similarity(statement, other.statement) >= SIMILAR).slice(0, 3)
}
