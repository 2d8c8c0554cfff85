import { basename, dirname } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import { isInside, pathFrom, relativePath } from './context.ts'
import type { Step } from './flow.ts'
import { isKnown } from './scope.ts'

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
    /^(?:uvx|(?:uv|poetry|pipenv|pdm|rye|pipx) run)$/,
    /^(?:-p|--(?:with|python|extra|group|from|directory|project|package))$/,
  ],
  [/^(?:conda|mamba|micromamba) run$/, /^(?:-[np]|--name|--prefix|--cwd)$/],
  [/^(?:bundle|composer|rbenv|pyenv|asdf|mise) exec$/],
  [/^nix develop$/],
  [/^coverage run$/, /^--(?:source|omit|include|rcfile)$/],
]
const FOLDER_OPTION = /^(?:-C|--chdir|--directory|--cwd|--prefix)$/
const MOVING_OPTION = /^(?:-w|-ws|-r|-S|--(?:workspaces?|recursive|filter|project|package|split-string))$/
const TOOL_FOLDER = /(?:^|\/)(?:node_modules\/\.bin|vendor\/bin|(?:[\w.-]*venv[\w.-]*|\.?env)\/(?:bin|Scripts))$/
const SYSTEM_FOLDER =
  /^(?:\/(?:usr|opt|nix|bin|snap)\b|[A-Z]:\/Program Files)|\/\.(?:cargo|local|pyenv|nvm|bun|rbenv|asdf|volta)\/|conda/
const PYTHON_MODULES = /^(?:pytest|unittest|mypy|ruff|coverage|pylint|flake8|black|pyright|pip|tox|nox|uv|poetry)$/

/** An installed program goes by its name; any other file by its path from the workspace. */
function programName(word: string, cwd: string, root: string): string {
  const name = basename(word)
    .replace(/\.(?:exe|cmd|bat)$/i, '')
    .replace(/^(?:python|pypy)[\d.]*$|^py$/, 'python')
    .replace(/^py\.test$|^pytest-3$/, 'pytest')
  if (/^(?:mvn|gradle)w$/.test(name)) return name.slice(0, -1)
  if (!word.includes('/')) return name
  const path = pathFrom(cwd, word)
  const inside = path !== undefined && isInside(root, path)
  if (TOOL_FOLDER.test(dirname(word)) || (!inside && SYSTEM_FOLDER.test(word))) return name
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

function unwrapOnce(step: Step, env: Map<string, string>): string[] | undefined {
  const [name = '', second = ''] = step.argv
  if (name === 'python') {
    const at = step.argv.findIndex(
      (arg, index) => index > 0 && !/^-[uBbIsq]+$|^-[WX]/.test(arg) && !/^-[WX]$/.test(step.argv[index - 1]!),
    )
    return step.argv[at] === '-m' && PYTHON_MODULES.test(step.argv[at + 1] ?? '') ? step.argv.slice(at + 1) : undefined
  }
  if (name === 'node' || name === 'php') {
    const installed =
      /(?:^|\/)(?:node_modules|vendor)\/(?:\.?bin\/)?(jest|vitest|mocha|eslint|phpunit|typescript(?=\/bin\/tsc))(?:\/|$)/
    const at = step.argv.findIndex(
      (arg, index) => index > 0 && !/^--(?:experimental-|max-old-space|no-warnings|expose-gc)/.test(arg),
    )
    const tool = installed.exec(step.argv[at] ?? '')?.[1]
    return tool ? [tool.replace('typescript', 'tsc'), ...step.argv.slice(at + 1)] : undefined
  }
  if (name === 'command' && /^-[vV]/.test(second)) return ['which', ...step.argv.slice(2)]
  for (const [start, valued] of WRAPPERS) {
    const length = start.test(name) ? 1 : start.test(`${name} ${second}`) ? 2 : 0
    if (length === 0) continue
    const rest = step.argv.slice(length)
    takeOptions(step, step.argv.slice(0, length).join(' '), rest, valued)
    if (name.endsWith('timeout')) step.timeLimit = rest.shift() !== undefined
    while (/^\w+=/.test(rest[0] ?? '')) env.set(...(rest.shift()!.split(/=(.*)/s, 2) as [string, string]))
    if (rest.length === 0) return undefined
    if (rest[0] === '-m') return ['python', ...rest]
    return [rest[0]!.replace(/(?<=\w)@[\w.^~-]+$/, ''), ...rest.slice(1)]
  }
  return undefined
}

/** Takes wrappers such as `timeout 60`, `env` and `npx` off a step. */
export function unwrap(step: Step, root: string): void {
  const env = new Map(step.env)
  step.env = env
  for (
    let argv: string[] | undefined = step.argv, turns = 0;
    argv?.[0] && turns < 20;
    argv = unwrapOnce(step, env), turns++
  ) {
    step.argv = [programName(argv[0], step.cwd, root), ...argv.slice(1)]
  }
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
