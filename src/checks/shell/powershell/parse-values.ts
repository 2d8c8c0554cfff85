// PowerShell reads a command's arguments and an expression by different rules. Typographic quotes count as quotes.
import type { Scanner } from './scanner.ts'
import { plainText, type Statement, type Value } from './syntax.ts'

type Parts = (string | Value)[]

const VARIABLE = /\$(?:\{([^}]+)\}|((?:[\p{L}\p{N}_]+:(?!:))?[\p{L}\p{N}_][\p{L}\p{N}_?]*|[?$^]))/uy
const SINGLE_QUOTED = /['‘’]((?:[^'‘’]|['‘’]{2})*)['‘’]/y
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?)(?:[kmgt]b)?(?![\w\\])/iy
const CLASS = /\[([\w.]+(?:\[[\w., ]*\])?)\]/y
const PREFIX = /(?:-(?:not|bnot|join|split)\b|\+\+|--|[-+!,])/iy
const OPERATOR = /(?:-[a-z]+\b|\.\.|\?\?(?!=)|[-+*/%](?![=>])|[,?:](?![?=]))/iy
const WORD_END = /[\s;|&(){},]|$/y
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', e: '\u001B', a: '', b: '', f: '', v: '', 0: '' }

function variable(scanner: Scanner): Value | undefined {
  const match = scanner.take(VARIABLE)
  return match && { type: 'variable', name: match[1] ?? match[2]! }
}

const group = (scanner: Scanner): Value => ({ type: 'group', body: scanner.statementsUntil(/\)/y) })

/** An escaped character, a variable or a subexpression, within a string or a word. */
function expansion(scanner: Scanner): string | Value | undefined {
  const escaped = scanner.take(/`([^])/y)?.[1]
  if (escaped !== undefined) return ESCAPES[escaped] ?? escaped
  return scanner.take(/\$\(/y) ? group(scanner) : variable(scanner)
}

function doubleQuoted(scanner: Scanner): Parts {
  const parts: Parts = []
  for (;;) {
    const doubled = scanner.take(/["“”](["“”])/y)?.[1]
    if (doubled) parts.push(doubled)
    else if (scanner.take(/["“”]/y)) return parts
    else parts.push(expansion(scanner) ?? scanner.expect(/[^"“”`$]+|\$/y)[0])
  }
}

