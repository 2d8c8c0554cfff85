// The part of PowerShell's syntax that is read. Operators have no precedence here, as nothing is calculated.

export type Value =
  /** A string, a number or a word. Only a `bare` word can be the name of a parameter. */
  | { type: 'text'; parts: (string | Value)[]; bare: boolean }
  | { type: 'variable'; name: string }
  /** `( )`, `$( )` or `@( )`: it runs now, and its output is the value. */
  | { type: 'group'; body: Statement[] }
  /** `{ }`: it runs when a command calls it. */
  | { type: 'block'; body: Statement[] }
  | { type: 'class'; name: string }
  /** A property, an index, whose name is empty, or a call of a method. */
  | { type: 'member'; of: Value; name: string; args: Value[]; call: boolean }
  | { type: 'operation'; operands: Value[]; operators: string[] }

export interface Redirect {
  /** `1` to `6`, or `*` for all. */
  stream: string
  append: boolean
  /** Undefined where it is merged into the output, as by `2>&1`. */
  target?: Value
}

export interface Command {
  type: 'command'
  /** It is run by `.`, within the shell's own scope. */
  dotted: boolean
  name: Value
  args: Value[]
  redirects: Redirect[]
}

export type Stage = Command | { type: 'value'; value: Value; redirects: Redirect[] }

export interface Pipeline {
  type: 'pipeline'
  stages: Stage[]
}

export interface Clause {
  test: Statement[]
  body: Statement[]
}

export type Statement =
  | Pipeline
  | { type: 'chain'; parts: Pipeline[]; operators: ('&&' | '||')[] }
  | { type: 'assignment'; target: Value; operator: string; value: Statement }
  | { type: 'if'; clauses: Clause[]; otherwise: Statement[] }
  | { type: 'try'; body: Statement[]; catches: Statement[][]; cleanUp: Statement[] }
  | { type: 'loop'; variable?: string; header: Statement[]; body: Statement[] }
  /** `source` is its block as it is written, or unknown if it takes parameters. */
  | { type: 'function'; name: string; body: Statement[]; source: string }
  | { type: 'jump'; keyword: string; value?: Statement }

export const plainText = (text: string, bare = false): Value => ({ type: 'text', parts: [text], bare })

export function assignmentTo(name: string, value: Value): Statement {
  const stage: Stage = { type: 'value', value, redirects: [] }
  return {
    type: 'assignment',
    target: { type: 'variable', name },
    operator: '=',
    value: { type: 'pipeline', stages: [stage] },
  }
}

/** The text of a string or word in which nothing is expanded. */
export function literalOf(value: Value | undefined): string | undefined {
  const isLiteral = value?.type === 'text' && value.parts.every((part) => typeof part === 'string')
  return isLiteral ? value.parts.join('') : undefined
}

/** The stage that is all of these statements. */
export function onlyStage([first, ...rest]: readonly Statement[]): Stage | undefined {
  const isAlone = rest.length === 0 && first?.type === 'pipeline' && first.stages.length === 1
  return isAlone && first.stages[0]!.redirects.length === 0 ? first.stages[0] : undefined
}

/** The value within any brackets around it. */
export function unbracketed(value: Value): Value {
  const stage = value.type === 'group' ? onlyStage(value.body) : undefined
  return stage?.type === 'value' ? unbracketed(stage.value) : value
}

/** Whether any statement or value within a tree is like this. */
export function holdsAny(tree: unknown, matches: (node: object) => boolean): boolean {
  if (typeof tree !== 'object' || tree === null) return false
  return matches(tree) || Object.values(tree).some((part) => holdsAny(part, matches))
}

/** The values that a value is directly made of. */
export function valuesIn(value: Value): Value[] {
  if (value.type === 'text') return value.parts.filter((part) => typeof part !== 'string')
  if (value.type === 'member') return [value.of, ...value.args]
  return value.type === 'operation' ? value.operands : []
}
