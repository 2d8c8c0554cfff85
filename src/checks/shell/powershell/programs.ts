import { isInside } from '../context.ts'
import type { Step } from '../flow.ts'
import { newScope, isKnown, UNKNOWN } from '../scope.ts'
import { cmdInBash } from './cmd.ts'
import { parsePowershell } from './parse.ts'
import { asPath, inTrueCase, type Place, stepLike, withSlashes } from './place.ts'
import type { ProgramRole } from './role.ts'
import type { Statement } from './syntax.ts'

/** Options of `pwsh` that change nothing of what its command does. */
const PLAIN_OPTIONS = /^(?:-(?:nop\w*|nol\w*|noni\w*|(?:ex\w*|ep) \w+) )*-c(?:ommand)?$/i

/** Where installers put programs, other than Program Files. */
const INSTALLED =
  /^(?:[a-z]:\/(?:Python\d+|nvm4w)|.*\/AppData\/(?:Local\/(?:Programs|Python|Microsoft\/Win\w+)|Roaming\/(?:npm|nvm|uv))|.*\/(?:scoop|\w+-runtimes))\/(?:.*\/)?(?=[^/]+$)/i

/** npm's shims hand on the exit code of the program that they start. */
const SHIM = /(?<=^(?:npm|npx|pnpm|yarn)|node_modules\/\.bin\/[\w-]+)\.ps1$/

/** A command's name with forward slashes, and in lower case as far as Windows ignores case in it. */
export const programNamed = (typed: string): string =>
  withSlashes(typed)
    .replace(/^[^/]*$|[^/]*\.(?:exe|cmd|bat)$/i, (file) => file.toLowerCase())
    .replace(SHIM, '')

/** `findstr` takes its words as alternatives, and `/c:` as one literal text. */
function findstrAsGrep(args: readonly string[]): string[] {
  const literals = args.flatMap((arg) => /^\/c:(.*)/i.exec(arg)?.[1] ?? [])
  const options = args.filter((arg) => /^\/(?!c:)/i.test(arg)).map((arg) => arg.slice(1).toLowerCase())
  const operands = args.filter((arg) => !arg.startsWith('/'))
  const patterns = literals.length > 0 ? literals : (operands.shift() ?? UNKNOWN).split(' ')
  const letters = options.every((option) => /^[iv]$/.test(option)) ? `-F${options.join('')}` : '-n'
  return ['grep', letters, ...patterns.flatMap((pattern) => ['-e', pattern]), ...operands.map(withSlashes)]
}

/** What `pwsh -Command ...` runs: the rest of its arguments, or the `block` that is the last of them. */
function nestedStatements(args: readonly string[], block: Statement[] | undefined): Statement[] | undefined {
  if (block) return PLAIN_OPTIONS.test(args.slice(0, -1).join(' ')) ? block : undefined
  const end = args.findIndex((arg) => /^-c(?:ommand)?$/i.test(arg)) + 1
  const source = args.slice(end).join(' ')
  return PLAIN_OPTIONS.test(args.slice(0, end).join(' ')) && isKnown(source) ? parsePowershell(source) : undefined
}

function followNestedShell(step: Step, statements: Statement[], place: Place): void {
  const scope = { ...newScope(place.scope.cwd), variables: new Map(step.env), exported: new Set(step.env.keys()) }
  const inner = { ...place, scope, slot: step.index, console: place.out, doubt: step.doubt, depth: place.depth + 1 }
  Object.assign(step, { body: place.lower(statements, { ...inner, catching: false }), through: 'process' })
}

/** Any other word may be a script's name or a verb, which keeps its case. */
function withTruePaths(args: readonly string[], place: Place): string[] {
  return args.map(withSlashes).map((arg, at) => {
    const isPath = /^[^-].*[./]|^\.\//.test(arg) || /^(?:--prefix|--cwd|--dir|-C)$/.test(args[at - 1] ?? '')
    return isPath ? inTrueCase(arg, place) : arg
  })
}

/** A step for a program that is no part of PowerShell. `block` is its last argument, where that is one. */
export function programStep(
  name: string,
  args: readonly string[],
  role: ProgramRole,
  place: Place,
  block?: Statement[],
): Step {
  const program = name.replace(/\.(?:exe|com)$/, '')
  const source = program === 'cmd' ? cmdInBash(args) : undefined
  if (source !== undefined) return stepLike(['bash', '-c', source], role, place)
  if (program === 'findstr') return stepLike(findstrAsGrep(args), role, place)
  if (program === 'chcp') return stepLike([':'], role, place)
  if (program === 'where') return stepLike(['which', ...args], role, place)

  const path = asPath(name, place)
  const isInstalled = isKnown(path) && !path.includes('..') && !isInside(place.project.root, path)
  const words = withTruePaths(args, place)
  // Python's launcher takes the version first.
  const own = program === 'py' && /^-3(?:\.\d+)?$/.test(words[0] ?? '') ? words.slice(1) : words
  const step = stepLike([isInstalled ? path.replace(INSTALLED, '') : path, ...own], role, place)
  // Whoever starts it again must get the same installation.
  step.typed = [path, ...words]
  const nested = program === 'pwsh' || program === 'powershell' ? nestedStatements(args, block) : undefined
  if (nested) followNestedShell(step, nested, place)
  return step
}
