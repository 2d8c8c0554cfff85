// Lowers PowerShell statements to the flow that bash lines become, so that all later steps serve both.
import { CHECK_LIMITS } from '../../../domain/limits.ts'
import { newStep } from '../command.ts'
import { pathFrom, type Project } from '../context.ts'
import { allOf, type Flow, listOf, programOf, stepsOf } from '../flow.ts'
import { assign, copyScope, mergeScope, type Scope, statusSourceOf, UNKNOWN } from '../scope.ts'
import { isTruthValue, SUCCEEDED } from '../statuses.ts'
import { type Analysis, outermostContext } from '../walk.ts'
import { assignmentFlow } from './assignment.ts'
import { conditionOf } from './conditions.ts'
import { turnsOf } from './loops.ts'
import { evaluation, onlyRunsCmdlets, repeated } from './nested.ts'
import { parsePowershell } from './parse.ts'
import { pipelineFlow } from './pipeline.ts'
import { bookkeeping, hiddenCode, inTrueCase, isSilenced, type Place } from './place.ts'
import { UNSETTLED } from './role.ts'
import { type Clause, onlyStage, type Statement, type Value } from './syntax.ts'
import { textOf, variableKey } from './values.ts'

type Of<Type> = Extract<Statement, { type: Type }>

const apart = (place: Place): Place => ({ ...place, scope: copyScope(place.scope) })
const unfollowed = (parts: Flow[]): Flow => ({ type: 'loop', parts: [listOf(parts)], errexit: false })
const leavesLine = (flow: Flow): boolean =>
  flow.type === 'step' ? programOf(flow) === 'exit' : flow.type === 'list' && flow.parts.some(leavesLine)

function chain({ parts, operators }: Of<'chain'>, place: Place): Flow {
  const flows: Flow[] = []
  let stopped: Scope | undefined
  for (const [at, part] of parts.entries()) {
    if (stopped && operators[at - 1] !== operators[at - 2]) mergeScope(place.scope, stopped)
    // A cmdlet that fails says so, and a change of folder that failed voids the run.
    const surelyRuns = at === 0 || (!stopped && operators[at - 1] === '&&' && onlyRunsCmdlets(flows.at(-1)!))
    if (!surelyRuns) {
      if (stopped) mergeScope(stopped, place.scope)
      else stopped = copyScope(place.scope)
    }
    flows.push(pipelineFlow(part, place))
  }
  if (stopped) mergeScope(place.scope, stopped)
  return { type: 'chain', parts: flows, operators }
}

function branches([first, ...rest]: readonly Clause[], otherwise: Statement[], place: Place): Flow {
  if (!first) return listOf(otherwise.map((statement) => statementFlow(statement, place)))
  const asked: Value = { type: 'group', body: first.test }
  const condition = conditionOf(asked, place)
  const before = condition ? [] : [...evaluation([asked], place), bookkeeping(UNSETTLED, place)]
  const test = listOf([...before, bookkeeping({ kind: 'test', condition }, place)])
  const other = apart(place)
  const branch = (flow: Flow): Flow => {
    const isEmpty = flow.type === 'list' && flow.parts.length === 0
    return listOf([bookkeeping({ kind: 'branch' }, place), ...(isEmpty ? [] : [flow])])
  }
  const taken = branch(lower(first.body, place))
  const notTaken = branch(branches(rest, otherwise, other))
  // What follows a branch that exits has the state of the other.
  if (leavesLine(taken)) Object.assign(place.scope, other.scope)
  else if (!leavesLine(notTaken)) mergeScope(place.scope, other.scope)
  return { type: 'if', parts: [test, taken, notTaken] }
}

const mayExit = (flow: Flow): boolean => stepsOf(flow).some((step) => programOf(step) === 'exit')

/** An error ends the body with `$?` false. So does a program that fails, which is not caught. */
function handler(body: Statement[], place: Place): Flow {
  const other = apart(place)
  const branch = (): Flow => bookkeeping({ kind: 'branch' }, place)
  const test = bookkeeping({ kind: 'test', condition: { source: SUCCEEDED, whenZero: false } }, place)
  const caught = listOf([branch(), bookkeeping(UNSETTLED, place), ...body.map((each) => statementFlow(each, other))])
  if (!leavesLine(caught)) mergeScope(place.scope, other.scope)
  return { type: 'if', parts: [test, caught, branch()] }
}

