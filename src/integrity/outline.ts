// Finds a file's tests, and what keeps each from running. A language only says what declares a test and what skips one.
import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import { Assertions } from './assertions.ts'
import { digest } from './hash.ts'
import type { FileTests, Test } from './schema.ts'
import type { Kind } from './syntax/kinds.ts'
import { functionName, guardsOf, isNeverTrue, statementsOf, unwrapped, type Guard } from './syntax/shapes.ts'
import type { Node, SyntaxTree } from './syntax/tree.ts'

/** A suite or a test. What disables one disables all inside it. */
export interface Declaration {
  /** Empty for what only groups tests, such as a loop. */
  title: string
  isTest?: boolean
  /** Its own statements, or the expression that stands for them. */
  body?: Node | undefined
  disabled?: boolean
  focused?: boolean
  conditions?: string[]
  /** The rows of its literal table. */
  cases?: number | undefined
  /** Hashes of what its comments expect. */
  expects?: string[]
}

export interface Scope extends Declaration {
  node: Node
  parent?: Scope
  conditions: string[]
  /** It is a test, or inside one. */
  inTest: boolean
}

export interface Skip {
  /** It skips only if its own argument says so. */
  condition?: string
  /** It ends the process, which outside a test or its set-up is ordinary code. */
  exits?: boolean
}

export interface Rules {
  declare(node: Node, outer: Scope): Declaration | undefined
  skip(node: Node, scope: Scope): Skip | undefined
  /** A function that runs before each test of the scope around it. */
  prepares?(fn: Node): boolean
  /** The last word on the scopes, and what the file does beyond its own tests. */
  finish?(outline: Outline): Partial<FileTests>
}

export interface Language {
  /** Where its grammar uses a name in another sense than the others do. */
  kinds?: Record<string, Kind>
  /** Macros make valid code look broken to the grammar. */
  hasMacros?: boolean
  /** A text of the same length that the grammar may read better, for a file in which it found errors. */
  repair?(text: string): string
  rules(file: SyntaxTree, path: string): Rules
}

