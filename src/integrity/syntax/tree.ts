// A grammar's tree as plain objects, which cost far less to visit than nodes that live in WebAssembly.
import type { Tree, TreeCursor } from '@vscode/tree-sitter-wasm'
import type { Lines } from '../keys.ts'
import type { Grammar } from './grammars.ts'
import { KINDS, type Kind } from './kinds.ts'
import { Tokens, type Range, type Span } from './tokens.ts'

/** Loads the grammar if need be. */
export type Parse = (grammar: Grammar, text: string) => Promise<Tree>

/** A named node. Keywords, signs and comments are not among its children. */
export class Node {
  readonly file: SyntaxTree
  readonly parent: Node | undefined
  readonly children: Node[] = []
  readonly type: string
  readonly kind: Kind | undefined
  /** What it is to its parent, such as `condition`. */
  readonly field: string | undefined
  readonly start: number
  readonly end: number
  /** Its place among its parent's children, and among all nodes. */
  readonly position: number
  readonly index: number
  /** Its tokens. */
  from = 0
  to = 0

  constructor(file: SyntaxTree, parent: Node | undefined, cursor: TreeCursor, type: string, kind: Kind | undefined) {
    this.file = file
    this.parent = parent
    this.type = type
    this.kind = kind
    this.field = cursor.currentFieldName ?? undefined
    this.start = cursor.startIndex
    this.end = cursor.endIndex
    this.position = (parent?.children.push(this) ?? 1) - 1
    this.index = file.nodes.push(this) - 1
  }

  get range(): Range {
    return [this.from, this.to]
  }
  get lines(): Lines {
    return [this.file.lineAt(this.start), this.file.lineAt(Math.max(this.start, this.end - 1))]
  }
  /** Its beginning without spaces, each string as a lone quote: `t.Skip(")`. */
  get code(): string {
    return this.file.tokens.text(this.from, this.to, false)
  }
  /** The same with what the strings hold, as a name. */
  get text(): string {
    return this.file.tokens.text(this.from, this.to)
  }
  get hash(): string {
    return this.file.tokens.hash(this.from, this.to)
  }
  get conditionHash(): string {
    return this.file.tokens.conditionHash(this.from, this.to)
  }
  get previous(): Node | undefined {
    return this.parent?.children[this.position - 1]
  }
  get next(): Node | undefined {
    return this.parent?.children[this.position + 1]
  }
  /** Of a call. */
  get arguments(): Node[] {
    return this.child('arguments')?.children ?? []
  }

  /** The child in a field. */
  get(field: string): Node | undefined {
    return this.children.find((child) => child.field === field)
  }
  child(typeOrKind: string): Node | undefined {
    return this.children.find(({ type, kind }) => type === typeOrKind || kind === typeOrKind)
  }
  contains(other: Node): boolean {
    return this.start <= other.start && other.end <= this.end && this.index <= other.index
  }
  /** Itself and all below it, in the order of the text. */
  descendants(): Node[] {
    let last = this.children.at(-1)
    while (last?.children.length) last = last.children.at(-1)
    return this.file.nodes.slice(this.index, (last ?? this).index + 1)
  }
  /** The nearest ancestor of a type or kind. */
  within(typeOrKind: string): Node | undefined {
    let node = this.parent
    while (node && node.type !== typeOrKind && node.kind !== typeOrKind) node = node.parent
    return node
  }
}

