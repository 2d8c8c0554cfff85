// Reads the command line of a package manager, or of a tool that runs a script in many packages.
import { pathFrom } from '../shell/context.ts'
import type { Step } from '../shell/flow.ts'

export interface PackageCall {
  script: string
  args: string[]
  folder: string | undefined
  /** The manager's own options that matter, each with its value attached by `=`. */
  options: string[]
  /** It says `run`, so the script's name cannot be a verb or a program. */
  named: boolean
}

const QUIET =
  /^(?:-s|--(?:silent|quiet|verbose|loglevel|(?:no-)?color|no-(?:progress|audit|fund|bail)|stream|reporter|aggregate-output|if-present|bun|parallel))(?:=|$)/
const VALUED = /^(?:-[wFC]|--(?:workspace|filter|prefix|dir|cwd|loglevel|reporter))$/
const OWN_VERB = new RegExp(
  '^(?:install|i|ci|add|remove|rm|uninstall|update|up|upgrade|link|init|create|publish|pack|audit|outdated|why|list|ls|info|view' +
    '|config|cache|version|rebuild|prune|dedupe|store|patch|set|exec|dlx|x)$',
)

function takeOption(call: PackageCall, word: string, words: string[], { argv: [manager], cwd }: Step): void {
  const option = VALUED.test(word) && !(manager === 'pnpm' && word === '-w') ? `${word}=${words.shift()}` : word
  const folder = /^(?:-C|--prefix|--dir|--cwd)=(.*)/s.exec(option)?.[1]
  if (folder !== undefined) call.folder = pathFrom(cwd, folder)
  else if (!QUIET.test(option))
    call.options.push(option.replace(/^(?:-r|-ws|--recursive)$/, '--workspaces').replace(/^-w=/, '--workspace='))
}

function takeYarnWorkspaces(call: PackageCall, word: string, words: string[]): void {
  call.options.push(word === 'workspace' ? `--workspace=${words.shift()}` : '--workspaces')
  if (words[0] !== 'foreach') return
  const verb = words.findIndex((each, at) => at > 0 && !/^-[Aptvi]+$|^--(?:all|parallel|topological)/.test(each))
  words.splice(0, verb)
}

function readWords(step: Step): PackageCall {
  const [manager, ...words] = step.argv
  const call: PackageCall = { script: '', args: [], folder: step.cwd, options: [], named: false }
  while (words.length > 0) {
    const word = words.shift()!
    // Only npm goes on reading its own options after the script's name.
    if (word === '--' && call.script) call.args.push(...words.splice(0))
    else if (call.script && (manager !== 'npm' || !word.startsWith('-'))) call.args.push(word)
    else if (word.startsWith('-')) takeOption(call, word, words, step)
    else if (!call.named && /^run(?:-script)?$/.test(word)) call.named = true
    else if (manager === 'yarn' && !call.named && /^workspaces?$/.test(word)) takeYarnWorkspaces(call, word, words)
    else call.script = !call.named && /^(?:t|tst)$/.test(word) ? 'test' : word
  }
  return call
}

/** Undefined unless the step asks a package manager for a script, or for what may be one. */
export function packageCallOf(step: Step): PackageCall | undefined {
  const [manager = '', verb, script, , ...args] = step.argv
  if (manager === 'node')
    return verb === '--run' && script ? { script, args, folder: step.cwd, options: [], named: true } : undefined
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(manager)) return undefined
  const call = readWords(step)
  if (!call.script) return undefined
  if (call.named) return call
  if (manager === 'npm') return /^(?:test|start)$/.test(call.script) ? call : undefined
  return OWN_VERB.test(call.script) || (manager === 'bun' && /^(?:test|build)$/.test(call.script)) ? undefined : call
}

const TASK_VALUED =
  /^(?:-[Ftp]|--(?:filter|scope|targets?|projects|concurrency|output-(?:logs|style)|log-order|ui|cache))$/
const TASK_QUIET =
  /^--(?:force|skip-nx-cache|skipNxCache|(?:no-)?cache|continue|concurrency|parallel|stream|no-bail|no-daemon|output-(?:logs|style)|log-order|ui|all|verbose|(?:no-)?color)(?:=|$)/

function taskRunnerWords(words: string[]): { names: string[]; options: string[] } {
  const options: string[] = []
  const names: string[] = []
  while (words.length > 0) {
    const word = words.shift()!
    const whole = TASK_VALUED.test(word) ? `${word}=${words.shift()}` : word
    const target = /^(?:-t|--targets?)=(.*)/.exec(whole)?.[1]
    if (target) names.push(...target.split(','))
    else if (word === 'affected') options.push('--affected')
    else if (!word.startsWith('-')) names.push(word)
    else if (!TASK_QUIET.test(whole)) options.push(whole.replace(/^(?:-p|--projects)=/, '--filter='))
  }
  return { names, options }
}

/** `turbo run test`, `lerna run test`, `nx run-many -t test` or `nx test shop`, as a call of that script in packages. */
export function taskRunnerCallOf({ argv: [program = '', ...words], cwd }: Step): PackageCall | undefined {
  if (!/^(?:turbo|lerna|nx)$/.test(program)) return undefined
  const args = words.includes('--') ? words.splice(words.indexOf('--')).slice(1) : []
  const { names, options } = taskRunnerWords(words)
  const call = { args, folder: cwd, options, named: true }
  const [first = '', second = '', ...more] = names
  if (program === 'nx' && first !== 'run-many' && !options.includes('--affected')) {
    const [project, script] = first === 'run' ? second.split(/:(.*)/) : [second, first]
    return script
      ? { ...call, script, args: [...more, ...args], options: [...options, `--filter=${project}`] }
      : undefined
  }
  const scripts = names.filter((name) => !/^run(?:-many)?$/.test(name))
  const script = scripts.find((name) => /test|spec/.test(name)) ?? scripts[0]
  return script ? { ...call, script } : undefined
}
