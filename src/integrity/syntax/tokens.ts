// Hashes are taken over words, signs and strings, so that layout, comments and the style of quotes change none of them.
// Waivers' keys hold these hashes: what counts as a token must not change.
import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import { rangeHasher } from '../hash.ts'

export interface Token {
  kind: 'word' | 'string' | 'sign'
  /** For a string, what is between its quotes. */
  text: string
  start: number
}

/** Text that is not code: a string, or without `content`, a comment. */
export interface Span {
  start: number
  end: number
  content?: string | undefined
}

export type Range = [from: number, to: number]

const WORD_OR_SIGN = /([\w$\u00a1-\uffff]+)|\\\n|=>|->|::|&&|\|\||[=!]==?|\S/g
/** Formatters add and drop these. */
const LAYOUT = new Set(['(', ')', '{', '}', ',', ';'])

function split(text: string, spans: readonly Span[]): Token[] {
  const tokens: Token[] = []
  let at = 0
  for (const { start, end, content } of [...spans, { start: text.length, end: text.length }]) {
    for (const { 0: found, 1: word, index } of text.slice(at, start).matchAll(WORD_OR_SIGN)) {
      if (found !== '\\\n') tokens.push({ kind: word ? 'word' : 'sign', text: found, start: at + index })
    }
    if (content !== undefined) tokens.push({ kind: 'string', text: content, start })
    at = end
  }
  return tokens
}

function spelling({ kind, text }: Token): string {
  if (kind === 'string') return `"${text.replace(/[\s\\]/g, '').replaceAll("'", '"')}`
  if (LAYOUT.has(text)) return ''
  return /^\d/.test(text) ? text.toLowerCase() : text
}

/** Every method accepts an index outside the file. */
export class Tokens {
  readonly tokens: Token[]
  readonly length: number
  readonly hash: (from: number, to: number) => string
  /** Also ignores sentences, so that rewording the reason for a skip changes nothing. */
  readonly conditionHash: (from: number, to: number) => string

  /** The spans are in order, and do not overlap. */
  constructor(text: string, spans: readonly Span[]) {
    const tokens = split(text, spans)
    const words = tokens.map(spelling)
    const isReason = (token: Token, i: number) =>
      token.kind === 'string' &&
      (token.text.includes(' ') || tokens[i - 2]?.text === 'reason' || tokens[i - 1]?.kind === 'string')
    this.tokens = tokens
    this.length = tokens.length
    this.hash = rangeHasher(words)
    this.conditionHash = rangeHasher(tokens.map((token, i) => (isReason(token, i) ? '' : words[i]!)))
  }

  /** The code at an index. A string reads as a lone quote, so that its content is never taken for code. */
  at(i: number): string {
    const token = this.tokens[i]
    return token?.kind === 'string' ? '"' : (token?.text ?? '')
  }

  /** The first token that starts at or after a character. */
  indexAt(offset: number): number {
    let [low, high] = [0, this.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (this.tokens[middle]!.start < offset) low = middle + 1
      else high = middle
    }
    return low
  }

  /** The start of a range without its spaces, for names and for matching short phrases. */
  text(from: number, to: number, strings = true): string {
    const spell = ({ kind, text }: Token): string => {
      if (kind !== 'string') return text
      return strings ? text.replace(/\\(?=['"`])/g, '') : '"'
    }
    return this.tokens
      .slice(from, Math.min(to, from + INTEGRITY_LIMITS.nearbyTokens))
      .map(spell)
      .join('')
  }
}
