import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { type Context, ownName, pathFrom, readText } from './context.ts'
import { programOf, type Step } from './flow.ts'
import { isActivation } from './programs.ts'
import { assign, isKnown, readable, type Scope, UNKNOWN } from './scope.ts'
import { quote } from './words.ts'

/** Scripts that only put a toolchain on the path. */
const TOOLCHAIN_SCRIPT =
  /(?:(?:bin|Scripts)\/activate|^activate|\/nvm\.sh|\.cargo\/env|\/conda\.sh|\/sdkman-init\.sh|\/asdf\.sh|(?:~|HOME)\/\.\w*(?:rc|profile)|^\/etc\/profile)$/
const TOOLCHAIN_HOOK = /^\uE000\$\((?:pyenv|rbenv|fnm|mise|conda|micromamba|opam|direnv|brew) [\w .=-]*\)$/

export function setOptions(scope: Scope, args: readonly string[]): void {
  args.forEach((arg, index) => {
    if (!/^[-+][a-zA-Z]+$/.test(arg)) return
    const on = arg.startsWith('-')
    const named = arg.endsWith('o') ? args[index + 1] : undefined
    if (arg.includes('e') || named === 'errexit') scope.errexit = on
    if (arg.includes('a') || named === 'allexport') scope.exportAll = on
    if (named === 'pipefail') scope.pipefail = on
    if (/[nt]/.test(arg) || named === 'noexec') scope.unsure ??= reason('shell-runs-nothing')
  })
}

function changeFolder(scope: Scope, to: string | undefined): void {
  scope.previousCwd = scope.cwd
  scope.cwd = to
}

export function runInline(
  step: Step,
  source: string | undefined,
  context: Context,
  by: 'eval' | 'source' | 'function',
): void {
  const body = source === undefined ? undefined : context.analyse(source, { ...context, out: step.out, err: step.err })
  if (body) Object.assign(step, { body, through: 'inline' })
  else context.scope.unsure ??= reason('shell-hidden-code', { by })
}

type Builtin = (step: Step, context: Context) => void

const argumentsTo = ({ argv }: Step): string[] => argv.slice(1)
const operandsOf = (step: Step): string[] => argumentsTo(step).filter((arg) => !/^-./.test(arg))

function distrust(scope: Scope, why: Reason): void {
  scope.unsure ??= why
}

function noteActivation(scope: Scope, command: string): void {
  if (isKnown(command)) scope.activations = [...scope.activations.filter((each) => each !== command), command]
}

function folderNamed(to: string, scope: Scope): string | undefined {
  if (to === '-') return scope.previousCwd
  return /[*?]/.test(to) || scope.variables.has('CDPATH') ? undefined : pathFrom(scope.cwd, to)
}

const cd: Builtin = (step, { scope, project }) => {
  if (programOf(step) === 'pushd') scope.pushed.push(scope.cwd)
  const folder = folderNamed(operandsOf(step)[0] ?? project.home ?? UNKNOWN, scope)
  // From a link to a subfolder, `cd ..` would not lead to that subfolder's parent.
  const own = folder && ownName(project, folder)
  changeFolder(scope, own && folder.endsWith(own.slice(project.root.length)) ? own : folder)
}

const set: Builtin = (step, { scope }) => {
  if (step.argv.includes('--')) scope.args = undefined
  setOptions(scope, argumentsTo(step))
}

const shift: Builtin = ({ argv }, { scope }) => {
  scope.args = scope.args?.slice(Number(argv[1] ?? 1))
}

const declare: Builtin = (step, { scope }) => {
  const [name, ...args] = step.argv
  if (args.some((arg) => /^-\w*[fn]/.test(arg))) distrust(scope, reason('line-uses', { words: `${name} ${args[0]}` }))
  for (const operand of operandsOf(step)) {
    const [variable = '', ...value] = operand.split('=')
    if (!isKnown(variable)) distrust(scope, reason('line-computes-exports'))
    if (value.length > 0) assign(scope, variable, name === 'local' ? UNKNOWN : value.join('='))
    if (name === 'export' || args.some((arg) => /^-\w*x/.test(arg))) scope.exported.add(variable)
  }
}

const read: Builtin = (step, { scope }) => {
  for (const operand of operandsOf(step)) assign(scope, operand, UNKNOWN)
}

const unset: Builtin = (step, { scope }) => {
  const known = programOf(step) === 'unalias' || step.argv.includes('-f') ? scope.functions : scope.variables
  for (const operand of operandsOf(step)) known.delete(operand)
}

const redefine: Builtin = (step, { scope }) => {
  for (const operand of operandsOf(step))
    if (programOf(step) !== 'alias' || operand.includes('=')) scope.functions.set(operand.split('=')[0]!, UNKNOWN)
}

const trap: Builtin = ({ argv }, { scope }) => {
  if (!/^(?:rm|kill|-$|$)[^;&|\n]*$/.test(argv[1] ?? '')) distrust(scope, reason('shell-trap'))
}

const shopt: Builtin = (step, { scope }) => {
  if (argumentsTo(step).some((arg) => /lastpipe|^-\w*o/.test(arg))) distrust(scope, reason('shell-shopt'))
}

const evaluate: Builtin = (step, context) => {
  const source = argumentsTo(step).join(' ')
  if (!TOOLCHAIN_HOOK.test(source)) return runInline(step, isKnown(source) ? source : undefined, context, 'eval')
  step.argv = [':']
  noteActivation(context.scope, `eval "${readable(source)}"`)
}

const source: Builtin = (step, context) => {
  const { scope, project } = context
  const [file = UNKNOWN, ...args] = argumentsTo(step)
  const path = pathFrom(scope.cwd, file)
  if (!TOOLCHAIN_SCRIPT.test(project.home ? file.replace(project.home, '~') : file))
    return runInline(step, path && readText(project, path), context, 'source')
  noteActivation(scope, ['.', file.includes('/') ? (path ?? UNKNOWN) : file, ...args].map(quote).join(' '))
}

/** These are shell functions where they work at all. */
const versionManager: Builtin = (step, { scope }) => {
  if (isActivation(step)) noteActivation(scope, step.argv.map(quote).join(' '))
}

const BUILTINS = new Map(
  Object.entries<Builtin>({
    'cd pushd': cd,
    popd: (_, { scope }) => changeFolder(scope, scope.pushed.pop()),
    set,
    shift,
    'export declare typeset local readonly': declare,
    'read mapfile readarray': read,
    'unset unalias': unset,
    'alias hash enable': redefine,
    trap,
    shopt,
    'exec return': (step, { scope }) => distrust(scope, reason('line-uses', { words: programOf(step) })),
    eval: evaluate,
    'source .': source,
    'conda mamba micromamba nvm pyenv': versionManager,
  }).flatMap(([names, builtin]) => names.split(' ').map((name) => [name, builtin] as const)),
)

/** Applies what a builtin does to the shell. */
export const applyBuiltin: Builtin = (step, context) => BUILTINS.get(programOf(step))?.(step, context)
