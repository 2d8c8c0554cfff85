import {
  type AndOr,
  type Command,
  type For,
  forEachChild,
  type If,
  parse,
  type Pipeline,
  type PipelineNode,
  type Statement,
  type SyntaxNode,
} from 'unbash'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { newStep, simpleCommand } from './command.ts'
import type { Context, Definition, Project } from './context.ts'
import { type Flow, listOf, type Sink, stepsOf } from './flow.ts'
import { isReliable } from './programs.ts'
import { redirect } from './redirects.ts'
import { assign, copyScope, isKnown, mergeScope, savedOutput, type Scope, temporaryFile, UNKNOWN } from './scope.ts'
import { expandWord } from './words.ts'

const UNROLLED_TURNS = 5

const apart = (context: Context): Context => ({ ...context, scope: copyScope(context.scope) })

const wrap = (type: 'not' | 'subshell' | 'aside' | 'loop', body: Flow, { scope }: Context): Flow => ({
  type,
  parts: [body],
  errexit: scope.errexit,
})

function statements(list: readonly Statement[], context: Context): Flow {
  return listOf(
    list.map(({ command, background }) =>
      background ? wrap('aside', walk(command, { ...apart(context), background }), context) : walk(command, context),
    ),
  )
}

/** The commands that expanding a node's words runs. */
function substitutions(node: SyntaxNode, context: Context, out: Sink = { kind: 'lost' }, found: Flow[] = []): Flow[] {
  forEachChild(node, (child) => {
    if (child.type === 'CompoundList') return
    if (child.type !== 'Script') return void substitutions(child, context, out, found)
    const inner = { ...apart(context), out, source: child.source ?? context.source }
    if (node.type === 'ProcessSubstitution' && node.operator === '>')
      Object.assign(inner, { out: context.out, background: true })
    found.push(statements(child.commands, inner))
  })
  return found
}

const asides = (flows: Flow[], context: Context): Flow[] => flows.map((flow) => wrap('aside', flow, context))

