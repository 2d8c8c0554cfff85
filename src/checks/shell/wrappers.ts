import { basename, dirname, join } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { isInside, pathFrom, type Project, relativePath } from './context.ts'
import type { Step } from './flow.ts'
import { isKnown } from './scope.ts'
import { isHomemade, isInstallation, PROJECT_TOOL_FOLDER, SYSTEM_FOLDER } from './toolchain.ts'
import { nameAndValue } from './words.ts'

const MOST_WRAPPERS = 20

/** Programs that run the rest of their arguments and hand back the status: the words that start one, and its options that take a value. */
const WRAPPERS: [start: RegExp, valued?: RegExp][] = [
  [/^(?:builtin|nohup|unbuffer|cross-env|winpty|caffeinate|corepack)$/],
  [/^command$/],
  [/^time$/, /^-[fo]$/],
  [/^(?:nice|ionice)$/, /^-[nc]$/],
  [/^stdbuf$/, /^-[ioe]$/],
  [/^xvfb-run$/, /^-[sn]$/],
  [/^env$/, /^(?:-[uC]|--unset|--chdir)$/],
  [/^g?timeout$/, /^(?:-[sk]|--signal|--kill-after)$/],
  [/^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun) (?:exec|dlx|x))$/, /^(?:-p|--package)$/],
  [
    /^(?:uvx|(?:uv|poetry|pipenv|pdm|rye|pipx|pixi) run)$/,
    /^(?:-p|--(?:with|python|extra|group|from|directory|project|package))$/,
  ],
  [/^(?:conda|mamba|micromamba) run$/, /^(?:-[np]|--name|--prefix|--cwd)$/],
  [/^(?:bundle|composer|rbenv|pyenv|asdf|mise) exec$/],
  [/^nix develop$/],
  [/^coverage run$/, /^--(?:source|omit|include|rcfile)$/],
]
const FOLDER_OPTION = /^(?:-C|--chdir|--directory|--cwd|--prefix)$/
const MOVING_OPTION = /^(?:-w|-ws|-r|-S|--(?:workspaces?|recursive|filter|project|package|split-string))$/
const PYTHON_MODULES = /^(?:pytest|unittest|mypy|ruff|coverage|pylint|flake8|black|pyright|pip|tox|nox|uv|poetry)$/

const NODE_SETTING = /^--(?:experimental-|max-old-space|no-warnings|expose-gc)/
/** Those that make no test pass that would fail, as `zend.assertions=0` or `auto_prepend_file` might. */
const PHP_SETTING =
  /^-d$|^(?:-d)?(?:memory_limit=|max_execution_time=|display_(?:startup_)?errors=|(?:xdebug|pcov|opcache)\.(?:mode|enabled?|enable_cli)=|error_reporting=(?:E_ALL|-1)$|zend\.assertions=1$)/

/** A project may have `bin` and `lib` of its own, so within it only Python's environments count. */
function isInstalled(path: string, inWorkspace: boolean, project: Project): boolean {
  const folder = dirname(path)
  // These are single files, which may lie anywhere.
  if (!inWorkspace && /^(?:micromamba|uv|pixi)$/.test(basename(path))) return !isHomemade(path, project)
  const isEnvironment = !inWorkspace || project.files.read(join(folder, '..', 'pyvenv.cfg')) !== undefined
  return isEnvironment && isInstallation(folder, project) && !isHomemade(path, project)
}

/** An installed program goes by its name; any other file by its path from the workspace. */
function programName(word: string, cwd: string, project: Project): string {
  const { root } = project
  const name = basename(word)
    .replace(/\.(?:exe|cmd|bat)$/i, '')
    .replace(/^(?:python|pypy)[\d.]*$|^py$/, 'python')
    .replace(/^py\.test$|^pytest-3$/, 'pytest')
  if (/^(?:mvn|gradle)w$/.test(name)) return name.slice(0, -1)
  if (!word.includes('/')) return name
  const path = pathFrom(cwd, word)
  const inside = path !== undefined && isInside(root, path)
  if (PROJECT_TOOL_FOLDER.test(dirname(word)) || (!inside && SYSTEM_FOLDER.test(word))) return name
  if (path !== undefined && isInstalled(path, inside, project)) return name
  return inside ? `./${relativePath(root, path)}` : (path ?? word)
}

