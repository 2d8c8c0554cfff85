import { digest } from '../hash.ts'
import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import { Outline, type Scope } from '../outline.ts'
import type { FileTests, Test } from '../schema.ts'
import { type Range, Source } from '../source.ts'

function literal(text: string, at: number): Literal | undefined {
  const raw = matchAt(/[bc]?r(#{0,255})"/y, text, at)
  if (raw) return until(text, at + raw[0].length, `"${raw[1]}`, false)
  if (text[at] === '"') return until(text, at + 1, '"')
  // A quote that starts no character starts a lifetime.
  const character = matchAt(/'(?:\\.[^'\n]{0,8}|[^\\'\n])'/uy, text, at)?.[0]
  return character ? { end: at + character.length, content: character } : undefined
}

/** The examples in doc comments, which `cargo test` runs. Each is named after the item below it. */
function docTests(text: string): Test[] {
  const tests: Test[] = []
  let waiting: Test[] = []
  let fence: { tags: string; code: string } | undefined
  for (const line of text.split('\n').map((raw) => raw.trim())) {
    const doc = /^\/\/[/!](?!\/)\s*/.exec(line)
    const content = line.slice(doc?.[0].length)
    if (!doc) {
      const item = /\b(?:fn|struct|enum|trait|type|mod|const|static|macro_rules!) (?!fn\b)(\w+)/.exec(line)
      if (item) for (const test of waiting) test.name = test.title = `doc example of ${item[1]}`
      if (item) waiting = []
      fence = undefined
    } else if (!content.startsWith('```')) {
      if (fence && !content.startsWith('//')) fence.code += content.replace(/[\s,;]/g, '')
    } else if (fence) {
      const runs = fence.tags
        .split(/[\s,]+/)
        .every((tag) => /^(?:|rust|should_panic|compile_fail|edition\d+)$/.test(tag))
      const test: Test = {
        name: 'doc example',
        title: 'doc example',
        state: runs ? 'active' : 'disabled',
        body: fence.code && digest(fence.code),
      }
      tests.push(test)
      if (line[2] === '/') waiting.push(test)
      fence = undefined
    } else fence = { tags: content.replace(/^`+/, ''), code: '' }
  }
  return tests
}

export function describeRust(text: string): FileTests {
  const source = new Source(tokenize(text, { lineComment: /\/\//y, blockComments: 'nested', quotes: '', literal }))
  const outline = new Outline(source)
  const modules: NonNullable<FileTests['modules']> = []
  let attributes: Range[] = []

  function apply(scope: Pick<Scope, 'conditions' | 'disabled'>, ranges: Range[]): void {
    for (const [from, to] of ranges) {
      const attribute = source.text(from, to, false)
      if (/^ignore\b/.test(attribute)) scope.disabled = true
      else if (attribute.startsWith('should_panic')) scope.conditions.push('should_panic')
      else if (/^cfg\((?!test\)$)|^path=/.test(attribute)) scope.conditions.push(source.hash(from, to))
      else if (/^cfg_attr\(.*,(?:ignore|should_panic)\b/.test(attribute))
        scope.conditions.push(source.conditionHash(from, to))
    }
  }

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (source.reads(i, '#', '!', '[')) {
      apply(outline.scopeAt(i), [source.inside(i + 2)])
      i = source.partner(i + 2)
    } else if (source.reads(i, '#', '[')) {
      attributes.push(source.inside(i + 1))
      i = source.partner(i + 1)
    } else if (word === 'mod' && source.at(i + 2) === ';') {
      const module = { name: source.at(i + 1), conditions: [] }
      apply(module, attributes)
      modules.push(module)
    } else if (word === 'mod' && source.at(i + 2) === '{') {
      apply(outline.open(i, { title: source.at(i + 1), end: source.partner(i + 2), block: i + 2 }), attributes)
    } else if (word === 'fn') {
      const block = source.seek(i, '{', ';')
      if (source.at(block) !== '{') continue
      const names = attributes.map((range) => source.text(...range, false))
      if (names.some((name) => /^(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)(?:\(|$)/.test(name))) {
        const test = outline.openTest(i, source.at(i + 1), block)
        test.cases = names.filter((name) => /^(?:test_)?case\b/.test(name)).length || undefined
        apply(test, attributes)
      } else outline.open(i, { title: '', end: source.partner(block), conditions: ['inside a function'] })
      attributes = []
    } else if (source.reads(i, 'exit', '(', '0', ')') && outline.scopeAt(i).body)
      outline.scopeAt(i).conditions.push('exit')
    else if (/^[;{}]$/.test(word)) attributes = []
  }
  return { tests: [...outline.finish().tests, ...docTests(text)], sections: [], ...(modules.length > 0 && { modules }) }
}
