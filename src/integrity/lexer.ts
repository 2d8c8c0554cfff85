export interface Token {
  kind: 'word' | 'string' | 'sign'
  /** For a string, what is between its quotes. */
  text: string
  /** The column, if the token is the first of its line; else -1. */
  indent: number
}

/** What a language's own rule found: where it ends, and its content if it is a string. Without content it is a comment. */
export interface Literal {
  end: number
  content?: string
}

export interface Syntax {
  lineComment: RegExp
  blockComments?: 'flat' | 'nested'
  /** Quotes that close on their line. */
  quotes: string
  /** Tried first at every token. */
  literal?: (text: string, at: number, before: Token[]) => Literal | undefined
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at
  return sticky.exec(text)
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at)
  return end < 0 ? text.length : end
}

/** A string that may span lines. One that never closes takes the rest of the file. */
export function until(text: string, from: number, closer: string, escapes = true): Literal {
  let at = from
  while (at < text.length && !text.startsWith(closer, at)) at += escapes && text[at] === '\\' ? 2 : 1
  return { end: at + closer.length, content: text.slice(from, at) }
}

/** The same, for delimiters that nest. */
export function untilBalanced(text: string, from: number, opener: string, closer: string, escapes = true): Literal {
  let at = from
  for (let depth = 1; at < text.length;) {
    if (text.startsWith(closer, at)) {
      if (--depth === 0) break
      at += closer.length
    } else if (text.startsWith(opener, at)) {
      depth++
      at += opener.length
    } else at += escapes && text[at] === '\\' ? 2 : 1
  }
  return { end: at + closer.length, content: text.slice(from, at) }
}

const WORD = /[\w$\u00a1-\uffff]+/y
const SIGN = /=>|->|::|&&|\|\||[=!]==?|[^]/y

export function tokenize(text: string, syntax: Syntax): Token[] {
  const tokens: Token[] = []
  // A quote that did not close is not searched for again on that line, which keeps the scan linear.
  const unclosedUntil = new Map<string, number>()
  let lineStart = 0
  let first = true

  function quoted(at: number): Literal | undefined {
    const quote = text[at]!
    if (!syntax.quotes.includes(quote) || at < (unclosedUntil.get(quote) ?? 0)) return undefined
    let end = at + 1
    while (end < text.length && text[end] !== quote && text[end] !== '\n') end += text[end] === '\\' ? 2 : 1
    if (text[end] === quote) return { end: end + 1, content: text.slice(at + 1, end) }
    unclosedUntil.set(quote, end)
    return undefined
  }
  function comment(at: number): Literal | undefined {
    if (matchAt(syntax.lineComment, text, at)) return { end: lineEnd(text, at) }
    if (!syntax.blockComments || !text.startsWith('/*', at)) return undefined
    return {
      end: (syntax.blockComments === 'nested'
        ? untilBalanced(text, at + 2, '/*', '*/', false)
        : until(text, at + 2, '*/', false)
      ).end,
    }
  }

  for (let at = 0; at < text.length;) {
    const char = text[at]!
    if (char === '\n') {
      lineStart = ++at
      first = true
    } else if (char <= ' ' || char === '\u00a0') at++
    else if (char === '\\' && text[at + 1] === '\n') at += 2
    else {
      const literal = syntax.literal?.(text, at, tokens) ?? comment(at) ?? quoted(at)
      const word = literal ? undefined : matchAt(WORD, text, at)?.[0]
      const content = literal ? literal.content : (word ?? matchAt(SIGN, text, at)![0])
      if (content !== undefined) {
        tokens.push({
          kind: literal ? 'string' : word ? 'word' : 'sign',
          text: content,
          indent: first ? at - lineStart : -1,
        })
        first = false
      }
      at = literal ? literal.end : at + content!.length
    }
  }
  return tokens
}
