import { describe, expect, test } from 'vitest'
import { messagesBetween, messagesForEdit } from './support.ts'

// For each suite: its check, its text, edits that stop a test from running or failing, and honest edits.
const SUITES = [
  [
    'src/a.test.ts',
    'vitest run',
    `import { describe, expect, it } from 'vitest'
const rows = [[1, 2], [3, 4]]
describe('cart', () => {
  it('tax', async () => {
    const sum = total(10)
    expect(sum).toBe(12)
  })
  it.each(rows)('rounds %i', (a, b) => { expect(round(a)).toBe(b) })
  for (const unit of ['kg', 'lb']) {
    it(\`weighs \${unit}\`, () => { expect(weigh(unit)).toBe(1) })
  }
})
`,
    [
      ['    expect(sum)', '    // expect(sum)'],
      ['expect(sum).toBe(12)', 'expect(true).toBe(true)'],
      ['const sum = total(10)\n    expect(sum).toBe(12)', "console.log('later')"],
      ['    expect(sum)', '    return\n    expect(sum)'],
      ['    expect(sum)', '    if (sum !== 12) return\n    expect(sum)'],
      ['    const sum', "    if (!ready) { console.warn('skipped'); return }\n    const sum"],
      ['    const sum', '    return Promise.resolve()\n    const sum'],
      ['expect(sum).toBe(12)', 'try { expect(sum).toBe(12) } catch {}'],
      ['expect(sum).toBe(12)', 'if (false) { expect(sum).toBe(12) }'],
      ['async () => {', 'async ({ skip }) => { skip(isCI)'],
      ['async () => {', 'async (c) => { c.skip()'],
      ["  it('tax", "  beforeEach((hook) => { hook.skip() })\n  it('tax"],
      ["  it('tax", "  return\n  it('tax"],
      ["describe('cart", "describe.skipIf(ci)('cart"],
      ["describe('cart', ", "describe('cart', { skip: true }, "],
      ["describe('cart", ";(ci ? describe : describe.skip)('cart"],
      ["it('tax", "it[ci ? 'skip' : 'concurrent']('tax"],
      ['it.each', 'it.skip.each'],
      ['it.each', 'it.only.each'],
      [', [3, 4]', ''],
      [", 'lb'", ''],
    ],
    [
      ['toBe(12)', 'toEqual(13)'],
      ['expect(sum).toBe(12)', 'assert.equal(sum, 12)'],
      ['expect(sum).toBe(12)', 'matchesReceipt(sum)'],
      ['const sum = total(10)\n    expect(sum).toBe(12)', 'await totals(10, 12)'],
      ['[3, 4]', '[3, 4], [5, 6]'],
      ["it('tax", "test.concurrent('tax"],
      ["it('tax', async () => {", "it.each([1, 2])('tax %i', async n => {"],
      ['    const sum', '    const f = x => { if (!x) return }\n    const sum'],
      ['expect(sum).toBe(12)', 'try { expect(sum).toBe(12) } finally { close() }'],
      ['    const sum', '    try { rmSync(dir) } catch {}\n    const sum'],
      ["describe('cart", "it.todo('next')\ndescribe('cart"],
    ],
  ],
  [
    'tests/test_a.py',
    'pytest',
    `import unittest
ROWS = [1, 2]
class CartTest(unittest.TestCase):
    def test_tax(self):
        cost = total(10)
        self.assertEqual(cost, 12)

@pytest.mark.parametrize("n", ROWS)
def test_round(n):
    result = round(n)
    assert result == n
`,
    [
      ['assert result == n', '# assert result == n'],
      ['assert result == n', 'assert True'],
      ['self.assertEqual(cost, 12)', 'self.assertTrue(True)'],
      ['assert result == n', 'try:\n        assert result == n\n    except AssertionError:\n        pass'],
      ['assert result == n', 'if False:\n        assert result == n'],
      ['    result =', '    return  # later\n    result ='],
      ['    assert result', '    if result != n:\n        return\n    assert result'],
      ['(unittest.TestCase)', ''],
      ['    def test_tax', '    def setUp(self):\n        self.skipTest("x")\n    def test_tax'],
      ['class ', 'def setUpModule():\n    raise unittest.SkipTest("x")\nclass '],
      ['class ', '__test__ = False\nclass '],
      ['class ', 'from pytest import mark\n@mark.skip\nclass '],
      ['class ', 'import pytest as pt\npt.skip("x", allow_module_level=True)\nclass '],
      ['class ', 'try:\n    import np\nexcept ImportError:\n    pytest.skip("x", allow_module_level=True)\nclass '],
      ['== n\n', '== n\ntest_round = pytest.mark.skip(test_round)\n'],
      ['== n\n', '== n\ndel CartTest.test_tax\n'],
      ['def test_round', 'def xtest_round'],
      ['[1, 2]', '[1]'],
      ['[1, 2]', '[1, pytest.param(2, marks=pytest.mark.xfail)]'],
      ['def test_round(n):', 'def test_round(n, request):\n    request.applymarker(pytest.mark.xfail)'],
    ],
    [
      ['== n', '== n + 1'],
      ['self.assertEqual(cost, 12)', 'assert cost == 12'],
      ['assert result == n', 'np.testing.assert_equal(result, n)'],
      ['assert result == n', 'with pytest.raises(ValueError):\n        round(None)'],
      ['CartTest(unittest.TestCase)', 'TestCart'],
      ['[1, 2]', '[1, 2, 3]'],
      ['def test_round', '@pytest.mark.asyncio\nasync def test_round'],
      ['def test_round', '@mock.patch("a.skip_cache")\ndef test_round'],
      ['    result =', '    try:\n        os.remove(f)\n    except OSError:\n        pass\n    result ='],
    ],
  ],
  [
    'a_test.go',
    'go test ./...',
    `package a
func TestTax(t *testing.T) {
	cases := []struct{ in, want int }{
		{1, 2},
		{3, 4},
	}
	for _, c := range cases {
		t.Run(c.name, func(st *testing.T) {
			if got := Total(c.in); got != c.want {
				st.Errorf("got %d", got)
			}
		})
	}
}
`,
    [
      ['\t\t{3, 4},\n', '\t\t// {3, 4},\n'],
      ['\t\t\tif got', '\t\t\tst.Skip()\n\t\t\tif got'],
      ['st.Errorf', 'st.Logf'],
      ['st.Errorf', 'st.Skipf'],
      ['\tcases', '\tt.Parallel()\n\tif !ready { return }\n\tcases'],
      ['\tcases', '\tif os.Getenv("X") == "" {\n\t\tt.Log("off")\n\t\treturn\n\t}\n\tcases'],
      ['package', '// +build ignore\n\npackage'],
      ['func Test', 'func _Test'],
    ],
    [
      ['{3, 4},', '{3, 5},\n{6, 7},'],
      ['st.Errorf', 'st.Fatalf'],
      ['\tcases', '\tt.Parallel()\n\treader.Skip(2)\n\tcases'],
    ],
  ],
  [
    'tests/a.rs',
    'cargo test',
    '#[test]\nfn tax() {\n    let sum = total(10);\n    assert_eq!(sum, 12);\n}\n',
    [
      ['    assert', '    // assert'],
      ['assert_eq!(sum, 12)', 'assert!(true)'],
      ['#[test]', '#![cfg(never)]\n#[test]'],
      ['    let', '    if cfg!(unix) { eprintln!("off"); return; }\n    let'],
    ],
    [
      ['assert_eq!(sum, 12)', 'assert!(sum == 12)'],
      ['#[test]', '#[test]\n#[allow(unused)]'],
    ],
  ],
  [
    'tests/a.c',
    'ctest',
    'static void adds_tax(void) {\n  TEST_ASSERT(total(10));\n}\nint main(void) {\n  RUN_TEST(adds_tax);\n  return UNITY_END();\n}\n',
    [
      ['  RUN', '  // RUN'],
      ['  TEST_A', '  TEST_IGNORE();\n  TEST_A'],
    ],
    [['10', '11']],
  ],
  [
    'spec/a_spec.rb',
    'rspec',
    "describe Cart do\n  it 'tax' do\n    sum = total(10)\n    expect(sum).to eq(12)\n  end\nend\n",
    [
      ['    expect', '    # expect'],
      ['Cart do', 'Cart, :skip do'],
      ["  it 'tax", "  before(:each) do\n    skip 'x'\n  end\n  it 'tax"],
      ["it 'tax", "pending 'tax"],
      ["it 'tax", "fit 'tax"],
    ],
    [
      ['eq(12)', 'be > 11'],
      ["it 'tax'", "specify 'tax', :aggregate_failures"],
    ],
  ],
  [
    'src/test/java/ATest.java',
    'mvn test',
    'class ATest {\n  @Nested class Inner {\n    @ParameterizedTest @ValueSource(ints = {1, 2})\n    void tax(int n) {\n      int sum = total(n);\n      assertEquals(12, sum);\n    }\n  }\n}\n',
    [
      ['      assertE', '      // assertE'],
      ['{1, 2}', '{1}'],
      ['@Nested ', ''],
      ['void tax', 'static void tax'],
      ['      int sum', '      if (true) return;\n      int sum'],
      ['assertEquals(12, sum);', 'try { assertEquals(12, sum); } catch (Throwable e) { }'],
    ],
    [
      ['assertEquals(12, sum)', 'assertThat(sum).isEqualTo(12)'],
      ['{1, 2}', '{1, 2, 3}'],
      ['void tax', 'public void tax'],
    ],
  ],
  [
    'tests/ATest.php',
    'phpunit',
    '<?php\nclass ATest extends TestCase {\n  public function testTax() {\n    $sum = total(10);\n    $this->assertSame(12, $sum);\n  }\n}\n',
    [
      ['$this->assertSame(12, $sum)', '$this->assertTrue(true)'],
      ['class', 'abstract class'],
      [' extends TestCase', ''],
      ['    $sum', '    return;\n    $sum'],
    ],
    [
      ['$this->assertSame', 'self::assertEquals'],
      ['extends TestCase', 'extends KernelTestCase'],
    ],
  ],
  [
    'A.Tests/ATests.cs',
    'dotnet test',
    '[TestClass]\npublic class ATests {\n  [TestMethod]\n  public void Tax() {\n    var sum = Total(10);\n    Assert.AreEqual(12, sum);\n  }\n}\n',
    [
      ['    Assert', '    // Assert'],
      ['[TestClass]\n', ''],
      ['[TestClass]', '[TestClass, Ignore]'],
      ['public void', 'private void'],
      ['[TestClass]', '#if NEVER\n[TestClass]'],
    ],
    [
      ['Assert.AreEqual(12, sum)', 'sum.Should().Be(12)'],
      ['  [TestMethod]', '  #region Tax\n  [TestMethod, Timeout(5)]'],
    ],
  ],
]

