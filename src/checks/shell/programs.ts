import { pathFrom } from './context.ts'
import { programOf, type Step } from './flow.ts'
import { isMuteScript } from './inline-script.ts'
import { isKnown, MKTEMP, STATUS_MARK } from './scope.ts'

const oneOf = (names: string): Set<string> => new Set(names.split(' '))

const SHELL_STATE = oneOf(
  ': true cd pushd popd export set unset shift declare typeset local readonly alias unalias shopt trap source . umask ulimit',
)
const SILENT = oneOf('false exit test [ sleep wait read hash')
/** They write nothing, and print names and numbers only. */
const REPORTERS = oneOf(
  'ls pwd wc date which type whoami id uname hostname nproc du df stat file tree basename dirname realpath readlink clear ps cmp ' +
    'md5sum sha1sum sha256sum shasum free',
)
/** They write nothing, but print whatever they are given. */
const PRINTERS = oneOf(
  'echo printf cat head tail grep egrep fgrep cut tr nl tac rev column diff jq less more od strings seq yes env printenv fold paste comm',
)
const FILE_TOOLS = oneOf('rm mkdir rmdir touch cp mv ln chmod rimraf kill mktemp')
const BUILD_TOOLS = new RegExp(
  '^(?:cmake|ninja|meson|esbuild|tsup|rollup|webpack|prettier|biome|oxlint|black|isort|gofmt|pylint|flake8|pyright|golangci-lint' +
    '|(?:vite|next|go|dotnet) build|go (?:vet|fmt)|cargo fmt|ruff format|node --check)(?: |$)',
)
const INSTALLERS =
  /^(?:(?:npm|pnpm|yarn|bun|pip3?|bundle|composer|poetry) (?:install|ci|i|add)|uv (?:sync|pip)|go (?:mod|clean)|cargo clean)$/
/** They print the shell code that sets a version manager up. */
const SHELL_HOOKS =
  /^(?:(?:pyenv|rbenv) init|(?:conda|mamba|micromamba) (?:shell(?:\.\w+)?|info)|fnm env|brew shellenv)$/
const ACTIVATIONS = /^(?:nvm use|pyenv shell|(?:conda|mamba|micromamba) activate)$/
const GIT_READS = oneOf(
  'status diff log show rev-parse ls-files ls-tree blame grep describe shortlog cat-file rev-list merge-base check-ignore',
)

const firstWords = ({ argv }: Step): string => argv.slice(0, 2).join(' ')

/** It only puts a toolchain on the path. */
export const isActivation = (step: Step): boolean => ACTIVATIONS.test(firstWords(step))

/** Git's arguments from its verb on. Any setting that could name a program stands in the verb's place. */
export function gitVerb({ argv }: Step): string[] {
  const isPlainSetting = (at: number): boolean =>
    argv[at] === '-c' && /^(?:user\.\w+|color\.\w+|commit\.gpgsign|safe\.directory)=/i.test(argv[at + 1] ?? '')
  const at = argv.findIndex(
    (arg, index) =>
      index > 0 &&
      !/^(?:--no-pager|-P|-C)$/.test(arg) &&
      argv[index - 1] !== '-C' &&
      !isPlainSetting(index) &&
      !isPlainSetting(index - 1),
  )
  return at < 0 ? [] : argv.slice(at)
}

/** It fails only with a complaint that names it. */
export function isReliable(step: Step): boolean {
  const name = programOf(step)
  return (
    !step.body &&
    (SHELL_STATE.has(name) || /^(?:echo|printf|pwd|sleep|date|cat|head|tail|tee|wc|mkdir|rm|touch)$/.test(name))
  )
}

const PRINTS_VERSION = /^(?:(?:node|npm|pnpm|yarn|bun|ruby|php) -v|(?:python|cargo|rustc) -V|go version|java -version)$/

const onlyInforms = ({ argv }: Step): boolean =>
  PRINTS_VERSION.test(argv.join(' ')) ||
  (argv.length <= 4 && argv.slice(1).some((arg) => arg === '--version' || arg === '--help'))

/** Programs that write only when they are given one of these arguments. */
const WRITES_WITH = new Map([
  ['find', /^-(?:delete|exec|ok|fprint|fls)/],
  ['rg', /^--pre/],
  ['sort', /^-\w*o|^--output/],
  ['tree', /^-\w*o|^--output/],
  ['uniq', /^[^-]/],
  ['sed', /^-\w*[if]|^--in-place|^--file|(?:^|[;{}\d$/|gp\s])[wWe](?:\s|$)/],
  ['awk', /[>|]|system|^-[if]/],
])

