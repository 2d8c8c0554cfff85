import { statusSourceOf } from '../scope.ts'
import { isTruthValue } from '../statuses.ts'
import type { Place } from './place.ts'
import type { Condition } from './role.ts'
import { literalOf, unbracketed, type Value } from './syntax.ts'
import { textOf } from './values.ts'

type Operation = Extract<Value, { type: 'operation' }>

const not = (holds: boolean | undefined): boolean | undefined => (holds === undefined ? undefined : !holds)

function negated(condition: Condition): Condition {
  if ('source' in condition)
    return { ...condition, whenZero: not(condition.whenZero), otherwise: not(condition.otherwise) }
  return { joined: condition.joined === 'and' ? 'or' : 'and', parts: condition.parts.map(negated) }
}

/** The status that a variable or a property holds. */
export function sourceOf(value: Value, place: Place): string | undefined {
  const inner = unbracketed(value)
  return inner.type === 'variable' || inner.type === 'member' ? statusSourceOf(textOf(inner, place)) : undefined
}

/** An exit code is true unless it is zero. */
const truthOf = (source: string): Condition => ({
  source,
  whenZero: isTruthValue(source),
  otherwise: !isTruthValue(source),
})

function equalTo(source: string, other: string | undefined): Condition | undefined {
  if (other === (isTruthValue(source) ? '$false' : '0')) return negated(truthOf(source))
  if (isTruthValue(source)) return other === '$true' ? truthOf(source) : undefined
  return /^[1-9]\d*$/.test(other ?? '') ? { source, whenZero: false } : undefined
}

function comparison(left: Value, operator: string, right: Value, place: Place): Condition | undefined {
  const source = sourceOf(left, place)
  if (source === undefined) return undefined
  const other = right.type === 'variable' ? `$${right.name.toLowerCase()}` : literalOf(right)
  // On Windows, a crash gives a code below zero.
  if (operator === '-gt') return other === '0' && !isTruthValue(source) ? { source, whenZero: false } : undefined
  const equal = equalTo(source, other)
  if (operator === '-ne') return equal && negated(equal)
  return operator === '-eq' ? equal : undefined
}

/** The parts between the `-and`s, or between the `-or`s, where each operator stands between two operands. */
function joinedParts({ operands, operators }: Operation, joiner: string): Value[] {
  const parts: Operation[] = []
  for (const [at, operand] of operands.entries()) {
    const before = operators[at - 1] ?? joiner
    if (before === joiner) parts.push({ type: 'operation', operands: [], operators: [] })
    else parts.at(-1)!.operators.push(before)
    parts.at(-1)!.operands.push(operand)
  }
  return parts.map((part) => (part.operands.length === 1 ? part.operands[0]! : part))
}

function junction(value: Operation, place: Place): Condition | undefined {
  const [joiner, ...others] = new Set(value.operators.filter((operator) => /^-(?:and|or)$/.test(operator)))
  if (joiner === undefined || others.length > 0 || value.operators.length >= value.operands.length) return undefined
  const parts = joinedParts(value, joiner).map((part) => conditionOf(part, place))
  return parts.every((part) => part !== undefined) ? { joined: joiner === '-and' ? 'and' : 'or', parts } : undefined
}

/** What a value asks of `$?`, `$LASTEXITCODE` or their copies. Undefined unless that is all that it does. */
export function conditionOf(given: Value, place: Place): Condition | undefined {
  const value = unbracketed(given)
  if (value.type !== 'operation') {
    const source = sourceOf(value, place)
    return source === undefined ? undefined : truthOf(source)
  }
  const [left, right] = value.operands as [Value, Value?]
  const [operator, ...more] = value.operators as [string, ...string[]]
  if (more.length > 0 || operator === '-and' || operator === '-or') return junction(value, place)
  if (!right) {
    const inner = operator === '-not' || operator === '!' ? conditionOf(left, place) : undefined
    return inner && negated(inner)
  }
  const isReversed = left.type === 'text' && operator !== '-gt'
  return isReversed ? comparison(right, operator, left, place) : comparison(left, operator, right, place)
}
