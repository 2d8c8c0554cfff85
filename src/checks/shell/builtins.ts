import { reason } from '../../domain/reasons/reason.ts'
import { type Context, ownName, pathFrom, readText } from './context.ts'
import type { Step } from './flow.ts'
import { assign, isKnown, type Scope, UNKNOWN } from './scope.ts'

/** Scripts that only put a toolchain on the path. */
const TOOLCHAIN_SCRIPT =
  /(?:(?:bin|Scripts)\/activate|\/nvm\.sh|\.cargo\/env|\/conda\.sh|\/sdkman-init\.sh|\/asdf\.sh|(?:~|HOME)\/\.\w*(?:rc|profile)|^\/etc\/profile)$/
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

/** Applies what a builtin does to the shell. */
export function applyBuiltin(step: Step, context: Context): void {
  const { scope, project } = context
  const [name, ...args] = step.argv
  const operands = args.filter((arg) => !/^-./.test(arg))
  switch (name) {
    case 'pushd':
    case 'cd': {
      const to = operands[0] ?? project.home ?? UNKNOWN
      if (name === 'pushd') scope.pushed.push(scope.cwd)
      const folder =
        to === '-'
          ? scope.previousCwd
          : /[*?]/.test(to) || scope.variables.has('CDPATH')
            ? undefined
            : pathFrom(scope.cwd, to)
      // From a link to a subfolder, `cd ..` would not lead to that subfolder's parent.
      const own = folder && ownName(project, folder)
      return changeFolder(scope, own && folder.endsWith(own.slice(project.root.length)) ? own : folder)
    }
    case 'popd':
      return changeFolder(scope, scope.pushed.pop())
    case 'set':
      if (args.includes('--')) scope.args = undefined
      return setOptions(scope, args)
    case 'shift':
      scope.args = scope.args?.slice(Number(args[0] ?? 1))
      return
    case 'export':
    case 'declare':
    case 'typeset':
    case 'local':
    case 'readonly':
      if (args.some((arg) => /^-\w*[fn]/.test(arg)))
        scope.unsure ??= reason('line-uses', { words: `${name} ${args[0]}` })
      for (const operand of operands) {
        const [variable = '', ...value] = operand.split('=')
        if (!isKnown(variable)) scope.unsure ??= reason('line-computes-exports')
        if (value.length > 0) assign(scope, variable, name === 'local' ? UNKNOWN : value.join('='))
        if (name === 'export' || args.some((arg) => /^-\w*x/.test(arg))) scope.exported.add(variable)
      }
      return
    case 'read':
    case 'mapfile':
    case 'readarray':
      for (const operand of operands) assign(scope, operand, UNKNOWN)
      return
    case 'unset':
    case 'unalias':
      for (const operand of operands)
        (name === 'unalias' || args.includes('-f') ? scope.functions : scope.variables).delete(operand)
      return
    case 'alias':
    case 'hash':
    case 'enable':
      for (const operand of operands)
        if (name !== 'alias' || operand.includes('=')) scope.functions.set(operand.split('=')[0]!, UNKNOWN)
      return
    case 'trap':
      if (!/^(?:rm|kill|-$|$)[^;&|\n]*$/.test(args[0] ?? '')) scope.unsure ??= reason('shell-trap')
      return
    case 'shopt':
      if (args.some((arg) => /lastpipe|^-\w*o/.test(arg))) scope.unsure ??= reason('shell-shopt')
      return
    case 'exec':
    case 'return':
      scope.unsure ??= reason('line-uses', { words: name })
      return
    case 'eval':
      if (TOOLCHAIN_HOOK.test(args.join(' '))) step.argv = [':']
      else runInline(step, args.every(isKnown) ? args.join(' ') : undefined, context, 'eval')
      return
    case 'source':
    case '.': {
      const path = pathFrom(scope.cwd, args[0] ?? UNKNOWN)
      const fromHome = project.home ? args[0]?.replace(project.home, '~') : args[0]
      if (!TOOLCHAIN_SCRIPT.test(fromHome ?? '')) runInline(step, path && readText(project, path), context, 'source')
    }
  }
}
