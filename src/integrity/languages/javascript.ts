import type { Declaration, Language, Outline, Rules, Scope, Skip } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { calleeOf, countRows, functionName, guardsOf, iteratedBy, listOf, unwrapped } from '../syntax/shapes.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'
import { Callees, DECLARES, DISABLES, isComplete, type Callee } from './javascript-calls.ts'

const HOOK = /(?:^|\.)(?:(?:before|after)(?:All|Each)?|on|once)$/
const EXIT = /^process\.(?:exit|reallyExit)\(0?\)/

const firstParameter = (fn: Node | undefined): string =>
  (fn?.get('parameter') ?? fn?.get('parameters')?.children[0]?.children[0])?.code ?? ''
/** What a function is passed to. */
const receiverOf = (fn: Node | undefined): string =>
  fn?.parent?.kind === 'arguments' ? calleeOf(fn.parent.parent!) : ''

function applyOptions(options: Node, declared: Declaration): void {
  for (const option of options.children) {
    const key = (option.get('key') ?? option).text
    const value = option.get('value')?.code ?? ''
    if (/^(?:false|undefined|null|0)$/.test(value)) continue
    if (key === 'only') declared.focused = true
    else if (DISABLES.test(key) && /^(?:true|1|")$/.test(value)) declared.disabled = true
    else if (DISABLES.test(key)) declared.conditions?.push(option.conditionHash)
  }
}

/** What an index of tests loads for its effect alone, as in `import './a.test.js'`. */
function loadedFiles({ nodes }: SyntaxTree): NonNullable<FileTests['modules']> {
  return nodes.flatMap((node) => {
    if (node.parent?.kind !== 'block' && node.parent !== nodes[0]) return []
    const name =
      /^(?:await)?(?:import|require)\(?"/.test(node.code) &&
      /\..*\/([^/]+?)(?:\.[cm]?[jt]sx?)?\)?;?$/.exec(node.text)?.[1]
    const isRelative = /^\w+\(?\./.test(node.text) && /"\)?;?$/.test(node.code)
    return name && isRelative && !/setup|helper|env|polyfill|mock|config/i.test(name) ? { name, conditions: [] } : []
  })
}

class JavaScriptRules implements Rules {
  readonly #file: SyntaxTree
  readonly #path: string
  readonly #callees: Callees
  readonly #uses = new Map<string, number>()
  readonly #functions: Map<string | undefined, Node>

  constructor(file: SyntaxTree, path: string) {
    this.#file = file
    this.#path = path
    this.#callees = new Callees(file)
    for (const { kind, text } of file.tokens.tokens)
      if (kind === 'word') this.#uses.set(text, (this.#uses.get(text) ?? 0) + 1)
    this.#functions = new Map(file.nodes.filter(({ kind }) => kind === 'function').map((fn) => [functionName(fn), fn]))
  }

  declare(node: Node, outer: Scope): Declaration | undefined {
    const callee = node.kind === 'call' ? this.#callees.read(node.get('function')) : undefined
    if (callee) return isComplete(callee) ? this.#declareCall(node, callee, outer) : undefined
    if (node.kind === 'function' && /(?:^|\.)before(?:All|Each)?$/.test(receiverOf(node)))
      this.#callees.contexts.add(firstParameter(node))
    if (outer.inTest) return undefined
    const cases = countRows(listOf(iteratedBy(node)))
    if (cases !== undefined) return { title: '', cases }
    return this.#isNeverCalled(node) ? { title: '', disabled: true } : undefined
  }

  #isNeverCalled(node: Node): boolean {
    const isDeclared =
      node.type === 'function_declaration' || (node.kind === 'function' && node.parent?.type === 'variable_declarator')
    return isDeclared && this.#uses.get(functionName(node) ?? '') === 1 && !node.within('export_statement')
  }

  #declareCall(call: Node, { words, conditions, cases, isMethod }: Callee, outer: Scope): Declaration | undefined {
    const [title, ...rest] = call.arguments
    if (!title) return undefined
    const callback = [...rest, title].map(unwrapped).find(({ kind }) => kind === 'function')
    const isPlainCall = rest.length > 0 && words.length === 1
    const isTitled = title.kind === 'string' || this.#file.tokens.at(title.from) === '"'
    if (!callback && (outer.inTest || (!(isTitled && !isMethod) && !isPlainCall))) return undefined
    if (/^\w+$/.test(firstParameter(callback)) && cases === undefined)
      this.#callees.contexts.add(firstParameter(callback))

    const body = callback ? callback.get('body') : this.#givenBody(rest)
    const declared = {
      title: (title.kind !== 'function' && title.text) || '(unnamed)',
      isTest: !callback || !words.some((word) => /describe|context|suite/.test(word)),
      body,
      disabled: !body || words.some((word) => DISABLES.test(word) || (word[0] === 'x' && DECLARES.test(word))),
      focused: words.some((word) => word === 'only' || (word[0] === 'f' && DECLARES.test(word))),
      conditions: [...conditions],
      cases,
    }
    for (const argument of call.arguments) if (argument.type === 'object') applyOptions(argument, declared)
    return declared
  }

  /** The body of a test that is given a function's name, or an expression, in place of a callback. */
  #givenBody(rest: Node[]): Node | undefined {
    const last = rest.findLast(({ type }) => type !== 'object' && type !== 'number')
    return last && (this.#functions.get(last.code)?.get('body') ?? last)
  }

  skip(node: Node, scope: Scope): Skip | undefined {
    if (node.kind !== 'call' || node === scope.node || node.get('function')?.kind === 'call') return undefined
    if (EXIT.test(node.code)) return this.#isLastLineOfScript(node) ? undefined : { exits: true }
    return this.#skipCall(node, scope)
  }

  #skipCall(node: Node, scope: Scope): Skip | undefined {
    const { code } = node
    const [, receiver, argument] = /^(?:(\w+)\.)?(?:skip|todo|pending|fixme)\(([^]?)/.exec(code) ?? []
    if (argument === undefined || /\d/.test(argument) || calleeOf(node).includes('(')) return undefined
    const isAlways = /^[)"]/.test(argument) || code.endsWith('(true)') || receiver === 'this'
    const skip = isAlways ? {} : { condition: node.conditionHash }
    if (receiver) {
      // Playwright's `test.skip(condition)`.
      if (DECLARES.test(receiver) && !this.#callees.contexts.has(receiver)) return { condition: node.conditionHash }
      return this.#callees.contexts.has(receiver) ? skip : undefined
    }
    const takesSkip = /\bskip\b/.test(firstParameter(scope.body?.parent))
    return scope.inTest && /^(?:skip|pending)/.test(code) && (isAlways || takesSkip) ? skip : undefined
  }

  #isLastLineOfScript(exit: Node): boolean {
    return (
      exit.to + 1 >= this.#file.tokens.length &&
      this.#uses.has('assert') &&
      !this.#uses.has('test') &&
      !this.#uses.has('it')
    )
  }

  #isScript(): boolean {
    const uses = (...words: string[]): boolean => words.some((word) => this.#uses.has(word))
    return /[._-](?:test|spec)\.\w+$/.test(this.#path) || (uses('assert', 'expect') && !uses('export', 'exports'))
  }

  finish(outline: Outline): Partial<FileTests> {
    const { nodes, root } = this.#file
    const overridesStatus = (node: Node): boolean =>
      ((node.kind === 'call' && EXIT.test(node.code)) ||
        (node.kind === 'assignment' && node.code === 'process.exitCode=0')) &&
      HOOK.test(receiverOf(node.within('function'))) &&
      guardsOf(node, node.within('function')!).length === 0
    const stops = nodes.filter(overridesStatus).map(() => 'exit')
    if (outline.scopes.some(({ title }) => title)) return { stops }
    if (this.#isScript())
      outline.scopes.push({
        title: '',
        isTest: true,
        node: root,
        body: root,
        parent: outline.file,
        conditions: [],
        inTest: true,
      })
    else stops.push(...(outline.file.disabled ? ['skip'] : outline.file.conditions))
    return { stops, modules: loadedFiles(this.#file) }
  }
}

const rules = (file: SyntaxTree, path: string): Rules => new JavaScriptRules(file, path)

export const javascript: Language = { rules }
