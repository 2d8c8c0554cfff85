import { createHash } from 'node:crypto'
import stringify from 'fast-json-stable-stringify'

export const digest = (value: unknown): string =>
  createHash('sha256')
    .update(stringify([value]))
    .digest('hex')
    .slice(0, 16)

/** Hashes any run of words in constant time, so that nested tests cost no more than flat ones. Empty words do not count. */
export function rangeHasher(words: string[]): (from: number, to: number) => string {
  const counts = new Int32Array(words.length + 1)
  words.forEach((word, i) => {
    counts[i + 1] = counts[i]! + (word ? 1 : 0)
  })
  const lanes = [0x01000193, 0x5bd1e995].map((base) => {
    const sums = new Int32Array(words.length + 1)
    const powers = new Int32Array(words.length + 1).fill(1)
    words.forEach((word, i) => {
      let mixed = base
      for (let at = 0; at < word.length; at++) mixed = Math.imul(mixed ^ (mixed >>> 15) ^ word.charCodeAt(at), base)
      sums[i + 1] = word ? Math.imul(sums[i]!, base) + mixed : sums[i]!
      powers[i + 1] = Math.imul(powers[i]!, base)
    })
    return { sums, powers }
  })
  return (from, end) => {
    const to = Math.min(end, words.length)
    const length = from < to ? counts[to]! - counts[from]! : 0
    if (!length) return ''
    return lanes
      .map(({ sums, powers }) =>
        ((sums[to]! - Math.imul(sums[from]!, powers[length]!)) >>> 0).toString(16).padStart(8, '0'),
      )
      .join('')
  }
}

/** How a test remembers a function that it calls. */
export const callHash = (name: string): string => rangeHasher([name])(0, 1).slice(0, 4)

/** FNV-1a, for the many small things that need only be told apart. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return (hash >>> 0).toString(36)
}