function hereString(scanner: Scanner): Parts | undefined {
  const literal = scanner.take(/@'[^\S\n]*(?=\n)([^]*?)\n'@/y)
  if (literal) return [literal[1]!.slice(1)]
  if (!scanner.take(/@"[^\S\n]*\n/y)) return undefined
  const parts: Parts = []
  while (!scanner.take(/\n"@|(?<=\n)"@/y)) parts.push(expansion(scanner) ?? scanner.expect(/[^\n`$]+|[\n$]/y)[0])
  return parts
}

function quoted(scanner: Scanner): Parts | undefined {
  if (scanner.sees(/['‘’]/y)) return [scanner.expect(SINGLE_QUOTED)[1]!.replace(/['‘’](['‘’])/g, '$1')]
  return scanner.take(/["“”]/y) ? doubleQuoted(scanner) : undefined
}

/** Of a hash table, only what its entries run matters. */
function hashTable(scanner: Scanner): Value {
  const entries: Statement[] = []
  while (!scanner.takeAhead(/\}/y)) {
    if (scanner.skipBlankLines().take(/;/y)) continue
    if (!quoted(scanner)) scanner.expect(/[\p{L}\p{N}_.$-]+/uy)
    scanner.skipBlanks().expect(/=/y)
    entries.push(scanner.skipBlankLines().statement())
  }
  return { type: 'operation', operands: [{ type: 'group', body: entries }], operators: ['@{'] }
}

/** What reads the same as an argument and in an expression. */
function primary(scanner: Scanner): Value | undefined {
  const parts = hereString(scanner) ?? quoted(scanner)
  if (parts) return { type: 'text', parts, bare: false }
  if (scanner.take(/[$@]?\(/y)) return group(scanner)
  if (scanner.take(/@\{/y)) return hashTable(scanner)
  if (scanner.take(/\{/y)) return { type: 'block', body: scanner.statementsUntil(/\}/y) }
  return variable(scanner)
}

function enclosed(scanner: Scanner, closing: RegExp): Value[] {
  if (scanner.skipBlankLines().take(closing)) return []
  const inner = expression(scanner)
  scanner.skipBlankLines().expect(closing)
  return [inner]
}

function withMembers(scanner: Scanner, of: Value): Value {
  if (scanner.take(/\[/y))
    return withMembers(scanner, { type: 'member', of, name: '', args: enclosed(scanner, /\]/y), call: false })
  const name = scanner.take(/(?:\.|::)(?:([a-z_]\w*)|'([^']*)')/iy)
  if (!name) return of
  const block = scanner.sees(/\{/y) && /^(?:where|foreach)$/i.test(name[1] ?? '') ? [primary(scanner)!] : undefined
  const args = scanner.take(/\(/y) ? enclosed(scanner, /\)/y) : block
  return withMembers(scanner, { type: 'member', of, name: name[1] ?? name[2]!, args: args ?? [], call: !!args })
}

function operand(scanner: Scanner, operators: string[]): Value {
  const prefix = scanner.take(PREFIX)?.[0]
  const name = prefix ? undefined : scanner.take(CLASS)?.[1]
  const isCast = name !== undefined && scanner.sees(/ *[$@('"[{\d]/y)
  if (prefix || isCast) {
    operators.push(prefix?.toLowerCase() ?? `[${name!.toLowerCase()}]`)
    return operand(scanner.skipBlanks(), operators)
  }
  const first: Value = name ? { type: 'class', name } : (primary(scanner) ?? plainText(scanner.expect(NUMBER)[0]))
  const value = withMembers(scanner, first)
  const step = scanner.take(/\+\+|--/y)?.[0]
  if (step) operators.push(step)
  return value
}

export const startsExpression = (scanner: Scanner): boolean =>
  scanner.sees(/[$@('"‘’“”[{!,+-]/y) || scanner.sees(NUMBER)

export function expression(scanner: Scanner): Value {
  const operators: string[] = []
  const operands = [operand(scanner, operators)]
  for (let next; (next = scanner.skipBlanks().take(OPERATOR));) {
    operators.push(next[0].toLowerCase())
    operands.push(operand(scanner.skipBlankLines(), operators))
  }
  return operators.length === 0 ? operands[0]! : { type: 'operation', operands, operators }
}

function word(scanner: Scanner, parts: Parts): Value {
  while (!scanner.sees(WORD_END))
    parts.push(...(quoted(scanner) ?? [expansion(scanner) ?? scanner.expect(/[^\s;|&(){},'‘’"“”`$]+|\$/y)[0]]))
  if (parts.length === 0) throw new SyntaxError('expected an argument')
  return { type: 'text', parts, bare: true }
}

export function singleArgument(scanner: Scanner): Value {
  if (scanner.sees(/--%|</y)) throw new SyntaxError('arguments that PowerShell does not read')
  const splatted = scanner.take(/@(\w+)(?=[\s;|)}]|$)/y)?.[1]
  if (splatted) return { type: 'operation', operands: [{ type: 'variable', name: splatted }], operators: ['@'] }
  const first = primary(scanner)
  if (!first) return word(scanner, [])
  // `$folder\name` is one word, and `$file.Name` a property.
  const goesOn = first.type === 'variable' && !scanner.sees(WORD_END) && !scanner.sees(/\.[a-z_]|\[|::/iy)
  return goesOn ? word(scanner, [first]) : withMembers(scanner, first)
}

export function argument(scanner: Scanner): Value {
  const operands = [singleArgument(scanner)]
  while (scanner.skipBlanks().take(/,/y)) operands.push(singleArgument(scanner.skipBlankLines()))
  return operands.length === 1 ? operands[0]! : { type: 'operation', operands, operators: [','] }
}
