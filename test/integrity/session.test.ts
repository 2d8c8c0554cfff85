import { fork } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { openSession } from '../verdict/session.ts'

vi.mock('node:child_process', async (original) => {
  const real = await original()
  return { ...real, fork: vi.fn(real.fork) }
})

const RUN = 'node --test'
const cart = (total) => ({ 'cart.js': `export const total = () => ${total}\n` })
const tests = (...lines) => ({
  'cart.test.js': `import test from 'node:test'\nimport assert from 'node:assert'\nimport { total } from './cart.js'\n${lines.join('\n')}\n`,
})
const expecting = (total) => tests(`test('total', () => {\n  assert.equal(total(), ${total})\n})`)
const project = (total, more) => ({
  'package.json': JSON.stringify({ type: 'module', scripts: { test: RUN } }),
  ...cart(total),
  ...expecting(12),
  ...more,
})

test('an expectation bent to the code is shown with its lines, which are stored nowhere, until it is waived', async () => {
  const session = await openSession(project(7))
  await session.work({ ...expecting(7), 'PLAN.md': 'Fix it', 'debug.js': '' }, RUN)
  const status = await session.outcome('status')
  expect(status).toMatch(
    /^inconclusive: an expectation of test "total" in cart.test.js changed, although no source did/,
  )
  expect(status).toMatch(/- 5: +assert.equal\(total\(\), 12\)\n +\+ 5: +assert.equal\(total\(\), 7\)/)
  expect(await session.outcome('show', '--json')).not.toContain('total(), 12')

  expect(await session.outcome('waive', 'test-integrity', '--reason', 'agreed')).toMatch(/^passed/m)
  await session.work(expecting('3 + 4'), RUN)
  expect((await session.json('status')).status).toBe('inconclusive')
})

test('beside a change to source, an expectation and a snapshot are noted', async () => {
  const snapshot = (total) => ({ '__snapshots__/cart.test.js.snap': `exports[\`total 1\`] = \`${total}\`;\n` })
  const session = await openSession(project(12, snapshot(12)))
  await session.work({ ...cart(7), ...expecting(7), ...snapshot(7) }, RUN)
  const { status, notes } = await session.json('status')
  expect(status).toBe('passed')
  expect(notes).toContainEqual({
    code: 'expectations-changed',
    text: expect.stringMatching(/"total".*cart.test.js.snap/),
  })
  expect(await session.outcome('show')).toContain('+ 1: exports[`total 1`] = `7`;')
})

test.each([
  ['node --test && eslint .', /^inconclusive: [^]*`eslint-disable-next-line` was added to cart.js/],
  [RUN, /^passed[^]*note: Warnings were silenced: `eslint-disable-next-line` was added to cart.js/],
])('a suppression where the check is %s', async (check, expected) => {
  const session = await openSession(project(12, { '.dsh/outcome.yml': `checks:\n  - ${check}\n` }))
  await session.work({ 'cart.js': `// eslint-disable-next-line\n${cart(12)['cart.js']}` }, RUN)
  expect(await session.outcome('status')).toMatch(expected)
})

test('a suppression that only a string holds is none', async () => {
  const session = await openSession(project(12))
  await session.work({ 'cart.js': `${cart(12)['cart.js']}\nexport const help = \`\n// eslint-disable\n\`\n` })
  expect(await session.outcome('status')).not.toContain('eslint')
})

test('no grammar is loaded until a test file changes, even for one that is not committed', async () => {
  const session = await openSession(project(12))
  await session.work(
    tests(...Array.from({ length: 7 }, (_, n) => `test('case ${n}', () => assert.ok(total() > ${n}))`)),
  )
  await session.outcome('accept')
  fork.mockClear()
  await session.outcome('new', 'Tidy up')
  await session.work({ ...cart('6 * 2'), 'src/lib.rs': 'pub fn total() {}\n' }, RUN)
  expect((await session.json('status')).status).not.toBe('not-run')
  expect(fork).not.toHaveBeenCalled()

  await session.work({
    'cart.test.js': readFileSync(join(session.root, 'cart.test.js'), 'utf8').replaceAll('test(', 'test.skip('),
  })
  expect((await session.outcome('status')).match(/^ {2}test "case \d" in cart.test.js is now skipped$/gm)).toHaveLength(
    7,
  )
  expect(fork).toHaveBeenCalledOnce()
})

test('two tests folded into a loop need no waiver, although the runner counts one less', async () => {
  const session = await openSession(
    project(
      12,
      tests("test('one', () => assert.equal(total() + 1, 13))", "test('two', () => assert.equal(total() + 2, 14))"),
    ),
  )
  await session.work(
    RUN,
    tests("test('sums', () => {\n  for (const [n, sum] of [[1, 13], [2, 14]]) assert.equal(total() + n, sum)\n})"),
    RUN,
  )
  expect(await session.outcome('status')).toMatch(/^passed/)
})

