import { reason } from '../../../domain/reasons/reason.ts'
import { newStep } from '../command.ts'
import { type Context, pathFrom } from '../context.ts'
import type { Flow, Sink, Step } from '../flow.ts'
import { isKnown, UNKNOWN } from '../scope.ts'
import type { Role } from './role.ts'
import type { Statement } from './syntax.ts'

/** Where in a PowerShell line the analysis stands. */
export interface Place extends Context {
  /** The name under which this shell keeps `$LASTEXITCODE`. */
  slot: number
  /** Where `Write-Host` prints, past any pipe. */
  console: Sink
  /** Errors are caught here, and so not shown. */
  catching: boolean
  /** An error here may skip the rest of a `try` block. */
  inTry?: boolean
  /** Commands hold statements, which hold commands. This closes the circle. */
  lower(statements: readonly Statement[], place: Place): Flow
}

const MAX_PATH = 260

export const isWindows = ({ project }: Context): boolean => /^(?:[a-z]:|\\\\)/i.test(project.root)

/** An error record, or what a cmdlet prints, may go unseen here. */
export function isSilenced({ scope, catching, err }: Place): boolean {
  const preference = scope.variables.get('$erroractionpreference') ?? 'continue'
  const mutesCmdlets = scope.variables.has('$informationpreference') || scope.variables.has('$psdefaultparametervalues')
  return catching || mutesCmdlets || err.kind !== 'shown' || !/^(?:continue|stop)$/i.test(preference)
}

/** A step that means what these words would in bash, so that scripts, wrappers and builtins are followed alike. */
export function stepLike(argv: readonly string[], role: Role, place: Place): Step {
  const source = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')
  const step = place.analyse(source, place)
  if (step?.type !== 'step') throw new RangeError('the command is past a limit')
  return Object.assign(step, { powershell: role })
}

/** A step that only bears on the status. */
export const bookkeeping = (role: Role, place: Place): Step => ({ ...newStep([':'], place), powershell: role })

/** A step of which only the name is known. It may write and print anything. */
export const opaqueStep = (argv: string[], role: Role, place: Place): Step => ({
  ...newStep(argv, place),
  powershell: role,
})

/** A step that runs code within the shell, after which no command can be taken at its word. */
export function hiddenCode(argv: string[], place: Place, mayExit = true): Step {
  const step = opaqueStep(argv, { kind: 'unknown', mayExit }, place)
  place.scope.unsure ??= reason('line-uses', { words: argv[0]!.replaceAll(UNKNOWN, '').slice(0, 60) })
  return step
}

export const withSlashes = (word: string): string => word.replaceAll('\\', '/')

/** Windows finds a file in any case, and paths are compared as text. So each gets the case that it has on disk. */
export function inTrueCase(word: string, context: Context): string {
  const path = isWindows(context) && word.length < MAX_PATH ? pathFrom(context.scope.cwd, word) : undefined
  const real = withSlashes((path && context.project.files.realPath?.(path)) ?? '')
  const [, dots = '', names = ''] = /^((?:\.\.?\/)*)(.*?)\/?$/s.exec(withSlashes(word)) ?? []
  const onDisk = real.slice(-names.length)
  return names && onDisk.toLowerCase() === names.toLowerCase()
    ? dots + onDisk + word.slice(dots.length + names.length)
    : word
}

/** A path as bash would be given it. */
export function asPath(word: string, place: Place): string {
  const path = withSlashes(word).replace(/^~(?=\/|$)/, () => place.project.home ?? `${UNKNOWN}~`)
  // `D:` alone is the folder last used on that drive, and `Env:` is no folder at all.
  return isKnown(path) && /^\w+:(?!\/)|^\w{2,}:/.test(path) ? UNKNOWN + path : inTrueCase(path, place)
}
