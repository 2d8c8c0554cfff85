import { CHECK_LIMITS } from '../../../domain/limits.ts'
import { pathFrom } from '../context.ts'
import { type Flow, listOf, type Step } from '../flow.ts'
import { copyScope, isKnown, UNKNOWN } from '../scope.ts'
import { equivalentOf, isCmdlet, REPORTER } from './cmdlets.ts'
import {
  asPath,
  bookkeeping,
  hiddenCode,
  isSilenced,
  isWindows,
  opaqueStep,
  type Place,
  stepLike,
  withSlashes,
} from './place.ts'
import { bind } from './parameters.ts'
import { parsePowershell } from './parse.ts'
import { programNamed, programStep } from './programs.ts'
import { type ProgramRole, UNFOLLOWED, UNSETTLED } from './role.ts'
import { startedProcess } from './start-process.ts'
import { assignmentTo, type Command, literalOf, onlyStage, type Statement, type Value } from './syntax.ts'
import { forgetExitCode, textOf, textsOf, variableKey } from './values.ts'

/** Commands that run a text, or change what a name means. */
const CHANGES_SHELL =
  /^(?:invoke-(?:expression|command)|iex|icm|(?:set|new|clear|remove)-(?:alias|variable)|sal|nal|set|sv|nv|set-item|si)$/
const ARRANGES = /^(?:(?:sort|select)(?:-object)?|format-(?:table|list)|ft|fl|out-string)$/
const SHELL_DRIVE = /^\uE000?(?:function|alias|variable|env):/i
const CMDLET_NAME =
  /^(?:add|clear|compress|convert\w*|copy|expand|export|format|get|import|install|invoke|measure|move|new|out|remove|rename|restart|select|set|start|stop|test|wait|write)-\w+$/
/** PowerShell has none of these, and `exit` is no keyword after `&&` or `||`. */
const BASH_BUILTIN = /^(?:[.:]|exit|exec|eval|source|export|unset|alias|declare|local|read|trap|return|shift|hash)$/
const ACTIVATES_TOOLCHAIN = /\/(?:bin|scripts)\/activate(?:\.ps1|\.bat)?$/i

/** A stage's surroundings in its pipeline. */
export interface Setting {
  piped: boolean
  /** What the pipe brings is a listing of files, processes or the like. */
  listed: boolean
  cutAt: ProgramRole['cutAt']
  /** An error record of the shell would go unseen, whatever the stage's own redirects. */
  silenced: boolean
  redirectsStderr: boolean
}

export const hasParameter = ({ args }: Command, pattern: RegExp): boolean =>
  args.some((arg) => arg.type === 'text' && typeof arg.parts[0] === 'string' && pattern.test(arg.parts[0]))

function cmdletStep(name: string, command: Command, { piped, listed }: Setting, place: Place): Step {
  const silent = isSilenced(place) || hasParameter(command, /^-(?:ea|errora)/i)
  const role = { kind: 'cmdlet', silent, name: literalOf(command.name) } as const
  const texts = command.args.flatMap((arg) => textsOf(arg, place))
  const arranges = listed && ARRANGES.test(name) && texts.every(isKnown)
  const equivalent = arranges ? { argv: REPORTER } : equivalentOf(name, command.args, piped, place)
  const writes = !equivalent || equivalent.out?.kind === 'file' || /^(?:rm|cp|mv)$/.test(equivalent.argv[0]!)
  if (writes && texts.some((text) => SHELL_DRIVE.test(text))) return hiddenCode([role.name ?? name], place, false)
  if (!equivalent) return opaqueStep([role.name ?? name, ...texts], role, place)

  const { argv, out = place.out } = equivalent
  const mayHideError = hasParameter(command, /^-(?:ea|errora)/i) && !texts.some((text) => /^stop$/i.test(text))
  const step = stepLike(isSilenced(place) || mayHideError ? unseenFailure(argv, place) : argv, role, { ...place, out })
  if (equivalent.out?.kind === 'file') step.opens.push(equivalent.out.path)
  return step
}

/** A change of folder that may have failed without a word leads nobody knows where. */
function unseenFailure(argv: string[], place: Place): string[] {
  const [builtin = '', folder = UNKNOWN] = argv
  return /^(?:cd|pushd)$/.test(builtin) && !exists(folder, place) ? [builtin, UNKNOWN] : argv
}

function exists(folder: string, { scope, project }: Place): boolean {
  const path = pathFrom(scope.cwd, folder)
  const [, parent, name] = /^(.*)[\\/]([^\\/]+)$/.exec(path ?? '') ?? []
  return path === project.root || (name !== undefined && project.files.folders?.(parent!).includes(name) === true)
}

function programRole({ cutAt, silenced, redirectsStderr }: Setting, place: Place): ProgramRole {
  const hidesRecords = isWindows(place) && place.err.kind !== 'shown'
  const records = hidesRecords ? 'unseen' : 'seen'
  const stderrRecords = redirectsStderr || place.err.kind !== 'shown' ? records : 'none'
  return { kind: 'program', slot: place.slot, silent: silenced, cutAt, stderrRecords }
}

