import { UNKNOWN } from '../scope.ts'
import { argument, expression, singleArgument, startsExpression } from './parse-values.ts'
import { Scanner } from './scanner.ts'
import {
  type Clause,
  literalOf,
  type Pipeline,
  type Redirect,
  type Stage,
  type Statement,
  type Value,
} from './syntax.ts'

const KEYWORD =
  /(if|try|foreach|for|while|function|filter|exit|return|throw|break|continue|switch|do|trap|class|enum|using|data|begin|process|end|else|elseif|catch|finally)(?=[\s({;})]|$)/iy
const STAGE_END = /[\n;|&)}]|$/y
/** PowerShell takes these for names of commands, or for numbers, by rules of its own. */
const ODD_NAME = /(?:[&.]\s*)?[1-6*]?>|[&.]\s*(?:-|\d+(?!\w))|\.\d/y
const REDIRECT = /([1-6*])?(>&1|>>|>)/y

function redirect(scanner: Scanner): Redirect | undefined {
  const [, stream = '1', operator] = scanner.take(REDIRECT) ?? []
  if (!operator) return undefined
  if (operator === '>&1') return { stream, append: false }
  return { stream, append: operator === '>>', target: singleArgument(scanner.skipBlanks()) }
}

function stage(scanner: Scanner): Stage {
  const redirects: Redirect[] = []
  if (scanner.sees(ODD_NAME)) throw new SyntaxError('not the name of a command')
  if (startsExpression(scanner)) {
    const value = expression(scanner)
    for (let next; (next = redirect(scanner.skipBlanks()));) redirects.push(next)
    return { type: 'value', value, redirects }
  }
  const operator = scanner.take(/&(?!&)|\.(?=[\s$'"({])/y)?.[0]
  const name = singleArgument(scanner.skipBlanks())
  if (!operator && literalOf(name) === undefined) throw new SyntaxError('a name is expanded only after & or .')
  const args: Value[] = []
  while (!scanner.skipBlanks().sees(STAGE_END)) {
    const next = redirect(scanner)
    if (next) redirects.push(next)
    else args.push(argument(scanner))
  }
  return { type: 'command', dotted: operator === '.', name, args, redirects }
}

function pipeline(scanner: Scanner, first: Stage = stage(scanner)): Pipeline {
  const stages = [first]
  while (scanner.takeAhead(/\|(?!\|)/y)) {
    if (startsExpression(scanner.skipBlankLines())) throw new SyntaxError('an expression within a pipeline')
    stages.push(stage(scanner))
  }
  return { type: 'pipeline', stages }
}

function chainOrAssignment(scanner: Scanner): Statement {
  const first = stage(scanner)
  const operator = first.type === 'value' ? scanner.take(/(?:[-+*/%]|\?\?)?=/y)?.[0] : undefined
  if (first.type === 'value' && operator)
    return { type: 'assignment', target: first.value, operator, value: statement(scanner.skipBlankLines()) }

  const parts = [pipeline(scanner, first)]
  const operators: ('&&' | '||')[] = []
  for (let next; (next = scanner.skipBlanks().take(/&&|\|\|/y));) {
    operators.push(next[0] as '&&' | '||')
    parts.push(pipeline(scanner.skipBlankLines()))
  }
  return parts.length === 1 ? parts[0]! : { type: 'chain', parts, operators }
}

function block(scanner: Scanner): Statement[] {
  scanner.skipBlankLines().expect(/\{/y)
  return scanner.statementsUntil(/\}/y)
}

function brackets(scanner: Scanner): Statement[] {
  scanner.skipBlankLines().expect(/\(/y)
  return scanner.statementsUntil(/\)/y)
}

function conditional(scanner: Scanner): Statement {
  const clauses: Clause[] = []
  do clauses.push({ test: brackets(scanner), body: block(scanner) })
  while (scanner.takeAhead(/elseif\b/iy))
  return { type: 'if', clauses, otherwise: scanner.takeAhead(/else\b/iy) ? block(scanner) : [] }
}

function attempt(scanner: Scanner): Statement {
  const body = block(scanner)
  const catches: Statement[][] = []
  while (scanner.takeAhead(/catch\b(?:[\s,]*\[[\w.]+\])*/iy)) catches.push(block(scanner))
  return { type: 'try', body, catches, cleanUp: scanner.takeAhead(/finally\b/iy) ? block(scanner) : [] }
}

function definition(scanner: Scanner, keyword: string): Statement {
  const [, name = '', parameters] = scanner.expect(/\s+(?:\w+:)?([^\s({]+)\s*(\([^()]*\))?/y)
  const [body, source] = scanner.withSource(() => block(scanner))
  const isPlain = keyword === 'function' && parameters === undefined && !/^\s*\{\s*param\b/i.test(source)
  return { type: 'function', name, body, source: isPlain ? source : UNKNOWN }
}

function statement(scanner: Scanner): Statement {
  const keyword = scanner.take(KEYWORD)?.[0].toLowerCase()
  switch (keyword) {
    case undefined:
      return chainOrAssignment(scanner)
    case 'if':
      return conditional(scanner)
    case 'try':
      return attempt(scanner)
    case 'foreach': {
      const variable = scanner.expect(/\s*\(\s*\$(\w+)\s+in\b/iy)[1]!
      return { type: 'loop', variable, header: scanner.statementsUntil(/\)/y), body: block(scanner) }
    }
    case 'for':
    case 'while':
      return { type: 'loop', header: brackets(scanner), body: block(scanner) }
    case 'function':
    case 'filter':
      return definition(scanner, keyword)
  }
  if (!/^(?:exit|return|throw|break|continue)$/.test(keyword)) throw new SyntaxError(`${keyword} is not read`)
  if (scanner.skipBlanks().sees(STAGE_END)) return { type: 'jump', keyword }
  return { type: 'jump', keyword, value: chainOrAssignment(scanner) }
}

/** Undefined for what PowerShell refuses, and for what is not read here, such as `switch` or a background `&`. */
export function parsePowershell(source: string): Statement[] | undefined {
  try {
    return new Scanner(source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), statement).statementsUntil(/$/y)
  } catch (error) {
    // Brackets may be so deep that the stack overflows.
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined
    throw error
  }
}
