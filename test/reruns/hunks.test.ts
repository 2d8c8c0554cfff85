import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { onlyAddsTests } from '../../src/service/reruns/additions.ts'
import { hunksOf, lineMover, whatRuns } from '../../src/service/reruns/hunks.ts'
import { splitTests } from '../../src/service/reruns/rust-tests.ts'
import { sidesOf, textOf } from '../../src/service/reruns/sides.ts'

test('undoing one hunk after another leads back to the start', () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', '\n'), { maxLength: 12 }).map((lines) => lines.join(''))
  const ending = fc.constantFrom('', 'end')
  fc.assert(
    fc.property(text, ending, text, ending, (a, endA, b, endB) => {
      let now = b + endB
      for (let step = 0; step < 30 && now !== a + endA; step++)
        now = hunksOf(a + endA, now)
          .at(-1)
          .undone()
      expect(now).toBe(a + endA)
    }),
    { seed: 1 },
  )
})

test.each([
  [
    'a.py',
    'def f():\n    """Old."""\n    return 1  # one\n',
    'def f():\n    """New.\n\n    More."""\n    return 1\n',
    true,
  ],
  ['a.py', 'x = """old"""\n', 'x = """new"""\n', false],
  ['a.py', 'x = "#1"\n', 'x = "#2"\n', false],
  [
    'a.ts',
    '/** Old. */\ninterface A {\n  a: 1\n}\nf()\n',
    'interface A {\n  a: 1\n\n  b: 2\n}\ntype B = 1\nf() // new\n',
    true,
  ],
  ['a.ts', 'type A = 1\nf(1)\n', 'type A = 1\nf(2)\n', false],
  ['a.js', 'f("http://a")\n', 'f("http://b")\n', false],
  ['a.go', '//go:build a\n', '//go:build b\n', false],
])('%s: %j and %j run alike: %s', (path, before, after, alike) => {
  expect(whatRuns(path, before) === whatRuns(path, after)).toBe(alike)
})

test.each([
  ['import os\ndef test_a():\n    assert f()\n\n\n@mark\ndef test_b():\n    assert g()\n', true],
  ['def test_a():\n    patch(f)\n    assert f()\n', false],
  ['def test_a():\n    assert g()\n', false],
  ['def test_a():\n    assert f()\n    assert g(\n        1,\n    )\n', true],
  ['def test_a():\n    assert g()\n    return\n    assert f()\n', false],
  ['@skip\ndef test_a():\n    assert f()\n', false],
  ['def test_a():\n    assert f()\n@each(\n    [1],\n)\ndef test_b(n):\n    assert g(n)\n', true],
])('%j only adds tests: %s', (after, answer) => {
  expect(onlyAddsTests('def test_a():\n    assert f()\n', after)).toBe(answer)
})

test.each([
  ['tests := []struct{ n int }{', true],
  ['}{', true],
  ['want := []Item{', false],
])('a row added after %s is a further test: %s', (opener, answer) => {
  const table = (rows) => `func TestA(t *testing.T) {\n\t${opener}\n\t\t{1},\n${rows}\t}\n}\n`
  expect(onlyAddsTests(table(''), table('\t\t{2},\n'))).toBe(answer)
})

const rust = (value, body) => `fn f() -> i32 { ${value} }\n\n#[cfg(test)]\nmod tests {\n    ${body}\n}\n`

test("braces in Rust's strings, characters and comments do not end its test module", () => {
  const body = `fn t<'a>(x: &'a str) { ("}", r#"\n}"#, '}', '\\''); } // }`
  const { source, tests } = splitTests(`${rust(1, body)}fn g() {}\n`)
  expect(tests).toContain(`${body}\n}`)
  expect(source.split('\n').filter(Boolean)).toEqual(['fn f() -> i32 { 1 }', 'fn g() {}'])
  expect(source.split('\n')[7]).toBe('fn g() {}')
})

test("a Rust file's source and tests are put back one without the other", () => {
  const content = (text) => ({ bytes: Buffer.from(text) })
  const edit = { path: 'src/lib.rs', status: 'modified', role: 'source', before: content(rust(1, 'old')) }
  const { source, tests } = sidesOf([{ ...edit, after: content(rust(2, 'new')) }])
  expect(textOf(source[0].undone())).toBe(rust(1, 'new'))
  expect(textOf(tests[0].undone())).toBe(rust(2, 'old'))
  expect(sidesOf([{ ...edit, after: content(rust(1, 'new')) }]).source).toEqual([])
})

test('a line is followed through insertions and removals', () => {
  const [before, after] = ['a b c d e f', 'x a c y z e f'].map((text) => `${text.replaceAll(' ', '\n')}\n`)
  expect([1, 2, 3, 4, 5, 6].map(lineMover(before, after))).toEqual([2, undefined, 3, undefined, 6, 7])
})
