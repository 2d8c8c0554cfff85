import { digest } from '../hash.ts'
import { tokenize, until } from '../lexer.ts'
import { Outline } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'

/** The rows of a table such as `cases := []struct{…}{…}` that starts at `i`. */
function tableRows(source: Source, i: number): number | undefined {
  const named = /^(?:tests?|\w*[cC]ases|tcs|tt|table)$/.test(source.at(i - 3))
  if (!source.reads(i, '[', ']') && !source.reads(i, 'map', '[')) return undefined
  const first = source.seek(i, '{')
  if (
    first < 0 ||
    !(source.at(i - 1) === 'range' || (source.at(i - 1) === '=' && (named || source.at(first - 1) === 'struct')))
  )
    return undefined
  const rows = source.at(first - 1) === 'struct' ? source.next(first) : first
  return source.at(rows) === '{' ? source.items(rows).length : undefined
}

export function describeGo(text: string): FileTests {
  const literal = (code: string, at: number) => (code[at] === '`' ? until(code, at + 1, '`', false) : undefined)
  const source = new Source(tokenize(text, { lineComment: /\/\//y, blockComments: 'flat', quotes: `'"`, literal }))
  const outline = new Outline(source)
  const header = text.slice(0, Math.max(0, text.search(/^package /m)))
  const constraint = /^\/\/go:build (.*)/m.exec(header) ?? /^\/\/ ?\+build (.*)/m.exec(header)
  if (constraint) outline.file.conditions.push(digest(constraint[1]!.replace(/\s/g, '')))
  // An example runs only if a comment states its output.
  const examples = new Set(
    text
      .split(/^func /m)
      .filter((part) => /\/[/*]\s*(?:unordered )?output:/i.test(part))
      .map((part) => /^\w*/.exec(part)![0]),
  )
  const stops: string[] = []
  const handles = new Set(source.tokens.flatMap((_, i) => (source.reads(i + 1, '*', 'testing') ? source.at(i) : [])))

  for (let i = 0; i < source.length; i++) {
    const scope = outline.scopeAt(i)
    const rows = scope.body && source.parent(i) === scope.block ? tableRows(source, i) : undefined
    if (rows !== undefined) scope.cases = (scope.cases ?? 0) + rows
    if (source.at(i) === 'func' && source.parent(i) < 0) {
      const at = source.at(i + 1) === '(' ? source.next(i + 1) : i + 1
      const name = source.at(at)
      const block = source.at(at + 1) === '(' ? source.seek(at, '{') : -1
      if (block < 0) continue
      if (name === 'TestMain' || name === 'init') {
        const body = source.tokens
          .slice(...source.inside(block))
          .map((token) => (token.kind === 'string' ? '"' : token.text))
          .join(' ')
        const handsOn = body.includes('. Run (') || /[(,] m [,)]/.test(body)
        if (body.includes('os . Exit ( 0 )') || (name === 'TestMain' && !handsOn)) stops.push(name)
      } else if (/^(?:Test|Fuzz)(?![a-z])/.test(name) || (name.startsWith('Example') && examples.has(name)))
        outline.openTest(i, name, block)
    } else if (source.reads(i + 1, '.', 'Run', '(', '"', ',', 'func') && scope.body) {
      const block = source.seek(i + 6, '{')
      if (block >= 0) outline.openTest(i, source.text(i + 4, i + 5), block)
    } else if (scope.body && source.at(i - 1) !== '.' && source.isWord(i)) {
      const call = source.at(i + 1) === '.' ? source.text(i, i + 8, false) : ''
      if (
        /^(?:(?:[tfbs]|tt|tb|suite|\w+\.T\(\))\.Skip(?:f|Now)?\(|os\.Exit\(0\))/.test(call) ||
        (handles.has(source.at(i)) && /^\w+\.Skip/.test(call))
      )
        outline.noteSkip(i)
      else if (/^skip(?:If|Unless|On|In|Without)/i.test(source.at(i)) && source.at(i + 1) === '(')
        scope.conditions.push(source.hash(i, i + 1))
    }
  }
  return { ...outline.finish(), ...(stops.length > 0 && { stops }) }
}
