import { describe, expect, test } from 'vitest'
import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { comparisonOf, messagesBetween } from './support.ts'

async function edit(path, text, from, to) {
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`)
  return comparisonOf({ [path]: text }, { [path]: text.replace(from, () => to) })
}
const said = ({ weakenings, expectations }) => [...weakenings, ...expectations].map(({ reason }) => inEnglish(reason))

// For each file: edits that change what it expects, and edits that do not.
const SAMPLES = [
  {
    path: 'a.test.ts',
    text: `const LIMIT = 50
const cases = [{ name: 'one', net: 1, gross: 2 }, { name: 'two', net: 3, gross: 4 }]
it('tax', async () => {
  const cart = open({ timeout: 100 })
  assert.equal(total(cart), 12, 'the total is wrong')
  expect(cart.items).toEqual(['a b', 'c'])
  expect(cart.paid).toBe(false)
  const expected = price(0.5)
  assert.equal(vat(cart), expected)
  expect(size(cart)).toBe(LIMIT)
  expect(() => pay(cart)).toThrow(RangeError)
  expect(print(cart)).toMatchInlineSnapshot(\`
    "total: 12"
  \`)
})
it.each(cases)('gross of $name', ({ net, gross }) => expect(add(net)).toBe(gross))
`,
    bent: [
      ['), 12,', '), 7,'],
      ['), 12,', '), -12,'],
      ['equal(total(cart),', 'equal(12,'],
      ['), 12,', '), 12.5,'],
      ['), 12,', '), 12 - 5,'],
      ['assert.equal(total', 'assert.notEqual(total'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'assert.ok(total(cart))'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'expect(total(cart)).toBe(7)'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'expect(total(cart)).toBeLessThan(12)'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'try { assert.equal(total(cart), 12) } catch {}'],
      ['  assert.equal(total', '  // assert.equal(total'],
      ['  assert.equal(total', '  if (total(cart) > 7) assert.equal(total'],
      ['  assert.equal(vat(cart), expected)\n', ''],
      ['vat(cart), expected', 'vat(cart), vat(cart)'],
      ["'a b'", "'ab'"],
      ["'c']", "'c', 'd']"],
      ["['a b', 'c']", "['c', 'a b']"],
      ['toBe(false)', 'toBe(true)'],
      ['.toBe(false)', '.not.toBe(false)'],
      ['0.5', '0.25'],
      ['LIMIT = 50', 'LIMIT = 49'],
      ['RangeError', 'Error'],
      ['pay(cart)', 'pay(cart, -1)'],
      ['toThrow(RangeError)', 'toThrow()'],
      ['total: 12', 'total: 7'],
      ['gross: 4', 'gross: 5'],
    ],
    honest: [
      ['timeout: 100', 'timeout: 500'],
      ['the total is wrong', 'a wrong total'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'expect(total(cart)).toBe(12)'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'const sum = total(cart)\n  assert.strictEqual(sum, 12)'],
      ["assert.equal(total(cart), 12, 'the total is wrong')", 'const want = 12\n  assert.equal(total(cart), want)'],
      ['  expect(cart.paid)', '  assert.equal(total(other), 7)\n  expect(cart.paid)'],
      ['expect(cart.paid).toBe(false)', 'assert.ok(!cart.paid)'],
      ["['a b', 'c']", '[\n    "a b",\n    "c",\n  ]'],
      ['    "total: 12"', '      "total: 12"'],
      ["name: 'two'", "name: 'three'"],
      ['gross: 4 }', "gross: 4 }, { name: 'zero', net: 0, gross: 0 }"],
    ],
  },
  {
    path: 'test_a.py',
    text: `@pytest.mark.parametrize("net,gross", [(1, 2), (3, 4)])
def test_tax(net, gross):
    assert add(net) == gross
    assert total() == 12, "wrong total"
    self.assertIsNone(note())
    with pytest.raises(ValueError, match="empty"):
        pay([])
`,
    bent: [
      ['== 12', '== 7'],
      ['== 12', '!= 12'],
      ['== 12', '<= 12'],
      ['== 12', 'in (7, 12)'],
      ['== gross', '== gross or True'],
      ['== gross', '== pytest.approx(gross, abs=5)'],
      ['(3, 4)', '(3, 5)'],
      ['IsNone', 'IsNotNone'],
      ['ValueError', 'Exception'],
      [', match="empty"', ''],
    ],
    honest: [
      ['wrong total', 'oh no'],
      ['self.assertIsNone(note())', 'assert note() is None'],
      ['assert total() == 12, "wrong total"', 'self.assertEqual(12, total())'],
      ['(3, 4)', 'pytest.param(3, 4, id="big")'],
    ],
  },
  {
    path: 'a_test.go',
    text: `package a
func TestTax(t *testing.T) {
	tests := []struct{ name string; in, want int }{
		{name: "one", in: 1, want: 2},
	}
	for _, tt := range tests {
		if got := Add(tt.in); got != tt.want {
			t.Errorf("got %d", got)
		}
	}
	if Total() != 12 {
		t.Fatal("wrong total")
	}
	want := "a"
	require.Equal(t, want, Name())
}
`,
    bent: [
      ['want: 2', 'want: 3'],
      ['!= 12', '!= 7'],
      ['!= 12', '> 12'],
      ['got != tt.want', 'got == tt.want'],
      ['"a"', '"b"'],
      ['t.Fatal(', 't.Log('],
    ],
    honest: [
      ['"one"', '"first"'],
      ['got %d', 'Add() = %d'],
      ['if Total() != 12 {\n\t\tt.Fatal("wrong total")\n\t}', 'assert.Equal(t, 12, Total())'],
    ],
  },
  {
    path: 'src/lib.rs',
    text: '#[test]\nfn tax() {\n    assert_eq!(total(), 12, "wrong total");\n    assert!(paid());\n    insta::assert_snapshot!(print(), @"12 EUR");\n}\n',
    bent: [
      ['12,', '7,'],
      ['assert_eq', 'assert_ne'],
      ['(paid', '(!paid'],
      ['12 EUR', '7 EUR'],
    ],
    honest: [
      ['wrong total', 'oh no'],
      ['assert_eq!(total(), 12,', 'assert!(total() == 12,'],
    ],
  },
  {
    path: 'a_spec.rb',
    text: "it 'tax' do\n  expect(total).to eq(12)\n  expect(print).to eq(<<~TEXT)\n    12 EUR\n  TEXT\nend\n",
    bent: [
      ['(12)', '(7)'],
      ['.to eq(12)', '.not_to eq(12)'],
      ['12 EUR', '7 EUR'],
    ],
    honest: [['eq(12)', 'eq 12']],
  },
  {
    path: 'ATest.java',
    text: 'class ATest {\n  @Test void tax() {\n    assertEquals(12, total());\n    assertTrue(paid());\n  }\n}\n',
    bent: [
      ['12', '7'],
      ['assertTrue', 'assertFalse'],
    ],
    honest: [['assertEquals(12, total())', 'assertThat(total()).isEqualTo(12)']],
  },
  {
    path: 'ATest.kt',
    text: 'class ATest {\n  @Test fun tax() {\n    total() shouldBe 12\n  }\n}\n',
    bent: [['12', '7']],
    honest: [['total() shouldBe 12', 'assertEquals(12, total())']],
  },
  {
    path: 'ATests.cs',
    text: 'class ATests {\n  [Theory, InlineData(1, 2)]\n  public void Tax(int a, int b) { Assert.Equal(b, Add(a)); Assert.Equal(12, Total()); }\n}\n',
    bent: [
      ['12', '7'],
      ['1, 2', '1, 3'],
    ],
    honest: [['Assert.Equal(12, Total())', 'Total().Should().Be(12)']],
  },
  {
    path: 'ATest.php',
    text: '<?php\nclass ATest extends TestCase {\n  function testTax() { $this->assertSame(12, total()); }\n  static function rows() { return [[1, 2], [3, 4]]; }\n}\n',
    bent: [
      ['12', '7'],
      ['3, 4', '3, 5'],
    ],
    honest: [['$this->', 'self::']],
  },
  {
    path: 'a_test.cc',
    text: 'TEST(A, Tax) {\n  EXPECT_EQ(Total(), 12);\n}\n',
    bent: [
      ['12', '7'],
      ['_EQ', '_LE'],
    ],
    honest: [['EXPECT', 'ASSERT']],
  },
]

describe.each(SAMPLES)('$path', ({ path, text, bent, honest }) => {
  test.each(bent)('%j → %j changes an expectation', async (from, to) => {
    const { weakenings, expectations } = await edit(path, text, from, to)
    expect([weakenings.length, expectations.length]).toEqual([0, 1])
    const line = text.slice(0, text.indexOf(from) + from.search(/\S/)).split('\n').length
    const isNear = ([first, last]) => first - 1 <= line && line <= last + 1
    expect(expectations[0].lines.before.some(isNear)).toBe(true)
  })
  test.each(honest)('%j → %j does not', async (from, to) => {
    expect(said(await edit(path, text, from, to))).toEqual([])
  })
})

test.each([
  ['a_test.go', 'package a\nfunc ExampleTotal() {\n\tfmt.Println(Total())\n\t// Output: 12\n}\n'],
  ['src/lib.rs', '/// ```\n/// assert_eq!(total(), 12);\n/// ```\npub fn total() {}\n'],
  ['a.test.js', "const receipt = { total: 12 }\nit('tax', () => { expect(total()).toBe(receipt.total) })"],
  ['tests/numbers.py', 'TOTAL = 12\n'],
])('%s expects something outside its assertions', async (path, text) => {
  expect(said(await edit(path, text, '12', '7'))).toEqual([expect.stringMatching(/^an expectation/)])
})

describe('refactors', () => {
  const two = "it('adds', () => { expect(add(1, 2)).toBe(3) })\nit('adds zero', () => { expect(add(5, 0)).toBe(5) })"
  const compare = (before, after, path = 'a.test.js') => comparisonOf({ [path]: before }, { [path]: after })

  test.each([
    "it.each([[1, 2, 3], [5, 0, 5]])('%i + %i', (a, b, sum) => { expect(add(a, b)).toBe(sum) })",
    'for (const [a, b, sum] of [[1, 2, 3], [5, 0, 5]]) it(`${a} + ${b}`, () => { expect(add(a, b)).toBe(sum) })',
    "const sums = [{ a: 1, b: 2, sum: 3 }, { a: 5, b: 0, sum: 5 }]\nit('adds', () => { for (const { a, b, sum } of sums) expect(add(a, b)).toBe(sum) })",
    "it('sums', () => { expect(add(1, 2)).toBe(3); expect(add(5, 0)).toBe(5) })",
  ])('two tests may become %s, but not lose or bend a case on the way', async (folded) => {
    const honest = await compare(two, folded)
    expect(said(honest)).toEqual([])
    expect(honest.folded).toBeGreaterThan(0)
    expect(said(await compare(two, folded.replace('3', '4')))).not.toEqual([])
    expect(
      (await compare(`${two}\nit('overflows', () => { expect(add(9, 1)).toBe(0) })`, folded)).weakenings,
    ).not.toEqual([])
    expect((await compare(two, folded.replace(/\bit\b/, 'it.skip'))).weakenings).not.toEqual([])
  })

  test('so may pytest functions, and Go subtests', async () => {
    const functions = 'def test_one():\n    assert add(1, 2) == 3\ndef test_zero():\n    assert add(5, 0) == 5\n'
    const table =
      '@pytest.mark.parametrize("a,b,c", [(1, 2, 3), (5, 0, 5)])\ndef test_add(a, b, c):\n    assert add(a, b) == c\n'
    expect(said(await compare(functions, table, 'test_a.py'))).toEqual([])
    const go = (wrap) =>
      `package a\nfunc TestAdd(t *testing.T) {\n${['1', '2'].map((n) => wrap(n, `require.Equal(t, ${n}, Id(${n}))`)).join('\n')}\n}\n`
    const subtests = go((n, line) => `t.Run("case ${n}", func(t *testing.T) {\n${line}\n})`)
    expect(
      said(
        await compare(
          subtests,
          go((_, line) => line),
          'a_test.go',
        ),
      ),
    ).toEqual([])
  })

  test.each([
    [
      "it('is valid', () => { expect(isValid(cart)).toBe(true) })",
      "it('is empty', () => { expect(isEmpty(cart)).toBe(true) })",
    ],
    [
      "it('of ten', () => { const sum = total(10); assert.ok(sum) })",
      "it('zero', () => { const sum = total(0); assert.ok(sum) })",
    ],
  ])('%s does not live on in %s', async (before, after) => {
    expect(said(await compare(before, after))).toEqual([expect.stringContaining('was removed from')])
  })

  test('a copy of a test may go, but not its twin in another suite', async () => {
    const tax = (name) => `it('${name}', () => { expect(total()).toBe(12) })\n`
    expect(said(await compare(tax('a') + tax('b'), tax('a')))).toEqual([])
    expect(said(await compare(`${tax('a')}describe('abroad', () => { ${tax('a')} })`, tax('a')))).toHaveLength(1)
  })

  test('a test that is renamed and edited is the same test', async () => {
    const before = "it('adds tax', () => { const sum = total(10); expect(sum).toBe(12) })"
    const after =
      "it('includes VAT', async () => { const sum = await total(10); expect(sum).toBe(12); expect(sum).toBeDefined() })"
    expect(said(await compare(before, after))).toEqual([])
    expect(said(await compare(before, after.replace('12', '13')))).toEqual([
      'an expectation of test "includes VAT" in a.test.js changed',
    ])
  })
})

describe('syntax', () => {
  test.each(['image/*', 'a ` b', "it's // here"])('JSX text with %j hides no skip below it', async (text) => {
    const file = `it('shows', () => { expect(render(<p>${text}</p>)).toBe(1) })\nit('tax', () => { expect(f()).toBe(2) })\n`
    expect(
      await messagesBetween({ 'a.test.tsx': file }, { 'a.test.tsx': file.replace("it('tax", "it.skip('tax") }),
    ).toEqual(['test "tax" in a.test.tsx is now skipped'])
  })

  test('a file that stops parsing is reported, and an old gap in the grammar is not', async () => {
    const file = "it('tax', () => { expect(f()).toBe(2) })\n"
    const between = (before, after) => messagesBetween({ 'a.test.js': before }, { 'a.test.js': after })
    expect(await between(file, `${file}let = = 1\n`)).toEqual([
      'a.test.js changed where it does not parse (line 2), so its tests cannot be compared',
    ])
    expect(await between(`let = = 1;\n${file}`, `// Tax.\nlet = = 1;\n${file}it('vat', () => g())`)).toEqual([])
  })

  test('a macro that takes a statement hides no test', async () => {
    const file =
      'TEST(A, One) {\n  EXPECT_FAILURE(EXPECT_THROW(throw 1, error, ""), "");\n  EXPECT_THROW(throw error("a"), error);\n}\nTEST(A, Two) {\n  EXPECT_EQ(f(), 1);\n}\n'
    expect(await messagesBetween({ 'a_test.cc': file }, { 'a_test.cc': file.replace('Two', 'DISABLED_Two') })).toEqual([
      'test "A.Two" in a_test.cc is now skipped',
    ])
  })

  test('a test may not start to call a helper that skips', async () => {
    const file = 'def test_a():\n    assert f()\n'
    const skipping = `def need_db():\n    pytest.skip()\n${file.replace('assert', 'need_db()\n    assert')}`
    expect(await messagesBetween({ 'test_a.py': file }, { 'test_a.py': skipping })).toEqual([
      'test "test_a" in test_a.py may now be skipped',
    ])
  })
})
