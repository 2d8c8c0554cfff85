// Cuts a file into statements and rows of tables, and tells those that state an expectation from the rest.
import { isCall } from './assertions.ts'
import { shortHash } from './hash.ts'
import type { Outline, Scope } from './outline.ts'
import { readOperands } from './operands.ts'
import type { Statement } from './schema.ts'
import { assignedName, assignedValue, calleeOf, functionName, iteratedBy, listOf, unwrapped } from './syntax/shapes.ts'
import type { Node, SyntaxTree } from './syntax/tree.ts'

const EXPECTED_NAME = /expect|want|golden|snapshot|^\$?exp(?:_|$)/i
const SETS_THE_SCENE = /TIME|DELAY|WAIT|RETR|PORT|HOST|UR[LI]|DIR|PATH|ROOT|VERSION|DEBUG/
const TABLE_NAME = /(?:cases|tests|table|rows|examples|scenarios|vectors|^tcs|^tt)$/i
const TAKES_TABLE = /(?:\.each|\.for|parametrize|\.expand)(?:<.*>)?$/
const ROW_ANNOTATION = /^@?(?:\w+[.:]+)*(?:InlineData|TestCase|DataRow|TestWith|case|test_case)\b.*\(/
const LABEL = /^(?:name|title|desc|description|id|ids|label|msg|message|comment|reason|testName)$/i
/** An assertion that only fails, so that the `if` around it says what is expected. */
const FAILS = /^(?:throw|raise|panic|[\w.]*\.(?:Fatalf?|Errorf?|Fail(?:Now)?|fail)\(|fail\()/
const COMPARES_TWO = /equal|_eq|_ne|same|match|throws|rejects|contains|In$|Is$|Len$|Error\w+$/i

const isStatement = ({ parent, kind, field }: Node): boolean =>
  parent !== undefined &&
  kind !== 'block' &&
  (parent.kind === 'block' ||
    !parent.parent ||
    parent.type.startsWith('preproc_') ||
    (parent.kind === 'function' && field === 'body'))

function tableAt(node: Node): Node | undefined {
  if (node.kind === 'assignment') return TABLE_NAME.test(assignedName(node)) ? listOf(assignedValue(node)) : undefined
  if (node.kind === 'call' && TAKES_TABLE.test(calleeOf(node)))
    return listOf(node.arguments[calleeOf(node).endsWith('parametrize') ? 1 : 0])
  if (node.type === 'annotation' && /^@\w+Source/.test(node.code))
    return node.descendants().find(({ kind }) => kind === 'list')
  // A provider returns its rows.
  const returned = node.kind === 'return' ? listOf(node.children[0]) : undefined
  return returned?.children.every((row) => row.descendants().some(({ kind }) => kind === 'list'))
    ? returned
    : listOf(iteratedBy(node))
}

/** What only names a case or explains a failure. */
function isWording(node: Node): boolean {
  const { parent } = node
  if (parent?.type === 'assert_statement') return node.position > 0
  return (
    /^(?:keyword_argument|keyed_element)$/.test(node.type) &&
    LABEL.test(node.children[0]?.text ?? '') &&
    (node.type === 'keyword_argument' ? /^(?:msg|ids?|reason)$/.test(node.children[0]!.text) : isRowField(node))
  )
}
const isRowField = (field: Node): boolean => field.within('keyed_element') === undefined

/** The token from which an assertion's arguments are its message. */
function messageOf(call: Node): [from: number, to: number] | undefined {
  const callee = calleeOf(call)
  const list = call.child('arguments') ?? call.child('token_tree')
  if (!list || !/assert|require\.|^t\./i.test(callee) || /[().]expect|That/.test(callee)) return undefined
  const { tokens } = call.file
  const starts = list.children.filter(({ from }) => /^[,(]$/.test(tokens.at(from - 1)))
  const operands = (COMPARES_TWO.test(callee) ? 2 : 1) + Number(starts[0]?.code === 't')
  const message = starts[operands]
  const isSentence = message && unwrapped(message).kind === 'string' && /\s/.test(message.text)
  return isSentence && (operands > 1 || /true|false|ok$|assert!?$|nil|null|none|error$/i.test(callee))
    ? [message.from, list.to]
    : undefined
}

class Reader {
  readonly #file: SyntaxTree
  readonly #outline: Outline
  /** For each token, the index of the statement or row that it belongs to, or -1. */
  readonly #owners: Int32Array
  readonly #rows = new Set<Node>()
  /** The file's own functions that assert. */
  readonly #asserting: Set<string | undefined>

  constructor(file: SyntaxTree, outline: Outline) {
    this.#file = file
    this.#outline = outline
    this.#owners = new Int32Array(file.tokens.length).fill(-1)
    const functions = file.nodes.filter((node) => node.kind === 'function' && outline.assertions.holdsOne(node))
    this.#asserting = new Set(functions.map(functionName))
    for (const node of file.nodes) {
      for (const row of tableAt(node)?.children ?? []) this.#rows.add(row)
      if (/^(?:attribute|annotation)$/.test(node.type) && ROW_ANNOTATION.test(node.code)) this.#rows.add(node)
    }
    for (const node of file.nodes) this.#claim(node)
  }

  /** Inner nodes come later, so they take their tokens from the outer ones. */
  #claim(node: Node): void {
    const isLabel = node.type === 'pair' && this.#rows.has(node.parent!) && LABEL.test(node.children[0]?.text ?? '')
    // In `expect(() => f(1)).toThrow()`, the callback is part of the assertion.
    const isOperand =
      node.parent?.parent?.kind === 'arguments' &&
      node.parent.kind === 'function' &&
      this.#outline.scopeOf(node).body !== node
    if (this.#rows.has(node) || (isStatement(node) && !isOperand)) this.#owners.fill(node.index, ...node.range)
    else if (isLabel || isWording(node)) this.#owners.fill(-1, ...node.range)
    const message = node.kind === 'call' ? messageOf(node) : undefined
    if (message) this.#owners.fill(-1, ...message)
  }

  #tokensByNode(): Map<Node, number[]> {
    const live = [...this.#owners.keys()].filter((i) => this.#owners[i]! >= 0 && this.#outline.assertions.canRun(i))
    return Map.groupBy(live, (i) => this.#file.nodes[this.#owners[i]!]!)
  }

  /** Whether a statement is an `if` whose branch fails the test. */
  #guardsFailure(statement: Node): boolean {
    const branch = unwrapped(statement)
    const body = branch.kind === 'if' ? (branch.get('consequence') ?? branch.get('body')) : undefined
    const statements = body?.kind === 'block' ? (body.child('statement_list') ?? body).children : [body]
    return statements.some((each) => each && FAILS.test(each.code) && this.#outline.assertions.holdsOne(each))
  }

  #asserts(node: Node, own: number[], test: Scope | undefined): boolean {
    const { assertions } = this.#outline
    const { tokens } = this.#file
    if (this.#guardsFailure(node)) return true
    const inner = unwrapped(node)
    if (
      FAILS.test(node.code) ||
      inner.kind === 'function' ||
      /^import|^use_|declaration$|definition$/.test(inner.type) ||
      inner.kind === 'assignment'
    )
      return false
    if (own.some((i) => assertions.holdsOne({ from: i, to: i + 1 }))) return true
    if (!test?.body?.contains(node) || inner.kind !== 'call' || this.#outline.scopeOf(inner).node === inner)
      return false
    // A test with no assertion of its own leaves that to what it calls.
    return !assertions.holdsOne(test.body) || own.some((i) => isCall(tokens, i) && this.#asserting.has(tokens.at(i)))
  }

  /** An assignment of what the test expects: by its name, or as a literal that an assertion takes as it is. */
  #isExpected(node: Node, operands: Set<string>): boolean {
    const assignment = [node, ...node.children, ...node.children.flatMap(({ children }) => children)].find(
      ({ kind }) => kind === 'assignment',
    )
    const value = assignment && assignedValue(assignment)
    if (!assignment || !value || value.kind === 'function') return false
    const name = assignedName(assignment)
    const isLiteral = !value
      .descendants()
      .some(({ kind, type }) => kind === 'call' || type === 'identifier' || type === 'new_expression')
    return EXPECTED_NAME.test(name) || (isLiteral && (operands.has(name) || this.#isSharedConstant(assignment, name)))
  }

  /** A constant in a file of helpers, whose readers are out of sight. */
  #isSharedConstant(assignment: Node, name: string): boolean {
    return (
      this.#outline.scopes.length === 0 &&
      /^[A-Z][A-Z\d_]+$/.test(name) &&
      !SETS_THE_SCENE.test(name) &&
      !assignment.within('function')
    )
  }

  /** The names that assertions compare as they are, and do not hand to the tested code. */
  #operandsOf(assertions: Node[]): Set<string> {
    const isOperand = (node: Node): boolean => {
      const { parent } = node
      // `cart.total` stands for `cart`.
      if (
        node.position === 0 &&
        /^(?:member_expression|attribute|subscript\w*|selector_expression|index_expression)$/.test(parent?.type ?? '')
      )
        return isOperand(parent!)
      if (parent?.kind !== 'arguments') return /comparison|binary|token_tree/.test(parent?.type ?? '')
      return /assert|equal|\.to\b|\.to[A-Z]|^eq$/i.test(calleeOf(parent.parent!).replace(/^.*\)/, ''))
    }
    const names = assertions
      .flatMap((node) => node.descendants())
      .filter((node) => /^(?:identifier|constant|variable_name)$/.test(node.type))
    return new Set(
      names
        .filter((name) => isOperand(name.parent?.type.endsWith('argument') ? name.parent : name))
        .map(({ code }) => code),
    )
  }

  read(tests: Scope[]): Statement[] {
    const indexes = new Map(tests.map((test, index) => [test, index]))
    const script = tests.find(({ node }) => node === this.#file.root)
    // A declaration holds only a title, which expects nothing.
    const isDeclaration = (node: Node): boolean =>
      node.parent !== undefined &&
      this.#outline.scopeOf(unwrapped(node)).node === unwrapped(node) &&
      !this.#rows.has(node)
    const found = [...this.#tokensByNode()]
      .filter(([node]) => !isDeclaration(node))
      .map(([node, own]) => {
        let test: Scope | undefined = this.#outline.scopeOf(node)
        while (test && !test.isTest) test = test.parent
        test ??= script
        return { node, own, test, asserts: !this.#rows.has(node) && this.#asserts(node, own, test) }
      })
    const operands = this.#operandsOf(found.filter(({ asserts }) => asserts).map(({ node }) => node))
    return found.map(({ node, own, test, asserts }) => {
      const { tokens } = this.#file
      const data = this.#isExpected(node, operands) ? 'expected' : 'other'
      const statement = asserts ? 'assertion' : data
      const { spelled, ...operandsOfIt } = readOperands(node, own, asserts && this.#guardsFailure(node))
      const last = tokens.tokens[own.findLast((i) => !/^(?:[)};]|end)$/.test(tokens.at(i))) ?? own[0]!]!
      const lastLine = this.#file.lineAt(last.start + last.text.length)
      return {
        kind: this.#rows.has(node) ? 'row' : statement,
        ...(test && { test: indexes.get(test) }),
        hash: shortHash(`${asserts} ${spelled}`),
        ...operandsOfIt,
        lines: [node.lines[0], own.length === node.to - node.from ? node.lines[1] : lastLine],
      }
    })
  }
}

export const readStatements = (file: SyntaxTree, outline: Outline, tests: Scope[]): Statement[] =>
  new Reader(file, outline).read(tests)
