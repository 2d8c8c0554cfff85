import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import { Tokens, type Range, type Span } from '../syntax/tokens.ts'

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
])
const STRING_OR_COMMENT =
  /"""([^]*?)"""|'''([^]*?)'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g

/** Each match is a string if one of its groups took part, and else a comment. */
export const spansOf = (text: string, pattern: RegExp): Span[] =>
  Array.from(text.matchAll(pattern), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    content: match.slice(1).findLast((group) => group !== undefined),
  }))

/** A settings file as tokens with their brackets paired, which is all the structure that JSON with comments or a Gradle block has. */
export class Source extends Tokens {
  readonly #text: string
  readonly #partners: Int32Array
  readonly #parents: Int32Array

  constructor(text: string, spans: readonly Span[] = spansOf(text, STRING_OR_COMMENT)) {
    super(text, spans)
    this.#text = text
    this.#partners = Int32Array.from(this.tokens, (_, i) => i)
    this.#parents = new Int32Array(this.length)
    const open: number[] = []
    for (let i = 0; i < this.length; i++) {
      if (CLOSERS.get(this.at(open.at(-1) ?? -1)) === this.at(i)) {
        this.#partners[i] = open.pop()!
        this.#partners[this.#partners[i]!] = i
      }
      this.#parents[i] = open.at(-1) ?? -1
      if (!CLOSERS.has(this.at(i))) continue
      open.push(i)
      this.#partners[i] = this.length
    }
  }

  startsLine(i: number): boolean {
    let at = this.tokens[i]?.start ?? 0
    while (this.#text[at - 1] === ' ' || this.#text[at - 1] === '\t') at--
    return at === 0 || this.#text[at - 1] === '\n'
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
}
