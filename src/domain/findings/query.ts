// What a query or a prompt asks about: its words, each with how much it tells.
import { FINDING_LIMITS } from '../limits.ts'
import { GLOSSARY } from './glossary.ts'
import { compoundsOf, isUnspaced, wordsOf } from './terms.ts'
import { priorOf, stem } from './vocabulary.ts'

export interface Term {
  /** One word, or several that must stand together. */
  words: string[]
  prior: number
  /** Another spelling of words that the query already counts. */
  spare: boolean
  repeated?: boolean
  /** For a translation, the key of the word that it stands in for. */
  insteadOf?: string
}

export const keyOf = (words: readonly string[]): string => words.map(stem).join(' ')

const NUMBER_GROUP = /(?<![A-Za-z\d])v?\d+(?:[.-]\d+)+/g
const PHRASE_PRIOR = 0.5
const PART_SHARE = 0.4
const SEAM_PRIOR = 0.2
const TRANSLATION_SHARE = 0.8
const SYNONYM_SHARE = 0.5

let meanings: { words: string[]; key: string; han: boolean }[][] | undefined
let segmenter: Intl.Segmenter | undefined

/** The pairs of Han letters that reach from one word into the next. */
function seamsOf(text: string): Set<string> {
  const seams = new Set<string>()
  for (const run of text.match(/\p{sc=Han}{3,}/gu) ?? []) {
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
    const words = [...segmenter.segment(run)].map(({ segment }) => segment)
    // Two lone letters are often a technical word that the dictionary lacks.
    for (const [index, word] of words.slice(1).entries())
      if (`${words[index]}${word}`.length > 2) seams.add(`${words[index]?.at(-1)}${word[0]}`)
  }
  return seams
}

/** A version or a date is one word. 15.1.1 is also a little like 15.1. */
function numberTerms(group: string): Term[] {
  const words = group.replace(/^v/, '').split(/[.-]/)
  const series =
    words.length > 2 ? [{ words: words.slice(0, 2), prior: PHRASE_PRIOR, spare: true, insteadOf: keyOf(words) }] : []
  return [{ words, prior: words.length > 2 ? 1 : PHRASE_PRIOR, spare: false }, ...series]
}

function translationsOf(sequence: readonly string[]): Term[] {
  meanings ??= GLOSSARY.map((spellings) =>
    spellings
      .map((spelling) => wordsOf(spelling).sequence)
      .map((words) => ({ words, key: keyOf(words), han: isUnspaced(words[0] ?? '') })),
  )
  const [asked, single] = [` ${keyOf(sequence)} `, new Set(sequence.map(stem))]
  return meanings.flatMap((spellings) => {
    const used = spellings.find(({ key, words }) => (words.length > 1 ? asked.includes(` ${key} `) : single.has(key)))
    if (!used) return []
    const prior = Math.max(...(spellings.find(({ han }) => !han)?.words ?? []).map(priorOf))
    return spellings
      .filter((other) => other !== used)
      .map(({ words, han }) => ({
        words,
        prior: prior * (han === used.han ? SYNONYM_SHARE : TRANSLATION_SHARE),
        spare: true,
        insteadOf: used.key,
      }))
  })
}

export function termsOf(query: string): Term[] {
  const half = FINDING_LIMITS.queryCharacters / 2
  const text = (query.length > half * 2 ? `${query.slice(0, half)} ${query.slice(-half)}` : query).normalize('NFKC')
  const prose = text.replaceAll(NUMBER_GROUP, ' ')
  const { sequence, extras } = wordsOf(prose)
  const seams = seamsOf(text)
  const translations = translationsOf(sequence)
  const known = new Map(
    translations
      .toSorted((a, b) => a.prior - b.prior)
      .map(({ insteadOf, prior }) => [insteadOf, prior / TRANSLATION_SHARE]),
  )
  const whole = new Set(prose.toLowerCase().match(/[\p{sc=Latin}\d]+/gu))
  const priorHere = (word: string): number => {
    // A pair of letters that the glossary knows is a whole word.
    if (isUnspaced(word)) return known.get(word) ?? Math.min(priorOf(word), seams.has(word) ? SEAM_PRIOR : 1)
    // GitHub is one word, not git and hub and github.
    return /^[a-z\d]+$/.test(word) && !whole.has(word) ? priorOf(word) * PART_SHARE : priorOf(word)
  }
  const offered: Term[] = [
    ...sequence.map((word) => ({ words: [word], prior: priorHere(word), spare: false })),
    ...(text.match(NUMBER_GROUP) ?? []).flatMap(numberTerms),
    ...extras.filter((word) => !isUnspaced(word)).map((word) => ({ words: [word], prior: PHRASE_PRIOR, spare: true })),
    ...compoundsOf(prose)
      .filter((words) => words.some((word) => priorOf(word) > 0))
      .map((words) => ({ words, prior: PHRASE_PRIOR, spare: true })),
    ...translations,
  ]
  const terms = new Map<string, Term>()
  for (const term of offered) {
    const first = terms.get(keyOf(term.words))
    if (!first) terms.set(keyOf(term.words), term)
    else if (!term.spare) first.repeated = true
  }
  // Of too many, the query's own words stay before other spellings.
  return [...terms.values()]
    .sort((a, b) => Number(a.spare) - Number(b.spare) || b.prior - a.prior)
    .slice(0, FINDING_LIMITS.queryTerms)
}

/** The words of a query that means itself, letter for letter: a date, a path, `a:b`, or only words such as "it's". */
export function literalOf(query: string): string[] | undefined {
  const text = query.trim().slice(0, FINDING_LIMITS.queryCharacters)
  const { sequence } = wordsOf(text)
  const isToken = /^[\x21-\x7e]+$/.test(text) && /\w[:/\\.'@]+\w|\d-\d/.test(text)
  return sequence.length > 0 && (isToken || sequence.every((word) => priorOf(word) === 0))
    ? sequence.slice(0, FINDING_LIMITS.queryTerms)
    : undefined
}