function command(node: Command, context: Context): Flow {
  // `out=$(…)` saves output as a log file would.
  const variable = node.name
    ? undefined
    : /^(\w+)=("?)\$\((?:(?!\$\()[^`)])*\)\2$/.exec(context.source.slice(node.pos, node.end))?.[1]
  const path = variable && temporaryFile(context.scope, node.pos)
  const inner = substitutions(node, context, path ? { kind: 'file', path, append: false } : undefined)
  const step = simpleCommand(node, context)
  if (path && context.scope.variables.get(variable)?.startsWith(UNKNOWN))
    assign(context.scope, variable, savedOutput(path))
  // An assignment alone has the status of its last substitution.
  const last = node.name ? undefined : inner.pop()
  if (last) Object.assign(step, { body: last, through: 'process' })
  return listOf([...asides(inner, context), step])
}

function chain(node: AndOr, context: Context): Flow {
  const parts: Flow[] = []
  let stopped: Scope | undefined
  node.commands.forEach((part, index) => {
    const before = parts.at(-1)
    const operator = node.operators[index - 1]
    if (stopped && operator !== node.operators[index - 2]) mergeScope(context.scope, stopped)
    const surelyRuns = !before || (operator === '&&' && before.type === 'step' && isReliable(before))
    if (!surelyRuns) {
      if (stopped) mergeScope(stopped, context.scope)
      else stopped = copyScope(context.scope)
    }
    parts.push(walk(part, context))
  })
  if (stopped) mergeScope(context.scope, stopped)
  return { type: 'chain', parts, operators: node.operators }
}

function pipeline(node: Pipeline, context: Context): Flow {
  const { pipefail, errexit } = context.scope
  const shared = context.pipeline ?? {}
  let feed: Extract<Sink, { kind: 'pipe' }> | undefined
  const parts = node.commands.map((stage, index) => {
    if (node.commands.length === 1) return walk(stage, context)
    const next = index < node.operators.length ? { kind: 'pipe' as const } : undefined
    const out = next ?? context.out
    const flow = walk(stage, {
      ...apart(context),
      pipeline: shared,
      out,
      err: node.operators[index] === '|&' ? out : context.err,
    })
    if (feed) feed.into = flow
    feed = next
    return flow
  })
  const whole: Flow = parts.length > 1 ? { type: 'pipe', parts, pipefail, errexit } : listOf(parts)
  return node.prefixes.reduce<Flow>(
    (flow, { type }) => (type === 'Negation' ? wrap('not', flow, context) : flow),
    whole,
  )
}

function branches(
  [first, ...rest]: readonly Pick<If, 'clause' | 'then'>[],
  otherwise: If['else'],
  context: Context,
): Flow {
  if (!first) return statements(otherwise?.commands ?? [], context)
  const test = statements(first.clause.commands, context)
  const other = apart(context)
  const flow: Flow = {
    type: 'if',
    parts: [test, statements(first.then.commands, context), branches(rest, otherwise, other)],
  }
  mergeScope(context.scope, other.scope)
  return flow
}

/** A loop over a few plain words is its body, once for each. */
function unrolled(node: For, context: Context): Flow | undefined {
  const { scope, project, source } = context
  const words = node.wordlist?.flatMap((word) => expandWord(word, scope, project)) ?? []
  const isPlain =
    words.every((word) => isKnown(word) && !/[*?[{]/.test(word)) && substitutions(node, context).length === 0
  if (
    !isPlain ||
    words.length === 0 ||
    words.length > UNROLLED_TURNS ||
    /\b(?:break|continue|for)\b/.test(source.slice(node.body.pos, node.body.end))
  )
    return undefined
  return listOf(
    words.map((word) => {
      assign(scope, node.name.value, word)
      return statements(node.body.commands, context)
    }),
  )
}

function loop(node: SyntaxNode, context: Context): Flow {
  if (node.type === 'For' || node.type === 'Select') context.scope.variables.set(node.name.value, UNKNOWN)
  const parts = asides(substitutions(node, context), context)
  const visit = (child: SyntaxNode): void => {
    if (child.type === 'CaseItem') return visit(child.body)
    if (child.type !== 'CompoundList') return
    const inner = {
      ...apart(context),
      doubt: context.doubt ?? reason('command-in-loop', { isCase: node.type === 'Case' }),
    }
    parts.push(statements(child.commands, inner))
    mergeScope(context.scope, inner.scope)
  }
  forEachChild(node, visit)
  return wrap('loop', listOf(parts), context)
}

function walk(node: PipelineNode | AndOr, context: Context): Flow {
  switch (node.type) {
    case 'Command':
      return command(node, context)
    case 'AndOr':
      return chain(node, context)
    case 'Pipeline':
      return pipeline(node, context)
    case 'If':
      return branches([node, ...node.elif], node.else, context)
    case 'BraceGroup':
      return statements(node.body.commands, context)
    case 'Subshell':
      return wrap('subshell', statements(node.body.commands, apart(context)), context)
    case 'Redirected': {
      const { out, err, opens, input } = redirect(node.redirects, context)
      const before = asides(
        node.redirects.flatMap((each) => substitutions(each, context)),
        context,
      )
      const flow = walk(node.command, { ...context, out, err })
      for (const step of stepsOf(flow))
        Object.assign(step, { opens: [...step.opens, ...opens], input: step.input ?? input })
      return listOf([...before, flow])
    }
    case 'Function':
      context.scope.functions.set(node.name.value, context.source.slice(node.body.pos, node.body.end))
      return newStep([':'], context)
    case 'TestCommand':
    case 'ArithmeticCommand':
      return listOf([
        ...asides(substitutions(node, context), context),
        newStep(['test', context.source.slice(node.pos, node.end)], context),
      ])
    case 'Coproc':
      context.scope.unsure ??= reason('line-starts-coprocess')
      return newStep(['coproc'], context)
    case 'For':
      return unrolled(node, context) ?? loop(node, context)
    default:
      return loop(node, context)
  }
}

function analyse(source: string, context: Context): Flow | undefined {
  if (source.length > CHECK_LIMITS.commandChars || context.depth > CHECK_LIMITS.nesting) return undefined
  try {
    const script = parse(source)
    return script.errors?.length
      ? undefined
      : statements(script.commands, { ...context, source, depth: context.depth + 1 })
  } catch (error) {
    // Past a limit, or brackets so deep that the stack overflows.
    if (error instanceof RangeError) return undefined
    throw error
  }
}

export interface Analysis {
  flow: Flow
  definitions: Definition[]
}

export const outermostContext = (source: string, project: Project, scope: Scope): Context => ({
  project,
  scope,
  source,
  depth: 0,
  background: false,
  tally: { steps: 0, chars: 0, definitions: [], created: new Set() },
  analyse,
  out: { kind: 'shown', stream: 'stdout' },
  err: { kind: 'shown', stream: 'stderr' },
})

/** Follows a line through `scope`, which it changes. Undefined if the line does not parse or is past the limits. */
export function analyseLine(source: string, project: Project, scope: Scope): Analysis | undefined {
  const context = outermostContext(source, project, scope)
  const flow = analyse(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), context)
  return flow && { flow, definitions: context.tally.definitions }
}