function takeOptions(step: Step, wrapper: string, rest: string[], valued: RegExp | undefined): void {
  while (rest[0]?.startsWith('-') && rest[0] !== '-m') {
    const [option = '', attached] = rest.shift()!.split(/=(.*)/s)
    if (option === '--') break
    const value = attached ?? (valued?.test(option) ? rest.shift() : undefined)
    const isFolder = FOLDER_OPTION.test(option) && !/^(?:conda|mamba|micromamba)/.test(wrapper)
    const folder = isFolder && value ? pathFrom(step.cwd, value) : undefined
    if (folder) step.cwd = folder
    else if (isFolder || option === '--cwd' || (MOVING_OPTION.test(option) && !wrapper.startsWith('npx')))
      step.doubt ??= reason('command-may-run-elsewhere', { words: `${wrapper} ${option}` })
  }
}

/** `python -u -m pytest` is `pytest`. */
function unwrapPython({ argv }: Step): string[] | undefined {
  const at = argv.findIndex(
    (arg, index) => index > 0 && !/^-[uBbIsq]+$|^-[WX]/.test(arg) && !/^-[WX]$/.test(argv[index - 1]!),
  )
  return argv[at] === '-m' && PYTHON_MODULES.test(argv[at + 1] ?? '') ? argv.slice(at + 1) : undefined
}

/** `node node_modules/jest/bin/jest.js` is `jest`. */
function unwrapInstalled({ argv }: Step): string[] | undefined {
  const installed =
    /(?:^|\/)(?:node_modules|vendor)\/(?:\.?bin\/)?(jest|vitest|mocha|eslint|phpunit|typescript(?=\/bin\/tsc))(?:\/|$)/
  const harmless = argv[0] === 'php' ? PHP_SETTING : NODE_SETTING
  const at = argv.findIndex((arg, index) => index > 0 && !harmless.test(arg))
  const tool = installed.exec(argv[at] ?? '')?.[1]
  return tool ? [tool.replace('typescript', 'tsc'), ...argv.slice(at + 1)] : undefined
}

function unwrapOnce(step: Step, env: Map<string, string>): string[] | undefined {
  const [name = '', second = ''] = step.argv
  if (name === 'python') return unwrapPython(step)
  if (name === 'node' || name === 'php') return unwrapInstalled(step)
  if (name === 'command' && /^-[vV]/.test(second)) return ['which', ...step.argv.slice(2)]
  for (const [start, valued] of WRAPPERS) {
    const length = start.test(name) ? 1 : start.test(`${name} ${second}`) ? 2 : 0
    if (length === 0) continue
    const rest = step.argv.slice(length)
    takeOptions(step, step.argv.slice(0, length).join(' '), rest, valued)
    if (name.endsWith('timeout')) step.timeLimit = rest.shift() !== undefined
    while (/^\w+=/.test(rest[0] ?? '')) env.set(...nameAndValue(rest.shift()!))
    if (rest.length === 0) return undefined
    if (rest[0] === '-m') return ['python', ...rest]
    return [rest[0]!.replace(/(?<=\w)@[\w.^~-]+$/, ''), ...rest.slice(1)]
  }
  return undefined
}

/** Takes wrappers such as `timeout 60`, `env` and `npx` off a step. Gives each program on the way, as it is typed. */
export function unwrap(step: Step, project: Project): string[] {
  const env = new Map(step.env)
  step.env = env
  const programs: string[] = []
  let argv: string[] | undefined = step.argv
  while (argv?.[0] && programs.length < MOST_WRAPPERS) {
    programs.push(argv[0])
    step.argv = [programName(argv[0], step.cwd, project), ...argv.slice(1)]
    argv = unwrapOnce(step, env)
  }
  return programs
}

/** The shell source that a step is given as an argument, with the shell's options. */
export function embeddedSource({
  argv: [name = '', ...args],
}: Step): { source: string; options: string[] } | undefined {
  const flag = /^(?:ba|da|z|k)?sh$/.test(name)
    ? /^-[a-z]*c[a-z]*$/
    : name === 'nix-shell'
      ? /^--(?:run|command)$/
      : name === 'script'
        ? /^-[qf]*e[qf]*c$/
        : undefined
  const at = flag ? args.findIndex((arg) => flag.test(arg)) : -1
  const source = args[at + 1]
  if (at < 0 || source === undefined || !isKnown(source)) return undefined
  // After a script's name, -c is the script's own option.
  if (name.endsWith('sh') && args.slice(0, at).some((arg) => !/^[-+]|^(?:pipefail|errexit|nounset)$/.test(arg)))
    return undefined
  return { source, options: name.endsWith('sh') ? args.slice(0, at + 1) : [] }
}
