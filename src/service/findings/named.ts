// What a search finds other than by whole words: an id, a cited file, or the start of a word.
import { parsePlace } from '../../domain/findings/cited-lines.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { wordsOf } from '../../domain/findings/terms.ts'
import { priorOf } from '../../domain/findings/vocabulary.ts'
import { selectByIdStart, selectCiting, selectStarting } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import type { Book } from '../finding-journal/journal.ts'

const FOUND = 200
/** A longer query is prose, whose words are whole. */
const MOST_WORDS = 4
/** The index holds stems, so "configurat" is longer than its word's entry. */
const LONGEST_ENDING = 5

/** Such as 3000 and "cafe". Each is far more often a word than the start of an id. */
const SHORT_NUMBER = /^\d{4,5}$/
const HEX_WORD = /^[a-f]{4,5}$/i

/** The findings whose id the query gives, and those that cite a file or folder that it names. */
export function namedBy({ sql, projectId }: Book, query: string, filter: Filter): string[] {
  const words = query.trim().split(/\s+/, MOST_WORDS + 1)
  const isShort = words.length <= MOST_WORDS
  return words.slice(0, MOST_WORDS).flatMap((typed) => {
    const word = typed.replaceAll(/^[`'"(]+|[`'"),.?]+$/g, '').replaceAll('\\', '/')
    const id = /^olf-([0-9a-f]+)$|^([0-9a-f]{4,})$/i.exec(word.toLowerCase())
    const path = parsePlace(word).path.replaceAll(/^\.\/|\/$/g, '')
    const namesFile = path !== '' && (words.length === 1 || (isShort && /[./]/.test(path)))
    const namesId = id && !SHORT_NUMBER.test(word) && !HEX_WORD.test(word)
    return [
      ...(namesId ? selectByIdStart(sql, projectId, filter, `olf-${id[1] ?? id[2]}`).ids(FOUND) : []),
      ...(namesFile ? selectCiting(sql, projectId, filter, path).ids(FOUND) : []),
    ]
  })
}

/** The findings with a word that begins as one of the query's, and last those whose id begins as the query. */
export function begunBy(book: Book, query: string, filter: Filter): string[] {
  const start = query.trim().toLowerCase()
  const byId = HEX_WORD.test(start) ? selectByIdStart(book.sql, book.projectId, filter, `olf-${start}`).ids(FOUND) : []
  return [...withWordsBegun(book, query, filter), ...byId]
}

function withWordsBegun({ sql, projectId }: Book, query: string, filter: Filter): string[] {
  const { sequence } = wordsOf(query.slice(0, FOUND))
  const starts = sequence.filter((word) => /^\p{sc=Latin}[\p{sc=Latin}\d]{2,}$/u.test(word) && priorOf(word) > 0)
  if (starts.length === 0 || sequence.length > MOST_WORDS) return []
  const stems = starts.flatMap((start) => [start, start.slice(0, Math.max(4, start.length - LONGEST_ENDING))])
  return selectStarting(sql, projectId, filter, stems)
    .ids(FOUND)
    .filter((id) => {
      const { statement = '', details, tags = [] } = findingById(sql, id) ?? {}
      const { sequence: parts, extras } = wordsOf([statement, details, ...tags].join('\n'))
      return [...parts, ...extras].some((word) => starts.some((start) => word.startsWith(start)))
    })
}