function attempt({ body, catches, cleanUp }: Of<'try'>, place: Place): Flow {
  const tried = lower(body, { ...place, inTry: true, catching: place.catching || catches.length > 0 })
  const handlers = catches.map((each) => handler(each, place))
  const last = cleanUp.length > 0 ? [lower(cleanUp, place)] : []
  const parts = [tried, ...handlers, ...last]
  // A `throw` may be caught, and an `exit` still runs the clean-up. A list would end at either.
  const mayBeCaught = catches.length > 0 && mayExit(tried)
  const cleansUpLate = last.some((flow) => mayExit(flow) || (parts.some(mayExit) && !onlyRunsCmdlets(flow)))
  return mayBeCaught || cleansUpLate ? unfollowed(parts) : listOf(parts)
}

function jump({ keyword, value }: Of<'jump'>, place: Place): Flow {
  const given: Value | undefined = value && { type: 'group', body: [value] }
  const isPlain = !value || onlyStage([value])?.type === 'value'
  const before =
    keyword === 'return' && value ? [lower([value], place)] : evaluation(given && !isPlain ? [given] : [], place)
  // The others leave a block, a loop or the line.
  if (keyword !== 'throw' && keyword !== 'exit') return unfollowed([...before, newStep(['exit', UNKNOWN], place)])
  const text = given ? textOf(given, place) : '0'
  const code = isTruthValue(statusSourceOf(text) ?? '') ? UNKNOWN : text
  const reached = place.inTry ? [bookkeeping({ kind: 'cmdlet', silent: isSilenced(place) }, place)] : []
  return listOf([...before, allOf([...reached, newStep(['exit', keyword === 'throw' ? '1' : code], place)])])
}

/** A loop over a few known items is its body, once for each. */
function unrolled(statement: Statement, place: Place): Flow | undefined {
  const turns = turnsOf(statement, place)
  const flows = turns?.items.map((item) => {
    assign(place.scope, turns.key, item)
    // What a loop leaves in `$?` is not followed.
    return listOf([bookkeeping(UNSETTLED, place), lower(turns.body, place)])
  })
  if (turns) assign(place.scope, turns.key, UNKNOWN)
  return flows && listOf([...flows, bookkeeping(UNSETTLED, place)])
}

function statementFlow(statement: Statement, place: Place): Flow {
  const turns = unrolled(statement, place)
  if (turns) return turns
  switch (statement.type) {
    case 'pipeline':
      return pipelineFlow(statement, place)
    case 'chain':
      return chain(statement, place)
    case 'assignment':
      return assignmentFlow(statement, place)
    case 'if':
      return branches(statement.clauses, statement.otherwise, place)
    case 'try':
      return attempt(statement, place)
    case 'jump':
      return jump(statement, place)
    case 'loop': {
      const header = repeated(statement.header, { ...place, out: { kind: 'lost' } })
      if (statement.variable) assign(place.scope, variableKey(statement.variable), UNKNOWN)
      return listOf([header, repeated(statement.body, place), bookkeeping(UNSETTLED, place)])
    }
    case 'function':
      // All that a line shows goes through it.
      if (/^out-default$/i.test(statement.name)) return hiddenCode([statement.name], place, false)
      place.scope.functions.set(statement.name.toLowerCase(), UNKNOWN)
      assign(place.scope, variableKey(`function:${statement.name}`), statement.source)
      return bookkeeping(UNSETTLED, place)
  }
}

const lower = (statements: readonly Statement[], place: Place): Flow =>
  listOf(statements.map((statement) => statementFlow(statement, place)))

/**
 * Follows a line through `scope`, which it changes. Undefined if the line is not read or is past the limits.
 * The `persistent` tool catches errors, and reports a status of its own.
 */
export function analysePowershell(
  source: string,
  project: Project,
  scope: Scope,
  persistent = false,
): Analysis | undefined {
  const statements = source.length > CHECK_LIMITS.commandChars ? undefined : parsePowershell(source)
  if (!statements) return undefined
  const context = outermostContext(source, project, scope)
  scope.cwd &&= pathFrom(undefined, inTrueCase(scope.cwd, context))
  const place: Place = { ...context, slot: context.tally.steps++, console: context.out, catching: persistent, lower }
  try {
    const flow = lower(statements, place)
    const report = persistent ? [bookkeeping({ kind: 'report' }, place)] : []
    return { flow: listOf([flow, ...report]), definitions: context.tally.definitions }
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}
