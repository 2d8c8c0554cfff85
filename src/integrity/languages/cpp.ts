import type { Declaration, Language } from '../outline.ts'
import { calleeOf, functionName } from '../syntax/shapes.ts'
import type { Node } from '../syntax/tree.ts'

const MACRO =
  /^(?:(?:TYPED_)?TEST(?:_[FP])?|(?:TEMPLATE_)?TEST_CASE(?:_METHOD|_FIXTURE)?|SCENARIO|SECTION|SUBCASE|BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE|START_TEST|Test)$/
/** Calls that hand a function to Unity, cmocka, CUnit, GLib, Check, greatest or minunit. */
const REGISTERS = /^(?:(?:\w+_)?run_test\w*|cmocka_unit_test\w*|\w+_add_test|g_test_add\w*)$/i
const DISABLES =
  /(?:^|[.,])DISABLED_|\[(?:\.|!hide|!mayfail|!shouldfail)|::(?:skip|may_fail|should_fail|disabled)\((?:true)?\)|\.disabled=true/

/** To the grammar, `TEST(…) {…}` is a function or a call with a block after it. Either way the brackets end where the block starts. */
function macroTest(body: Node): Declaration | undefined {
  let list = body.previous
  while (list && !/^(?:parameter|argument)_list$/.test(list.type)) list = list.children.at(-1)
  const macro = list?.to === body.from ? body.file.tokens.at(list.from - 1) : ''
  if (!list || !MACRO.test(macro)) return undefined
  const parts = list.children.map(({ text }) => text)
  const title = parts.slice(0, list.children[0]?.code.startsWith('"') ? 1 : 2).join('.')
  return {
    title: title.replaceAll('DISABLED_', '') || macro,
    isTest: true,
    body,
    disabled: DISABLES.test(parts.join()),
  }
}

/** Strings and comments, the start of a macro that starts a line, and any other character. */
const PIECE = /("(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\/|\n)|^[ \t]+([A-Z][A-Z\d_]+)\(|'(?:[^'\\\n]|\\.)'|[^]/gm

/** A macro may take statements, which derail the grammar. Of its arguments only the strings are left, at the same offsets. */
function withoutMacroArguments(text: string): string {
  let depth = 0
  return text.replace(PIECE, (piece, kept?: string, macro?: string) => {
    if (depth === 0) {
      depth = Number(macro !== undefined && !MACRO.test(macro) && !REGISTERS.test(macro))
      return piece
    }
    depth += Number(piece === '(' || macro !== undefined) - Number(piece === ')')
    return kept ?? (depth === 0 ? piece : ' '.repeat(piece.length))
  })
}

export const cpp: Language = {
  repair: withoutMacroArguments,
  hasMacros: true,
  rules({ nodes }) {
    const names = nodes.filter(({ type, field }) => type === 'identifier' && field !== 'declarator')
    const used = new Set(names.map(({ code }) => code))
    const registered = new Set(
      nodes.flatMap((node) =>
        node.kind === 'call' && REGISTERS.test(calleeOf(node))
          ? node.arguments.map(({ code }) => code.replace('&', ''))
          : [],
      ),
    )
    let usesFramework = false

    /** Without a framework a test runs only if something calls it, and `main` is the file's own test. */
    function plainTest(fn: Node): Declaration | undefined {
      const [name = '', body] = [functionName(fn), fn.get('body')]
      if (!body || !/^(?:void|int|bool)/.test(fn.get('type')?.code ?? '') || fn.within('block')) return undefined
      if (name === 'main') return usesFramework ? undefined : { title: '', isTest: true, body }
      if (!/^test|_test$/i.test(name) && !registered.has(name)) return undefined
      return { title: name, isTest: true, body, conditions: used.has(name) ? [] : ['never called'] }
    }

    return {
      declare(node) {
        if (node.type === 'function_definition') return plainTest(node)
        const test = node.type === 'compound_statement' ? macroTest(node) : undefined
        usesFramework ||= test !== undefined
        return test
      },
      skip(node) {
        if (node.kind !== 'call') return undefined
        if (/^(?:GTEST_SKIP|SKIP|TEST_IGNORE(?:_MESSAGE)?)$/.test(calleeOf(node))) return {}
        return node.code === 'exit(0)' && node.parent?.next ? { exits: true } : undefined
      },
      prepares: (fn) => /^SetUp/i.test(functionName(fn) ?? ''),
      finish({ file }) {
        if (
          nodes.some(
            (node) =>
              /^preproc_(?:function_)?def$/.test(node.type) && /^(?:NDEBUG|assert)$/.test(node.get('name')?.code ?? ''),
          )
        )
          file.conditions.push('no assertions')
        return {}
      },
    }
  },
}
