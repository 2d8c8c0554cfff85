import { digest } from '../hash.ts'
import type { Declaration, Language, Scope } from '../outline.ts'
import { assignedName, calleeOf, functionName, statementsOf } from '../syntax/shapes.ts'
import type { Span } from '../syntax/tokens.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'

const SKIPS = /^(?:[tfbs]|tt|tb|suite|[\w.]+\.T\(\))\.Skip(?:f|Now)?$/

const holdsRows = (literal: Node): boolean =>
  literal.get('body')?.children.every(({ code }) => code.startsWith('{')) ?? false

/** Such as `cases := []struct{…}{…}`. */
function assignedTable(statement: Node): Node[] {
  const holder = statement.child('range_clause') ?? statement.child('var_spec') ?? statement
  const value = holder.get('right') ?? holder.get('value')
  const literal = value?.type === 'expression_list' ? value.children[0] : value
  if (literal?.type !== 'composite_literal') return []
  const isNamed = /^(?:tests?|\w*[cC]ases|tcs|tt|table)$/.test(assignedName(holder))
  const isTable = holder.type === 'range_clause' || isNamed || literal.get('type')?.child('struct_type')
  return isTable && (/^(?:\[\]|map\[)/.test(literal.code) || holdsRows(literal)) ? [literal] : []
}

/** Such as `checks{…}.run(t)` or `run(t, []check{…})`. What follows a value under test may be the expected one. */
function tableHandedOver(statement: Node): Node[] {
  const call = [statement, ...statement.children].find(({ kind }) => kind === 'call')
  if (call?.arguments[0]?.code !== 't' || /^(?:assert|require)\./.test(calleeOf(call))) return []
  const [, ...rest] = call.arguments
  const literal = rest.length === 0 ? call.children[0]?.get('operand') : rest[0]
  return rest.length <= 1 && literal?.type === 'composite_literal' && holdsRows(literal) ? [literal] : []
}

/** The rows of the tables that a test's own statements spell out. */
function tableRows(body: Node): number | undefined {
  const tables = statementsOf(body)
    .flatMap((statement) => [...assignedTable(statement), ...tableHandedOver(statement)])
    .flatMap((literal) => literal.get('body') ?? [])
  return tables.length > 0 ? tables.reduce((rows, table) => rows + table.children.length, 0) : undefined
}

function commentsIn({ comments, text }: SyntaxTree, { start, end }: Span): string {
  return comments
    .filter((comment) => comment.start >= start && comment.end <= end)
    .map((comment) => text.slice(comment.start, comment.end))
    .join('\n')
}

const test = (title: string, body: Node | undefined): Declaration | undefined =>
  body && { title, isTest: true, body, cases: tableRows(body) }

function declare(node: Node, outer: Scope): Declaration | undefined {
  if (node.kind === 'call') {
    const [title, callback] = outer.inTest && calleeOf(node).endsWith('.Run') ? node.arguments : []
    return title?.kind === 'string' && callback?.kind === 'function'
      ? test(title.text, callback.get('body'))
      : undefined
  }
  const name = node.kind === 'function' ? (node.get('name')?.code ?? '') : ''
  // An example runs only if a comment states its output.
  const output =
    name.startsWith('Example') && /\/[/*]\s*(?:unordered )?output:[^]*/i.exec(commentsIn(node.file, node))?.[0]
  if (output) return { title: name, isTest: true, body: node.get('body'), expects: [digest(output)] }
  return /^(?:Test(?!Main$)|Fuzz)(?![a-z])/.test(name) ? test(name, node.get('body')) : undefined
}

/** `TestMain` and `init` can end the run with success, or never start it. */
function endsTheRun(fn: Node): boolean {
  const name = functionName(fn)
  if (name !== 'TestMain' && name !== 'init') return false
  const calls = fn.descendants().filter(({ kind }) => kind === 'call')
  const handsOn = calls.some(
    (call) => calleeOf(call).endsWith('.Run') || call.arguments.some(({ code }) => code === 'm'),
  )
  return calls.some(({ code }) => code === 'os.Exit(0)') || (name === 'TestMain' && !handsOn)
}

export const go: Language = {
  rules(file) {
    const parameters = file.nodes.filter(
      (node) => node.type === 'parameter_declaration' && /^\w+?\*?testing\./.test(node.code),
    )
    const handles = new Set(parameters.map((parameter) => parameter.get('name')?.code))
    return {
      declare,
      skip(node, scope) {
        if (node.kind !== 'call') return undefined
        const callee = calleeOf(node)
        if (SKIPS.test(callee) || handles.has(/^(\w+)\.Skip\w*$/.exec(callee)?.[1] ?? '')) return {}
        if (node.code === 'os.Exit(0)') return { exits: true }
        return scope.inTest && /^skip(?:If|Unless|On|In|Without)\w*$/i.test(callee)
          ? { condition: node.children[0]!.hash }
          : undefined
      },
      finish(outline) {
        const header = commentsIn(file, { start: 0, end: file.root.child('package_clause')?.start ?? 0 })
        const constraint = /^\/\/go:build (.*)/m.exec(header) ?? /^\/\/ ?\+build (.*)/m.exec(header)
        if (constraint) outline.file.conditions.push(digest(constraint[1]!.replace(/\s/g, '')))
        return { stops: file.root.children.filter(endsTheRun).map((fn) => functionName(fn)!) }
      },
    }
  },
}
