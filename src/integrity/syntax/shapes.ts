// Questions about code that have the same answer in every language.
import type { Node } from './tree.ts'

const WRAPPER =
  /^(?:parenthesized_expression|as_expression|satisfies_expression|non_null_expression|literal_element|argument|value_argument|array_element_initializer|reference_expression|expression_list|expression_statement)$/

/** The expression inside brackets, casts and the like. */
export function unwrapped(node: Node): Node {
  let inner = node
  while (WRAPPER.test(inner.type) && inner.children[0]) inner = inner.children[0]
  return inner.type === 'composite_literal' ? (inner.get('body') ?? inner) : inner
}

export function statementsOf(block: Node): Node[] {
  const [only] = block.children
  return only?.type === 'statement_list' ? only.children : block.children
}

/** What a call calls, as `assert.equal`. */
export function calleeOf(call: Node): string {
  const end = call.children.find(
    ({ kind, type }) => kind === 'arguments' || kind === 'function' || type === 'token_tree',
  )
  return call.file.tokens.text(call.from, end?.from ?? call.to, false)
}

export const assignedName = (assignment: Node): string =>
  (
    assignment.child('variable_declaration')?.children[0] ??
    assignment.children.find(({ type }) => !/modifier|specifier/.test(type))
  )?.code ?? ''

export function assignedValue(assignment: Node): Node | undefined {
  const value = assignment.get('value') ?? assignment.get('right') ?? assignment.children.slice(1).at(-1)
  return value && !/type/.test(value.field ?? '') ? unwrapped(value) : undefined
}

const assignmentsByFile = new WeakMap<object, Map<string, Node[]>>()

/** The list that an expression spells out, or that was last assigned to its name. */
export function listOf(expression: Node | undefined): Node | undefined {
  const node = expression && unwrapped(expression)
  if (!node || node.kind === 'list') return node
  if (node.children.length > 0 && node.type !== 'variable_name') return undefined
  const { file } = node
  if (!assignmentsByFile.has(file))
    assignmentsByFile.set(
      file,
      Map.groupBy(
        file.nodes.filter(({ kind }) => kind === 'assignment'),
        assignedName,
      ),
    )
  const assignment = assignmentsByFile
    .get(file)!
    .get(node.code)
    ?.findLast(({ end }) => end <= node.start)
  const value = assignment && assignedValue(assignment)
  return value?.kind === 'list' ? value : undefined
}

/** Undefined unless every row is spelled out. */
export const countRows = (list: Node | undefined): number | undefined =>
  list?.children.some(({ type }) => /spread|splat/.test(type)) ? undefined : list?.children.length

/** What a loop or a `forEach` goes through. */
export function iteratedBy(node: Node): Node | undefined {
  if (node.kind === 'loop') {
    const header = node.child('range_clause') ?? node
    return (
      header.get('right') ?? header.get('value') ?? (node.type === 'foreach_statement' ? node.children[0] : undefined)
    )
  }
  if (node.kind !== 'call') return undefined
  const callee = node.get('function')
  if (callee?.get('property')?.code === 'forEach') return callee.get('object')
  return node.get('method')?.code === 'each' ? node.get('receiver') : undefined
}

/** The tokens that say when a branch or a handler runs, such as `if (!ci)`. */
export function headerOf(branch: Node): [from: number, to: number] {
  if (branch.type.endsWith('_modifier')) return [branch.children[0]!.to, branch.to]
  const condition = branch.get('condition') ?? (branch.type === 'preproc_ifdef' ? branch.get('name') : undefined)
  const body = branch.get('consequence') ?? (condition ? undefined : branch.child('block'))
  return [branch.from, body?.from ?? (condition ?? branch.children[0] ?? branch).to]
}

export interface Guard {
  node: Node
  hash: string
  /** The code is in its `else`. */
  otherwise: boolean
}

function guardAround(child: Node, parent: Node): Guard | undefined {
  const { tokens } = child.file
  if (child.field === 'right' && /^(?:&&|\|\||and|or)$/.test(tokens.at(child.from - 1)))
    return { node: parent, hash: tokens.conditionHash(parent.from, child.from), otherwise: false }
  const isBranch = parent.kind === 'if' || parent.kind === 'catch' || parent.kind === 'case'
  if (!isBranch || child.field === 'condition' || child.field === 'initializer') return undefined
  const otherwise = child.field === 'alternative'
  // An `elif` has a condition of its own.
  if (otherwise && child.kind === 'if') return undefined
  return { node: parent, hash: tokens.conditionHash(...headerOf(parent)), otherwise }
}

/** The conditions under which a node runs once `top` does, innermost first. */
export function guardsOf(node: Node, top: Node): Guard[] {
  const guards: Guard[] = []
  for (let child = node; child !== top && child.parent; child = child.parent) {
    const guard = guardAround(child, child.parent)
    if (guard) guards.push(guard)
  }
  return guards
}

export const isNeverTrue = (branch: Node): boolean =>
  branch.kind === 'if' && /^\(?(?:false|False|0|nil)(?:\)?$|&&)/.test(branch.get('condition')?.code ?? '')

/** The name of a function, also where it is assigned to one. */
export function functionName(fn: Node): string | undefined {
  const own = fn.get('name') ?? fn.get('declarator')?.get('declarator')
  if (own) return own.file.text.slice(own.start, own.end).replaceAll('`', '')
  return fn.parent?.kind === 'assignment' ? assignedName(fn.parent) : undefined
}
