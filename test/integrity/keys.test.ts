import { expect, test } from 'vitest'
import { reason } from '../../src/domain/reasons/reason.ts'
import { keyedByFile } from '../../src/integrity/keys.ts'
import { changesBetween } from './support.ts'

// Version 0.1.0 gave these keys, and people's waivers hold them. Never update one.
const SAMPLES = [
  {
    path: 'a.test.js',
    text: "describe('cart', () => {\n  it('tax', (t) => {\n    assert.match(`a ${total(1.5e3)}`, /b'/)\n  })\n  it.each([1, 2])('rounds', n => check(n))\n})\n",
    edits: [
      ["it('tax", "it.skip('tax", '1d528a5fceaf7faf'],
      ["it('tax", "it.only('tax", 'b5998d78e10d1c87'],
      ["it('tax", "it.skipIf(ci)('tax", '409491ca39cf534e'],
      ['    assert', '    if (!ci) return\n    assert', 'e15be6e9017ca5b8'],
      ['    assert', '    if (!ci) t.skip()\n    assert', 'e15be6e9017ca5b8'],
      ['[1, 2]', '[1]', '26d375edcc684d81'],
      ["it.each([1, 2])('rounds', n => check(n))", '', 'c22cd1b6b3281156'],
      ['check(n)', '{}', 'ec9f07320ab49d8c'],
      ['assert.match', 'console.log', '0afd5f099aee9a40'],
      ['describe(', 'after(() => process.exit(0))\ndescribe(', 'a299b5216967fa2c'],
    ],
  },
  {
    path: 'test_a.py',
    text: 'class TestCart:\n    def test_tax(self):\n        """Doc."""\n        assert total(10) >= f"{x} a", r\'b\'\n',
    edits: [
      ['    def', '    @pytest.mark.skip\n    def', 'bf1104910d9a9923'],
      ['    def', '    @pytest.mark.skipif(CI, reason="a b")\n    def', '0aebda8b2b688134'],
      ['        assert', '        if CI:\n            pytest.skip()\n        assert', '4327ffa62ba80a0f'],
    ],
  },
  {
    path: 'a_test.go',
    text: 'package a\nfunc TestTax(t *testing.T) {\n\tgot := Total(`a`)\n\tcheck(t, got)\n}\nfunc open(t *testing.T) {\n\tprepare()\n}\n',
    edits: [
      ['\tgot :=', '\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tgot :=', 'dbdd96e3d5e97c10'],
      ['TestTax', 'testTax', '5c6f4fe774311809'],
      ['prepare()', 't.SkipNow()', 'cd9d26bc18abd9b9'],
    ],
  },
  {
    path: 'src/lib.rs',
    text: 'mod more;\n#[test]\nfn tax() {\n    assert_eq!(total::<u8>(&\'a\'), "b");\n}\n',
    edits: [
      ['fn tax', '#[ignore]\nfn tax', '35e1d9cfb96970db'],
      ['mod more;', '', '58bb6cba46f0eb46'],
      ['mod more;', '#[cfg(unix)] mod more;', 'e2a337c2f719b693'],
    ],
  },
  {
    path: 'a_spec.rb',
    text: 'it \'tax\' do\n  expect(total(:a)).to eq("#{b}")\nend\n',
    edits: [
      ['it ', 'xit ', '802d7f76f1de4cf5'],
      ['  expect', '  skip if ci?\n  expect', '8ad932667de068fb'],
    ],
  },
  {
    path: 'ATest.java',
    text: 'class ATest {\n  @Test void tax() {\n    check(1L, "a");\n  }\n}\n',
    edits: [
      ['@Test', '@Disabled @Test', '75d42a5d573aaa55'],
      ['    check', '    assumeTrue(ci);\n    check', '40d60aea109ede66'],
    ],
  },
  {
    path: 'vitest.config.ts',
    text: "export default { test: { include: ['a/**'] } }\n",
    edits: [["'a/**'", "'b/**'", '0da1e3bf77aa581c']],
  },
  {
    path: 'build.gradle',
    text: "test {\n  exclude 'a/**'\n}\n",
    edits: [["'a/**'", "'b/**'", '16db4a1d192fcd67']],
  },
]

test.each(SAMPLES)('the keys of $path are those of the release', async ({ path, text, edits }) => {
  for (const [from, to, keys] of edits) {
    const changes = await changesBetween({ [path]: text }, { [path]: text.replace(from, to) })
    expect(changes.map(({ key }) => key).join(' '), to).toBe(keys)
  }
})

test.each([
  ['package.json', 'check-definition-changed', { name: 'test' }, '6e0a31ede4de1c62'],
  ['run.sh', 'check-definition-changed', {}, 'b8f0eb703050d885'],
  ['a.py', 'test-run-cut-short', {}, '68312008c360086a'],
  ['a.py', 'earlier-tests-unreadable', {}, 'fae7f026d3126b43'],
])('so is the key for %s of %s', (path, code, params, key) => {
  expect(keyedByFile({ path, reason: reason(code, { path, ...params }), detail: 'ab' }).key).toBe(key)
})
