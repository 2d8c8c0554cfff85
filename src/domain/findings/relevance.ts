// Ranks findings for a query, and decides which of them a prompt is about.
import { FINDING_LIMITS } from './limits.ts'
import type { Finding } from './records.ts'
import { compoundsOf, isUnspaced, wordsOf } from './terms.ts'
import { COMMON_WORDS, EMPTY_WORDS, HAN_PARTICLES } from './vocabulary.ts'

/** Enough of a stemmer to tell which words a candidate shares. The index itself uses Porter's. */
function stem(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word
  const singular = word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '')
  return singular.replace(/(?<=.{3})(?:ied|ing|ed)$|(?<=.{4})(?:ation|ator|ated|ating|ate|ion|ment|ly)$/, '').replace(/(?<=.{3})[ey]$/, '').replace(/(?<=..)([^aeiou])\1$/, '$1')
}

const COMMON = new Set([...COMMON_WORDS.map(stem), 'using', 'used', 'use'])

/** From 0 to 1: how much a word says about a subject, whatever the ledger holds. */
function priorOf(word: string): number {
  if (EMPTY_WORDS.has(word)) return 0
  if (isUnspaced(word)) return word.length === 1 || HAN_PARTICLES.test(word) ? 0.1 : COMMON.has(word) ? 0.35 : 0.7
  if (/^\d{1,2}$|^.$/.test(word)) return 0.25
  return COMMON.has(stem(word)) ? 0.4 : 1
}

export interface Term {
  /** One word, or several that must stand together. */
  words: string[]
  prior: number
  /** Another spelling of words that the query already counts. */
  spare: boolean
}

export function termsOf(query: string): Term[] {
  const half = FINDING_LIMITS.queryCharacters / 2
  const text = query.length > half * 2 ? `${query.slice(0, half)} ${query.slice(-half)}` : query
  const { sequence, extras } = wordsOf(text)
  const terms = new Map<string, Term>()
  const offer = (words: string[], prior: number, spare: boolean): void => {
    const key = words.map(stem).join(' ')
    if (prior > 0 && !terms.has(key)) terms.set(key, { words, prior, spare })
  }
  for (const word of sequence) offer([word], priorOf(word), false)
  for (const word of extras) if (!isUnspaced(word)) offer([word], 0.5, true)
  for (const words of compoundsOf(text)) if (words.some((word) => priorOf(word) > 0)) offer(words, 0.5, true)
  const all = [...terms.values()]
  const most = FINDING_LIMITS.queryTerms / 2
  return all.length > most * 2 ? [...all.slice(0, most), ...all.slice(-most)] : all
}

export interface WeightedTerm extends Term {
  weight: number
}

/** As if the ledger held this many more findings, so that in a small one no word counts as frequent. */
const IMAGINED_FINDINGS = 100

/** A word that few findings hold weighs its prior; the more hold it, the less. */
export function weigh(term: Term, holders: number, findings: number): WeightedTerm {
  const size = findings + IMAGINED_FINDINGS
  return { ...term, weight: term.prior * Math.log(size / Math.max(holders, 1)) / Math.log(size) }
}

export interface Match {
  /** Orders the results of one query. */
  score: number
  /** From 0 to about 1, comparable between queries and ledgers. */
  relevance: number
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

function stemsOf(text: string): string {
  const { sequence, extras } = wordsOf(text)
  return ` ${[...sequence, ...extras].map(stem).join(' ')} `
}

export function matcherFor(terms: readonly WeightedTerm[]): (finding: Pick<Finding, 'statement' | 'details' | 'tags'>) => Match {
  const keyed = terms.map((term) => ({ ...term, key: ` ${term.words.map(stem).join(' ')} ` }))
  const asked = sum(terms.filter(({ spare }) => !spare).map(({ weight }) => weight))
  return ({ statement, details, tags }) => {
    const [claim, rest] = [stemsOf(`${statement}\n${tags.join('\n')}`), stemsOf(details ?? '')]
    const shared = sum(keyed.map(({ key, weight }) => weight * (claim.includes(key) ? 1 : rest.includes(key) ? 0.6 : 0)))
    const said = sum([...new Set(wordsOf(statement).sequence)].map(priorOf))
    return { score: shared / (said + 12) ** 0.5, relevance: shared / Math.sqrt((asked + 1) * (said + 1)) }
  }
}

export const isRelevant = ({ relevance }: Match, _findings: number): boolean => relevance >= 0.25

/** The share of their telling words that two statements have in common, from 0 to 1. */
export function similarity(one: string, other: string): number {
  const weights = (text: string): Map<string, number> => new Map(wordsOf(text).sequence.map((word) => [stem(word), priorOf(word) * (/^\d+$/.test(word) ? 0.25 : 1)]))
  const [a, b] = [weights(one), weights(other)]
  return 2 * sum([...a].map(([word, weight]) => (b.has(word) ? weight : 0))) / (sum([...a.values(), ...b.values()]) || 1)
}
