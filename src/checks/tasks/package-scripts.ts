import { dirname, join, resolve } from 'node:path'
import picomatch from 'picomatch'
import { reason } from '../../domain/reasons/reason.ts'
import {
  isInside,
  pathFrom,
  type Project,
  readText,
  relativePath,
  type TaskContext,
  type TaskResolver,
} from '../shell/context.ts'
import { allOf, type Flow, type Step } from '../shell/flow.ts'
import { quote } from '../shell/words.ts'

interface Manifest {
  scripts?: Record<string, unknown>
  workspaces?: string[] | { packages?: string[] }
}
interface Call {
  script: string
  args: string[]
  folder: string | undefined
  options: string[]
  named: boolean
}

const QUIET =
  /^(?:-s|--(?:silent|quiet|verbose|loglevel|(?:no-)?color|no-(?:progress|audit|fund|bail)|stream|reporter|aggregate-output|if-present|bun|parallel))(?:=|$)/
const VALUED = /^(?:-[wFC]|--(?:workspace|filter|prefix|dir|cwd|loglevel|reporter))$/
const SEVERAL = /^(?:-[wrF]|-ws|--(?:workspaces?|recursive|filter))(?:=|$)/
const OWN_VERB = new RegExp(
  '^(?:install|i|ci|add|remove|rm|uninstall|update|up|upgrade|link|init|create|publish|pack|audit|outdated|why|list|ls|info|view' +
    '|config|cache|version|rebuild|prune|dedupe|store|patch|set|exec|dlx|x)$',
)

function readManifest(project: Project, folder: string): Manifest | undefined {
  const text = readText(project, join(folder, 'package.json'))
  try {
    return text === undefined ? undefined : (Object(JSON.parse(text)) as Manifest)
  } catch {
    return {}
  }
}

function parseCall({ argv: [manager = '', ...words], cwd }: Step): Call | undefined {
  if (manager === 'node') {
    return words[0] === '--run' && words[1]
      ? { script: words[1], args: words.slice(3), folder: cwd, options: [], named: true }
      : undefined
  }
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(manager)) return undefined
  const call: Call = { script: '', args: [], folder: cwd, options: [], named: false }
  while (words.length > 0) {
    const word = words.shift()!
    // Only npm goes on reading its own options after the script's name.
    if (word === '--' && call.script) call.args.push(...words.splice(0))
    else if (call.script && (manager !== 'npm' || !word.startsWith('-'))) call.args.push(word)
    else if (word.startsWith('-')) {
      const option = VALUED.test(word) && !(manager === 'pnpm' && word === '-w') ? `${word}=${words.shift()}` : word
      const folder = /^(?:-C|--prefix|--dir|--cwd)=(.*)/s.exec(option)?.[1]
      if (folder !== undefined) call.folder = pathFrom(cwd, folder)
      else if (!QUIET.test(option))
        call.options.push(option.replace(/^(?:-r|-ws|--recursive)$/, '--workspaces').replace(/^-w=/, '--workspace='))
    } else if (!call.named && /^run(?:-script)?$/.test(word)) call.named = true
    else if (manager === 'yarn' && !call.named && /^workspaces?$/.test(word)) {
      call.options.push(word === 'workspace' ? `--workspace=${words.shift()}` : '--workspaces')
      if (words[0] === 'foreach')
        words.splice(
          0,
          words.findIndex((each, at) => at > 0 && !/^-[Aptvi]+$|^--(?:all|parallel|topological)/.test(each)),
        )
    } else call.script = !call.named && /^(?:t|tst)$/.test(word) ? 'test' : word
  }
  if (!call.script) return undefined
  if (call.named) return call
  if (manager === 'npm') return /^(?:test|start)$/.test(call.script) ? call : undefined
  return OWN_VERB.test(call.script) || (manager === 'bun' && /^(?:test|build)$/.test(call.script)) ? undefined : call
}

function foldersMatching({ files }: Project, folder: string, pattern: string): string[] {
  const below = (parent: string): string[] =>
    (files.folders?.(parent) ?? []).filter((name) => !/^\.|^node_modules$/.test(name)).map((name) => join(parent, name))
  return pattern
    .split('/')
    .reduce(
      (found, part) => (part.includes('*') ? found.flatMap(below) : found.map((each) => resolve(each, part))),
      [folder],
    )
}

