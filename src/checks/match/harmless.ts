import { basename, dirname, join } from 'node:path'
import { isInside, ownName, pathFrom, type Project, readText } from '../shell/context.ts'
import type { Step } from '../shell/flow.ts'
import { gitVerb } from '../shell/programs.ts'
import { isKnown } from '../shell/scope.ts'

/** Tools that examine or compile sources, and change none unless an option of `REWRITES` tells them to. */
const EXAMINES = new RegExp(
  '^(?:eslint|oxlint|mypy|pyright|pylint|flake8|shellcheck|staticcheck|gofmt|(?:ruff|biome) check|golangci-lint run|go (?:vet|build)' +
    '|cargo (?:check|clippy|build)|python -m (?:py_compile|compileall)|node (?:--check|-c)|(?:ba)?sh -n|php -l|ruby -c|tsc(?: .*)? --noEmit(?! false)' +
    '|(?:prettier|black|isort|rustfmt|ruff format|cargo fmt)(?: .*)? --check(?:-only)?)(?: |$)',
)
const REWRITES = /^(?:-[a-z]*[wo][a-z]*|--(?:fix|write|apply|add-noqa|output|suppress|prune)[\w-]*)(?:=|$)/
const CACHE = /(?:^|[\\/])(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.nyc_output|\.coverage)(?:[\\/]|$)/
const CLEARS_BYTECODE =
  /^\S+(?: -type [df])? -name (?:__pycache__|\*\.pyc)(?: -type [df])?(?: -prune)? (?:-delete|-exec rm -\w+ \{\} [+;])$/
const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit']

/** The top of the repository that holds the workspace: all of it is fingerprinted. */
export function coveredFolder({ root, files }: Project): string {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if ((files.read(join(folder, '.git', 'HEAD')) ?? files.read(join(folder, '.git'))) !== undefined) return folder
  }
  return root
}

/** A hook may reformat what is being committed. */
function mayRunHooks(project: Project, top: string): boolean {
  const own = readText(project, join(top, '.git', 'config'))
  const users = ['.gitconfig', '.config/git/config'].map(
    (name) => project.home && readText(project, join(project.home, name)),
  )
  return (
    own === undefined ||
    /hooksPath|\[hook\b/i.test([own, ...users].join()) ||
    COMMIT_HOOKS.some((name) => readText(project, join(top, '.git', 'hooks', name)) !== undefined)
  )
}

function gitLeavesFiles(step: Step, project: Project, top: string): boolean {
  const [verb = '', ...rest] = gitVerb(step)
  if (verb === 'commit') return !mayRunHooks(project, top)
  return (
    /^(?:add|branch|tag|fetch|remote|config|init)$/.test(verb) ||
    /^(?:checkout -b|switch -c) [\w./-]+$/.test([verb, ...rest].join(' '))
  )
}

/** The step may write, but to no file that a check's result depends on. `logs` hold the checks' output. */
export function leavesCodeAlone(step: Step, project: Project, top: string, logs: ReadonlySet<string>): boolean {
  const [name = '', ...args] = step.argv
  const isAside = (operand: string): boolean => {
    const path = pathFrom(step.cwd, operand)
    if (
      path === undefined ||
      (/[*?[{]/.test(path) && !(/\.\w+$/.test(basename(path)) && !/[*?[{]/.test(dirname(path))))
    )
      return false
    return (
      logs.has(path) ||
      (isInside(top, ownName(project, path)) ? CACHE.test(path.slice(top.length)) : !isInside(path, top))
    )
  }
  const operands = args.filter((arg) => !arg.startsWith('-'))
  if (step.doubt) return false
  switch (name) {
    case 'git':
      return gitLeavesFiles(step, project, top)
    case 'mkdir':
    case 'rmdir':
    case 'kill':
      return true
    case 'rm':
    case 'touch':
    case 'mv':
      return !args.some((arg) => /^-\w*t|^--target/.test(arg)) && operands.every(isAside)
    case 'find':
      return CLEARS_BYTECODE.test(args.join(' '))
    case 'cp':
      return !args.some((arg) => /^-\w*t|^--target/.test(arg)) && operands.slice(-1).every(isAside)
    default:
      return EXAMINES.test(step.argv.join(' ')) && args.every((arg) => isKnown(arg) && !REWRITES.test(arg))
  }
}
