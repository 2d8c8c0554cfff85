import { CHECK_LIMITS } from '../limits.ts'

/** Marks text that only the running shell knows. */
export const UNKNOWN = '\uE000'

export const isKnown = (text: string): boolean => !/[\uE000\uE001]/.test(text)

/** Stands for `$?` ('last'), `${PIPESTATUS[0]}` ('first'), or the status that the step with this index saved. */
export const statusMark = (source: 'last' | 'first' | number): string => `\uE001${source}\uE001`

export const STATUS_MARK = /\uE001(\w+)\uE001/

export const statusSourceOf = (text: string | undefined): string | undefined => /^\uE001(\w+)\uE001$/.exec(text ?? '')?.[1]

export const readable = (text: string): string => text.replace(/\uE001\w+\uE001/g, '$$?').replaceAll(UNKNOWN, '')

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
  errexit: boolean
  pipefail: boolean
  exportAll: boolean
  /** Why nothing that runs from now on can be trusted. */
  unsure?: string | undefined
}

export const newScope = (cwd: string | undefined): Scope =>
  ({ cwd, pushed: [], variables: new Map(), exported: new Set(), functions: new Map(), errexit: false, pipefail: false, exportAll: false })

export const copyScope = (scope: Scope): Scope =>
  ({ ...scope, pushed: [...scope.pushed], variables: new Map(scope.variables), exported: new Set(scope.exported), functions: new Map(scope.functions) })

function keepCommon(into: Map<string, string>, other: Map<string, string>): void {
  for (const name of new Set([...into.keys(), ...other.keys()])) if (into.get(name) !== other.get(name)) into.set(name, UNKNOWN)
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
  scope.exportAll ||= other.exportAll
  scope.unsure ??= other.unsure
  if (scope.errexit !== other.errexit || scope.pipefail !== other.pipefail) scope.unsure ??= 'a shell option is set only on some condition'
}

export function assign(scope: Scope, name: string, value: string): void {
  if (scope.variables.size >= CHECK_LIMITS.variables) throw new RangeError('too many variables')
  scope.variables.set(name, value.length > CHECK_LIMITS.valueChars ? UNKNOWN : value)
  // These are often exported already, and then a plain assignment reaches programs.
  if (scope.exportAll || /PATH$|OPTS$|OPTIONS$|FLAGS$/.test(name)) scope.exported.add(name)
}

export const environmentOf = (scope: Scope): Map<string, string> =>
  new Map([...scope.exported].flatMap(name => (scope.variables.has(name) ? [[name, scope.variables.get(name)!]] : [])))