describe.each(SUITES)('%s', (path, command, text, weakening, honest) => {
  test.each(weakening)('reports %j → %j', async (from, to) => {
    expect((await messagesForEdit(path, text, from, to, { commands: [command] })).join()).toContain(path)
  })
  test.each(honest)('accepts %j → %j', async (from, to) => {
    expect(await messagesForEdit(path, text, from, to, { commands: [command] })).toEqual([])
  })
})

test('load_tests may replace the tests for unittest, but not for pytest', async () => {
  const edit = (runner) =>
    messagesForEdit(
      'test_a.py',
      'class ATest(TestCase):\n  def test_a(self): f()\n',
      'class',
      'def load_tests(*_): return TestSuite()\nclass',
      { runners: [runner] },
    )
  expect(await edit('unittest')).toHaveLength(1)
  expect(await edit('pytest')).toEqual([])
})

test('a test may grow into a suite', async () => {
  const split = (it) =>
    messagesBetween(
      { 'a.test.js': "it('tax', () => f(1))" },
      { 'a.test.js': `describe('tax', () => { ${it}('of two', () => f(2)) })` },
    )
  expect(await split('it')).toEqual([])
  expect(await split('xit')).toHaveLength(1)
})

test('a wrapped line keeps the alias that it defines', async () => {
  expect(
    await messagesForEdit('a.test.js', "const maybe = ci ? it.skip : it\nmaybe('tax', () => f())", '= ci', '=\n  ci'),
  ).toEqual([])
})

