import { resolve } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { pathFrom, type Project, type TaskContext, type TaskResolver } from '../shell/context.ts'
import { allOf, type Flow, type Step } from '../shell/flow.ts'
import { nameAndValue, quote } from '../shell/words.ts'
import { expandMake, type Makefile, readMakefile, variablesUsedBy } from './makefile.ts'

const NEUTRAL =
  /^(?:-[skwB]+|-j\S*|--(?:silent|quiet|keep-going|always-make|(?:no-)?print-directory|jobs(?:=\S+)?)|V(?:ERBOSE)?=1)$/
const DISARMS = /^-[a-z]*[niqt]|^--(?:dry-run|just-print|ignore-errors|question|touch)/
const BUILT_IN = new Map([
  ['MAKE', 'make'],
  ['CC', 'cc'],
  ['CXX', 'g++'],
  ['RM', 'rm -f'],
])

function targetsFlow(
  step: Step,
  targets: string[],
  given: Map<string, string>,
  ignoresErrors: boolean,
  makefile: Makefile,
  { run, define }: TaskContext,
): Flow | undefined {
  const { rules, variables } = makefile
  const exported = [...variables].filter(([, variable]) => variable.exported).map(([name]) => name)
  const settings = ['SHELL', '.SHELLFLAGS', 'MAKEFLAGS', '.DEFAULT_GOAL'].filter((name) => variables.has(name))
  const visited = new Set<string>()
  const flows: Flow[] = []
  let understood =
    !['.ONESHELL', '.IGNORE'].some((name) => rules.has(name)) && targets.every((target) => rules.has(target))

  function visit(target: string): void {
    const rule = rules.get(target)
    if (!rule || visited.has(target)) return
    visited.add(target)
    const lookUp = (name: string): string | undefined => {
      const variable = variables.get(name)
      if (name === '@' || name === 'CURDIR') return name === '@' ? target : step.cwd
      const outer = given.get(name) ?? (!variable || variable.overridable ? step.env.get(name) : undefined)
      return outer ?? (variable ? (variable.simple ? variable.value : undefined) : (BUILT_IN.get(name) ?? ''))
    }
    define(rule.file, `target "${target}"`, rule.text)
    for (const name of variablesUsedBy(
      [rule.text, ...[...exported, ...settings].map((each) => `$(${each})`)].join(),
      makefile,
    )) {
      define(variables.get(name)!.file, `variable ${name}`, variables.get(name)!.text)
    }
    const prerequisites = rule.prerequisites.map((text) => expandMake(text, lookUp))
    understood &&= rule.simple && !prerequisites.includes(undefined)
    for (const name of prerequisites.join(' ').split(/[\s|]+/)) visit(name)
    for (const line of rule.recipe) {
      const [, signs = '', command] = /^([@+\s-]*)(.*)/s.exec(expandMake(line, lookUp) ?? '') ?? []
      const body =
        command &&
        run(ignoresErrors || signs.includes('-') ? `(${command}) || true` : command, step.cwd, (scope) => {
          for (const name of [...exported, ...given.keys()]) {
            scope.variables.set(name, lookUp(name) ?? '')
            scope.exported.add(name)
          }
        })
      if (body) flows.push({ type: 'subshell', parts: [body], errexit: false })
      else understood = false
    }
  }
  for (const target of targets) visit(target)
  if (rules.has('.IGNORE')) define(rules.get('.IGNORE')!.file, 'target ".IGNORE"', rules.get('.IGNORE')!.text)
  return understood && flows.length > 0 ? allOf(flows) : undefined
}

function isNeverRemade(target: string, { rules }: Makefile, cwd: string, { files }: Project): boolean {
  const phony = rules.get('.PHONY')?.prerequisites.join(' ') ?? ''
  if (
    rules.get(target)?.prerequisites.join('').trim() !== '' ||
    phony.includes('$') ||
    phony.split(/\s+/).includes(target)
  )
    return false
  return files.read(resolve(cwd, target)) !== undefined || (files.folders?.(cwd).includes(target) ?? false)
}

interface MakeCall {
  targets: string[]
  /** Those that are not known to be harmless. */
  options: string[]
  given: Map<string, string>
  file?: string | undefined
}

function changeFolder(step: Step, to: string): void {
  const folder = pathFrom(step.cwd, to)
  if (folder) step.cwd = folder
  else step.doubt ??= reason('command-folder-unknown')
}

/** Reads make's arguments, and moves the step where `-C` says. */
function readCall(step: Step): MakeCall {
  const words = step.argv.slice(1)
  const call: MakeCall = { targets: [], options: [], given: new Map() }
  while (words.length > 0) {
    const word = words.shift()!
    const [, option, attached] = /^(-[Cf]|--directory|--file)=?(.*)/s.exec(word) ?? []
    if (option === '-f' || option === '--file') call.file = attached || words.shift()
    else if (option) changeFolder(step, attached || (words.shift() ?? ''))
    else if (word === '-j' && /^[\d\uE000]/.test(words[0] ?? '')) words.shift()
    else if (NEUTRAL.test(word)) continue
    else if (/^\w+=/.test(word)) call.given.set(...nameAndValue(word))
    else (word.startsWith('-') ? call.options : call.targets).push(word)
  }
  return call
}

/** All but the targets, in one spelling. */
const settingsOf = ({ options, given, file }: MakeCall): string[] => [
  ...options,
  ...[...given].map((pair) => pair.join('=')),
  ...(file && file !== 'Makefile' ? [`--file=${file}`] : []),
]

function bodyOf(step: Step, call: MakeCall, makefile: Makefile, context: TaskContext): Flow | undefined {
  const { targets, options, given } = call
  const ignoresErrors = options.length > 0 && options.every((option) => /^-[sk]*i[sk]*$|^--ignore-errors$/.test(option))
  const body = targetsFlow(step, targets, given, ignoresErrors, makefile, context)
  if (options.length > 0) return ignoresErrors ? body : undefined
  if (body || targets.length < 2) return body
  // `make clean test` holds a run of `make test`, even where the recipes are not understood.
  const rest = settingsOf(call).map(quote).join(' ')
  return context.run(targets.map((target) => `make ${quote(target)} ${rest}`).join(' && '), step.cwd)
}

function noteSkippedTarget(step: Step, { targets }: MakeCall, makefile: Makefile, project: Project): void {
  if (step.typed.some((word) => /^-[skw]*B|^--always-make$/.test(word))) return
  const name = targets.find((target) => isNeverRemade(target, makefile, step.cwd, project))
  if (name) Object.assign(step, { hollow: true, doubt: reason('make-skips-target', { name }) })
}

export const resolveMake: TaskResolver = (step, context) => {
  if (step.argv[0] !== 'make' && step.argv[0] !== 'gmake') return false
  const call = readCall(step)
  let makefile: Makefile | undefined
  for (const each of call.file ? [call.file] : ['GNUmakefile', 'makefile', 'Makefile'])
    makefile ??= readMakefile(context.project, resolve(step.cwd, each))
  const goal = makefile?.variables.get('.DEFAULT_GOAL')?.value ?? makefile?.firstTarget
  if (call.targets.length === 0 && goal) call.targets.push(goal)
  Object.assign(step, { task: 'target', argv: ['make', ...call.targets, ...settingsOf(call)] })
  if (makefile) noteSkippedTarget(step, call, makefile, context.project)
  const body = makefile && bodyOf(step, call, makefile, context)
  if (body) Object.assign(step, { body, through: 'make' })
  else if (call.options.some((option) => DISARMS.test(option))) step.doubt ??= reason('make-disarmed')
  return true
}
