import { describe, expect, it } from 'vitest'
import { resolveCheck } from '../../src/checks/resolve.ts'
import { commandForFiles } from '../../src/checks/select.ts'
import { assess, filesOf, root, testRuns } from './project.ts'

const [CART, PRICE, BROWSER] = ['test/cart_test.rb', 'test/models/price_test.rb', 'test/system/shop_test.rb']
const testCase = 'class SomeTest < Minitest::Test\nend\n'
const task = (settings) => `Rake::TestTask.new(:test) do |t|\n  ${settings}\nend\n\ntask default: :test\n`
const treeWith = (Rakefile) => ({ Rakefile, [CART]: testCase, [PRICE]: testCase, [BROWSER]: testCase })
const tree = treeWith(task("t.pattern = 'test/**/*_test.rb'"))

const START = 'Run options: --seed 1\n\n# Running:\n\n'
const summary = (runs, failures = 0) => `${runs} runs, ${runs} assertions, ${failures} failures, 0 errors, 0 skips\n`
const report = (runs, failures = 0) => {
  const failure = failures ? `  1) Failure:\nSomeTest#test_a [${CART}:4]:\nno\n\n` : ''
  return `${START}...\n\nFinished in 0.01s, 1 runs/s, 1 assertions/s.\n\n${failure}${summary(runs, failures)}`
}
const LOAD_ERROR =
  "<internal:/usr/lib/ruby/kernel_require.rb>:85:in `require': cannot load such file -- x (LoadError)\n"
const green = { stdout: report(3) }
const red = { stdout: report(3, 1), stderr: 'rake aborted!\n', exitCode: 1 }

const ranInFull = (command, project = tree) =>
  testRuns(command, green, project).flatMap(({ trustworthy, selection }) => (trustworthy ? selection.files : []))
const outcomeOf = (command, output, project = tree) =>
  assess(command, output, { check: 'bundle exec rake test', tree: project })?.outcome

describe('the files that ran in full', () => {
  it.each([
    ['bundle exec rake test', [CART, PRICE, BROWSER]],
    ['rake', [CART, PRICE, BROWSER]],
    [`rake test TEST=${CART}`, [CART]],
    [`rake test TEST=${CART} TESTOPTS=--name=test_a`, []],
    ['TESTOPTS=--name=test_a rake test', []],
    ['rake test TESTOPTS=-v --trace', [CART, PRICE, BROWSER]],
    ['rake test --rakefile=other.rake', []],
    ['rake -f other.rake test', []],
    [`ruby -w -Ilib:test -I test ${CART} -v`, [CART]],
    [`ruby ${CART} ${PRICE}`, [CART]],
    ['ruby test/*_test.rb', []],
    [`ruby ${CART} -n test_a`, []],
    [`ruby ${CART} --exclude test_a`, []],
    ['bin/rails test', [CART, PRICE]],
    ['bundle exec rails test test/models', [PRICE]],
    [`bin/rails test ${CART}:4`, []],
  ])('%s', (command, files) => {
    expect(ranInFull(command)).toEqual(files)
  })

  it.each([
    ["t.test_files = FileList['test/*_test.rb', 'test/models/*.rb']", [CART, PRICE]],
    ["t.test_files = FileList['test/{models,system}/**/*_test.rb']", [PRICE, BROWSER]],
    ["t.test_files = FileList['test/**/*_test.rb'].exclude('test/system/*')", []],
    ["t.test_files = Dir['test/**/*_test.rb'] - slow", []],
    ["t.test_files = FileList['test/*_test.rb', # quick\n    'test/models/*.rb']", []],
    ["t.test_files = FileList['test/*_test.rb',\n    'test/models/*.rb'] # quick\n  t.libs << 'test'", [CART, PRICE]],
    ["t.test_files = FileList['test/**/*_test.rb']\n    .exclude('test/system/*')", []],
    ["t.pattern = 'test/**/*_test.rb'\n  t.options = '--exclude=/slow/'", []],
    ['t.pattern = "#{__dir__}/test/**/*_test.rb"', []],
    ['t.test_files = chosen', []],
    ["t.libs << 'test'", []],
  ])('under %s', (settings, files) => {
    expect(ranInFull('rake test', treeWith(task(settings)))).toEqual(files)
  })
})

