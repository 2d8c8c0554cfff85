import type { Reason } from '../../domain/reasons/reason.ts'
import type { Reader } from '../readers/reader.ts'
import type { Role } from './powershell/role.ts'

/** Where a stream goes. A file has no path where the line computes its name. */
export type Sink =
  | { kind: 'shown'; stream: 'stdout' | 'stderr' }
  | { kind: 'lost' }
  | { kind: 'file'; path: string | undefined; append: boolean }
  | { kind: 'pipe'; into?: Flow }

export interface Streams {
  out: Sink
  err: Sink
}

/** A script as one package of a monorepo runs it. */
export interface Member {
  folder: string
  name: string
  script: string
  flow: Flow
  /** False where a filter that is not understood may have left the package out. */
  surelyChosen: boolean
}

/** One simple command, with its wrappers taken off. */
export interface Step extends Streams {
  type: 'step'
  /** Its place in the order of the line. */
  index: number
  argv: string[]
  cwd: string
  /** Its words with their wrappers, and the folder where they were typed. */
  typed: readonly string[]
  typedIn: string
  /** The commands by which its shell activated an environment. */
  activations: readonly string[]
  /** The variables that the line exports to it. */
  env: ReadonlyMap<string, string>
  errexit: boolean
  /** Every file that a redirect opens for writing. */
  opens: (string | undefined)[]
  /** The file that is redirected to its input, or `UNKNOWN` and the text of a here-document. */
  input?: string | undefined
  background: boolean
  /** Shared by the stages of a pipeline. */
  pipeline?: object | undefined
  /** What a script, target, function or `bash -c` resolves to. */
  body?: Flow
  /** `inline` runs in the same shell; `make` has an exit status of its own. */
  through?: 'inline' | 'process' | 'make'
  task?: 'package' | 'target' | 'script'
  /** It runs a script in several packages, of which these are known. */
  members?: Member[] | undefined
  reader?: Reader | undefined
  /** The project's own file that it runs or is defined in: a test driver, a shell script, a manifest or a Makefile. */
  script?: string | undefined
  /** Files on a `PATH` that the line set, which may take the place of its program. */
  standIns?: string[]
  timeLimit?: boolean
  /** Why it may not be what it seems. */
  doubt?: Reason | undefined
  /** The doubt stands even where the check, as it is written, has it too. */
  hollow?: boolean
  /** Only in a PowerShell line. */
  powershell?: Role
}

/** A command line as a tree of what may run. */
export type Flow =
  | Step
  | { type: 'list'; parts: Flow[] }
  | { type: 'chain'; parts: Flow[]; operators: readonly ('&&' | '||')[] }
  | { type: 'pipe'; parts: Flow[]; pipefail: boolean; errexit: boolean }
  | { type: 'if'; parts: [test: Flow, then: Flow, otherwise: Flow] }
  /** An `aside` is a background job or a substitution; a `loop` is anything whose parts run any number of times. */
  | { type: 'not' | 'subshell' | 'aside' | 'loop'; parts: [Flow]; errexit: boolean }

export const partsOf = (flow: Flow): Flow[] => (flow.type !== 'step' ? flow.parts : flow.body ? [flow.body] : [])

export function nodesOf(flow: Flow, found: Flow[] = []): Flow[] {
  found.push(flow)
  for (const part of partsOf(flow)) nodesOf(part, found)
  return found
}

export const stepsOf = (flow: Flow): Step[] => nodesOf(flow).filter((node) => node.type === 'step')

/** The steps that resolve to nothing further. */
export const leavesOf = (flow: Flow): Step[] => stepsOf(flow).filter((step) => !step.body)

export const listOf = (parts: Flow[]): Flow => (parts.length === 1 ? parts[0]! : { type: 'list', parts })

export const allOf = (parts: Flow[]): Flow =>
  parts.length < 2 ? listOf(parts) : { type: 'chain', parts, operators: parts.slice(1).map(() => '&&') }

export const programOf = (step: Step): string => step.argv[0] ?? ''
