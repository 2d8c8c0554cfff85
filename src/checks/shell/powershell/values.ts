import { pathFrom, repositoryTop } from '../context.ts'
import { assign, savedOutput, savedOutputFile, statusMark, temporaryFile, UNKNOWN } from '../scope.ts'
import { SUCCEEDED } from '../statuses.ts'
import type { Place } from './place.ts'
import { type Command, literalOf, onlyStage, unbracketed, type Value } from './syntax.ts'

/** Stands for the system's temporary folder, which lies outside every workspace. */
const TEMPORARY_FOLDER = '/dev/temporary'
/** A variable holds a list as one text. */
export const BETWEEN_ITEMS = '\0'
/** Properties that are a number or a time, and so cannot pass for a summary. */
const MEASURE = /^(?:count|length|lines|elapsed\w*|total(?:milli)?seconds|totalminutes)$/i
/** Stands for a number or a time. */
const MEASURED = '?'
const PROCESS = `${UNKNOWN}process `

/** What `Start-Process -PassThru` gives, whose exit code is kept under this name. */
export const processValue = (keptAs: string): string => PROCESS + keptAs

/**
 * The name under which a scope keeps a variable. Names ignore case. One of the environment is kept as bash
 * would have it, and any other behind a `$`.
 */
export function variableKey(name: string): string {
  const [, outer] = /^env:(.*)/i.exec(name) ?? []
  if (outer === undefined) return `$${name.replace(/^(?:global|script|local|private):/i, '').toLowerCase()}`
  return /^npm_config_/i.test(outer) ? outer.toLowerCase() : outer.toUpperCase()
}

const CONSTANTS = new Map(Object.entries({ '$?': statusMark(SUCCEEDED), $null: '', $true: 'True', $false: 'False' }))

/** The usual value of a variable that names a folder of the system. */
function systemFolder(key: string, home: string | undefined): string | undefined {
  const folders = {
    $home: home,
    USERPROFILE: home,
    APPDATA: home && `${home}/AppData/Roaming`,
    LOCALAPPDATA: home && `${home}/AppData/Local`,
    PROGRAMFILES: 'C:/Program Files',
    TEMP: TEMPORARY_FOLDER,
    TMP: TEMPORARY_FOLDER,
  }
  return new Map(Object.entries(folders)).get(key)
}

function variableText(name: string, { scope, project, slot }: Place): string | undefined {
  const key = variableKey(name)
  if (key === '$lastexitcode') return statusMark(slot)
  if (key === '$pwd') return scope.cwd
  const inherited = key.startsWith('$') ? undefined : `${UNKNOWN}$${key}`
  return CONSTANTS.get(key) ?? scope.variables.get(key) ?? systemFolder(key, project.home) ?? inherited
}

/** The few commands whose output is known without running them. */
function commandText({ name, args }: Command, place: Place): string | undefined {
  const operands = args.filter((arg) => !/^-(?:child|literal)?path$/i.test(literalOf(arg) ?? ''))
  const texts = operands.map((arg) => textOf(arg, place))
  if (literalOf(name) !== 'git' && texts.some((text) => text.startsWith('-'))) return undefined
  switch (literalOf(name)?.toLowerCase()) {
    case 'get-location':
    case 'pwd':
      return place.scope.cwd
    case 'git':
      return texts.join(' ') === 'rev-parse --show-toplevel' ? repositoryTop(place.scope.cwd, place.project) : undefined
    case 'get-command':
    case 'gcm':
      return texts.length === 1 && place.scope.functions.size === 0 ? texts[0] : undefined
    case 'new-temporaryfile':
      return temporaryFile(place.scope, place.tally.steps)
    case 'join-path':
      return texts.join('/')
    case 'resolve-path':
      return texts.length === 1 ? pathFrom(place.scope.cwd, texts[0]!.replaceAll('\\', '/')) : undefined
    default:
      return undefined
  }
}

function operationText(
  { operands, operators }: Extract<Value, { type: 'operation' }>,
  place: Place,
): string | undefined {
  const [first, ...rest] = operands.map((operand) => textOf(operand, place))
  const isText = operands[0]?.type === 'text' ? !/^\d/.test(first!) : /^\uE000\$\w+$|[\\/]/.test(first!)
  if (!isText || operators.length >= operands.length) return undefined
  if (operators.every((operator) => operator === '+')) return first + rest.join('')
  const fields = /\{(\d)(:\w+)?\}/g
  if (!/^-f(?: ,)*$/.test(operators.join(' ')) || /[{}]/.test(first!.replace(fields, ''))) return undefined
  return first!.replace(fields, (_, at: string, format?: string) => {
    const text = rest[Number(at)] ?? UNKNOWN
    return format && text !== MEASURED ? UNKNOWN : text
  })
}

