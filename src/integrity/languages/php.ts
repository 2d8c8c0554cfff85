import { type Literal, matchAt, type Token, tokenize, until } from '../lexer.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'
import { describeClasses } from './classes.ts'

/** PHPUnit reads these tags in doc comments, so such a comment is kept as a string that starts with this mark. */
const TAGS = '\0'

function literal(text: string, at: number): Literal | undefined {
  if (text[at] === '"' || text[at] === "'") return until(text, at + 1, text[at])
  if (text.startsWith('/**', at)) {
    const { end, content } = until(text, at + 2, '*/', false)
    const tags = content!.match(/@test\b|@requires [^\n*]*/g)
    return tags ? { end, content: TAGS + tags.join(TAGS) } : { end }
  }
  const heredoc = matchAt(/<<< ?(['"]?)(\w+)\1\n/y, text, at)
  if (!heredoc) return undefined
  const closer = new RegExp(`^[ \\t]*${heredoc[2]}\\b`, 'gm')
  const found = matchAt(closer, text, at + heredoc[0].length)
  return { end: found ? closer.lastIndex : text.length, content: text.slice(at + heredoc[0].length, found?.index) }
}

/** Spells a doc comment's tags as the attributes that replaced them. */
function asAttributes(token: Token): Token[] {
  if (token.kind !== 'string' || !token.text.startsWith(TAGS)) return [token]
  return token.text
    .slice(1)
    .split(TAGS)
    .flatMap((tag) => ['#', '[', tag === '@test' ? 'Test' : `Requires${tag.replace(/\s/g, '')}`, ']'])
    .map((text) => ({ kind: 'sign', text, indent: -1 }))
}

export function describePhp(text: string): FileTests {
  const source = new Source(
    tokenize(text, { lineComment: /\/\/|#(?!\[)/y, blockComments: 'flat', quotes: '', literal }).flatMap(asAttributes),
  )
  return describeClasses(source, {
    annotationsAt: (i) =>
      source.reads(i, '#', '[') ? { ranges: source.items(i + 1), end: source.next(i + 1) } : undefined,
    marksTest: /^Test$/,
    isTestName: (name) => name.startsWith('test'),
    addsCase: /^TestWith\(/,
    disables: /^Skip\b/,
    restricts: /^Requires/,
    hides: /^(?:private|protected)$/,
    // No annotation makes up for a missing base class.
    classNeeds: (start) => (source.at(start) === 'class' && source.at(start + 2) !== 'extends' ? /^$/ : undefined),
    skipCall: /^(?:(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(|(?:exit|die)(?:;|\(0?\)))/,
  })
}