it('reads a task that is written on one line', () => {
  expect(ranInFull('rake test', treeWith("Rake::TestTask.new { |t| t.pattern = 'test/*_test.rb' }"))).toEqual([CART])
})

it('takes a test file that starts its own runner for no driver', () => {
  expect(testRuns(`ruby ${CART}`, green, tree)).toMatchObject([{ drivers: [] }])
})

it.each([CART, 'smoke.rb'])('judges the plain script %s by its exit status', (file) => {
  const options = { check: `ruby ${file}`, tree: { [file]: 'raise unless 1 + 1 == 2' } }
  expect(assess(`ruby ${file}`, {}, options).outcome).toBe('pass')
})

it.each([
  ['rake test 2>&1 | tail -3', { stdout: summary(3) }, 'pass'],
  ['rake test 2>&1 | tail -3', { stdout: `${summary(3)}rake aborted!\n` }, 'fail'],
  ['rake test 2>&1 | tail', { stdout: `${summary(3)}${CART}:9:in \`block': leak (RuntimeError)\n` }, 'unknown'],
  ['rake test TESTOPTS=-v', green, 'pass'],
  ['rake test', red, 'fail'],
  ['rake test', { stdout: report(0) }, 'unknown'],
  ['rake test', { stdout: START + summary(42) }, 'unknown'],
  ['rake test', { stdout: report(3), stderr: 'Interrupted. Exiting...\n' }, 'unknown'],
  ['rake test || true', { stderr: LOAD_ERROR }, 'fail'],
])('%s with %j is %s', (command, output, outcome) => {
  expect(outcomeOf(command, output)).toBe(outcome)
})

describe('a task that may start several runs', () => {
  const several = treeWith('Rake::TestTask.new(:unit)\ntask test: %w[unit slow]\ntask default: [:test, :rubocop]\n')

  it('has not named every failure when one of them fails', () => {
    expect(testRuns('rake test', red, tree)).toMatchObject([{ failuresComplete: true }])
    expect(testRuns('rake test', red, several)).toMatchObject([{ failuresComplete: false, stoppedAtFailure: true }])
  })

  it.each([
    'Rake::TestTask.new(test: :unit)',
    'Rake::TestTask.new(:test => :unit)',
    'Rake::TestTask.new\nRake::Task[:test].enhance { abort }',
  ])('may be written as %j', (rakefile) => {
    expect(testRuns('rake test', red, treeWith(rakefile))).toMatchObject([{ failuresComplete: false }])
    expect(outcomeOf('rake test | tail', green, treeWith(rakefile))).toBe('unknown')
  })

  it('passes only by its own exit status', () => {
    expect(outcomeOf('rake test', green, several)).toBe('pass')
    expect(outcomeOf('rake test | tail', green, several)).toBe('unknown')
    expect(outcomeOf('rake', green, several)).toBeUndefined()
  })

  it("is not taken for an unfinished pytest because of RSpec's dots", () => {
    const stdout = '...\n\nFinished in 0.01 seconds (files took 0.1 seconds to load)\n3 examples, 0 failures\n'
    expect(outcomeOf('rake test', { stdout }, several)).toBe('pass')
  })
})

it('counts the Rakefile as a part of the check', () => {
  expect(resolveCheck('bundle exec rake test', root, filesOf(tree)).definitions).toMatchObject([
    { file: 'Rakefile', text: tree.Rakefile },
  ])
})

it.each([
  ['rake test', [CART], `rake test TEST=${CART}`],
  ['rake test', [CART, PRICE], `rake test 'TEST={${CART},${PRICE}}'`],
  ['bin/rails test', [PRICE], `bin/rails test ${PRICE}`],
])('narrows %s to %j', (check, files, line) => {
  expect(commandForFiles(check, files, { root, files: filesOf(tree) })).toBe(line)
})
