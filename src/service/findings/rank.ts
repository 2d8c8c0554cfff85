// The index proposes candidates; their words decide the order.
import { literalOf, termsOf, type Term } from '../../domain/findings/query.ts'
import type { Finding } from '../../domain/findings/records.ts'
import {
  isRelevant,
  matcherFor,
  rarityOf,
  similarity,
  type CountedTerm,
  type Match,
} from '../../domain/findings/relevance.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { countIndexed, holdersOf, idsAt, selectMatching } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import type { Book } from '../finding-journal/journal.ts'
import { begunBy, namedBy } from './named.ts'

const RERANKED = { search: 100, recall: 25 }
/** A word that more findings hold is too frequent to single one out, and its frequency is estimated. So a large ledger costs little more. */
const HOLDERS_READ = 1_000
const HOLDERS_READ_IN_ALL = 10_000
const SIMILAR = 0.6

type Ranked = Match & { finding: Finding }

function counted({ sql }: Book, terms: readonly Term[]): (CountedTerm & { positions: number[] })[] {
  const size = countIndexed(sql)
  const limit = Math.min(HOLDERS_READ, Math.ceil(HOLDERS_READ_IN_ALL / (terms.length || 1)))
  return terms.map((term) => {
    const positions = holdersOf(sql, term.words, limit)
    const holders = positions.length < limit ? positions.length : (limit * size) / (positions.at(-1) ?? size)
    return { ...term, positions, holders, rarity: rarityOf(holders, size) }
  })
}

function ranked({ sql }: Book, terms: readonly CountedTerm[], ids: readonly string[]): Ranked[] {
  const match = matcherFor(terms)
  return ids
    .flatMap((id) => findingById(sql, id) ?? [])
    .map((finding) => ({ finding, ...match(finding) }))
    .sort((a, b) => b.score - a.score)
}

/** Best first. Past the first hundred the order is the index's own. */
function byWords(book: Book, query: string, filter: Filter, most: number): string[] {
  const literal = literalOf(query)
  if (literal) return selectMatching(book.sql, book.projectId, filter, [literal]).ids(most)
  const terms = counted(book, termsOf(query))
  // A word such as "the" helps to order the results, but finds none.
  const phrases = (telling: boolean): string[][] =>
    terms.filter(({ holders, prior }) => holders > 0 && prior > 0 === telling).map(({ words }) => words)
  const matching = selectMatching(book.sql, book.projectId, filter, phrases(true), phrases(false))
  const ids = matching.ids(Math.max(RERANKED.search, most))
  const head = ranked(book, terms, ids.slice(0, RERANKED.search)).map(({ finding }) => finding.id)
  return [...head, ...ids.slice(RERANKED.search)]
}

/** What the query names comes first, then what has its words, then what has longer words that begin so. */
export function searchIds(book: Book, query: string, filter: Filter, limit: number, offset: number): string[] {
  const end = offset + limit
  const named = namedBy(book, query, filter)
  const isId = named.length > 0 && /^olf-\w+$/i.test(query.trim())
  const found = new Set([...named, ...(isId ? [] : byWords(book, query, filter, end))])
  const begun = found.size < end && !isId && !literalOf(query) ? begunBy(book, query, filter) : []
  return [...new Set([...found, ...begun])].slice(offset, end)
}

function closest(book: Book, text: string, filter: Filter): Ranked[] {
  const terms = counted(
    book,
    termsOf(text).filter(({ prior }) => prior > 0),
  )
  const weights = new Map<number, number>()
  for (const { positions, holders, prior, rarity } of terms) {
    // Where only some holders were read, being among them is partly luck.
    for (const position of positions)
      weights.set(position, (weights.get(position) ?? 0) + (prior * rarity * positions.length) / holders)
  }
  const heaviest = [...weights].sort(([older, a], [newer, b]) => b - a || newer - older).map(([position]) => position)
  return ranked(book, terms, idsAt(book.sql, book.projectId, filter, heaviest, RERANKED.recall))
}

/** The findings that a prompt is about, best first. */
export function relevantTo(book: Book, prompt: string): Finding[] {
  const size = countIndexed(book.sql)
  return closest(book, prompt, { lifecycleState: 'current', retrievalPolicies: ['always', 'relevant'] })
    .filter((match) => isRelevant(match, size))
    .map(({ finding }) => finding)
}

export function neighboursOf(book: Book, { id, statement }: Finding): Finding[] {
  return closest(book, statement, { lifecycleState: 'current' })
    .map(({ finding }) => finding)
    .filter(
      (other) =>
        other.id !== id &&
        (book.actor.type === 'user' || other.retrievalPolicy !== 'never') &&
        similarity(statement, other.statement) >= SIMILAR,
    )
    .slice(0, 3)
}
