import { type Literal, lineEnd, matchAt, type Token, tokenize, until, untilBalanced } from '../lexer.ts'
import { Outline } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'

const PAIRS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' }
const DECLARES =
  /^(?:([xf]?)(?:(it|specify|example|scenario|its|test)|describe|context|feature)|shared_examples(?:_for)?|shared_context|(skip|pending|focus))$/
const INCLUDES = /^(?:it_behaves_like|it_should_behave_like|include_examples)$/

/** Blanks the lines of here-documents and `=begin` comments. */
function withoutProse(text: string): string {
  let closer: string | undefined
  return text
    .split('\n')
    .map((line) => {
      if (closer) {
        if (line.trim() === closer || (closer === '=end' && line.startsWith(closer))) closer = undefined
        return ''
      }
      if (line.startsWith('=begin') || line === '__END__') {
        closer = line === '__END__' ? '\n' : '=end'
        return ''
      }
      const opener = /<<(?:[~-](['"`]?)(\w+)\1|(['"]?)([A-Z][A-Z_]+)\3)/.exec(line)
      const lead = line.slice(0, opener?.index ?? 0).replace(/"[^"]*"|'[^']*'/g, '')
      if (opener && !/["'#]/.test(lead)) closer = opener[2] ?? opener[4]
      return line
    })
    .join('\n')
}

function interpolated(text: string, from: number): Literal {
  let at = from
  while (at < text.length && text[at] !== '"')
    at = text.startsWith('#{', at) ? untilBalanced(text, at + 2, '{', '}').end : at + (text[at] === '\\' ? 2 : 1)
  return { end: at + 1, content: text.slice(from, at) }
}

function readRuby(code: string): Source {
  let noRegexUntil = 0
  function literal(text: string, at: number, before: Token[]): Literal | undefined {
    if (text[at] === '"') return interpolated(text, at + 1)
    if (text[at] === "'") return text[at - 1] === '$' ? undefined : until(text, at + 1, "'")
    const percent = matchAt(/%(?:[qQwWiIrx]([^\w\s])|([([{|]))/y, text, at)
    const opener = percent?.[1] ?? percent?.[2]
    if (opener)
      return PAIRS[opener]
        ? untilBalanced(text, at + percent![0].length, opener, PAIRS[opener])
        : until(text, at + percent![0].length, opener)
    const last = before.at(-1)
    if (text[at] !== '/' || at < noRegexUntil) return undefined
    if (!(last?.kind === 'sign' && !/[)\]}]/.test(last.text)) && !(text[at - 1] === ' ' && text[at + 1] !== ' '))
      return undefined
    let end = at + 1
    while (end < text.length && text[end] !== '/' && text[end] !== '\n') end += text[end] === '\\' ? 2 : 1
    if (text[end] === '/') return { end: end + 1, content: text.slice(at, end) }
    noRegexUntil = lineEnd(text, at)
    return undefined
  }
  const tokens = tokenize(withoutProse(code), { lineComment: /#/y, quotes: '', literal })
  const sign = (i: number) => (tokens[i]?.kind === 'sign' ? tokens[i].text : '')
  // `range.end` and `if:` are names, not keywords.
  tokens.forEach((token, i) => {
    const named =
      sign(i - 1) === '.' ||
      (token.indent < 0 && sign(i - 1) === ':') ||
      (sign(i + 1) === ':' && tokens[i + 1]!.indent < 0 && token.indent < 0)
    if (token.kind === 'word' && named && /^(?:end|do|class|module|begin|case|def|if|unless)$/.test(token.text))
      token.text += '_'
  })
  return new Source(tokens, (i) => {
    const { kind, text, indent } = tokens[i]!
    const opens =
      /^(?:do|def|class|module|begin|case)$/.test(text) ||
      (/^(?:if|unless|while|until|for)$/.test(text) && (indent >= 0 || /^[=(;]$/.test(sign(i - 1))))
    return kind === 'word' && opens ? 'end' : undefined
  })
}

export function describeRuby(text: string): FileTests {
  const source = readRuby(text)
  const outline = new Outline(source)
  const sections: FileTests['sections'] = []

  function declare(i: number, [, prefix, example, alone]: RegExpExecArray): void {
    let head = i + 1
    const continues = (at: number) => !source.startsLine(at) || source.at(at - 1) === ','
    while (head < source.length && continues(head) && !/^(?:do|\{|;|end|\})$/.test(source.at(head)))
      head = source.next(head)
    const block = continues(head) && /^(?:do|\{)$/.test(source.at(head)) ? head : undefined
    if (block === undefined && !(example && source.at(i + 1) === '"')) return
    const first = source.at(i + 1) === '(' ? i + 2 : i + 1
    const comma = source.find(first, head, (at) => /^[,)]$/.test(source.at(at)))
    const isTest = Boolean(example ?? alone)
    const scope = outline.open(i, {
      title: source.text(first, comma) || '(unnamed)',
      end: block === undefined ? head : source.partner(block),
      block: block ?? -1,
      body: !isTest ? undefined : block === undefined ? [i, i] : source.inside(block),
      disabled: prefix === 'x' || alone === 'skip' || alone === 'pending' || block === undefined,
      focused: prefix === 'f' || alone === 'focus',
    })
    for (const tag of source.text(comma, head, false).replace(/\)$/, '').split(',')) {
      if (/^(?::focus(?:=>true)?|focus:true)$/.test(tag)) scope.focused = true
      else if (/^(?::(?:skip|pending)(?:=>(?:true|"))?|(?:skip|pending):(?:true|"))$/.test(tag)) scope.disabled = true
      else if (
        /^:?(?:skip|pending|if_|unless_|slow|broken|wip)\b/.test(tag) &&
        !/^:?(?:skip|pending)\W+false$/.test(tag)
      )
        scope.conditions.push(source.conditionHash(comma, head))
    }
  }

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (!source.isWord(i)) continue
    const scope = outline.scopeAt(i)
    const starts = source.startsLine(i) || /^(?:[;{|]|do|then)$/.test(source.at(i - 1))
    if (
      /^(?:filter_run\w*|(?:exclude_)?pattern|dry_run|failure_exit_code|define_derived_metadata)$/.test(word) &&
      /^c\w*$/.test(source.at(i - 2))
    ) {
      // Honouring `focus` is harmless until something is focused.
      const line = source.text(i, source.endOfLine(i))
      if (!/^filter_run(?:_when_matching|_including)?\W+focus/.test(line))
        sections.push({ name: `${word} setting`, hash: source.hash(i, source.endOfLine(i)) })
    }
    if (!starts && !source.reads(i - 2, 'RSpec', '.')) continue
    const declaration = scope.body ? null : DECLARES.exec(word)
    if (declaration) declare(i, declaration)
    if (outline.scopeAt(i) !== scope) continue
    if (word === 'def' && source.at(i + 1).startsWith('test_')) {
      outline.open(i, { title: source.at(i + 1), end: source.partner(i), block: i, body: [i + 2, source.partner(i)] })
    } else if (INCLUDES.test(word) && source.at(i + 1) === '"') {
      outline.open(i, { title: `behaves like ${source.text(i + 1, i + 2)}`, end: i + 2, body: [i + 1, i + 2] })
    } else if (word === 'def' && source.at(i + 1) !== 'setup' && !scope.body)
      outline.open(i, { title: '', end: source.partner(i) })
    else if (word === 'class') outline.open(i, { title: source.at(i + 1), end: source.partner(i) })
    else if (/^(?:if|unless)$/.test(word) && !scope.body) {
      outline.open(i, {
        title: '',
        end: source.partner(i),
        conditions: [
          source.conditionHash(
            i,
            source.find(i + 1, i + 64, (at) => source.startsLine(at)),
          ),
        ],
      })
    } else if (/^(?:skip|pending|omit|exit|return|next)$/.test(word) && !/^[=.:]$/.test(source.at(i + 1))) {
      const end = source.endOfLine(i)
      const direct = source.parent(i) === scope.block
      if (/^(?:return|next)$/.test(word) && !direct) continue
      const modifier = source.find(i, end, (at) => /^(?:if|unless)$/.test(source.at(at)))
      if (modifier < end) scope.conditions.push(source.conditionHash(modifier, end))
      else if (direct) scope.disabled = true
      else scope.conditions.push(outline.guardOf(i))
    }
  }
  const { tests } = outline.finish()
  const stops = tests.length > 0 ? [] : outline.file.disabled ? ['skip'] : outline.file.conditions
  return { tests, sections, ...(stops.length > 0 && { stops }) }
}
