import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import { Source } from '../source.ts'

/** A logical line. `end` is the token after the block that it heads. */
export interface Statement {
  from: number
  to: number
  end: number
  parent?: Statement | undefined
}

function tripleQuoted(text: string, at: number): Literal | undefined {
  const opener = matchAt(/[rRbBuUfF]{0,2}("""|''')/y, text, at)
  return opener ? until(text, at + opener[0].length, opener[1]!) : undefined
}

export const readPython = (text: string): Source =>
  new Source(tokenize(text, { lineComment: /#/y, quotes: `'"`, literal: tripleQuoted }))

export function readStatements(source: Source): Statement[] {
  const statements: Statement[] = []
  const open: Statement[] = []
  const indent = (i: number) => source.tokens[i]!.indent
  for (let from = 0; from < source.length;) {
    const to = source.find(source.next(from), source.length, (i) => source.startsLine(i))
    while (open.length > 0 && indent(open.at(-1)!.from) >= indent(from)) open.pop()!.end = from
    const statement = { from, to, end: source.length, parent: open.at(-1) }
    statements.push(statement)
    open.push(statement)
    from = to
  }
  return statements
}
