// The reruns on small projects, through the verbs. Each runs `node --test` a few times.
import { chmodSync, existsSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { repository, scratch } from '../workspace/scratch.ts'
import { commandsIn, nodeProject, nodeTests } from './support.ts'

const BUGGY = 'export const abs = (n) => n\nexport const one = () => 1\n'
const FIXED = 'export const abs = (n) => Math.abs(n)\nexport const one = () => 1\n'
const PASSING = { positive: 'm.abs(2) === 2', one: 'm.one() === 1' }
const NEGATIVE = { ...PASSING, negative: 'm.abs(-2) === 2' }
const tests = (each, module = './abs.js') => ({ 'abs.test.js': nodeTests(module, each) })
const project = (files = {}) => nodeProject({ 'abs.js': BUGGY, ...tests(PASSING), ...files })
const checkedBy = (check) => ({ '.dsh/outcome.yml': JSON.stringify({ checks: [check] }) })

/** Opens a task, makes the change, and verifies it. */
async function verified(folder, change, { settings, flags = [] } = {}) {
  const commands = await commandsIn(folder, settings)
  await commands.run('new', 'Change it')
  folder.write(change)
  const task = await commands.json('verify', '--run', ...flags)
  const note = (code) => task.notes.find((each) => each.code === code)?.text
  const since = Object.fromEntries((task.failures ?? []).map((each) => [each.test.split(' > ').at(-1), each.since]))
  return { ...commands, task, note, since, codes: task.notes.map(({ code }) => code) }
}
const inCopy = (lines) => lines.filter((line) => line.includes('OUTCOME_COPY'))

test('a test that needs the fix is named, from a dirty start, in two reruns that are remembered', async () => {
  const folder = repository(project({ 'abs.js': FIXED })).write({ 'abs.js': BUGGY })
  const { task, note, lines, json } = await verified(folder, { 'abs.js': FIXED, ...tests(NEGATIVE) })
  expect(task.status).toBe('passed')
  expect(note('fails-without-change')).toMatch(/1 test fails: .*negative/)
  expect(inCopy(lines)).toHaveLength(2)

  folder.write({ 'README.md': 'Prose changes nothing.' })
  expect((await json('verify', '--run')).notes).toEqual(task.notes)
  expect(inCopy(lines)).toHaveLength(2)
  expect(folder.git('stash', 'list') + folder.git('diff', '--cached')).toBe('')
})

test('a test that passes without the fix is called out, also without git', async () => {
  const change = { 'abs.js': FIXED, ...tests({ ...PASSING, zero: 'm.abs(0) === 0' }) }
  const { task, codes } = await verified(scratch(project()), change)
  expect([task.status, codes]).toEqual(['passed', ['passes-without-change']])
})

test('a fix may lie in a setting', async () => {
  const reads = { limit: "m.readFileSync('.limits', 'utf8') === '2'" }
  const change = { '.limits': '2', 'abs.js': FIXED, 'limit.test.js': nodeTests('node:fs', reads) }
  expect((await verified(repository(project({ '.limits': '1' })), change)).codes).toEqual(['fails-without-change'])
})

test('a test of a new module does not load without it', async () => {
  const change = { 'two.js': 'export const two = 2\n', 'two.test.js': nodeTests('./two.js', { two: 'm.two === 2' }) }
  expect((await verified(repository(project()), change)).note('fails-without-change')).toContain('do not load')
})

test('a loosened assertion shows, since the original one fails', async () => {
  const change = { 'abs.js': BUGGY.replace('=> 1', '=> 2'), ...tests({ ...PASSING, one: 'm.one() > 0' }) }
  const { task } = await verified(repository(project()), change)
  expect(task.notes.map(({ text }) => text).join()).toMatch(/As it was at the start, 1 test fails on this code: .*one/)
})

test('failures are told apart: one was there, and one is new', async () => {
  const folder = repository(project({ 'red.test.js': nodeTests('./abs.js', { 'red,\non two lines': 'false' }) }))
  const { task, since } = await verified(folder, { 'abs.js': BUGGY.replace('=> 1', '=> 2') })
  expect([task.status, since]).toEqual(['failed', { one: 'new', 'red,\\non two lines': 'old' }])
})

test('an old failure in a test that never loads the change is excused where the settings allow it', async () => {
  const folder = repository(project({ 'red.test.js': nodeTests('node:os', { red: 'false' }) }))
  const settings = { verification: { oldFailures: 'allow' } }
  const { task, since } = await verified(folder, { 'abs.js': FIXED }, { settings })
  expect([task.status, since]).toEqual(['passed', { red: 'old' }])
})

test('a test that failed in another way at the start is not old', async () => {
  const source = (message) => `export const go = () => { throw new Error('${message}') }\n`
  const folder = repository(
    project({ 'go.js': source('before'), 'go.test.js': nodeTests('./go.js', { go: 'm.go()' }) }),
  )
  expect((await verified(folder, { 'go.js': source('after') })).since).toEqual({ go: 'unknown' })
})

test('nor is one with a second fault behind the same message, while those that only moved stay old', async () => {
  const file = (before) => ({
    'red.test.js': `${nodeTests('./abs.js', {})}${before}
test('another line', () => {
  assert.ok(m.one() === 1, 'wrong')
  assert.ok(false, 'wrong')
})
test('other values', () => assert.equal(m.one(), 5, 'wrong'))
test('moved', () => assert.ok(false, 'wrong'))
test('by chance', () => assert.fail(\`no session \${Math.random()} at \${Date.now()}\`))
test('by chance, and otherwise', () => assert.fail(\`\${m.one()} at \${Date.now()}\`))
test('by chance only now', () => assert.fail(\`got \${m.one() === 1 ? 0 : Math.random()}\`))
`,
  })
  const folder = repository(nodeProject({ 'abs.js': BUGGY, ...file('') }))
  const { since, json } = await verified(folder, { 'abs.js': BUGGY.replace('=> 1', '=> 2'), ...file('\n') })
  const old = Object.keys(since).filter((name) => since[name] === 'old')
  expect([Object.keys(since).length, old]).toEqual([6, ['moved', 'by chance']])
  // The check's next run has another time in its message.
  expect((await json('verify', '--run')).failures.filter((each) => each.since === 'old')).toHaveLength(2)
})

test('where the copy loads the original, a new failure is not called old', async () => {
  const [folder, elsewhere] = [scratch(), scratch()]
  symlinkSync(folder.root, elsewhere.path('linked'))
  folder.write(project(tests(PASSING, elsewhere.path('linked/abs.js'))))
  const { task, since, note } = await verified(folder, { 'abs.js': BUGGY.replace('=> 1', '=> 2') })
  expect([task.status, since]).toEqual(['failed', { one: 'unknown' }])
  expect(note('rerun-unavailable')).toContain("load the copy's abs.js")
})

test('nor where a test loads the source, but fails by a build that its command does not renew', async () => {
  const broken = BUGGY.replace('=> 1', '=> 2')
  const folder = repository(
    project({ '.gitignore': 'dist', 'abs.test.js': `import './abs.js'\n${nodeTests('./dist/abs.js', PASSING)}` }),
  )
  const { since, note } = await verified(folder, { 'abs.js': broken, 'dist/abs.js': broken })
  expect(since).toEqual({ one: 'unknown' })
  expect(note('rerun-unavailable')).toContain('dist/abs.js')
})

test('nor where a new version of a dependency is what fails', async () => {
  const dependency = (value) => ({
    'package-lock.json': JSON.stringify({ value }),
    'node_modules/dep/index.js': `exports.value = ${value}`,
  })
  const files = { '.gitignore': 'node_modules', 'dep.test.js': nodeTests('dep', { dep: 'm.value === 1' }) }
  const { since, note } = await verified(repository(project({ ...files, ...dependency(1) })), dependency(2))
  expect(since).toEqual({ dep: 'unknown' })
  expect(note('rerun-unavailable')).toContain('package-lock.json changed')
})

test('a check that builds is rerun with its build', async () => {
  const built = { '.gitignore': 'dist', ...checkedBy('mkdir -p dist && cp abs.js dist/ && node --test') }
  const folder = repository(project({ ...built, ...tests(PASSING, './dist/abs.js') }))
  const { codes } = await verified(folder, { 'abs.js': FIXED, ...tests(NEGATIVE, './dist/abs.js') })
  expect(codes).toEqual(['fails-without-change'])
})

test('a check that fails without the change, but by no test, proves nothing', async () => {
  const folder = repository(project(checkedBy('node --test && grep -q Math abs.js')))
  const { codes } = await verified(folder, { 'abs.js': FIXED, ...tests({ ...PASSING, zero: 'm.abs(0) === 0' }) })
  expect(codes).not.toContain('fails-without-change')
})

test('tests are rerun through a wrapper that hides their runner', async () => {
  const scripts = { pretest: 'tsc', test: './cover node --test' }
  const tools = { cover: '#!/bin/sh\n"$@"', 'node_modules/.bin/tsc': '#!/bin/sh' }
  const folder = scratch(project({ ...tools, 'package.json': JSON.stringify({ type: 'module', scripts }) }))
  for (const path of Object.keys(tools)) chmodSync(folder.path(path), 0o755)
  expect((await verified(folder, { 'abs.js': FIXED, ...tests(NEGATIVE) })).codes).toEqual(['fails-without-change'])
})

test('a failure that passes on a second try is flaky, not new', async () => {
  const mark = JSON.stringify(scratch().path('tried'))
  const once = `m.existsSync(${mark}) || m.writeFileSync(${mark}, '')`
  const folder = repository(project({ 'once.test.js': nodeTests('node:fs', { once }) }))
  const { task, since } = await verified(folder, { 'abs.js': FIXED })
  expect([task.status, since]).toEqual(['inconclusive', { once: 'unknown' }])
  expect(task.reasons.join()).toMatch(/flaky/i)
})

test('a new test that is skipped is not said to pass without the change', async () => {
  const skipped = `${tests(PASSING)['abs.test.js']}test('later', { skip: process.platform !== 'aix' }, () => assert.ok(m.abs(-1) > 0))\n`
  const { codes, note } = await verified(repository(project()), { 'abs.js': FIXED, 'abs.test.js': skipped })
  expect(codes).not.toContain('passes-without-change')
  expect(note('rerun-unavailable')).toContain('do not run here')
})

test('nor is a changed file in which a test fails with and without it', async () => {
  const red = (more) => tests({ red: 'false', ...more })
  const { codes, since } = await verified(repository(project(red({}))), { 'abs.js': FIXED, ...red(PASSING) })
  expect([since, codes]).toEqual([{ red: 'old' }, ['rerun-unavailable']])
})

test('--deep lists the hunks that no test notices, and skips comments', async () => {
  const source = (comment, abs, spare) =>
    `// ${comment}\n\nexport const abs = (n) => ${abs}\nexport const one = () => 1\nexport const spare = ${spare}\n`
  const folder = repository(project({ 'abs.js': source('old', 'n', 1) }))
  const change = { 'abs.js': source('new', 'Math.abs(n)', 2), ...tests(NEGATIVE) }
  const { task, note, shown } = await verified(folder, change, { flags: ['--deep'] })
  expect(task.status).toBe('passed')
  expect(note('untested-change')).toMatch(/1 of 2 hunks is undone: abs\.js:5\.$/)
  expect(shown.join()).toContain('hunk 2 of 2')
})

test('with verification.reruns off, only the check runs', async () => {
  const settings = { verification: { reruns: false } }
  const { lines, codes } = await verified(repository(project()), { 'abs.js': FIXED, ...tests(NEGATIVE) }, { settings })
  expect([lines, codes]).toEqual([['npm test'], []])
})

test('cancelling stops the rerun, removes the copy and records nothing', async () => {
  const folder = repository(project())
  const { call, run, json, lines } = await commandsIn(folder)
  await run('new', 'Change it')
  folder.write({ 'abs.js': FIXED, ...tests(NEGATIVE) })
  const stop = new AbortController()
  Object.assign(call, { signal: stop.signal, progress: (text) => text.startsWith('Rerunning') && stop.abort() })
  expect((await run('verify', '--run')).output).toMatch(/^turn-aborted/)
  expect(existsSync(/OUTCOME_COPY='(.+)'/.exec(lines.at(-1))[1])).toBe(false)
  expect((await json('status')).notes).toEqual([])
})
