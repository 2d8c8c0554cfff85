import type { Command } from 'unbash'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { TASK_RESOLVERS } from '../tasks/index.ts'
import { applyBuiltin, runInline, setOptions } from './builtins.ts'
import { type Context, isInside, relativePath, type TaskContext } from './context.ts'
import { programOf, type Step } from './flow.ts'
import { redirect } from './redirects.ts'
import { recogniseTool } from './runner.ts'
import { assign, environmentOf, newScope, savedOutputFile, statusMark, statusSourceOf, UNKNOWN } from './scope.ts'
import { noteCreated, standInsFor } from './toolchain.ts'
import { expandText, expandWord } from './words.ts'
import { embeddedSource, unwrap } from './wrappers.ts'
import { isFileTool } from './programs.ts'

export function newStep(
  argv: string[],
  { scope, project, tally, out, err, background, pipeline, doubt, depth }: Context,
): Step {
  if (tally.steps >= CHECK_LIMITS.commands / (depth > 1 ? 2 : 1)) throw new RangeError('too many commands')
  return {
    type: 'step',
    index: tally.steps++,
    argv,
    out,
    err,
    background,
    pipeline,
    opens: [],
    cwd: scope.cwd ?? project.root,
    typed: [...argv],
    typedIn: scope.cwd ?? project.root,
    activations: scope.activations,
    env: environmentOf(scope),
    errexit: scope.errexit,
    doubt: doubt ?? scope.unsure ?? (scope.cwd === undefined ? reason('command-folder-unknown') : undefined),
  }
}

function taskContext(step: Step, context: Context): TaskContext {
  const { project, tally } = context
  return {
    project,
    run(source, cwd, setUp) {
      const scope = { ...newScope(cwd), variables: new Map(step.env), exported: new Set(step.env.keys()) }
      setUp?.(scope)
      return context.analyse(source, { ...context, scope, out: step.out, err: step.err, doubt: step.doubt })
    },
    define(path, name, text) {
      step.script ??= path
      if (isInside(project.root, path)) tally.definitions.push({ file: relativePath(project.root, path), name, text })
    },
  }
}

function callFunction(step: Step, source: string, context: Context): void {
  const { scope } = context
  const outer = scope.args
  scope.args = step.argv.slice(1)
  step.argv = [`function ${programOf(step)}`, ...scope.args]
  for (const [name, value] of step.env)
    if (scope.variables.get(name) !== value)
      context = { ...context, doubt: reason('command-variable-for-function', { name }) }
  runInline(step, source, context, 'function')
  scope.args = outer
}

function resolveProgram(step: Step, context: Context): void {
  const tasks = taskContext(step, context)
  const programs = new Set<string>()
  for (let before: string[] | undefined; before !== step.argv && !step.task;) {
    for (const name of unwrap(step, context.project)) programs.add(name)
    before = step.argv
    // A resolver may only uncover a program, as in `yarn jest`.
    TASK_RESOLVERS.some((resolver) => resolver(step, tasks))
  }
  const embedded = embeddedSource(step)
  const body = embedded && tasks.run(embedded.source, step.cwd, (scope) => setOptions(scope, embedded.options))
  if (body) Object.assign(step, { body, through: 'process' })
  if (!step.task && !isFileTool(step)) recogniseTool(step, context.project)
  step.standIns = standInsFor([...programs], step, context)
  noteCreated(step, context)
}

export function simpleCommand(node: Command, context: Context): Step {
  const { scope, project } = context
  const assignments = node.prefix.filter((part) => part.type === 'Assignment')
  const valueOf = ({ value, append, index }: (typeof assignments)[number]): string =>
    value.type === 'Word' && !append && !index ? expandText(value, scope, project) : UNKNOWN
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((arg) => {
    const words = arg.type === 'Word' ? expandWord(arg, scope, project) : [`${arg.name}=${valueOf(arg)}`]
    context.tally.chars += words.join(' ').length
    if (context.tally.chars > 3 * CHECK_LIMITS.commandChars) throw new RangeError('too much text')
    return words
  })
  const step = Object.assign(newStep(argv, context), redirect(node.redirects, context))

  if (argv.length === 0) {
    step.argv = [':']
    for (const assignment of assignments) {
      const value = valueOf(assignment)
      const saves = /^(?:last|first)$/.test(statusSourceOf(value) ?? '') && step.argv.length === 1
      if (saves) step.argv = [':', value]
      assign(
        scope,
        assignment.name,
        saves ? statusMark(step.index) : value.replace(/\uE001(?:last|first)\uE001/g, UNKNOWN),
      )
    }
    return step
  }

  step.env = new Map([...step.env, ...assignments.map((assignment) => [assignment.name, valueOf(assignment)] as const)])
  const defined = scope.functions.get(argv[0]!)
  if (defined === UNKNOWN) step.doubt ??= reason('command-redefined', { name: argv[0]! })
  else if (defined !== undefined) {
    callFunction(step, defined, context)
    return step
  }
  const echoed =
    /^(?:echo|printf %s(?:\\n)?)$/.test(argv.slice(0, -1).join(' ')) && node.args.at(-1)?.text.startsWith('"')
      ? savedOutputFile(argv.at(-1))
      : undefined
  if (echoed) step.argv = ['cat', echoed]
  const replacesShell = argv[0] === 'exec' && argv.length > 1
  if (replacesShell) step.argv = argv.slice(1)
  resolveProgram(step, context)
  if (!step.task) applyBuiltin(step, context)
  if (!replacesShell) return step
  const exit = newStep(['exit'], context)
  return { ...step, argv: ['exec'], through: 'inline', body: { type: 'list', parts: [step, exit] }, reader: undefined }
}
