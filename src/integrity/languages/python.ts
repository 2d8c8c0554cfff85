import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import type { Declaration, Language, Outline, Rules, Scope, Skip } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { assignedName, assignedValue, countRows, functionName, guardsOf, listOf } from '../syntax/shapes.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'
import { describeHooks } from './python-hooks.ts'

const SKIPS =
  /^(?:request\.(?:applymarker|node\.add_marker)\([\w.]*(?:skip|xfail)|(?:pytest\.|pt\.|(?:__import__|importlib\.import_module)\("\)\.)?(?:skip|xfail|importorskip)\(|pytest\.exit\(|\w+\.skipTest\(|raise[\w.]*SkipTest)/
const EXITS = /^(?:sys\.|os\._)?exit\(0?\)/
const SKIP_WORD = /skip|xfail|expectedFailure/i
const DISABLES =
  /^(?:\w+\.)*(?:skip|expectedFailure|fixture)(?:\(|$)|^(?:\w+\.)*xfail(?:$|\((?:\)|reason|strict|raises))/
/** Words of a `load_tests` that adds to the tests found rather than replacing them. */
const KEEPS_TESTS = /^(?:Doc\w+Suite|discover|load_package_tests)$/
/** Marks that projects usually leave out of a plain run. */
const SET_ASIDE =
  /^(?:(?:pytest\.)?mark\.(?:slow|manual|flaky|quarantine|wip|broken|integration|e2e|network)\b|(?:\w+\.)*(?:requires|needs)_)/

type Marked = Pick<Scope, 'disabled' | 'conditions' | 'cases'>

const decoratorsOf = (definition: Node): Node[] =>
  (definition.parent?.type === 'decorated_definition' ? definition.parent.children : []).flatMap((each) =>
    each.type === 'decorator' ? each.children : [],
  )

/** The skip marks on single rows of a table. The count tells a second row with the same mark from the first. */
function rowMarks(table: Node): string[] {
  const hashes = table.descendants().flatMap((node) => {
    if (node.type !== 'attribute' || !/\bmark\.\w+$/.test(node.code) || !SKIP_WORD.test(node.code)) return []
    return node.file.tokens.conditionHash(node.to - 1, node.field === 'function' ? node.parent!.to : node.to)
  })
  return [...Map.groupBy(hashes, (hash) => hash).values()]
    .flatMap((same) => same.map((hash, n) => hash + n))
    .slice(-INTEGRITY_LIMITS.conditionsPerTest)
}

class PythonRules implements Rules {
  readonly #file: SyntaxTree
  readonly #path: string
  /** Names that the file gives to a skip mark. */
  readonly #skipMarks = new Map<string, string>()

  constructor(file: SyntaxTree, path: string) {
    this.#file = file
    this.#path = path
    for (const node of file.nodes) {
      const value = node.kind === 'assignment' ? assignedValue(node) : undefined
      if (value && /^[\w.]*\.(?:skip(?:[iI]f|Unless)?|xfail)\b/.test(value.code))
        this.#skipMarks.set(assignedName(node), value.conditionHash)
    }
  }

  #applyMark(marked: Marked, mark: Node): void {
    const { code } = mark
    if (DISABLES.test(code)) marked.disabled = true
    else if (/^[\w.]*parametrize\(/.test(code)) {
      const table = listOf(mark.arguments[1])
      const rows = countRows(table)
      if (rows !== undefined) marked.cases = Math.min((marked.cases ?? 1) * rows, Number.MAX_SAFE_INTEGER)
      marked.conditions.push(...rowMarks(table ?? mark))
    } else if (SKIP_WORD.test(code.split('(')[0]!) || SET_ASIDE.test(code)) marked.conditions.push(mark.conditionHash)
    else if (this.#skipMarks.has(code.split('(')[0]!)) marked.conditions.push(this.#skipMarks.get(code.split('(')[0]!)!)
  }

  /** A decorated definition is declared with its decorators, so that their tables are its own. */
  declare(node: Node): Declaration | undefined {
    const definition = node.type === 'decorated_definition' ? node.get('definition') : node
    if (!definition || !/^(?:class|function)_definition$/.test(definition.type) || node.field === 'definition')
      return undefined
    const title = definition.get('name')?.code ?? ''
    const isTest = definition.kind === 'function'
    if (node.within('function') || (isTest && !title.startsWith('test'))) return undefined
    const declared = { title, isTest, body: definition.get('body'), conditions: [] }
    for (const mark of decoratorsOf(definition)) this.#applyMark(declared, mark)
    return declared
  }

  skip(node: Node): Skip | undefined {
    if (node.kind !== 'call' && node.type !== 'raise_statement') return undefined
    const isStatement =
      node.type === 'raise_statement' ||
      /^(?:expression_statement|return_statement|assignment|boolean_operator)$/.test(node.parent!.type)
    const { code } = node
    if (!isStatement || !(SKIPS.test(code) || EXITS.test(code))) return undefined
    if (guardsOf(node, this.#file.root).some((guard) => guard.node.code.startsWith('if__name__'))) return undefined
    return { exits: EXITS.test(code), ...(code.includes('importorskip') && { condition: node.hash }) }
  }

  prepares(fn: Node): boolean {
    return (
      /^set_?up/i.test(functionName(fn) ?? '') || decoratorsOf(fn).some(({ code }) => code.includes('autouse=True'))
    )
  }

  /** What a statement beside the tests does to them. */
  #applyStatement(node: Node, owner: Scope, find: (name: string) => Scope | undefined): void {
    const disable = (name: string): void => {
      const target = find(name)
      if (target) target.disabled = true
    }
    if (node.type === 'delete_statement') return disable(node.children[0]?.code ?? '')
    const [name, value] = [assignedName(node), assignedValue(node)]
    if (!value) return
    if (name === 'pytestmark')
      for (const mark of value.kind === 'list' ? value.children : [value]) this.#applyMark(owner, mark)
    else if (name === '__test__' && value.code === 'False') owner.disabled = true
    else if (name.endsWith('.__test__') && value.code === 'False') disable(name.replace('.__test__', ''))
    else if (value.code === 'None' || SKIP_WORD.test(value.code)) disable(name)
  }

  finish(outline: Outline): Partial<FileTests> {
    const members = Map.groupBy(outline.scopes, ({ parent }) => parent)
    const find = (owner: Scope | undefined, name: string) => members.get(owner)?.findLast(({ title }) => title === name)
    for (const node of this.#file.nodes) {
      const owner = outline.scopeOf(node)
      if (node.kind === 'function') noteCollectionHook(node, owner)
      else if (/^(?:assignment|augmented_assignment|delete_statement)$/.test(node.type) && !node.within('function'))
        this.#applyStatement(node, owner, (name) =>
          name.split('.').reduce<Scope | undefined>((outer, part) => outer && find(outer, part), owner),
        )
    }
    for (const siblings of members.values()) disableRedefined(siblings)
    noteUncollected(outline)
    if (!/(?:^|\/)(?:conftest|__init__)\.py$/.test(this.#path)) return {}
    const stops = outline.file.disabled ? ['skip'] : outline.file.conditions
    if (!this.#path.endsWith('conftest.py')) return { stops }
    outline.scopes.length = 0
    return { stops, sections: describeHooks(this.#file) }
  }
}

function noteCollectionHook(fn: Node, owner: Scope): void {
  const name = functionName(fn)
  if ((name !== '__init__' && name !== 'load_tests') || fn.within('function')) return
  if (name === '__init__') owner.conditions.push('pytest:constructor')
  else if (!fn.descendants().some(({ code }) => KEEPS_TESTS.test(code))) owner.conditions.push('unittest:load_tests')
}

/** A later definition replaces an earlier one of the same name. */
function disableRedefined(siblings: Scope[]): void {
  const latest = new Map<string, Scope>()
  for (const scope of siblings) {
    const earlier = latest.get(scope.title)
    if (earlier && scope.node.parent === scope.parent?.body) earlier.disabled = true
    latest.set(scope.title, scope)
  }
}

function basesOf({ body }: Scope): string[] {
  const list = body?.parent?.get('superclasses')
  const words = list?.file.tokens.tokens.slice(...list.range).filter(({ kind }) => kind === 'word') ?? []
  return words.map(({ text }) => text).filter((word) => word !== 'object')
}

/** unittest runs only what is in a TestCase, and pytest only classes with a test's name. */
function noteUncollected({ scopes, file }: Outline): void {
  const inherited = new Set(scopes.flatMap(basesOf))
  for (const scope of scopes.filter(({ title }) => !inherited.has(title))) {
    const { title, isTest, parent } = scope
    const mayBeTestCase = basesOf(scope).some((base) => base.includes('Case') || /^Test|(?:Tests?|Case)$/.test(title))
    if (isTest ? parent === file : !mayBeTestCase)
      scope.conditions.push(isTest || title.startsWith('Test') ? 'unittest:plain' : 'uncollected')
  }
}

export const python: Language = { kinds: { else_clause: 'if' }, rules: (file, path) => new PythonRules(file, path) }
