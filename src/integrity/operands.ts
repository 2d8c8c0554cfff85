// What one statement holds: its values, its names, and what it demands of them.
import { shortHash } from './hash.ts'
import type { Statement } from './schema.ts'
import type { Tokens } from './syntax/tokens.ts'
import type { Node } from './syntax/tree.ts'

const KEYWORD_VALUES = new Map(
  Object.entries({
    true: 'true',
    True: 'true',
    false: 'false',
    False: 'false',
    null: 'null',
    None: 'null',
    nil: 'null',
    NULL: 'null',
    nullptr: 'null',
    undefined: 'undefined',
  }),
)
const NEGATES =
  /^(?:!|!==?|not|not_to|to_not|refute\w*|false|False|assert_ne|\w+_NE)$|Not(?![a-z])|Fals[ey]|_(?:not|false)(?![a-z])|_FALSE|^not[A-Z]/
const EXACT =
  /^(?:===?|!==?|is|eql?|toBe|toHaveLength|toHaveBeenCalled(?:Times|With))$|[eE]qual|EQUAL|_eq$|_EQ$|Same|Snapshot|^assertIs$/
const LOOSE =
  /^(?:[<>]|\|\||or|in|any|anything|approx|include|includes|match|above|below|least|most)$|Greater|Less|Contain|contain|Match(?:es|Object)?$|Defined|Truthy|Close|Almost|Within|Regex|[iI]nstance|assertIn$|_[GL][TE]$/
/** Names of assertions that stand for a value. */
const IMPLIES: [RegExp, string][] = [
  [/(?:Null|None|Nil|_nil|NoError|ifError|is_none|_NULL)$/, 'null'],
  [/Undefined$/, 'undefined'],
]

/** The same text in any quotes, and at any indentation. */
function stringValue(content: string): string {
  const lines = content.replace(/\\(?=['"`])/g, '').split('\n')
  return shortHash(
    `"${
      lines.length > 1
        ? lines
            .map((line) => line.trim())
            .join('\n')
            .trim()
        : lines[0]
    }`,
  )
}

/** `ValueError` and `http.StatusOK`, but not what is called or has members. */
const isConstant = (tokens: Tokens, i: number): boolean =>
  /^[A-Z]\w/.test(tokens.at(i)) &&
  !/^(?:[(.{<:!=]|::)$/.test(tokens.at(i + 1)) &&
  tokens.tokens[i + 1]?.kind !== 'word' &&
  !/^(?:[<\]*]|as)$/.test(tokens.at(i - 1))

function valueAt(tokens: Tokens, i: number): string | undefined {
  const { kind, text } = tokens.tokens[i]!
  if (kind === 'string') return stringValue(text)
  if (/^\d/.test(text)) {
    const fraction = tokens.at(i + 1) === '.' && /^\d/.test(tokens.at(i + 2)) ? `.${tokens.at(i + 2)}` : ''
    const number = `${tokens.at(i - 1) === '-' ? '-' : ''}${text}${fraction}`.replaceAll('_', '').toLowerCase()
    return shortHash(Number.isSafeInteger(Math.trunc(Number(number))) ? String(Number(number)) : number)
  }
  return KEYWORD_VALUES.get(text) ?? (isConstant(tokens, i) ? shortHash(text) : undefined)
}

/** A Ruby here-document lies after the statement that uses it. */
function hereDocument({ next, file }: Node): string[] {
  return next?.type === 'heredoc_body' ? [stringValue(file.text.slice(next.start, next.end))] : []
}

/** Layout, or a fraction, which is read with its number. */
const isFiller = (tokens: Tokens, i: number): boolean =>
  /^[(){},;.]$/.test(tokens.at(i)) ||
  (/^\d/.test(tokens.at(i)) && tokens.at(i - 1) === '.' && /^\d/.test(tokens.at(i - 2)))

const isQuotedKey = (tokens: Tokens, i: number): boolean =>
  tokens.at(i) === '"' && /^(?::|=>)$/.test(tokens.at(i + 1)) && /^[{,]$/.test(tokens.at(i - 1))

/** The `!` of a Rust macro or a TypeScript value negates nothing. */
const isMacroBang = (tokens: Tokens, i: number): boolean =>
  tokens.at(i) === '!' &&
  tokens.at(i - 1) !== 'if' &&
  /^[([{.),]$/.test(tokens.at(i + 1)) &&
  /^[\w)\]]/.test(tokens.at(i - 1))

type Operands = Pick<Statement, 'shape' | 'values' | 'words' | 'demands' | 'negated'> & { spelled: string }

/** `own` are the statement's tokens. `failsIfTrue` is for an `if` whose branch fails the test. */
export function readOperands(node: Node, own: number[], failsIfTrue: boolean): Operands {
  const { tokens } = node.file
  const values = hereDocument(node)
  const words: string[] = []
  const spelled = [...values]
  const code: string[] = []
  let shape = ''
  for (const i of own) {
    if (isFiller(tokens, i)) continue
    const isKey = isQuotedKey(tokens, i)
    const value = isKey ? undefined : valueAt(tokens, i)
    const name = tokens.tokens[i]!.text
    spelled.push(value ?? name)
    if (!isMacroBang(tokens, i)) code.push(tokens.at(i))
    if (value && !shape.endsWith('#')) shape += '#'
    if (value) values.push(value)
    else if (isKey || tokens.tokens[i]!.kind === 'word') {
      words.push(shortHash(name))
      shape += ` ${name}`
    }
  }
  values.push(...IMPLIES.filter(([name]) => code.some((word) => name.test(word))).map(([, value]) => value))
  const exact = code.some((word) => EXACT.test(word)) ? 'exact' : undefined
  const demands = code.some((word) => LOOSE.test(word)) ? 'loose' : exact
  const negated = code.filter((word) => NEGATES.test(word)).length % 2 !== Number(failsIfTrue)
  return {
    shape: shortHash(shape),
    values,
    words,
    spelled: spelled.join(' '),
    ...(demands && { demands }),
    ...(negated && { negated }),
  }
}
