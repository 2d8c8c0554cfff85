import { CHECK_LIMITS } from '../../domain/limits.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'

/** Marks text that only the running shell knows. */
export const UNKNOWN = '\uE000'

export const isKnown = (text: string): boolean => !/[\uE000\uE001]/.test(text)

/** Stands for `$?` ('last'), `${PIPESTATUS[0]}` ('first'), or a status that was saved under this name. */
export const statusMark = (source: string | number): string => `\uE001${source}\uE001`

export const STATUS_MARK = /\uE001(\w+)\uE001/

export const statusSourceOf = (text: string | undefined): string | undefined =>
  /^\uE001(\w+)\uE001$/.exec(text ?? '')?.[1]

export const readable = (text: string): string =>
  text.replace(/\uE001\w+\uE001/g, '$$?').replace(/\uE000|(?<=…\))\/dev\/temporary\/[\d-]+/g, '')

/** A call of `mktemp` that makes its file in the system's folder. */
export const MKTEMP = /^mktemp(?: (?:-[dqu]+|-t [\w.-]+|--suffix=[\w.-]+|\/tmp\/[\w.-]+))*$/

/** What a shell remembers. */
export interface Scope {
  /** Undefined once it cannot be followed. */
  cwd: string | undefined
  previousCwd?: string | undefined
  pushed: (string | undefined)[]
  variables: Map<string, string>
  exported: Set<string>
  /** The source of each function's body; `UNKNOWN` for an alias or a definition that may not have run. */
  functions: Map<string, string>
  args?: string[] | undefined
  /** The commands that activated an environment, such as `. /shop/.venv/bin/activate`. */
  activations: readonly string[]
  /** How many names `temporaryFile` has given. */
  temporaries: number
  errexit: boolean
  pipefail: boolean
  exportAll: boolean
  /** Why nothing that runs from now on can be trusted. */
  unsure?: Reason | undefined
}

export const newScope = (cwd: string | undefined): Scope => ({
  cwd,
  pushed: [],
  activations: [],
  temporaries: 0,
  variables: new Map(),
  exported: new Set(),
  functions: new Map(),
  errexit: false,
  pipefail: false,
  exportAll: false,
})

export const copyScope = (scope: Scope): Scope => ({
  ...scope,
  pushed: [...scope.pushed],
  variables: new Map(scope.variables),
  exported: new Set(scope.exported),
  functions: new Map(scope.functions),
})

function keepCommon(into: Map<string, string>, other: Map<string, string>): void {
  for (const name of new Set([...into.keys(), ...other.keys()]))
    if (into.get(name) !== other.get(name)) into.set(name, UNKNOWN)
}

/** Leaves in `scope` only what also holds in `other`, for where either may be the true one. */
export function mergeScope(scope: Scope, other: Scope): void {
  if (scope.cwd !== other.cwd) scope.cwd = undefined
  if (scope.previousCwd !== other.previousCwd) scope.previousCwd = undefined
  if (scope.pushed.join() !== other.pushed.join()) scope.pushed = []
  if (scope.args !== other.args) scope.args = undefined
  keepCommon(scope.variables, other.variables)
  keepCommon(scope.functions, other.functions)
  for (const name of other.exported) scope.exported.add(name)
  scope.temporaries = Math.max(scope.temporaries, other.temporaries)
  scope.exportAll ||= other.exportAll
  scope.unsure ??= other.unsure
  if (scope.errexit !== other.errexit || scope.pipefail !== other.pipefail)
    scope.unsure ??= reason('shell-option-conditional')
}

export function assign(scope: Scope, name: string, value: string): void {
  if (scope.variables.size >= CHECK_LIMITS.variables) throw new RangeError('too many variables')
  scope.variables.set(name, value.length > CHECK_LIMITS.valueChars ? UNKNOWN : value)
  // These are often exported already, and then a plain assignment reaches programs.
  if (scope.exportAll || /PATH$|OPTS$|OPTIONS$|FLAGS$/.test(name)) scope.exported.add(name)
}

/** A name for a new file outside every workspace. `at` is its place in the line, which tells those of two subshells apart. */
export const temporaryFile = (scope: Scope, at: number): string => `/dev/temporary/${++scope.temporaries}-${at}`

/** The value of a variable that holds what was written to this temporary file. */
export const savedOutput = (path: string): string => `${UNKNOWN}$(…)${path}`

export const savedOutputFile = (value: string | undefined): string | undefined =>
  /^\uE000\$\(…\)(\/dev\/temporary\/[\d-]+)$/.exec(value ?? '')?.[1]

export const environmentOf = (scope: Scope): Map<string, string> =>
  new Map(
    [...scope.exported].flatMap((name) => (scope.variables.has(name) ? [[name, scope.variables.get(name)!]] : [])),
  )
