import { type Literal, lineEnd, type Token, tokenize } from '../lexer.ts'
import { Source } from '../source.ts'

const BEFORE_VALUE = /^(?:[(,=:[!&|?{;+*%~^-]|=>|&&|\|\||[=!]==?|return|typeof|case|in|of|void|await|yield)$/

export function readJavaScript(code: string): Source {
  /** For each open `${`, how many braces are open inside it. */
  const templates: number[] = []
  let noRegexUntil = 0

  function templatePart(text: string, from: number): Literal {
    let at = from
    while (at < text.length && text[at] !== '`' && !text.startsWith('${', at)) at += text[at] === '\\' ? 2 : 1
    if (text[at] === '$') templates.push(0)
    return { end: at + (text[at] === '$' ? 2 : 1), content: text.slice(from, at) }
  }

  function regex(text: string, from: number): Literal | undefined {
    let inClass = false
    let at = from + 1
    for (; at < text.length && text[at] !== '\n'; at += text[at] === '\\' ? 2 : 1) {
      if (text[at] === '/' && !inClass) return { end: at + 1, content: text.slice(from, at) }
      if (text[at] === '[' || text[at] === ']') inClass = text[at] === '['
    }
    noRegexUntil = at
    return undefined
  }

  function literal(text: string, at: number, before: Token[]): Literal | undefined {
    const char = text[at]
    if (char === '`') return templatePart(text, at + 1)
    if (templates.length > 0 && (char === '{' || char === '}')) {
      const depth = templates.pop()! + (char === '{' ? 1 : -1)
      if (depth < 0) return templatePart(text, at + 1)
      templates.push(depth)
    }
    if (at === 0 && text.startsWith('#!')) return { end: lineEnd(text, at) }
    const last = before.at(-1)
    // Prose in JSX: an apostrophe inside a word, and the slashes of a URL.
    if (
      char === "'" &&
      last?.kind === 'word' &&
      /\w/.test(text[at - 1]!) &&
      !/^(?:return|case|from|import|in|of|typeof|else)$/.test(last.text)
    )
      return { end: at + 1 }
    if (char !== '/') return undefined
    if (/https?:\/\/$/.test(text.slice(Math.max(0, at - 6), at + 2))) return { end: at + 2 }
    const startsValue = !last || (last.kind !== 'string' && BEFORE_VALUE.test(last.text))
    return startsValue && at >= noRegexUntil && text[at + 1] !== '/' && text[at + 1] !== '*'
      ? regex(text, at)
      : undefined
  }

  return new Source(tokenize(code, { lineComment: /\/\//y, blockComments: 'flat', quotes: `'"`, literal }))
}
