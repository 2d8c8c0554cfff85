import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import { Outline } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'

const MACRO =
  /^(?:(?:TYPED_)?TEST(?:_[FP])?|(?:TEMPLATE_)?TEST_CASE(?:_METHOD|_FIXTURE)?|SCENARIO|SECTION|SUBCASE|BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE|START_TEST|Test)$/
/** Calls that hand a function to Unity, cmocka, CUnit, GLib, Check, greatest or minunit. */
const REGISTERS = /^(?:(?:\w+_)?run_test\w*|cmocka_unit_test\w*|\w+_add_test|g_test_add\w*)$/i

function literal(text: string, at: number): Literal | undefined {
  const raw = matchAt(/(?:u8|[uUL])?R"([^\s()\\]{0,16})\(/y, text, at)
  if (raw) return until(text, at + raw[0].length, `)${raw[1]}"`, false)
  return text[at] === "'" && /\d/.test(text[at - 1] ?? '') && /\w\w/.test(text.slice(at + 1, at + 3))
    ? { end: at + 1 }
    : undefined
}

export function describeCpp(text: string): FileTests {
  const source = new Source(tokenize(text, { lineComment: /\/\//y, blockComments: 'flat', quotes: `'"`, literal }))
  const outline = new Outline(source)
  const isDefinition = (i: number) => /^(?:void|int|bool)$/.test(source.at(i - 1))
  const used = new Set(source.tokens.flatMap((_, i) => (isDefinition(i) ? [] : source.at(i))))
  const registered = new Set(
    source.tokens.flatMap((_, i) => (REGISTERS.test(source.at(source.parent(i) - 1)) ? source.at(i) : [])),
  )
  /** The open `#if` lines. */
  const directives: string[] = []
  let framework = false

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (word === '#' && source.startsLine(i)) {
      const directive = source.at(i + 1)
      const outer = /^(?:endif|else|elif)$/.test(directive) ? directives.pop() : ''
      if (/^(?:if|el)/.test(directive))
        directives.push(`${outer?.slice(0, 16) ?? ''}${source.hash(i, source.endOfLine(i))}`)
      if (directive === 'define' && /^(?:NDEBUG|assert)$/.test(source.at(i + 2)))
        outline.file.conditions.push('no assertions')
    }
    if (source.at(i + 1) !== '(' || !source.isWord(i)) continue
    const block = source.next(i + 1)
    if (/^(?:GTEST_SKIP|SKIP|TEST_IGNORE(?:_MESSAGE)?)$/.test(word)) outline.noteSkip(i)
    else if (source.reads(i, 'exit', '(', '0', ')') && source.at(i + 5) !== '}') outline.noteSkip(i)
    if (source.at(block) !== '{') continue
    if (MACRO.test(word)) {
      framework = true
      const parts = source.items(i + 1).map((range) => source.text(...range))
      const title = parts.slice(0, source.at(i + 2) === '"' ? 1 : 2).join('.')
      const test = outline.openTest(i, title.replaceAll('DISABLED_', '') || word, block)
      test.conditions.push(...directives.slice(-8))
      test.disabled ||=
        /(?:^|[.,])DISABLED_|\[(?:\.|!hide|!mayfail|!shouldfail)|::(?:skip|may_fail|should_fail|disabled)\((?:true)?\)|\.disabled=true/.test(
          parts.join(),
        )
    } else if (
      isDefinition(i) &&
      source.parent(i) < 0 &&
      (/^test|_test$/i.test(word) || registered.has(word) || (word === 'main' && !framework))
    ) {
      // Without a framework a test runs only if something calls it, and `main` is the file's own test.
      const test = outline.openTest(i, word === 'main' ? '' : word, block)
      test.conditions.push(...directives.slice(-8))
      if (word !== 'main' && !used.has(word)) test.conditions.push('never called')
    }
  }
  return outline.finish()
}
