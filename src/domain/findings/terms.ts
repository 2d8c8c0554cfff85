// Turns text into the words that are indexed and searched. A change to `wordsOf` needs a migration that rebuilds the index.

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー'
const RUN = new RegExp(`[${UNSPACED}]+|[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`, 'gv')
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u')
const HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/u
const COMPOUND = /(?<![A-Za-z0-9])[A-Za-z0-9]+(?:[-_.:/\\'’@]{1,2}[A-Za-z0-9]+)+/g

export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word)

function bigrams(run: string): string[] {
  const letters = [...run]
  return letters.length === 1 ? letters : letters.slice(1).map((letter, index) => letters[index] + letter)
}

export interface Words {
  /** In order: Han as overlapping pairs, identifiers as their parts. */
  sequence: string[]
  /** Other spellings: a split identifier in one piece, and the last letter of a Han run, which begins no pair. */
  extras: string[]
}

export function wordsOf(text: string): Words {
  const sequence: string[] = []
  const extras: string[] = []
  const plain = text.normalize('NFKC')
  for (const run of plain.match(RUN) ?? []) {
    const unspaced = isUnspaced(run)
    const parts = unspaced ? bigrams(run) : run.split(HUMP)
    for (const part of parts) sequence.push(part.toLowerCase())
    if (unspaced ? parts[0] !== run || run.length > 1 : parts.length > 1)
      extras.push(unspaced ? ([...run].at(-1) ?? '') : run.toLowerCase())
  }
  for (const compound of plain.match(COMPOUND) ?? [])
    if (/^[a-z]+(?:[-_][a-z]+){1,3}$/i.test(compound)) extras.push(compound.replaceAll(/[-_]/g, '').toLowerCase())
  return { sequence, extras }
}

export function indexText(text: string): string {
  const { sequence, extras } = wordsOf(text)
  return [...sequence, ...extras].join(' ')
}

/** Paths, versions, dates and names such as `a:b`, each as its words. */
export const compoundsOf = (text: string): string[][] =>
  (text.normalize('NFKC').match(COMPOUND) ?? []).map((compound) => wordsOf(compound).sequence)