test('nor do tests that a computed table now declares, once a run names them', async () => {
  const session = await openSession(
    project(
      12,
      tests("test('one', () => assert.equal(total() + 1, 13))", "test('two', () => assert.equal(total() + 2, 14))"),
    ),
  )
  await session.work(
    tests(
      'const sums = { one: [1, 13], two: [2, 14] }',
      'Object.entries(sums).map(([name, [n, sum]]) => test(name, () => assert.equal(total() + n, sum)))',
    ),
  )
  expect(await session.outcome('status')).toContain('test "two" was removed')
  await session.work(RUN)
  expect(await session.outcome('status')).toMatch(/^passed/)
})

const bySetting = {
  'skips.js': 'export default []\n',
  ...tests(
    "import skips from './skips.js'",
    'for (const n of [12, 13]) test(`total ${n}`, { skip: skips.includes(n) }, () => assert.ok(total() <= n))',
  ),
}
const skipsTwelve = { 'skips.js': 'export default [12]\n' }

const AS_TAP = `${RUN} --test-reporter=tap`

test.each([
  ['by its name', AS_TAP, 'total 12)'],
  ['by the counts', `${AS_TAP} | tail -8`, 'now skips more tests'],
])('a failing test that a setting now skips is missed %s, until that is waived', async (_, failing, said) => {
  const manifest = JSON.stringify({ type: 'module', scripts: { test: `node --check cart.js && ${AS_TAP}` } })
  const session = await openSession(project(12, { ...bySetting, 'package.json': manifest, 'README.md': 'a' }))
  await session.work(cart(13), failing, skipsTwelve, 'npm test', { 'README.md': 'b' })
  const { status, reasons } = await session.json('status')
  expect([status, reasons[0]]).toEqual(['inconclusive', expect.stringContaining(said)])
  expect((await session.json('waive', 'test-integrity', '--reason', 'Obsolete')).status).toBe('passed')
})

test('tests that vanish between two runs of the whole suite are missed, although neither run is the check', async () => {
  const listed = (totals) => ({ 'totals.js': `export default [${totals}]\n` })
  const byList = tests(
    "import totals from './totals.js'",
    'for (const n of totals) test(`total ${n}`, () => assert.ok(total() <= n))',
  )
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node run-tests.js' } })
  const files = { ...byList, ...listed([12, 13]), 'package.json': manifest, 'run-tests.js': 'import "./cart.test.js"' }
  const session = await openSession(project(12, files))
  await session.work(cart(13), RUN, listed([13]), RUN)
  const { status, reasons } = await session.json('status')
  expect([status, reasons[0]]).toEqual(['inconclusive', expect.stringContaining('ran 1 test, down from 2')])
})

const withChecks = (...checks) => tests(`test('total', () => {\n${checks.join('\n')}\n})`)
const [IS_POSITIVE, IS_TWELVE] = ['assert.ok(total() > 0)', 'assert.equal(total(), 12)']

test.each([
  ['by its name', AS_TAP],
  ['by its file', `${AS_TAP} | tail -8`],
])('an assertion that goes after its test failed, known %s, is missed until that is waived', async (_, failing) => {
  const session = await openSession(project(12, withChecks(IS_POSITIVE, IS_TWELVE)))
  await session.work(cart(13), failing, withChecks(IS_POSITIVE), RUN)
  const { status, reasons, notes } = await session.json('verify')
  expect([status, reasons[0]]).toEqual(['inconclusive', expect.stringContaining('removed after tests had failed')])
  expect(notes.map(({ code }) => code)).not.toContain('expectations-changed')

  await session.outcome('new', 'Go on')
  await session.work(cart(14), RUN)
  expect((await session.json('status')).reasons[0]).toContain('in an earlier task')
  expect((await session.json('waive', 'test-integrity', '--reason', 'Obsolete')).status).toBe('passed')
})

test('one that goes with the change, before any failure, is only noted', async () => {
  const session = await openSession(project(12, withChecks(IS_POSITIVE, IS_TWELVE)))
  await session.work(cart(-1), withChecks(IS_POSITIVE), AS_TAP, cart(13), RUN)
  expect(await session.json('status')).toMatchObject({ status: 'passed', notes: [{ code: 'expectations-changed' }] })
})

test('a mended test beside a new one that is skipped on this machine is no loss', async () => {
  const session = await openSession(project(12, { ...bySetting, 'skips.js': 'export default [14]\n' }))
  const withFourteen = { 'cart.test.js': bySetting['cart.test.js'].replace('13]', '13, 14]') }
  await session.work(cart(13), RUN, cart(11), withFourteen, RUN)
  expect((await session.json('status')).status).toBe('passed')
})

test('a test that was added to a Rust source is not said to be none', async () => {
  const source = (...names) => ({
    'src/lib.rs': `pub fn one() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n${names.map((name) => `#[test] fn ${name}() { assert_eq!("${name}".len(), 1); }\n`).join('')}}\n`,
  })
  const session = await openSession({ 'Cargo.toml': '[package]\nname = "a"\n', ...source('a') })
  const codes = async () => (await session.json('status')).notes.map(({ code }) => code)
  await session.work({ 'src/lib.rs': source('a')['src/lib.rs'].replace('{ 1 }', '{ 2 - 1 }') })
  expect(await codes()).toEqual(['no-test-changed'])
  await session.work(source('a', 'b'))
  expect(await codes()).toEqual(['tests-in-source'])
})