/** The few static methods whose result is known without calling them. */
function methodText(method: string, [given]: readonly Value[], place: Place): string | undefined {
  const [first] = given ? textsOf(given, place) : []
  switch (method.toLowerCase().replace(/^system\./, '')) {
    case 'math::round':
      return first === MEASURED ? MEASURED : undefined
    case 'io.path::gettempfilename':
      return temporaryFile(place.scope, place.tally.steps)
    case 'io.path::gettemppath':
      return `${TEMPORARY_FOLDER}/`
    case 'environment::getenvironmentvariable':
      // That of the machine or the user, which a shell inherits.
      return /^path$/i.test(first ?? '') && !place.scope.variables.has('PATH') ? `${UNKNOWN}$PATH` : undefined
    default:
      return undefined
  }
}

function memberText({ of, name, args }: Extract<Value, { type: 'member' }>, place: Place): string | undefined {
  if (of.type === 'class') return methodText(`${of.name}::${name}`, args, place)
  if (MEASURE.test(name)) return MEASURED
  const owner = /^(?:path|source|fullname|exitcode)$/i.test(name) ? knownText(of, place) : undefined
  if (!/^exitcode$/i.test(name)) return owner
  return owner?.startsWith(PROCESS) ? statusMark(owner.slice(PROCESS.length)) : undefined
}

function knownText(value: Value, place: Place): string | undefined {
  switch (value.type) {
    case 'text':
      return value.parts.map((part) => (typeof part === 'string' ? part : textOf(part, place))).join('')
    case 'variable':
      return variableText(value.name, place)?.replaceAll(BETWEEN_ITEMS, ' ')
    case 'group': {
      const stage = onlyStage(value.body)
      if (stage?.type === 'value') return knownText(stage.value, place)
      return stage && commandText(stage, place)
    }
    case 'member':
      return memberText(value, place)
    case 'operation':
      return operationText(value, place)
    default:
      return undefined
  }
}

export const textOf = (value: Value, place: Place): string => knownText(value, place) ?? `${UNKNOWN}…`

/** A list's items, or the one value. */
export function textsOf(value: Value, place: Place): string[] {
  const inner = unbracketed(value)
  if (inner.type === 'operation' && inner.operators[0] === '@') return textsOf(inner.operands[0]!, place)
  if (inner.type === 'variable') return variableText(inner.name, place)?.split(BETWEEN_ITEMS) ?? [textOf(inner, place)]
  const isList = inner.type === 'operation' && inner.operators.every((operator) => operator === ',')
  return (isList ? inner.operands : [inner]).map((item) => textOf(item, place))
}

/** The value without what only tidies a text: brackets, `.Trim()`, and joining or splitting lines at line breaks. */
export function untidied(value: Value): Value {
  const inner = unbracketed(value)
  if (inner.type === 'member' && /^(?:trim|trimend|tostring)$/i.test(inner.name) && inner.args.length === 0)
    return untidied(inner.of)
  const joinsLines =
    inner.type === 'operation' &&
    /^-(?:join|split)$/.test(inner.operators.join()) &&
    /^(?:\r\??|\\r\??)?(?:\n|\\n)$/.test(literalOf(inner.operands[1]) ?? '')
  return joinsLines ? untidied(inner.operands[0]!) : inner
}

/** Output that a variable holds is followed as if it were in a file. This names a new one. */
export function outputVariable(place: Place): { path: string; value: string } {
  const name = temporaryFile(place.scope, place.tally.steps)
  return { path: pathFrom(undefined, name)!, value: savedOutput(name) }
}

export function outputHeldBy(value: Value, place: Place): string | undefined {
  const inner = untidied(value)
  return inner.type === 'variable' ? savedOutputFile(textOf(inner, place)) : undefined
}

/** How many of its last lines `$out[-20..-1]` takes. */
export function lastLinesOf(value: Value): { of: Value; count: string } | undefined {
  const inner = untidied(value)
  const [range] = inner.type === 'member' && inner.name === '' ? inner.args : []
  if (inner.type !== 'member' || range?.type !== 'operation' || range.operators.join() !== '-,..,-') return undefined
  const [count, last] = range.operands.map(literalOf)
  return count && last === '1' ? { of: inner.of, count } : undefined
}

/** A text that was made from `$LASTEXITCODE` cannot be followed once that changes. */
export function forgetExitCode({ scope, slot }: Place): void {
  for (const [name, value] of scope.variables) if (value.includes(statusMark(slot))) assign(scope, name, UNKNOWN)
}
