import { isInside } from '../context.ts'
import type { Step } from '../flow.ts'
import { newScope, isKnown, UNKNOWN } from '../scope.ts'
import { cmdInBash } from './cmd.ts'
import { parsePowershell } from './parse.ts'
import { asPath, inTrueCase, type Place, stepLike, withSlashes } from './place.ts'
import type { ProgramRole } from './role.ts'

/** Options of `pwsh` that change nothing of what its command does. */
const PLAIN_OPTIONS = /^(?:-(?:nop\w*|nol\w*|noni\w*|(?:ex\w*|ep) \w+) )*-c(?:ommand)?$/i

/** Where installers put programs, other than Program Files. */
const INSTALLED =
  /^(?:[a-z]:\/(?:Python\d+|nvm4w)|.*\/AppData\/(?:Local\/Programs|Roaming\/npm)|.*\/scoop)\/(?:.*\/)?(?=[^/]+$)/i

/** `findstr` takes its words as alternatives, and `/c:` as one literal text. */
function findstrAsGrep(args: readonly string[]): string[] {
  const literals = args.flatMap((arg) => /^\/c:(.*)/i.exec(arg)?.[1] ?? [])
  const options = args.filter((arg) => /^\/(?!c:)/i.test(arg)).map((arg) => arg.slice(1).toLowerCase())
  const operands = args.filter((arg) => !arg.startsWith('/'))
  const patterns = literals.length > 0 ? literals : (operands.shift() ?? UNKNOWN).split(' ')
  const letters = options.every((option) => /^[iv]$/.test(option)) ? `-F${options.join('')}` : '-n'
  return ['grep', letters, ...patterns.flatMap((pattern) => ['-e', pattern]), ...operands.map(withSlashes)]
}

/** Gives `pwsh -Command ...` what it runs as its body. */
function followNestedShell(step: Step, args: readonly string[], place: Place): void {
  const end = args.findIndex((arg) => /^-c(?:ommand)?$/i.test(arg)) + 1
  const source = args.slice(end).join(' ')
  const statements = PLAIN_OPTIONS.test(args.slice(0, end).join(' ')) && isKnown(source) && parsePowershell(source)
  if (!statements) return
  const scope = { ...newScope(place.scope.cwd), variables: new Map(step.env), exported: new Set(step.env.keys()) }
  const inner = { ...place, scope, slot: step.index, console: place.out, doubt: step.doubt, depth: place.depth + 1 }
  Object.assign(step, { body: place.lower(statements, { ...inner, catching: false }), through: 'process' })
}

/** Any other word may be a script's name or a verb, which keeps its case. */
function argumentsFor(program: string, args: readonly string[], place: Place): string[] {
  // Python's launcher takes the version first.
  const own = program === 'py' && /^-3(?:\.\d+)?$/.test(args[0] ?? '') ? args.slice(1) : args
  return own.map(withSlashes).map((arg, at) => {
    const isPath = /^[^-].*[./]|^\.\//.test(arg) || /^(?:--prefix|--cwd|--dir|-C)$/.test(own[at - 1] ?? '')
    return isPath ? inTrueCase(arg, place) : arg
  })
}

/** A step for a program that is no part of PowerShell. */
export function programStep(name: string, args: readonly string[], role: ProgramRole, place: Place): Step {
  const program = name.replace(/\.(?:exe|com)$/, '')
  const source = program === 'cmd' ? cmdInBash(args) : undefined
  if (source !== undefined) return stepLike(['bash', '-c', source], role, place)
  if (program === 'findstr') return stepLike(findstrAsGrep(args), role, place)
  if (program === 'chcp') return stepLike([':'], role, place)
  if (program === 'where') return stepLike(['which', ...args], role, place)

  const path = asPath(name, place)
  const isInstalled = isKnown(path) && !path.includes('..') && !isInside(place.project.root, path)
  const step = stepLike(
    [isInstalled ? path.replace(INSTALLED, '') : path, ...argumentsFor(program, args, place)],
    role,
    place,
  )
  if (program === 'pwsh' || program === 'powershell') followNestedShell(step, args, place)
  return step
}
