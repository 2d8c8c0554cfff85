import { dirname, join } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { isInside, type Project, type TaskContext, type TaskResolver } from '../shell/context.ts'
import { allOf, type Flow, programOf, type Step } from '../shell/flow.ts'
import { quote } from '../shell/words.ts'
import { type PackageCall, packageCallOf, taskRunnerCallOf } from './package-call.ts'
import { chosenMembers, memberFolders, packageName, readManifest } from './workspaces.ts'
import { globMatcher } from '../glob.ts'

const SEVERAL = /^(?:-[wrF]|-ws|--(?:workspaces?|recursive|filter))(?:=|$)/

const CHOOSES_PACKAGES =
  /^(?:-F|--(?:workspaces?|filter|scope|affected|since|base|head|exclude|ignore|include-[\w-]+|workspace-concurrency|sequential))(?:=|$)/

const scriptsIn = (project: Project, folder: string): Record<string, unknown> =>
  Object(readManifest(project, folder)?.scripts) as Record<string, unknown>

function scriptFlow(
  { script, args }: PackageCall,
  folder: string,
  hooks: boolean,
  { project, run, define }: TaskContext,
): Flow | undefined {
  const scripts = scriptsIn(project, folder)
  if (typeof scripts[script] !== 'string') return undefined
  const flows = (hooks ? [`pre${script}`, script, `post${script}`] : [script])
    .filter((name) => typeof scripts[name] === 'string')
    .map((name) => {
      const text = scripts[name] as string
      define(join(folder, 'package.json'), `script "${name}"`, text)
      const body = run(name === script ? [text, ...args.map(quote)].join(' ') : text, folder)
      return body && ({ type: 'subshell', parts: [body], errexit: false } satisfies Flow)
    })
  return flows.every((flow) => flow !== undefined) ? allOf(flows) : undefined
}

/** `run-s lint test:*` is those scripts, one after the other. */
function resolveRunAll(step: Step, { project, run }: TaskContext): boolean {
  const [name = '', ...words] = step.argv
  if (
    !/^(?:run-[sp]|npm-run-all2?)$/.test(name) ||
    words.some((word) => !/^(?:-[spl]|--(?:serial|parallel|silent)|\w[\w:*-]*)$/.test(word))
  )
    return false
  const known = Object.keys(scriptsIn(project, step.cwd))
  const scripts = words
    .filter((word) => !word.startsWith('-'))
    .flatMap((word) =>
      word.includes('*')
        ? known.filter((each) => globMatcher(word.replaceAll(':', '/'))(each.replaceAll(':', '/')))
        : word,
    )
  const body = scripts.length > 0 && run(scripts.map((script) => `npm run ${quote(script)}`).join(' && '), step.cwd)
  Object.assign(step, { task: 'package' }, body && { body, through: 'make' })
  return true
}

function nearestPackage(project: Project, start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (readManifest(project, folder)) return folder
    if (folder === project.root || !isInside(project.root, folder)) return undefined
  }
}

/** Gives the step the script of each package that it may run in. */
function resolveMembers(step: Step, call: PackageCall, context: TaskContext): void {
  const { project } = context
  const all = memberFolders(project, step.cwd)
  const chosen = chosenMembers(call.options, all, step.cwd, project)
  // Any other option may reach the script, as nx's do.
  const args = [...call.options.filter((option) => !CHOOSES_PACKAGES.test(option)), ...call.args]
  step.members = (chosen ?? all).flatMap((folder) => {
    const flow = scriptFlow({ ...call, args }, folder, true, context)
    return flow
      ? { folder, name: packageName(project, folder), script: call.script, flow, surelyChosen: chosen !== undefined }
      : []
  })
}

/** Every manager but npm runs a program where it finds no script, as in `yarn jest`. */
function namesProgram(call: PackageCall, manager: string, folder: string | undefined, project: Project): boolean {
  if (manager === 'npm' || manager === 'node' || (manager === 'pnpm' && call.named)) return false
  if (folder === undefined) return /^(?:jest|vitest|mocha|tsc|eslint)$/.test(call.script)
  return call.script !== 'test' && typeof scriptsIn(project, folder)[call.script] !== 'string'
}

/** In one package, the script's output and exit status are the command's own. */
function resolveSeveral(step: Step, call: PackageCall, context: TaskContext): void {
  resolveMembers(step, call, context)
  const [only, ...others] = step.members ?? []
  const prefixesOutput = step.typed.some((word) => /^(?:bun|-r|--(?:stream|parallel|recursive))$/.test(word))
  if (!only?.surelyChosen || others.length > 0 || prefixesOutput || call.options.includes('--workspaces')) return
  Object.assign(step, { body: only.flow, through: 'make', members: undefined })
}

function resolveOne(step: Step, call: PackageCall, manager: string, context: TaskContext): void {
  const scripts = scriptsIn(context.project, step.cwd)
  if (manager === 'node' && (scripts[`pre${call.script}`] || scripts[`post${call.script}`]))
    step.argv.push('--ignore-scripts')
  // Another option of the package manager may change what runs, so the script's text no longer says.
  if (call.options.some((option) => option !== '--ignore-scripts')) return
  const body = scriptFlow(call, step.cwd, !step.argv.includes('--ignore-scripts'), context)
  if (body) Object.assign(step, { body, through: 'process' })
}

export const resolvePackageScript: TaskResolver = (step, context) => {
  const call = packageCallOf(step)
  if (!call) return resolveRunAll(step, context)
  const manager = programOf(step)
  if (!call.folder) step.doubt ??= reason('command-folder-unknown')
  const start = call.folder ?? step.cwd
  const folder = nearestPackage(context.project, start)
  const several = call.options.some((option) => SEVERAL.test(option))
  if (!several && namesProgram(call, manager, folder, context.project)) {
    Object.assign(step, { argv: [call.script, ...call.args], cwd: start })
    return true
  }
  const argv = ['npm run', call.script, ...call.options, ...call.args]
  Object.assign(step, { task: 'package', cwd: folder ?? start, argv })
  if (several) resolveSeveral(step, call, context)
  else resolveOne(step, call, manager, context)
  return true
}

/** turbo, lerna and nx run a script in many packages. */
export const resolveTaskRunner: TaskResolver = (step, context) => {
  const call = taskRunnerCallOf(step)
  if (!call) return false
  step.task = 'package'
  resolveMembers(step, call, context)
  return true
}
