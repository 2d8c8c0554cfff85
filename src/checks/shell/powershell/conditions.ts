import { statusSourceOf } from '../scope.ts'
import type { Place } from './place.ts'
import type { TestRole } from './role.ts'
import { literalOf, unbracketed, type Value } from './syntax.ts'
import { textOf } from './values.ts'

const EITHER_WAY: TestRole = { kind: 'test' }

const not = (holds: boolean | undefined): boolean | undefined => (holds === undefined ? undefined : !holds)
const negated = (test: TestRole): TestRole => ({
  ...test,
  whenZero: not(test.whenZero),
  otherwise: not(test.otherwise),
})

/** Whether a status, or `$?`, is true by itself. */
function truthOf(value: Value, place: Place): TestRole {
  if (value.type !== 'variable') return EITHER_WAY
  if (value.name === '?') return { kind: 'test', whenZero: true, otherwise: false }
  const isExitCode = statusSourceOf(textOf(value, place)) === String(place.slot)
  return isExitCode ? { kind: 'test', slot: place.slot, whenZero: false, otherwise: true } : EITHER_WAY
}

function comparison(left: Value, operator: string, right: Value, place: Place): TestRole {
  const truth = truthOf(left, place)
  const other = right.type === 'variable' ? `$${right.name.toLowerCase()}` : literalOf(right)
  const isFalse = other === (truth.slot === undefined ? '$false' : '0')
  const isTrue = truth.slot === undefined && other === '$true'
  if (operator === '-eq' || operator === '-ne') {
    const isCode = truth.slot !== undefined && /^[1-9]\d*$/.test(other ?? '')
    let equal = isCode ? { ...truth, otherwise: undefined } : EITHER_WAY
    if (isFalse || isTrue) equal = isTrue ? truth : negated(truth)
    return operator === '-eq' ? equal : negated(equal)
  }
  // On Windows, a crash gives a code below zero.
  return operator === '-gt' && other === '0' && truth.slot !== undefined
    ? { ...truth, otherwise: undefined }
    : EITHER_WAY
}

/** What a condition asks of `$?` or `$LASTEXITCODE`. */
export function testOf(condition: Value, place: Place): TestRole {
  const value = unbracketed(condition)
  if (value.type !== 'operation') return truthOf(value, place)
  const [left, right] = value.operands as [Value, Value?]
  const [operator, ...more] = value.operators as [string, ...string[]]
  if (more.length > 0) return EITHER_WAY
  if (!right) return operator === '-not' || operator === '!' ? negated(testOf(left, place)) : EITHER_WAY
  const isReversed = left.type === 'text' && operator !== '-gt'
  return isReversed ? comparison(right, operator, left, place) : comparison(left, operator, right, place)
}
