// What runs while a value is worked out: subexpressions, methods, and blocks that are handed to a command.
import { reason } from '../../../domain/reasons/reason.ts'
import { type Flow, programOf, stepsOf } from '../flow.ts'
import { copyScope, mergeScope } from '../scope.ts'
import { hiddenCode, isSilenced, opaqueStep, type Place } from './place.ts'
import { assignmentTo, literalOf, type Statement, type Value, valuesIn } from './syntax.ts'

type Method = Extract<Value, { type: 'member' }>

const READING_METHOD =
  /^(?:to(?:string|lower\w*|upper\w*|array)|trim\w*|split|substring|contains\w*|\w*with|\w*indexof|pad\w+|join|format|round|is\w+|match\w*|read(?:all\w+|lines)|exists|combine|get\w+|where|startnew|stop)$/i
const SHELL_METHOD =
  /^(?:exit|setshouldexit|invoke\w*|set|setenvironmentvariable|setcurrentdirectory|set(?:out|error)|foreach)$/i

/** `[Environment]::SetEnvironmentVariable`, for this process, as the assignment that does the same. */
function asAssignment({ of, name, args }: Method): Statement | undefined {
  const isSetter =
    of.type === 'class' && /^(?:system\.)?environment::setenvironmentvariable$/i.test(`${of.name}::${name}`)
  const [list] = args
  if (!isSetter || list?.type !== 'operation' || !/^,(?: ,)?$/.test(list.operators.join(' '))) return undefined
  const [variable, value, target] = list.operands as [Value, Value, Value?]
  const isForProcess = target === undefined || /^process$/i.test(literalOf(target) ?? '')
  return isForProcess && literalOf(variable) ? assignmentTo(`env:${literalOf(variable)}`, value) : undefined
}

function methodCall(method: Method, place: Place): Flow[] {
  const assignment = asAssignment(method)
  if (assignment) return [place.lower([assignment], place)]
  const { of, name } = method
  const owner = of.type === 'class' ? of.name : ''
  const reads =
    READING_METHOD.test(name) ||
    /encoding$|^(?:system\.)?(?:regex|math)$/i.test(owner) ||
    (/^replace$/i.test(name) && !owner)
  if (reads) return []
  const argv = [owner ? `[${owner}]::${name}` : `.${name}()`]
  if (SHELL_METHOD.test(name)) return [hiddenCode(argv, place)]
  return [opaqueStep(argv, { kind: 'cmdlet', silent: isSilenced(place) }, place)]
}

/** It starts no program and does not end the line, so `$LASTEXITCODE` outlasts it. */
export const onlyRunsCmdlets = (flow: Flow): boolean =>
  stepsOf(flow).every((step) => programOf(step) !== 'exit' && !/program|unknown/.test(step.powershell?.kind ?? ''))

/** Statements that run any number of times. */
export function repeated(statements: readonly Statement[], place: Place): Flow {
  const doubt = place.doubt ?? reason('command-in-loop', { isCase: false })
  const scope = copyScope(place.scope)
  scope.variables.delete('$_')
  const body = place.lower(statements, { ...place, scope, doubt })
  mergeScope(place.scope, scope)
  return { type: onlyRunsCmdlets(body) ? 'aside' : 'loop', parts: [body], errexit: false }
}

/** What runs before the command that is given these values. */
export function evaluation(values: readonly Value[], place: Place): Flow[] {
  return values.flatMap((value) => {
    if (value.type === 'group') return place.lower(value.body, { ...place, out: { kind: 'lost' } })
    const inner = evaluation(valuesIn(value), place)
    if (value.type !== 'member' || !value.call) return inner
    return [...inner, ...blocksIn(value.args, place), ...methodCall(value, place)]
  })
}

/** What the command itself may run of these values. */
export function blocksIn(values: readonly Value[], place: Place): Flow[] {
  return values.flatMap((value) => {
    if (value.type === 'block') return repeated(value.body, { ...place, out: { kind: 'lost' } })
    return value.type === 'operation' ? blocksIn(value.operands, place) : []
  })
}
