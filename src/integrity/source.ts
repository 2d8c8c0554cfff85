import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import { rangeHasher } from './hash.ts'
import type { Token } from './lexer.ts'

export type Range = [from: number, to: number]

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
])
/** Formatters add and drop these. */
const LAYOUT = new Set(['(', ')', '{', '}', ',', ';'])

function spelling({ kind, text }: Token): string {
  if (kind === 'string') return `"${text.replace(/[\s\\]/g, '').replaceAll("'", '"')}`
  if (LAYOUT.has(text)) return ''
  return /^\d/.test(text) ? text.toLowerCase() : text
}

/** A file's tokens with their brackets paired. Every method accepts an index outside the file. */
export class Source {
  readonly tokens: Token[]
  readonly length: number
  /** Ignores layout, comments and the style of quotes. */
  readonly hash: (from: number, to: number) => string
  /** Also ignores sentences, so that rewording the reason for a skip changes nothing. */
  readonly conditionHash: (from: number, to: number) => string
  readonly #partners: Int32Array
  readonly #parents: Int32Array

  /** `closerOf` names the word that ends a block which a keyword opens. */
  constructor(tokens: Token[], closerOf?: (index: number) => string | undefined) {
    this.tokens = tokens
    this.length = tokens.length
    const words = tokens.map(spelling)
    this.hash = rangeHasher(words)
    const isReason = (token: Token, i: number) =>
      token.kind === 'string' &&
      (token.text.includes(' ') || tokens[i - 2]?.text === 'reason' || tokens[i - 1]?.kind === 'string')
    this.conditionHash = rangeHasher(tokens.map((token, i) => (isReason(token, i) ? '' : words[i]!)))
    this.#partners = Int32Array.from(tokens, (_, i) => i)
    this.#parents = new Int32Array(tokens.length)
    const open: { at: number; closer: string }[] = []
    for (let i = 0; i < tokens.length; i++) {
      const text = this.at(i)
      // In broken code a closer may skip a few openers that never close.
      const depth = [1, 2, 3].find((back) => open.at(-back)?.closer === text)
      if (depth) {
        const closed = open.splice(-depth)
        for (const { at } of closed) this.#partners[at] = i
        this.#partners[i] = closed[0]!.at
      }
      this.#parents[i] = open.at(-1)?.at ?? -1
      const closer = CLOSERS.get(text) ?? closerOf?.(i)
      if (closer) {
        open.push({ at: i, closer })
        this.#partners[i] = tokens.length
      }
    }
  }

  /** The code at an index. A string reads as a lone quote, so that its content is never taken for code. */
  at(i: number): string {
    const token = this.tokens[i]
    return token?.kind === 'string' ? '"' : (token?.text ?? '')
  }

  isWord(i: number): boolean {
    return this.tokens[i]?.kind === 'word'
  }
  startsLine(i: number): boolean {
    return i >= this.length || (this.tokens[i]?.indent ?? 0) >= 0
  }
  reads(i: number, ...texts: string[]): boolean {
    return texts.every((text, offset) => this.at(i + offset) === text)
  }
  /** The bracket that encloses a token, or -1. */
  parent(i: number): number {
    return this.#parents[i] ?? -1
  }
  /** The other bracket of a pair; for any other token, itself. */
  partner(i: number): number {
    return this.#partners[i] ?? i
  }
  /** The index after a token, or after all that it opens. */
  next(i: number): number {
    return Math.max(i, this.partner(i)) + 1
  }
  inside(open: number): Range {
    return [open + 1, this.partner(open)]
  }

  /** The first token of this nesting level that passes, or `to`. */
  find(from: number, to: number, passes: (i: number) => boolean): number {
    let i = from
    while (i < to && !passes(i)) i = this.next(i)
    return Math.min(i, to)
  }

  /** The first of some tokens shortly after `from` on its nesting level, or -1. */
  seek(from: number, ...texts: string[]): number {
    for (let i = from, steps = 0; i < this.length && steps < INTEGRITY_LIMITS.nearbyTokens; i = this.next(i), steps++) {
      if (texts.includes(this.at(i))) return i
      if (this.partner(i) < i) break
    }
    return -1
  }

  /** The end of a line, with the brackets that it opens. */
  endOfLine(from: number): number {
    let i = this.next(from)
    for (let steps = 0; !this.startsLine(i) && this.partner(i) >= i && steps < INTEGRITY_LIMITS.nearbyTokens; steps++)
      i = this.next(i)
    return Math.min(i, this.length)
  }

  /** What commas separate inside a bracket. */
  items(open: number): Range[] {
    const items: Range[] = []
    const to = this.partner(open)
    for (let from = open + 1; from < to;) {
      const end = this.find(from, to, (i) => this.at(i) === ',')
      items.push([from, end])
      from = end + 1
    }
    return items
  }

  /** The start of a range as text, for names and for matching short phrases. */
  text(from: number, to: number, strings = true): string {
    const end = Math.min(to, from + INTEGRITY_LIMITS.nearbyTokens)
    const spell = (token: Token) =>
      token.kind !== 'string' ? token.text : strings ? token.text.replace(/\\(?=['"`])/g, '') : '"'
    return this.tokens.slice(from, end).map(spell).join('')
  }
}
