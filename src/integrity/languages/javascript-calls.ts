// What `test.skipIf(x).each(rows)(` and its kin say about the test that they declare.
import { assignedName, assignedValue, countRows, listOf, unwrapped } from '../syntax/shapes.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'

export const DECLARES = /^(?:[xf]?(?:it|test|specify|describe|context)|suite)$/
export const DISABLES = /^(?:skip|todo|fails|failing|fixme|fail|ignore|pending|expectFailure)$/
const CONDITIONAL = /^(?:skipIf|runIf|if|todoIf|failingIf)$/
const MODIFIES = /^(?:only|each|for|concurrent|sequential|serial|parallel|shuffle|describe|suite|test|it|cb|extend)$/

export interface Callee {
  /** From the root on, as `it`, `skip`, `each`. */
  words: string[]
  conditions: string[]
  cases?: number | undefined
  /** It is a method of a runner or a context, as `t.test`. */
  isMethod?: boolean
}

const withWord = (callee: Callee | undefined, word: string): Callee | undefined =>
  callee && [DISABLES, CONDITIONAL, MODIFIES].some((known) => known.test(word))
    ? { ...callee, words: [...callee.words, word] }
    : undefined

const withCondition = (callee: Callee | undefined, condition: string): Callee | undefined =>
  callee && { ...callee, conditions: [...callee.conditions, condition] }

export class Callees {
  /** The names that callbacks give to the runner's context. */
  readonly contexts = new Set(['this', 't', 'ctx', 'context', 'testInfo'])
  /** Names that the file gives to a test function: `const maybe = ok ? it : it.skip`, `import { xit as it }`. */
  readonly #aliases = new Map<string, Callee>()

  constructor({ nodes }: SyntaxTree) {
    for (const node of nodes) {
      if (node.kind === 'assignment') this.#noteAssignment(assignedName(node), assignedValue(node))
      else if (node.type === 'import_specifier' || node.type === 'pair_pattern') this.#noteRenaming(node)
    }
  }

  #noteAssignment(name: string, value: Node | undefined): void {
    const callee = value && this.read(value)
    if (callee && !callee.isMethod) this.#aliases.set(name, callee)
    else if (DECLARES.test(name) && value?.code.endsWith('=>{}'))
      this.#aliases.set(name, { words: [name, 'skip'], conditions: [] })
  }

  #noteRenaming({ children: [original, alias] }: Node): void {
    if (!original || !alias) return
    if (DECLARES.test(original.code)) this.#aliases.set(alias.code, { words: [original.code], conditions: [] })
    else if (/^(?:skip|todo|only)$/.test(original.code) && DECLARES.test(alias.code))
      this.#aliases.set(alias.code, { words: [alias.code, original.code], conditions: [] })
  }

  /** Undefined unless the expression is a test function. */
  read(expression: Node | undefined, depth = 0): Callee | undefined {
    if (!expression || depth > 8) return undefined
    const node = unwrapped(expression)
    const inner = (field: string): Callee | undefined => this.read(node.get(field), depth + 1)
    switch (node.type) {
      case 'identifier':
        return (
          this.#aliases.get(node.code) ??
          (DECLARES.test(node.code) ? { words: [node.code], conditions: [] } : undefined)
        )
      case 'member_expression':
        return this.#method(node) ?? withWord(inner('object'), node.get('property')?.code ?? '')
      case 'subscript_expression': {
        const index = node.get('index')
        if (index?.kind === 'string') return withWord(inner('object'), index.text)
        return withCondition(inner('object'), node.file.tokens.conditionHash(node.children[0]!.to, node.to))
      }
      case 'ternary_expression': {
        const callee = inner('consequence') ?? inner('alternative')
        return callee && { words: [callee.words[0]!.replace(/^x/, '')], conditions: [node.conditionHash] }
      }
      case 'call_expression':
        return applyArguments(inner('function'), node)
      default:
        return undefined
    }
  }

  #method(member: Node): Callee | undefined {
    const [object, word = ''] = [member.get('object'), member.get('property')?.code]
    if (!object || !DECLARES.test(word) || object.children.length > 0) return undefined
    const isRunner = this.contexts.has(object.code) || /^(?:tap|Deno|QUnit|vitest|lab|globalThis)$/.test(object.code)
    return isRunner ? { words: [word], conditions: [], isMethod: true } : undefined
  }
}

function applyArguments(callee: Callee | undefined, call: Node): Callee | undefined {
  const word = callee?.words.at(-1) ?? ''
  if (!callee || word === 'extend') return callee
  const applied = { ...callee, words: [...callee.words, '()'] }
  if (CONDITIONAL.test(word))
    return withCondition(applied, call.file.tokens.conditionHash(call.children[0]!.to - 1, call.to))
  return word === 'each' || word === 'for' ? { ...applied, cases: countRows(listOf(call.arguments[0])) } : undefined
}

/** Whether calling it declares something, and does not only give another test function. */
export const isComplete = ({ words }: Callee): boolean =>
  !CONDITIONAL.test(words.at(-1)!) && !/^(?:each|for|extend)$/.test(words.at(-1)!)
