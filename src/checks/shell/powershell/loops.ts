// Loops whose turns are known before the line runs.
import { isKnown } from '../scope.ts'
import type { Place } from './place.ts'
import { holdsAny, literalOf, onlyStage, type Statement, unbracketed, type Value } from './syntax.ts'
import { textsOf, variableKey } from './values.ts'

const MOST_TURNS = 5

interface Turns {
  /** The variable that holds each item. */
  key: string
  items: string[]
  body: Statement[]
}

function numbersFrom(first: string | undefined, last: string | undefined): string[] {
  const length = /^\d+ \d+$/.test(`${first} ${last}`) ? Number(last) - Number(first) + 1 : 0
  return length > MOST_TURNS ? [] : Array.from({ length: Math.max(0, length) }, (_, at) => String(Number(first) + at))
}

function valueOf(statements: readonly Statement[]): Value | undefined {
  const stage = onlyStage(statements)
  return stage?.type === 'value' ? unbracketed(stage.value) : undefined
}

/** None where they are not known. An empty text may be `$null`, for which there is no turn. */
function itemsOf(list: Value | undefined, place: Place): string[] {
  if (!list) return []
  const inner = unbracketed(list)
  if (inner.type === 'operation' && inner.operators.join() === '..')
    return numbersFrom(literalOf(inner.operands[0]), literalOf(inner.operands[1]))
  const items = textsOf(inner, place)
  return items.every((item) => isKnown(item) && item !== '') ? items : []
}

/** The operation, if it is one on this variable. */
function operationOn(key: string, statement: Statement | undefined): Extract<Value, { type: 'operation' }> | undefined {
  const value = statement && valueOf([statement])
  if (value?.type !== 'operation') return undefined
  const [subject] = value.operands
  return subject?.type === 'variable' && variableKey(subject.name) === key ? value : undefined
}

/** It may change the variable: by an assignment, or by `++` or `--` on any. */
function mayChange(node: object, key: string): boolean {
  const each = node as Statement | Value
  if (each.type === 'assignment') return each.target.type !== 'variable' || variableKey(each.target.name) === key
  return each.type === 'operation' && each.operators.some((operator) => operator === '++' || operator === '--')
}

/** `for ($i = 1; $i -le 3; $i++)`, where the body leaves the counter alone. */
function countedTurns([start, test, step, ...more]: readonly Statement[], body: Statement[]): Turns | undefined {
  if (start?.type !== 'assignment' || start.target.type !== 'variable' || start.operator !== '=') return undefined
  const key = variableKey(start.target.name)
  const limit = operationOn(key, test)
  const comparison = limit?.operators.join() ?? ''
  const countsUp = operationOn(key, step)?.operators.join() === '++' && /^-l[et]$/.test(comparison)
  if (!countsUp || more.length > 0 || holdsAny(body, (node) => mayChange(node, key))) return undefined
  const numbers = numbersFrom(literalOf(valueOf([start.value])), literalOf(limit?.operands[1]))
  return { key, items: comparison === '-le' ? numbers : numbers.slice(0, -1), body }
}

function loopOf(statement: Statement, place: Place): Turns | undefined {
  if (statement.type === 'loop') {
    const { variable, header, body } = statement
    return variable
      ? { key: variableKey(variable), items: itemsOf(valueOf(header), place), body }
      : countedTurns(header, body)
  }
  const [list, each, ...more] = statement.type === 'pipeline' ? statement.stages : []
  if (list?.type !== 'value' || each?.type !== 'command' || more.length > 0) return undefined
  const name = literalOf(each.name)?.toLowerCase() ?? ''
  const [block, ...others] = each.args
  const isForEach = /^(?:foreach(?:-object)?|%)$/.test(name) && place.scope.functions.size === 0
  if (!isForEach || block?.type !== 'block' || others.length + list.redirects.length + each.redirects.length > 0)
    return undefined
  return { key: '$_', items: itemsOf(list.value, place), body: block.body }
}

const leavesTurn = (node: object): boolean => 'keyword' in node && node.keyword !== 'exit' && node.keyword !== 'throw'

/** Undefined unless the statement is such a loop, and takes each turn to its end. */
export function turnsOf(statement: Statement, place: Place): Turns | undefined {
  const turns = loopOf(statement, place)
  const isFew = turns !== undefined && turns.items.length > 0 && turns.items.length <= MOST_TURNS
  return isFew && !holdsAny(turns.body, leavesTurn) ? turns : undefined
}