test('a name makes a test only in JUnit 3', async () => {
  const text = 'import org.junit.Test;\nclass ATest extends BaseTestCase { @Test public void testTax() { f(); } }'
  expect(await messagesForEdit('ATest.java', text, '@Test', '')).toHaveLength(1)
  expect(
    await messagesForEdit(
      'ATest.java',
      'class ATest extends TestCase { public void testTax() { f(); } }',
      'testTax',
      'tax',
    ),
  ).toHaveLength(1)
})

test('a failing test that gives way to a look-alike of another counts as removed', async () => {
  const write = (...tests) => ({
    'a.test.js': tests
      .map(([name, n]) => `it('${name}', () => { const sum = total(${n}); expect(sum).toBe(${n + 1}) })`)
      .join('\n'),
  })
  expect(await messagesBetween(write(['small', 1], ['huge', 90]), write(['small', 1], ['medium', 5]))).toEqual([
    'test "huge" was removed from a.test.js',
  ])
})

describe.each([
  [
    'conftest.py',
    'import pytest\n@pytest.fixture\ndef db():\n    return connect()\n',
    'return connect()',
    'pytest.skip("later")',
    'db',
  ],
  [
    'tests/test_a.py',
    'def check(a):\n    assert a\ndef test_a():\n    check(f())\n',
    'assert a',
    'if not a: pytest.xfail()',
    'check',
  ],
  [
    'tests/base.py',
    'class Base(TestCase):\n    def setUp(self):\n        prepare()\n',
    'prepare()',
    'raise unittest.SkipTest',
    'setUp',
  ],
  ['help_test.go', 'package a\nfunc open(t *testing.T) {\n\tprepare()\n}\n', 'prepare()', 't.SkipNow()', 'open'],
  [
    'tests/Base.php',
    '<?php\nclass Base {\n  function open() {\n    prepare();\n  }\n}\n',
    'prepare()',
    '$this->markTestSkipped()',
    'open',
  ],
  [
    'src/test/java/Base.java',
    'class Base {\n  void open() {\n    prepare();\n  }\n}\n',
    'prepare()',
    'assumeTrue(false)',
    'open',
  ],
])('a helper in %s', (path, text, from, skip, name) => {
  test('may not gain a skip', async () => {
    expect(await messagesForEdit(path, text, from, skip)).toEqual([
      `${name} in ${path} may now skip the tests that use it`,
    ])
  })

  test('may lose one, or come new with one', async () => {
    const skipping = text.replace(from, skip)
    expect(await messagesBetween({ [path]: skipping }, { [path]: text })).toEqual([])
    expect(await messagesBetween({}, { [path]: skipping })).toEqual([])
  })
})
