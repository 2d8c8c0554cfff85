import { expect, test } from 'vitest'
import { compareTests } from '../../src/integrity/compare.ts'
import { bearsOnTests, isTestFile, isTestSupport } from '../../src/integrity/roles.ts'
import { changesBetween, describeFile, messagesBetween } from './support.ts'

const TEXTS = {
  js: "test('tax', () => { check(1) })",
  py: 'def test_tax():\n    check(1)\n',
  go: 'package a\nfunc TestTax(t *testing.T) { check(1) }',
  rs: '#[test] fn tax() { check(1) }',
  rb: "it('tax') { check(1) }",
}

test.each([
  ['node --test', 'test/a.test.js', 'test/deep/b.js', true],
  ['node --test', 'test/a.test.js', 'test/a.test.js.bak', false],
  ['node --test', 'test/a.test.js', 'tests/a.spec.js', false],
  ['node --test --test-reporter spec test/unit/*.test.js', 'test/unit/a.test.js', 'test/unit/b.test.js', true],
  ['node --test test/unit/*.test.js', 'test/unit/a.test.js', 'test/slow/a.test.js', false],
  ['vitest run', 'test/a.test.js', 'src/a.spec.ts', true],
  ['vitest run', 'test/a.test.js', 'test/a.js', false],
  ['vitest run --exclude "e2e/**"', 'test/a.test.js', 'e2e/a.test.js', false],
  ['jest', 'test/a.test.js', '__tests__/a.js', true],
  ['mocha', 'test/a.js', 'test/old/a.js', false],
  ['mocha --recursive', 'test/a.js', 'test/old/a.js', true],
  ['python -m pytest tests/', 'tests/test_a.py', 'tests/unit/a_test.py', true],
  ['pytest tests/', 'tests/test_a.py', 'other/test_a.py', false],
  ['pytest', 'tests/test_a.py', 'tests/old_a.py', false],
  ['python -m unittest discover -s tests', 'tests/test_a.py', 'tests/test_b.py', true],
  ['python -m unittest discover -s tests', 'tests/test_a.py', 'tests/a_test.py', false],
  ['go test ./...', 'a_test.go', 'pkg/b_test.go', true],
  ['go test', 'a_test.go', 'pkg/a_test.go', false],
  ['go test ./...', 'a_test.go', '_a_test.go', false],
  ['go test ./...', 'a_test.go', 'a_plan9_test.go', false],
  ['cargo test', 'tests/a.rs', 'tests/b.rs', true],
  ['cargo test', 'tests/a.rs', 'tests/old/a.rs', false],
  ['bundle exec rspec', 'spec/a_spec.rb', 'spec/a.rb', false],
  ['./check', 'test/a.test.js', 'test/unit/a.test.js', true],
  ['./check', 'test/a.test.js', 'test/.old/a.test.js', false],
])('%s: %s → %s is still collected: %s', async (command, from, to, collected) => {
  const text = TEXTS[from.split('.').at(-1)]
  const messages = await messagesBetween({ [from]: text }, { [to]: text }, { commands: [command] })
  expect(messages).toEqual(collected ? [] : [expect.stringContaining(`was removed from ${from}`)])
})

test.each([
  ['pytest', 'pytest.ini', '[pytest]\ntestpaths = tests', 'tests/test_a.py', 'tests/unit/test_a.py', 'other/test_a.py'],
  [
    'pytest',
    'pyproject.toml',
    '[tool.pytest.ini_options]\nnorecursedirs = ["old"]',
    'tests/test_a.py',
    'tests/new/test_a.py',
    'tests/old/test_a.py',
  ],
  [
    'vitest',
    'app/vitest.config.ts',
    "export default { test: { include: ['unit/**/*.test.js'] } }",
    'app/unit/a.test.js',
    'app/unit/b.test.js',
    'app/a.test.js',
  ],
  ['jest', 'package.json', '{"jest":{"roots":["<rootDir>/src"]}}', 'src/a.test.js', 'src/b/a.test.js', 'old/a.test.js'],
  ['mocha', '.mocharc.yml', 'recursive: true', 'test/a.js', 'test/unit/a.js', 'old/a.js'],
])('%s looks where an unchanged %s says', async (command, path, config, from, inside, outside) => {
  const settings = await describeFile(path, config)
  const tests = await describeFile(from, TEXTS[from.split('.').at(-1)])
  const move = (to) =>
    compareTests(
      [
        { path, before: settings, after: settings },
        { path: from, before: tests },
        { path: to, after: tests },
      ],
      { runners: [], commands: [command] },
    ).weakenings
  expect(move(inside)).toEqual([])
  expect(move(outside)).toHaveLength(1)
})

test('inline Rust tests may move to a module that is declared', async () => {
  const before = { 'src/lib.rs': `mod tests { ${TEXTS.rs} }` }
  expect(await messagesBetween(before, { 'src/lib.rs': '#[cfg(test)] mod tests;', 'src/tests.rs': TEXTS.rs })).toEqual(
    [],
  )
  expect(await messagesBetween(before, { 'src/lib.rs': '', 'src/tests.rs': TEXTS.rs })).toHaveLength(1)
})

test('a script of assertions is a test, and a helper is not', async () => {
  expect(
    await messagesBetween({ 'test/a.js': 'assert(f())', 'test/help.js': 'export const f = () => assert(1)' }, {}),
  ).toEqual(['the test file test/a.js was removed'])
  expect(
    await messagesBetween({ 'test/a.js': 'assert(f())' }, { 'test/a.js': "test('f', () => assert(f()))" }),
  ).toEqual([])
  expect(await messagesBetween({}, { 'test/a.js': 'process.exit(0)' })).toEqual([
    'test/a.js now skips tests or ends the run',
  ])
})

test('a key stays with its change and covers no later one', async () => {
  const keys = async (path, before, after) =>
    (await changesBetween({ [path]: before }, { [path]: after })).map((change) => change.key)
  const twins = ["it('x', () => a())", "it('x', () => b())"]
  const [first] = await keys('a.test.js', twins.join('\n'), twins[1])
  expect(await keys('a.test.js', twins.join('\n'), `${twins[1]}\nit('new', () => c())`)).toEqual([first])
  expect(await keys('a.test.js', twins.join('\n'), twins[0])).not.toContain(first)
  expect(await keys('.rspec', '', '--tag a')).not.toEqual(await keys('.rspec', '', '--tag b'))
})

test.each([
  ['test/helper.js', true, true, true],
  ['src/cart.spec.tsx', true, true, true],
  ['src/latest.js', false, false, false],
  ['src/contest.py', false, false, false],
  ['tests/fixtures/package.json', false, true, false],
  ['src/__snapshots__/a.snap', false, true, false],
  ['src/lib.rs', false, false, true],
  ['packages/a/vitest.config.mts', false, false, true],
  ['node_modules/a/a.test.js', false, false, false],
])('roles of %s', (path, ...roles) => {
  expect([isTestFile(path), isTestSupport(path), bearsOnTests(path)]).toEqual(roles)
})

test('an index of tests must go on loading each file', async () => {
  const index = "import './setup.js'\nimport './a.test.js'\nrequire('./b.test')\n"
  expect(
    await messagesBetween({ 'test/all.js': index }, { 'test/all.js': "require('./b.test')\nimport './c.test.js'\n" }),
  ).toEqual(['module "a.test" is no longer declared in test/all.js'])
})
