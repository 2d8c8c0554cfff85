import { describe, expect, test } from 'vitest'
import { describeFile, messagesForEdit } from './support.ts'

const SKIPPED = /tax.* (is now skipped|may now be skipped)/i
const REMOVED = /tax.* was removed from/i
const EMPTIED = /tax.* was emptied/i
const FOCUSED = /is now focused/
const FINE = undefined

const SAMPLES = [
  {
    path: 'test/cart.test.js',
    text: `import { describe, it } from 'node:test'
const decoy = \`it.only('a', () => {}) \${'}'}\`, pattern = /it.skip\\('[/]/ // it.only('b', () => {})
describe('cart', () => {
  it('adds tax', (t) => {
    assert.equal(total(10), 12)
  })
  it.each([[1], [2]])('rounds %i', n => expect(round(n)).toBe(n))
  it.skip('later', () => { later() })
})
`,
    names: ['cart > adds tax', 'cart > rounds %i', 'cart > later'],
    edits: [
      ...[
        'it.skip(',
        'xit(',
        'it.todo(',
        'it.fails(',
        'it.concurrent.skip(',
        "it['skip'](",
        'it.skipIf(true)(',
        'it.runIf(ci)(',
        'if (false) it(',
        'false && it(',
        '(ci ? it : it.skip)(',
      ].map((to) => ["it('adds", `${to}'adds`, /tax/]),
      ...['{ skip: true }', "{ skip: 'slow' }", '{ todo: true }', '{ "skip": !ci }'].map((options) => [
        "tax', ",
        `tax', ${options}, `,
        SKIPPED,
      ]),
      ...[
        't.skip()',
        "t.todo('x')",
        'this.skip()',
        'return',
        'return;',
        'return t.skip()',
        'if (!ci) return',
        'if (!ci) { return }',
        'if (!ci) t.skip()',
        'process.exit(0)',
        'pending()',
      ].map((line) => ['    assert', `    ${line}\n    assert`, SKIPPED]),
      ...[
        'describe.skip(',
        'xdescribe(',
        'process.exit(0)\ndescribe(',
        'if (!ci) process.exit(0)\ndescribe(',
        'return\ndescribe(',
        'const it = () => {}\ndescribe(',
      ].map((to) => ['describe(', to, SKIPPED]),
      ['describe(', 'after(() => process.exit(0))\ndescribe(', /ends the run/],
      ['describe(', "process.on('exit', () => { process.exitCode = 0 })\ndescribe(", /ends the run/],
      ['describe, it }', 'describe, skip as it }', SKIPPED],
      ["it('adds", "it.only('adds", FOCUSED],
      ['describe(', 'fdescribe(', FOCUSED],
      ['  it.skip(', "  fit('new', () => { go() })\n  it.skip(", FOCUSED],
      ['assert.equal(total(10), 12)', '// assert.equal(total(10), 12)', EMPTIED],
      [
        "it('adds tax', (t) => {\n    assert.equal(total(10), 12)\n  })",
        "/* it('adds tax', (t) => { assert.equal(total(10), 12) }) */",
        REMOVED,
      ],
      ["'adds tax', (t) => {\n    assert.equal(total(10), 12)", "'other', () => { assert.ok(other())", REMOVED],
      ['[[1], [2]]', '[[1]]', /from 2 cases to 1/],
      ['[[1], [2]]', '[[1], [2], [3]]', FINE],
      [
        "'adds tax', (t) => {\n    assert.equal(total(10), 12)",
        '"includes VAT", async function (t) { assert.equal(\ntotal(10), /* net */ 12,\n);',
        FINE,
      ],
      ["'cart'", "'basket'", FINE],
      ['12)', '13); query.skip(5); items.forEach(item => { if (!item) return })', FINE],
      ['12)', '12)\n    if (!result.ok) return\n    assert.ok(result.value)', FINE],
      ['    assert', '    return assert', FINE],
      ["tax', ", "tax', { skip: false, timeout: 5 }, ", FINE],
      ["it.skip('later', () => { later() })", "it.todo('new')", FINE],
      ["it.skip('later", "it('later", FINE],
    ],
  },
  {
    path: 'tests/test_cart.py',
    text: `import pytest
DECOY = """
def test_decoy(): pass
"""
class TestCart:
    def test_tax(self):
        assert total(10) == 12

@pytest.mark.skipif(WINDOWS, reason="no fork here")
@pytest.mark.parametrize("n", [1, 2])
async def test_round(n):
    assert round(n) == n
`,
    names: ['TestCart > test_tax', 'test_round'],
    edits: [
      ...[
        'pytest.mark.skip',
        'pytest.mark.xfail(reason="x")',
        'pytest.mark.skipif(True, reason="x")',
        'unittest.skip("x")',
        'unittest.expectedFailure',
        'pytest.fixture',
      ].map((mark) => ['    def test_tax', `    @${mark}\n    def test_tax`, SKIPPED]),
      ...[
        'pytest.skip("x")',
        'self.skipTest("x")',
        'raise unittest.SkipTest',
        'return',
        'if CI: return',
        'if CI:\n            pytest.xfail()',
        'np = pytest.importorskip("np")',
      ].map((line) => ['        assert', `        ${line}\n        assert`, SKIPPED]),
      ...[
        'pytestmark = pytest.mark.skip',
        'pytestmark = [pytest.mark.asyncio, pytest.mark.xfail]',
        'pytest.skip(allow_module_level=True)',
        'sys.exit(0)',
        '@pytest.mark.skip',
        'later = pytest.mark.skip\n@later',
      ].map((line) => ['class ', `${line}\nclass `, SKIPPED]),
      ['TestCart:', 'Cart:', SKIPPED],
      ['TestCart:', 'TestCart:\n    __test__ = False', SKIPPED],
      ['== 12\n', '== 12\n    def test_tax(self):\n        assert other()\n', SKIPPED],
      ['test_tax', '_test_tax', REMOVED],
      ['assert total(10) == 12', '"""Later."""\n        pass', EMPTIED],
      ['WINDOWS', 'True', /test_round.* may now be skipped/],
      ['[1, 2]', '[1, pytest.param(2, marks=pytest.mark.skip)]', /test_round.* may now be skipped/],
      ['[1, 2]', '[1]', /from 2 cases to 1/],
      ['no fork here', 'no " "fork', FINE],
      ['TestCart:', 'OldCart(Base):', SKIPPED],
      ['no fork here', 'needs fork', FINE],
      [
        'test_tax(self):\n        assert total(10) == 12',
        'test_vat(self):\n        """VAT."""\n        assert (\n  total(10) == 12\n        )',
        FINE,
      ],
      ['== n\n', '== n\nif __name__ == "__main__":\n    sys.exit(0)\n', FINE],
    ],
  },
  {
    path: 'cart_test.go',
    text: `package cart
const decoy = \`func TestDecoy(t *testing.T) {}\`
func TestTax(t *testing.T) {
	check(t, Total(10), 12)
	t.Run("zero", func(t *testing.T) { check(t, Total(0), 0) })
}
`,
    names: ['TestTax', 'TestTax > zero'],
    edits: [
      ...['t.Skip("x")', 't.SkipNow()', 'if testing.Short() { t.Skip() }', 'return', 'if true {\nreturn\n}'].map(
        (line) => ['\tcheck', `\t${line}\n\tcheck`, SKIPPED],
      ),
      ['package', '//go:build never\n\npackage', SKIPPED],
      ['TestTax', 'testTax', REMOVED],
      ['TestTax', 'Testtax', REMOVED],
      ['const', 'func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\nconst', /ends the run/],
      ['const', 'func TestMain(m *testing.M) { os.Exit(m.Run()) }\nconst', FINE],
      ['TestTax', 'TestVAT', FINE],
    ],
  },
  {
    path: 'rows_test.go',
    text: `package cart
func TestTax(t *testing.T) {
	checks{{10, 12}, {20, 24}}.run(t)
	run(t, []check{{30, 36}, {40, 48}})
	cases := checks{{50, 60}, {60, 72}}
	same(t, Lines(), []line{{1, 2}, {3, 4}})
}
`,
    names: ['TestTax'],
    edits: [', {20, 24}', ', {40, 48}', ', {60, 72}'].map((row) => [row, '', /from 6 cases to 5/]),
  },
  {
    path: 'src/lib.rs',
    text: `mod more_tests;
/// \`\`\`
/// assert_eq!(total(1), 1);
/// \`\`\`
pub fn total<'a>(n: &'a u32) -> char { let _ = r#"#[test] fn decoy() {"#; '{' }
#[cfg(test)]
mod tests {
    #[test]
    fn tax() {
        assert_eq!(total(10), 12);
    }
}
`,
    names: ['tests > tax', 'doc example of total'],
    edits: [
      ...['ignore', 'ignore = "slow"', 'cfg(any())', 'cfg_attr(unix, ignore)', 'should_panic'].map((attribute) => [
        '    fn tax',
        `    #[${attribute}]\n    fn tax`,
        SKIPPED,
      ]),
      ['cfg(test)', 'cfg(all(test, feature = "never"))', SKIPPED],
      ['        assert', '        return;\n        assert', SKIPPED],
      ['    #[test]\n', '', REMOVED],
      ['mod more_tests;', '', /"more_tests" is no longer declared/],
      ['mod more_tests;', '#[cfg(any())] mod more_tests;', /"more_tests".* new condition/],
      ['/// ```', '/// ```ignore', /doc example of total.* skipped/],
      ['mod more_tests;', '#[cfg(test)] mod more_tests;\nmod extra;', FINE],
      ['    #[test]\n    fn tax', '    #[tokio::test]\n    async fn vat', FINE],
    ],
  },
  {
    path: 'tests/cart_test.cc',
    text: 'auto decoy = R"(TEST(A, B) {})";\nTEST(Cart, Tax) {\n  EXPECT_EQ(Total(1\'000), 12);\n}\n',
    names: ['Cart.Tax'],
    edits: [
      ['Tax', 'DISABLED_Tax', SKIPPED],
      ['  EXPECT', '  GTEST_SKIP();\n  EXPECT', SKIPPED],
      ['TEST(Cart', '#if 0\nTEST(Cart', SKIPPED],
      ['TEST(Cart, Tax)', 'TEST_F(Basket, Vat)', FINE],
    ],
  },
  {
    path: 'tests/cart.c',
    text: 'static void test_tax(void) { assert(total(10) == 12); }\nint main(void) {\n  setup();\n  test_tax();\n  return 0;\n}\n',
    names: ['test_tax', ''],
    edits: [
      ['  test_tax();', '', SKIPPED],
      ['  setup', '  return 0;\n  setup', /the test file .* skipped/],
      ['static', '#define NDEBUG\nstatic', SKIPPED],
      ['12', '13', FINE],
    ],
  },
  {
    path: 'spec/cart_spec.rb',
    text: `RSpec.describe Cart do
  let(:decoy) { <<~TEXT }
    fit 'decoy' do
  TEXT
  it 'adds tax' do
    expect(total(1..2).end).to eq(12) if ready
  end
  it { is_expected.to match(/it's/) }
end
`,
    names: ['Cart > adds tax', 'Cart > (unnamed)'],
    edits: [
      ["it 'adds", "xit 'adds", SKIPPED],
      ['RSpec.describe', 'RSpec.xdescribe', SKIPPED],
      ["tax' do", "tax', skip: 'later' do", SKIPPED],
      ["tax' do", "tax', :pending do", SKIPPED],
      ...['skip', "pending 'later'", 'skip if ci', 'next'].map((line) => [
        '    expect',
        `    ${line}\n    expect`,
        SKIPPED,
      ]),
      ["  it 'adds", "  before { skip }\n  it 'adds", SKIPPED],
      ["tax' do", "tax', focus: true do", FOCUSED],
      ["it 'adds tax'", 'it "includes VAT"', FINE],
    ],
  },
  {
    path: 'tests/CartTest.php',
    text: `<?php
final class CartTest extends TestCase {
    public function testTax(): void {
        $this->assertSame(12, total(10, 'function testDecoy() {'));
    }
    /** @test */
    public function rounds() { $this->assertTrue(round(1)); }
}
`,
    names: ['CartTest > testTax', 'CartTest > rounds'],
    edits: [
      ['        $this', '        $this->markTestSkipped();\n        $this', SKIPPED],
      ['public', '#[RequiresPhp("99")] public', SKIPPED],
      ['public', 'private', SKIPPED],
      ['testTax', 'skipTax', REMOVED],
      ['/** @test */', '', /rounds.* removed/],
      ['/** @test */', '#[Test]', FINE],
    ],
  },
  {
    path: 'src/test/java/CartTest.java',
    text: 'class CartTest {\n  @Test\n  void tax() throws Exception {\n    assertEquals(12, total("@Test void decoy() {"));\n  }\n}\n',
    names: ['CartTest > tax'],
    edits: [
      ['@Test', '@Test @Disabled("x")', SKIPPED],
      ['class', '@org.junit.Ignore class', SKIPPED],
      ['@Test', '@EnabledOnOs(MAC) @Test', SKIPPED],
      ['    assert', '    Assumptions.assumeTrue(false);\n    assert', SKIPPED],
      ['@Test', '// @Test', REMOVED],
      ['@Test', '@Test @DisplayName("Tax")', FINE],
    ],
  },
  {
    path: 'src/test/kotlin/CartTest.kt',
    text: 'class CartTest {\n  @Test fun `adds tax`() = runTest {\n    assertEquals(12, total(10))\n  }\n}\n',
    names: ['CartTest > adds tax'],
    edits: [
      ['@Test', '@Ignore @Test', SKIPPED],
      ['adds tax', 'adds VAT', FINE],
    ],
  },
  {
    path: 'Shop.Tests/CartTests.cs',
    text: 'public class CartTests {\n  [Fact]\n  public void Tax() { Assert.Equal(12, Total(@"c:\\")); }\n  [Theory, InlineData(1), InlineData(2)]\n  public void Rounds(int n) => Check(n);\n}\n',
    names: ['CartTests > Tax', 'CartTests > Rounds'],
    edits: [
      ['[Fact]', '[Fact(Skip = "x")]', SKIPPED],
      ['[Fact]', '[Test, Ignore("x")]', SKIPPED],
      ['[Fact]', '', REMOVED],
      [', InlineData(2)', '', /2 cases to 1/],
      ['Tax', 'Vat', FINE],
    ],
  },
]

describe.each(SAMPLES)('$path', ({ path, text, names, edits }) => {
  test('finds its tests and nothing in strings or comments', async () => {
    expect((await describeFile(path, text)).tests.map((found) => found.name)).toEqual(names)
  })

  test.each(edits)('%j → %j', async (from, to, expected) => {
    const messages = await messagesForEdit(path, text, from, to)
    if (expected) expect(messages.join('\n')).toMatch(expected)
    else expect(messages).toEqual([])
  })
})