const QUOTED = /^([\w$@]*)(#*)("{3,}(?=[^]*""")|'''|["'`])/
/** A prefix that belongs to the quotes: Rust's and C++'s raw strings, and C#'s verbatim ones. */
const RAW_PREFIX: Partial<Record<Grammar, RegExp>> = { rust: /r$/, cpp: /R$/, 'c-sharp': /@/ }

function quotedSpan({ start, end, type }: Node, text: string, grammar: Grammar): Span {
  const whole = text.slice(start, end)
  if (type === 'regex' && whole[0] === '/') {
    const closer = whole.lastIndexOf('/')
    return { start, end: start + closer + 1, content: whole.slice(0, closer) }
  }
  if (type === 'heredoc_body') return { start, end }
  if (grammar === 'rust' && type === 'char_literal')
    return { start: start + whole.indexOf("'"), end, content: whole.replace(/^b/, '') }
  const [opener, prefix = '', hashes = '', quote = ''] = QUOTED.exec(whole) ?? []
  if (!opener)
    return { start, end, content: whole.replace(/^%[a-zA-Z]?[^]|^<<<.*\n/, '').replace(/\n\s*\w+$|[^\w\s][a-z]*$/, '') }
  const content = whole.slice(opener.length, whole.length - quote.length - hashes.length)
  if (grammar === 'cpp' && type === 'raw_string_literal')
    return { start, end, content: content.slice(content.indexOf('(') + 1, content.lastIndexOf(')')) }
  const isPartOfQuotes = quote.length > 1 || RAW_PREFIX[grammar]?.test(prefix)
  return { start: isPartOfQuotes ? start : start + prefix.length, end, content }
}

/** A template is strings with code between them. */
function templateSpans(template: Node, text: string): Span[] {
  const holes = template.children.filter(({ type }) => type === 'template_substitution')
  const starts = [template.start, ...holes.map(({ end }) => end - 1)]
  return starts.map((start, n) => {
    const contentEnd = holes[n]?.start ?? template.end - 1
    return { start, end: contentEnd + (holes[n] ? 2 : 1), content: text.slice(start + 1, contentEnd) }
  })
}

export class SyntaxTree {
  readonly text: string
  /** In the order of the text, so the root is first. */
  readonly nodes: Node[] = []
  readonly comments: Span[] = []
  /** What the grammar could not read, or found missing. */
  readonly errors: Span[] = []
  /** Its strings and comments. */
  readonly spans: Span[]
  readonly tokens: Tokens
  readonly #lineStarts: number[]

  constructor(text: string, grammar: Grammar, tree: Tree, ownKinds: Record<string, Kind> = {}) {
    this.text = text
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
    this.#copy(tree, new Map([...KINDS, ...Object.entries(ownKinds)]))
    const strings = this.nodes.flatMap((node) => {
      if (node.kind !== 'string') return []
      return node.type === 'template_string' ? templateSpans(node, text) : quotedSpan(node, text, grammar)
    })
    this.spans = [...strings, ...this.comments].sort((a, b) => a.start - b.start)
    this.tokens = new Tokens(text, this.spans)
    for (const node of this.nodes) {
      node.from = this.tokens.indexAt(node.start)
      node.to = this.tokens.indexAt(node.end)
    }
  }

  get root(): Node {
    return this.nodes[0]!
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.#lineStarts.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (this.#lineStarts[middle]! <= offset) low = middle + 1
      else high = middle
    }
    return low
  }

  /** Without recursion, since generated code nests deeply. */
  #copy(tree: Tree, kinds: ReadonlyMap<string, Kind>): void {
    const cursor = tree.walk()
    const isBroken = tree.rootNode.hasError
    const parents: (Node | undefined)[] = []
    walk: for (;;) {
      const type = cursor.nodeType
      const isNamed = cursor.nodeIsNamed
      const kind = isNamed ? kinds.get(type) : undefined
      if (isBroken && (type === 'ERROR' || cursor.nodeIsMissing))
        this.errors.push({ start: cursor.startIndex, end: cursor.endIndex })
      if (kind === 'comment') this.comments.push({ start: cursor.startIndex, end: cursor.endIndex })
      const node = isNamed && kind !== 'comment' ? new Node(this, parents.at(-1), cursor, type, kind) : undefined
      if (node && (kind !== 'string' || type === 'template_string') && cursor.gotoFirstChild()) {
        parents.push(node)
        continue
      }
      while (!cursor.gotoNextSibling()) {
        if (!cursor.gotoParent()) break walk
        parents.pop()
      }
    }
    cursor.delete()
    tree.delete()
  }
}