const lacks = ({ argv }: Step, pattern: RegExp): boolean =>
  argv.slice(1).every((arg) => isKnown(arg) && !pattern.test(arg))

function gitOnlyReads(step: Step): boolean {
  const [verb = '', ...rest] = gitVerb(step)
  if (/^(?:branch|remote|tag)$/.test(verb)) return rest.every((arg) => /^(?:-[avr]+|--show-current|--list)$/.test(arg))
  return verb === 'stash' ? rest[0] === 'list' : GIT_READS.has(verb) && lacks(step, /^--output/)
}

/** The program itself, apart from its redirects, is known to write nothing. */
export function isReadOnly(step: Step): boolean {
  const [name = '', first = ''] = step.argv
  const writing = WRITES_WITH.get(name)
  if (writing) return lacks(step, writing)
  if (name === 'git') return gitOnlyReads(step)
  if (name === 'mktemp') return MKTEMP.test(step.argv.join(' '))
  if (name === 'source' || name === '.') return !step.doubt && /activate|conda\.sh$|nvm|env$|rc$|profile$/.test(first)
  if (name === 'trap' || name === 'tee') return name === 'tee'
  return (
    [SHELL_STATE, SILENT, REPORTERS, PRINTERS].some((names) => names.has(name)) ||
    isActivation(step) ||
    SHELL_HOOKS.test(firstWords(step)) ||
    (!name.includes('/') && onlyInforms(step))
  )
}

/** Every file that a step's redirects, or `tee`, write. */
export function filesWrittenBy(step: Step): (string | undefined)[] {
  const teed =
    programOf(step) === 'tee' ? step.argv.slice(1).filter((arg) => !/^-|^\/dev\/(?!temporary)/.test(arg)) : []
  return [...step.opens, ...teed.map((path) => pathFrom(step.cwd, path))]
}

export const isFileTool = (step: Step): boolean => FILE_TOOLS.has(programOf(step))

/** It prepares or tidies, and is no part of what a check examines. */
export function isHousekeeping(step: Step): boolean {
  const name = programOf(step)
  return (
    !step.body &&
    (SHELL_STATE.has(name) || FILE_TOOLS.has(name) || /^(?:echo|printf|pwd|sleep|date|exit|clear|tee)$/.test(name))
  )
}

export const isBuildTool = (step: Step): boolean => BUILD_TOOLS.test(firstWords(step))

/** It prints words that a runner's summary, or the host's note of the exit status, is made of. */
export function imitatesResult(step: Step): boolean {
  const [name, ...args] = step.argv
  if (name !== 'echo' && name !== 'printf') return false
  const text = args.join(' ').replace(new RegExp(STATUS_MARK, 'g'), '')
  const counted =
    /\d/.test(text) &&
    /pass|fail|\bok\b|example|error|problem|tests?\b\W*\d+\W*$|\bran\b|exit|duration|finished|success|\d\.\.\d|\\[0xu]/im.test(
      text,
    )
  return (
    counted ||
    /All checks passed!|BUILD SUCCESS|<test|\[exit/.test(text) ||
    (/^-\w*n|%/.test(text) && /\d|pass/.test(text))
  )
}

/** Nothing that it prints can be taken for a runner's report. */
export function printsNoReport(step: Step): boolean {
  const name = programOf(step)
  if (name === 'echo' || name === 'printf')
    return !imitatesResult(step) && step.argv.every((arg) => !/\uE000(?!\$\{?(?:PWD|HOME|SECONDS)|\$\(date)/.test(arg))
  if (name === 'git') {
    const [verb = '', ...rest] = gitVerb(step)
    return (
      !/^(?:diff|log|show|grep|blame|cat-file|-c)$/.test(verb) ||
      rest.some((arg) => /^--(?:stat|shortstat|oneline|name-only|name-status|check)$/.test(arg))
    )
  }
  if (name === 'sed') return step.argv.some((arg) => arg.startsWith('-i'))
  if (name === 'find')
    return step.argv.every(
      (arg, at) => !/^-(?:f?printf|ok)/.test(arg) && (!arg.startsWith('-exec') || step.argv[at + 1] === 'rm'),
    )
  if (name === 'grep') return /^-[iEF]*[cq][iEF]*$/.test(step.argv[1] ?? '')
  if (name === 'patch' || isMuteScript(step)) return true
  return (
    [SHELL_STATE, SILENT, REPORTERS, FILE_TOOLS].some((names) => names.has(name)) ||
    isBuildTool(step) ||
    INSTALLERS.test(firstWords(step)) ||
    isActivation(step) ||
    SHELL_HOOKS.test(firstWords(step)) ||
    (!name.includes('/') && onlyInforms(step))
  )
}
