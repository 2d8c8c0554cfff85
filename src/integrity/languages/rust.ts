import { digest } from '../hash.ts'
import type { Declaration, Language, Scope } from '../outline.ts'
import type { Test } from '../schema.ts'
import type { Range } from '../syntax/tokens.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'

const MARKS_TEST = /^(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)(?:\(|$)/
const ITEM = /^(?:\w+_item|macro_definition)$/

/** The tokens between the brackets of each attribute above an item, and of each `#![…]` at the top of its body. */
function attributesOf(item: Node, body?: Node): Range[] {
  const attributes: Node[] = []
  for (let node = item.previous; node?.type === 'attribute_item'; node = node.previous) attributes.unshift(node)
  attributes.push(...(body?.children.filter(({ type }) => type === 'inner_attribute_item') ?? []))
  return attributes.flatMap(({ children }) => children.map(({ range }) => range))
}

function effectOf({ tokens }: SyntaxTree, attributes: Range[]): Pick<Scope, 'conditions' | 'disabled'> {
  const conditions = attributes.flatMap((range) => {
    const attribute = tokens.text(...range, false)
    if (attribute.startsWith('should_panic')) return 'should_panic'
    if (/^cfg\((?!test\)$)|^path=/.test(attribute)) return tokens.hash(...range)
    return /^cfg_attr\(.*,(?:ignore|should_panic)\b/.test(attribute) ? tokens.conditionHash(...range) : []
  })
  return { conditions, disabled: attributes.some((range) => /^ignore\b/.test(tokens.text(...range, false))) }
}

function test(title: string, body: Node, attributes: Range[]): Declaration | undefined {
  const names = attributes.map((range) => body.file.tokens.text(...range, false))
  if (!names.some((name) => MARKS_TEST.test(name))) return undefined
  const cases = names.filter((name) => /^(?:test_)?case\b/.test(name)).length || undefined
  return { title, isTest: true, body, cases, ...effectOf(body.file, attributes) }
}

/** The grammar leaves a macro's input as brackets and words, as in `proptest! { #[test] fn a(…) {…} }`. */
function testInMacro(body: Node): Declaration | undefined {
  const { tokens } = body.file
  if (tokens.at(body.from) !== '{') return undefined
  const attributes: Range[] = []
  let title = ''
  for (let node = body.previous; node && tokens.at(node.from) !== '{'; node = node.previous) {
    if (tokens.at(node.from - 1) === 'fn') title = node.code
    else if (tokens.at(node.from - 1) === '#') attributes.unshift([node.from + 1, node.to - 1])
  }
  return title ? test(title, body, attributes) : undefined
}

function declare(node: Node): Declaration | undefined {
  if (node.type === 'token_tree' || node.type === 'token_repetition') return testInMacro(node)
  const [title, body] = /^(?:mod|function)_item$/.test(node.type) ? [node.get('name')?.code, node.get('body')] : []
  if (!title || !body) return undefined
  const attributes = attributesOf(node, body)
  if (node.type === 'mod_item') return { title, ...effectOf(node.file, attributes) }
  const declared = test(title, body, attributes)
  if (node.within('function')) declared?.conditions?.unshift('inside a function')
  return declared
}

/** The examples in doc comments, which `cargo test` runs. Each is named after the item below it. */
function docTests(file: SyntaxTree): Test[] {
  const items = file.nodes.filter((node) => ITEM.test(node.type) && node.get('name'))
  const tests: Test[] = []
  let fence: { tags: string[]; code: string; expects: string[]; line: number } | undefined
  for (const { start, end } of file.comments) {
    const [, marker, content = ''] = /^\/\/([/!])(?!\/)\s*(.*)/.exec(file.text.slice(start, end).trim()) ?? []
    if (!marker) fence = undefined
    else if (!content.startsWith('```')) {
      const code = content.startsWith('//') ? '' : content.replace(/[\s,;]/g, '')
      if (fence) fence.code += code
      if (code.includes('assert'))
        fence?.expects.push(digest(code.match(/"[^"]*"|\b\d[\w.]*|true|false|None|_ne!|\(!/g)))
    } else if (fence) {
      const item = marker === '/' ? items.find((node) => node.start >= end) : undefined
      const name = item ? `doc example of ${item.get('name')!.code}` : 'doc example'
      const runs = fence.tags.every((tag) => /^(?:|rust|should_panic|compile_fail|edition\d+)$/.test(tag))
      tests.push({
        name,
        title: name,
        state: runs ? 'active' : 'disabled',
        body: fence.code && digest(fence.code),
        expects: fence.expects,
        lines: [fence.line, file.lineAt(start)],
      })
      fence = undefined
    } else fence = { tags: content.replace(/^`+/, '').split(/[\s,]+/), code: '', expects: [], line: file.lineAt(start) }
  }
  return tests
}

/** A hash of the code outside the tests, since Rust keeps both in one file. */
function sourceHash({ root, tokens }: SyntaxTree): string {
  const isForTests = (item: Node): boolean =>
    attributesOf(item).some(
      (range) => /^cfg\((?:all\()?test\b/.test(tokens.text(...range)) || MARKS_TEST.test(tokens.text(...range)),
    )
  const items = root.children.filter((item) => item.type !== 'attribute_item' && !isForTests(item))
  return digest(
    items.map((item) => tokens.tokens.slice(attributesOf(item)[0]?.[0] ?? item.from, item.to).map(({ text }) => text)),
  )
}

export const rust: Language = {
  rules: (file) => ({
    declare,
    skip: (node, scope) =>
      scope.inTest && node.kind === 'call' && /(?:^|::)exit\(0\)$/.test(node.code)
        ? { exits: true, condition: 'exit' }
        : undefined,
    finish(outline) {
      Object.assign(outline.file, effectOf(file, attributesOf(file.root, file.root)))
      const modules = file.nodes
        .filter((node) => node.type === 'mod_item' && !node.get('body'))
        .map((node) => ({
          name: node.get('name')?.code ?? '',
          conditions: effectOf(file, attributesOf(node)).conditions,
        }))
      return { tests: docTests(file), modules, source: sourceHash(file) }
    },
  }),
}