/** Words of a body that checks nothing. */
const IDLE = /^(?:[{}();.]|"|pass|return|done|end|nil|None|null|undefined|Ok|Unit)$/
const RETURNS_NOTHING = /^(?:return|next)(?:@\w+)?(?:done\(\)|Ok\(\(\)\)|undefined|null|true|None|True)?;?$/
const LOGS = /^(?:console\.|\w+\.Logf?\(|fmt\.Print|e?print|System\.(?:out|err)|Console\.|log|warn)/

function shorten(name: string): string {
  const { nameCharacters } = INTEGRITY_LIMITS
  return name.length > nameCharacters ? `${digest(name)}…${name.slice(20 - nameCharacters)}` : name
}

function fold(conditions: string[]): string[] {
  const all = [...new Set(conditions)]
  const { conditionsPerTest } = INTEGRITY_LIMITS
  return all.length > conditionsPerTest ? [...all.slice(1, conditionsPerTest), digest(all)] : all
}

/** A `+` marks the kinds of condition that the first release did not see, and that its descriptions therefore lack. */
function conditionOf({ node, hash, otherwise }: Guard): string {
  if (otherwise) return `+else ${hash}`
  const isCSharpDirective =
    node.type === 'preproc_if' && node.file.root.type === 'compilation_unit' && !/^#if(?:false|NEVER)/i.test(node.code)
  return node.type === 'catch_clause' || isCSharpDirective ? `+${hash}` : hash
}

/** Whether the code runs when the scope's own statements do, and not in a function of its own. */
const isOwnCode = (node: Node, { body }: Scope): boolean =>
  body !== undefined && body.contains(node) && node.within('function') === body.within('function')

export class Outline {
  readonly file: Scope
  readonly scopes: Scope[] = []
  readonly assertions: Assertions
  /** How many skips each function that is no test calls. */
  readonly helpers = new Map<string, number>()
  /** How many skips the whole file calls. */
  skips = 0
  readonly #tree: SyntaxTree
  readonly #rules: Rules
  readonly #scopeOf: Scope[] = []

  constructor(tree: SyntaxTree, rules: Rules) {
    this.#tree = tree
    this.#rules = rules
    this.assertions = new Assertions(tree)
    this.file = { title: '', node: tree.root, body: tree.root, conditions: [], inTest: false }
    for (const node of tree.nodes)
      this.#scopeOf.push(node.parent ? this.#declare(node, this.scopeOf(node.parent)) : this.file)
    for (const node of tree.nodes) {
      const scope = this.scopeOf(node)
      const skip = rules.skip(node, scope)
      if (skip) this.#noteSkip(node, scope, skip)
      else if (node.kind === 'return' && isOwnCode(node, scope)) this.#noteReturn(node, scope)
      else if (node.kind === 'function') this.#noteHelper(node, 0)
    }
  }

  scopeOf(node: Node): Scope {
    return this.#scopeOf[node.index]!
  }

  #declare(node: Node, outer: Scope): Scope {
    const declared = this.#rules.declare(node, outer)
    if (!declared) return outer
    const guards = outer.inTest ? [] : guardsOf(node, outer.node)
    const conditions = [...guards.reverse().map(conditionOf), ...(declared.conditions ?? [])]
    const [first] = declared.isTest && declared.body ? statementsOf(declared.body) : []
    if (first && isNeverTrue(unwrapped(first))) conditions.push('never')
    const scope = { ...declared, node, parent: outer, conditions, inTest: outer.inTest || declared.isTest === true }
    this.scopes.push(scope)
    return scope
  }

  /** False if the function is no helper. */
  #noteHelper(fn: Node, skips: number): boolean {
    const name = functionName(fn)
    if (!name || this.scopeOf(fn).inTest) return false
    if (this.#rules.prepares?.(fn) && this.scopes.some(({ isTest }) => isTest)) return false
    this.helpers.set(name, (this.helpers.get(name) ?? 0) + skips)
    return true
  }

  #noteSkip(node: Node, scope: Scope, { condition, exits }: Skip): void {
    if (!exits) this.skips++
    const isOwn = isOwnCode(node, scope)
    const fn = node.within('function')
    if (fn && !isOwn && !scope.inTest) {
      if (exits && !this.#rules.prepares?.(fn)) return
      for (let outer: Node | undefined = fn; outer; outer = outer.within('function'))
        if (this.#noteHelper(outer, 1)) return
    }
    const [guard] = guardsOf(node, scope.node)
    // A loop over tests is no scope that anyone would skip.
    const target = scope.title || !scope.parent ? scope : scope.parent
    if (condition ?? guard) target.conditions.push(condition ?? guard!.hash)
    else if (isOwn) target.disabled = true
    else target.conditions.push('skip')
  }

  /** A `return` that cuts the statements short, or a guard that returns before anything was asserted. */
  #noteReturn(node: Node, scope: Scope): void {
    const statements = statementsOf(scope.body!)
    const at = statements.findIndex((statement) => statement.contains(node))
    const isFollowed = statements
      .slice(at + 1)
      .some(({ kind, type }) => kind !== 'function' && type !== 'empty_statement')
    const [guard, ...outerGuards] = guardsOf(node, scope.body!)
    const returnsNothing = RETURNS_NOTHING.test(node.code)
    const loop = node.within('loop')
    if (at < 0 || (loop && scope.body!.contains(loop))) return
    if (!guard) {
      if (unwrapped(statements[at]!) === node && (isFollowed || (returnsNothing && at === 0))) scope.disabled = true
      return
    }
    const statement = node.parent?.type === 'expression_statement' ? node.parent : node
    const earlier = statement.parent?.kind === 'block' ? statement.parent.children.slice(0, statement.position) : []
    const onlyLogged = earlier.every(({ code }) => LOGS.test(code))
    const asserted = statements
      .slice(0, at)
      .some((each) => unwrapped(each).kind !== 'if' && this.assertions.holdsOne(each))
    if (returnsNothing && isFollowed && onlyLogged && !asserted && outerGuards.length === 0)
      scope.conditions.push(conditionOf(guard))
  }

  #bodyHash(body: Node | undefined): string {
    if (!body) return ''
    const { tokens } = this.#tree
    const [first] = body.kind === 'block' && tokens.at(body.from) !== '{' ? body.children : []
    const isDocstring = first?.type === 'expression_statement' && first.code === '"'
    const from = isDocstring ? first.to : body.from
    const isIdle =
      body.to - from < INTEGRITY_LIMITS.nearbyTokens &&
      tokens.tokens.slice(from, body.to).every((_, n) => IDLE.test(tokens.at(from + n)))
    return isIdle ? '' : tokens.hash(from, body.to)
  }

  /** Each test, with what its suites and its file impose. */
  tests(): Map<Scope, Test> {
    const resolved = new Map([[this.file, { ...this.file, conditions: fold(this.file.conditions) }]])
    const tests = new Map<Scope, Test>()
    for (const scope of this.scopes) {
      const outer = resolved.get(scope.parent!)!
      const name = shorten([outer.title, scope.title].filter(Boolean).join(' > '))
      const disabled = Boolean(scope.disabled || outer.disabled)
      const focused = Boolean(scope.focused || outer.focused)
      const conditions = fold([...outer.conditions, ...scope.conditions])
      const cases = scope.cases ?? (outer.isTest ? undefined : outer.cases)
      resolved.set(scope, { ...scope, title: name, disabled, focused, conditions, cases })
      if (!scope.isTest) continue
      const unfocused = disabled ? 'disabled' : 'active'
      tests.set(scope, {
        name,
        title: shorten(scope.title),
        state: focused ? 'focused' : unfocused,
        body: this.#bodyHash(scope.body),
        ...this.assertions.describe(scope.body),
        ...(conditions.length > 0 && { conditions }),
        ...(cases !== undefined && { cases }),
        ...(scope.expects && { expects: scope.expects }),
        lines: scope.node.lines,
      })
    }
    return tests
  }
}
