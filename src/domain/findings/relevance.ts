// Ranks findings for a query, and decides which of them a prompt is about.
import { keyOf, type Term } from './query.ts'
import type { Finding } from './records.ts'
import { isUnspaced, wordsOf } from './terms.ts'
import { priorOf, stem } from './vocabulary.ts'

/** What a word is worth where it is found only in the details, or only as the beginning of a longer word. */
const SHARES = { details: 0.5, beginning: 0.7 }
/** The index holds all of the details; the order rests on this many characters. */
const DETAILS_READ = 1_000
/** For the order of results, even a word that says nothing counts this much. */
const LEAST_PRIOR = 0.3
const REPEAT_BOOST = 1.4
/** Softens the advantage of a very short statement. */
const STATEMENT_PADDING = 8
/** Pairs of Han letters overlap, so there are more of them than words. */
const WORDS_PER_PAIR = 0.7

export interface CountedTerm extends Term {
  holders: number
  rarity: number
}

/** As if the ledger held this many more findings, so that in a small one no word counts as frequent. */
const IMAGINED_FINDINGS = 100

/** 1 for a word that one finding holds, whatever the ledger's size, and towards 0 for one that all hold. */
export const rarityOf = (holders: number, findings: number): number =>
  1 - Math.log(Math.max(holders, 1)) / Math.log(findings + IMAGINED_FINDINGS)

export interface Match {
  /** Orders the results of one query. */
  score: number
  /** In telling words: what both have in common, what the query holds, and what the statement holds. */
  shared: number
  asked: number
  said: number
  /** `shared` again, where a word counts less the more findings hold it. */
  rare: number
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0)

/** Tells whether a text holds a term. Most terms are one word, and need no scan. */
function holderOf(text: string): { keys: string; holds(key: string, isPhrase: boolean): boolean } {
  const { sequence, extras } = wordsOf(text)
  const stems = [...sequence, ...extras].map(stem)
  const [single, keys] = [new Set(stems), ` ${stems.join(' ')} `]
  return { keys, holds: (key, isPhrase) => (isPhrase ? keys.includes(` ${key} `) : single.has(key)) }
}

export function matcherFor(
  terms: readonly CountedTerm[],
): (finding: Pick<Finding, 'statement' | 'details' | 'tags'>) => Match {
  const keyed = terms.map((term) => {
    const key = keyOf(term.words)
    return { ...term, key, isPhrase: term.words.length > 1, beginning: /^[a-z]{4,}$/.test(key) ? ` ${key}` : undefined }
  })
  const asked = sum(terms.filter(({ spare }) => !spare).map(({ prior }) => prior))
  return ({ statement, details, tags }) => {
    const [claim, rest] = [
      holderOf(`${statement}\n${tags.join('\n')}`),
      holderOf(details?.slice(0, DETAILS_READ) ?? ''),
    ]
    function shareOf(key: string, isPhrase: boolean, beginning: string | undefined): number {
      if (claim.holds(key, isPhrase)) return 1
      if (rest.holds(key, isPhrase)) return SHARES.details
      return beginning && claim.keys.includes(beginning) ? SHARES.beginning : 0
    }
    // A word counts once, in whichever spelling is found best.
    const found = new Map<string, { score: number; shared: number; rare: number }>()
    for (const { key, isPhrase, beginning, prior, rarity, repeated, insteadOf = key } of keyed) {
      const share = shareOf(key, isPhrase, beginning)
      const score = share * rarity * (LEAST_PRIOR + (1 - LEAST_PRIOR) * prior) * (repeated ? REPEAT_BOOST : 1)
      if (score > (found.get(insteadOf)?.score ?? 0))
        found.set(insteadOf, { score, shared: share * prior, rare: share * prior * rarity })
    }
    const total = (part: 'score' | 'shared' | 'rare'): number => sum(found.values().map((each) => each[part]))
    const said = sum(
      [...new Set(wordsOf(statement).sequence)].map((word) => priorOf(word) * (isUnspaced(word) ? WORDS_PER_PAIR : 1)),
    )
    return {
      score: total('score') / Math.sqrt(said + STATEMENT_PADDING),
      shared: total('shared'),
      rare: total('rare'),
      asked,
      said,
    }
  }
}

/**
 * A finding is relevant if it shares more with the prompt than chance would give it. Chance gives more to a longer prompt,
 * to a longer statement, and to the best of many findings; but a long prompt is about several things, and need not be matched whole.
 * bench/retrieval.mjs measures the constants.
 */
export function isRelevant({ shared, rare, asked, said }: Match, findings: number): boolean {
  const magnitude = Math.log10(findings + 10)
  const byChance = Math.sqrt(Math.min(asked, 3 + 5 * magnitude) + 0.4) * (said + 1) ** 0.3 * (0.2 + 0.088 * magnitude)
  const coversPrompt = shared >= 1.3 && shared >= 0.75 * asked
  return coversPrompt || (shared >= 0.7 && (shared + rare) / 2 >= byChance)
}

/** The share of their telling words that two statements have in common, from 0 to 1. */
export function similarity(one: string, other: string): number {
  const weights = (text: string): Map<string, number> =>
    new Map(wordsOf(text).sequence.map((word) => [stem(word), priorOf(word) * (/^\d+$/.test(word) ? 0.25 : 1)]))
  const [a, b] = [weights(one), weights(other)]
  return (
    (2 * sum([...a].map(([word, weight]) => (b.has(word) ? weight : 0)))) / (sum([...a.values(), ...b.values()]) || 1)
  )
}