/** Statements that run once, in place. 5.1 and 7 differ in what `$?` is after them. */
export function inPlace(statements: Statement[], { cutAt }: Setting, place: Place): Flow {
  const mayBeCut = cutAt !== undefined
  const body = place.lower(statements, place)
  const ending = mayBeCut ? UNFOLLOWED : UNSETTLED
  return listOf([mayBeCut ? { type: 'loop', parts: [body], errexit: false } : body, bookkeeping(ending, place)])
}

function calledBlock(block: Extract<Value, { type: 'block' }>, setting: Setting, place: Place): Flow {
  const scope = copyScope(place.scope)
  const flow = inPlace(block.body, setting, { ...place, scope })
  // The folder and the environment outlast the block. Its other variables may not.
  for (const [name, value] of scope.variables)
    if (name.startsWith('$') && place.scope.variables.get(name) !== value) scope.variables.set(name, UNKNOWN)
  Object.assign(place.scope, scope)
  return flow
}

/** A cmdlet that runs its one argument once, where that is a block or a known text. */
function runOnce(name: string, { args }: Command, setting: Setting, place: Place): Flow | undefined {
  const [code, ...more] = args
  if (!code || more.length > 0 || setting.piped) return undefined
  if (code.type === 'block' && name === 'invoke-command') return calledBlock(code, setting, place)
  if (code.type === 'block' && name === 'measure-command')
    return inPlace(code.body, setting, { ...place, out: { kind: 'lost' } })
  const source = /^(?:invoke-expression|iex)$/.test(name) ? textOf(code, place) : UNKNOWN
  const statements = isKnown(source) && place.depth < CHECK_LIMITS.nesting ? parsePowershell(source) : undefined
  return statements && inPlace(statements, setting, { ...place, depth: place.depth + 1 })
}

/** A function without parameters, called without arguments, is its block. */
function calledFunction(name: string, command: Command, setting: Setting, place: Place): Flow {
  const source = place.scope.variables.get(variableKey(`function:${name}`)) ?? UNKNOWN
  const isFollowed =
    isKnown(source) && command.args.length === 0 && !setting.piped && place.depth < CHECK_LIMITS.nesting
  const stage = onlyStage((isFollowed && parsePowershell(source)) || [])
  if (stage?.type === 'value' && stage.value.type === 'block' && !command.dotted)
    return calledBlock(stage.value, setting, { ...place, depth: place.depth + 1 })
  forgetExitCode(place)
  return hiddenCode([`function ${name}`, ...command.args.flatMap((arg) => wordsOf(arg, place))], place)
}

/** `Set-Item Env:NAME value` is an assignment. */
function settingOfVariable(name: string, { args }: Command, place: Place): Flow | undefined {
  const given = name === 'set-item' ? bind(args, { positional: 'path value' }) : undefined
  const variable = /^env:[\\/]?(\w+)$/i.exec(literalOf(given?.get('path')) ?? '')?.[1]
  const value = given?.get('value')
  return variable && value?.type === 'text' ? place.lower([assignmentTo(`env:${variable}`, value)], place) : undefined
}

function otherCommand(name: string, command: Command, setting: Setting, place: Place): Step {
  const args = command.args.flatMap((arg) => wordsOf(arg, place))
  forgetExitCode(place)
  const argv = [asPath(name, place), ...args.map(withSlashes)]
  const isComputed = !isKnown(name) && !/\.(?:exe|cmd|bat)$/i.test(name)
  if (command.dotted || isComputed || CHANGES_SHELL.test(name) || /^[a-z]:$/.test(name)) return hiddenCode(argv, place)
  // A script's `exit` ends only the script.
  if (/\.ps1$/i.test(name)) return hiddenCode(argv, place, false)
  if (CMDLET_NAME.test(name)) return opaqueStep(argv, UNFOLLOWED, place)
  if (BASH_BUILTIN.test(name)) return opaqueStep([`./${name}`, ...args], UNFOLLOWED, place)
  const shim = isWindows(place) && /^(?:npm|npx|pnpm|yarn)$/.test(name) ? name : undefined
  const last = command.args.at(-1)
  const block = last?.type === 'block' ? last.body : undefined
  return programStep(name, args, { ...programRole(setting, place), shim }, place, block)
}

export function commandFlow(command: Command, setting: Setting, place: Place): Flow {
  if (command.name.type === 'block') return calledBlock(command.name, setting, place)
  const name = programNamed(textOf(command.name, place))
  if (place.scope.functions.has(name)) return calledFunction(name, command, setting, place)
  if (isCmdlet(name, isWindows(place))) return cmdletStep(name, command, setting, place)
  if (ACTIVATES_TOOLCHAIN.test(name))
    return stepLike(
      ['source', name.replace(ACTIVATES_TOOLCHAIN, isWindows(place) ? '/Scripts/activate' : '/bin/activate')],
      UNFOLLOWED,
      place,
    )
  const known =
    runOnce(name, command, setting, place) ??
    settingOfVariable(name, command, place) ??
    startedProcess(command, place)?.flow
  return known ?? otherCommand(name, command, setting, place)
}

/** A program is given `a,b` as one word, and a list in brackets as several. */
function wordsOf(arg: Value, place: Place): string[] {
  const texts = textsOf(arg, place)
  return arg.type === 'operation' && arg.operators[0] === ',' ? [texts.join(',')] : texts
}