/** The packages that the manifest names or its patterns find, and any others that hold tests. */
function memberFolders(project: Project, folder: string, { workspaces }: Manifest): string[] {
  const declared = Array.isArray(workspaces) ? workspaces : workspaces?.packages
  const listed = [
    ...(readText(project, join(folder, 'pnpm-workspace.yaml')) ?? '').matchAll(/^ *- *['"]?([^'"\s#]+)/gm),
  ].map((match) => match[1])
  const patterns = [...(Array.isArray(declared) ? declared : []), ...listed]
    .filter((each): each is string => typeof each === 'string' && /^[^!]/.test(each))
    .map((each) => each.replace(/\/$/, ''))
  const isMember = picomatch(patterns, { dot: true })
  const candidates = new Set(patterns.flatMap((pattern) => foldersMatching(project, folder, pattern)))
  for (const file of project.files.testFiles()) {
    for (
      let at = dirname(resolve(project.root, file));
      !candidates.has(at) && at !== folder && isInside(folder, at);
      at = dirname(at)
    )
      candidates.add(at)
  }
  return [...candidates].filter((each) => each !== folder && isMember(relativePath(folder, each))).sort()
}

function scriptFlow(
  { script, args }: Call,
  folder: string,
  hooks: boolean,
  { project, run, define }: TaskContext,
): Flow | undefined {
  const scripts = Object(readManifest(project, folder)?.scripts) as Record<string, unknown>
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
  const known = Object.keys(Object(readManifest(project, step.cwd)?.scripts))
  const scripts = words
    .filter((word) => !word.startsWith('-'))
    .flatMap((word) =>
      word.includes('*')
        ? known.filter((each) => picomatch.isMatch(each.replaceAll(':', '/'), word.replaceAll(':', '/')))
        : word,
    )
  const body = scripts.length > 0 && run(scripts.map((script) => `npm run ${quote(script)}`).join(' && '), step.cwd)
  Object.assign(step, { task: 'package' }, body && { body, through: 'make' })
  return true
}

export const resolvePackageScript: TaskResolver = (step, context) => {
  const call = parseCall(step)
  if (!call) return resolveRunAll(step, context)
  const { project } = context
  const manager = step.argv[0]
  if (!call.folder) step.doubt ??= reason('command-folder-unknown')
  const start = call.folder ?? step.cwd
  let folder = start
  while (!readManifest(project, folder) && folder !== project.root && isInside(project.root, folder))
    folder = dirname(folder)
  const manifest = readManifest(project, folder)
  const several = call.options.some((option) => SEVERAL.test(option))
  const text = manifest?.scripts?.[call.script]
  const isScript = typeof text === 'string'
  const isProgram = manifest ? call.script !== 'test' : /^(?:jest|vitest|mocha|tsc|eslint)$/.test(call.script)
  if (
    !isScript &&
    !several &&
    isProgram &&
    manager !== 'npm' &&
    manager !== 'node' &&
    !(manager === 'pnpm' && call.named)
  ) {
    Object.assign(step, { argv: [call.script, ...call.args], cwd: start })
    return true
  }

  Object.assign(step, {
    task: 'package',
    cwd: manifest ? folder : start,
    argv: ['npm run', call.script, ...call.options, ...call.args],
  })
  if (several || /^(?:turbo|lerna|nx) /.test(isScript ? text : '')) {
    step.members = memberFolders(project, folder, manifest ?? {}).flatMap(
      (member) => scriptFlow(call, member, true, context) ?? [],
    )
    if (!several) scriptFlow(call, folder, true, context)
    return true
  }
  if (manager === 'node' && ['pre', 'post'].some((hook) => manifest?.scripts?.[hook + call.script]))
    step.argv.push('--ignore-scripts')
  // Another option of the package manager may change what runs, so the script's text no longer says.
  const body =
    call.options.every((option) => option === '--ignore-scripts') &&
    scriptFlow(call, folder, !step.argv.includes('--ignore-scripts'), context)
  if (body) Object.assign(step, { body, through: 'process' })
  return true
}
