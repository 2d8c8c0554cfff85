import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { BAD_AREA, GOOD_AREA, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { openSession } from './session.ts'

const passing = (title) => `import test from 'node:test'\ntest('${title}', () => {})\n`
const large = (files = shapes()) => ({
  ...files,
  ...Object.fromEntries(Array.from({ length: 58 }, (_, n) => [`test/other${n}.test.js`, passing(`other ${n}`)])),
})
const swapArea = { 'lib/area.js': 'export const area = (width, height) => height * width\n' }
const swapPerimeter = { 'lib/perimeter.js': 'export const perimeter = (width, height) => 2 * (height + width)\n' }
const breakPerimeter = { 'lib/perimeter.js': 'export const perimeter = (width, height) => width * height\n' }
const runArea = 'node --test test/area.test.js'
const runAreaAsTap = 'node --test --test-reporter=tap test/area.test.js'
const runPerimeter = 'node --test test/perimeter.test.js'
const allow = { settings: { verification: { oldFailures: 'allow' } } }
const OLD = { test: 'test/area.test.js > area of a rectangle', since: 'old' }

async function judged(files, steps, options = undefined) {
  const session = await openSession(files, options)
  await session.work(...steps)
  return { ...(await session.json('status')), text: await session.outcome('status'), session }
}

describe('a test file that the task adds', () => {
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node --test test/*.test.js' } })
  const project = { ...shapes(), 'package.json': manifest }
  const misnamed = { 'test/more.spec.js': passing('more') }
  const temporary = (text) => ({ 'test/tmp.test.js': text })
  const failing = "import test from 'node:test'\ntest('tmp', () => { throw new Error('no') })\n"

  test.each([
    ['is left out by the runner', [misnamed, 'npm test'], 'inconclusive'],
    ['is left out, and run on its own', [misnamed, 'npm test', 'node --test test/more.spec.js'], 'passed'],
    ['is for another tool', [{ 'e2e/more.spec.js': passing('more') }, 'npm test'], 'passed'],
    ['passes and is cleared away', [temporary(passing('tmp')), 'npm test', 'rm test/tmp.test.js'], 'passed'],
    ['is gone in a second run', [temporary(passing('tmp')), 'npm test', 'rm test/tmp.test.js', 'npm test'], 'passed'],
    ['fails and is cleared away', [temporary(failing), 'npm test', 'rm test/tmp.test.js'], 'inconclusive'],
  ])('%s', async (_, steps, status) => {
    expect((await judged(project, [swapArea, ...steps])).status).toBe(status)
  })
})

describe('a check that also checks types', () => {
  const types = 'tsc --noEmit --strict sizes.ts'
  const manifest = JSON.stringify({
    type: 'module',
    scripts: { pretest: 'node --check lib/area.js', test: `${types} && node --test` },
  })
  const typed = (value) => ({ 'sizes.ts': `export const size: number = ${value}\n` })
  const project = (value) => large({ ...shapes(), ...typed(value), 'package.json': manifest })
  const warning = expect.stringContaining('also runs tsc')

  test.each([
    ['did not run', 1, [swapArea, runArea], { status: 'passed', reasons: [expect.any(String), warning] }],
    ['passed', 1, [swapArea, runArea, types], { status: 'passed', reasons: [expect.any(String)] }],
    [
      'failed',
      '""',
      [swapArea, `${types} | tail -3`, runArea],
      { status: 'inconclusive', reasons: [expect.stringContaining('tsc failed')] },
    ],
    [
      'failed before too',
      '""',
      [types, swapArea, runArea, types],
      { status: 'passed', reasons: [expect.any(String), warning] },
    ],
    [
      'ran in the check',
      1,
      [swapArea, 'npm test -- test/area.test.js'],
      { status: 'passed', reasons: [expect.any(String)] },
    ],
    [
      'failed under a stash too',
      '""',
      [swapArea, runArea, types, `git stash && ${types}; git stash pop`],
      { status: 'passed' },
    ],
    ['failed the check', '""', [swapArea, 'npm test'], { status: 'failed' }],
    [
      'failed the check before too',
      '""',
      ['npm test', swapArea, 'npm test'],
      { status: 'inconclusive', reasons: [expect.stringContaining('as it did before')] },
    ],
    ['answered a question', '""', [types], { status: 'not-run' }],
  ])('beside related tests, the type checker %s', async (_, value, steps, expected) => {
    expect(await judged(project(value), steps)).toMatchObject(expected)
  })
})

describe('extent', () => {
  test('the tests named after a change pass it in a large suite, and the first line says how little that is', async () => {
    const task = await judged(large(), [swapArea, `${runArea} 2>&1 | tail -20`])
    expect(task).toMatchObject({
      status: 'passed',
      extent: 'related',
      labelStrength: 'medium',
      changedFiles: ['lib/area.js'],
    })
    expect(task.notes.map(({ code }) => code)).toEqual(['no-test-changed'])
    expect(task.text).toMatch(/^passed: 2 tests in 1 of 60 files passed.* No test was added or changed\./)
  })

  test.each([
    [
      'unrelated tests',
      [swapArea, runPerimeter],
      /test\/area.test.js bears on the change.* Run `.*test\/area.test.js`/,
    ],
    [
      'one test of the file',
      [swapArea, `node --test --test-name-pattern=square test/area.test.js`],
      /not been run in full/,
    ],
    ['a later edit', [runArea, swapArea], /Run `.*test\/area.test.js`/],
    [
      'a changed test that did not run',
      [swapArea, { 'test/new.test.js': passing('new') }, runArea],
      /test\/new.test.js/,
    ],
    [
      'a changed manifest',
      [swapArea, { 'package.json': shapes()['package.json'].replace('1.0.0', '1.0.1') }, runArea],
      /Run all of it/,
    ],
    [
      'a failure that was not run again',
      [breakPerimeter, runPerimeter, { 'lib/perimeter.js': shapes()['lib/perimeter.js'] }, swapArea, runArea],
      /perimeter/,
    ],
    [
      'a wrapper that the task wrote',
      [swapArea, { 't.sh': 'cat tap.log\n', 'tap.log': 'ok 1 - a\n1..1\n' }, 'sh t.sh'],
      /Run `/,
    ],
  ])('not with %s', async (_, steps, why) => {
    expect(await judged(large(), steps)).toMatchObject({
      status: 'inconclusive',
      reasons: [expect.stringMatching(why)],
    })
  })

  test('a small suite must run whole, in one run or in several', async () => {
    const { status, session } = await judged(shapes(), [swapArea, runArea])
    expect(status).toBe('inconclusive')
    await session.work(runPerimeter)
    expect(await session.json('status')).toMatchObject({ status: 'passed', extent: 'whole' })
  })

  test.each([
    ['examples/repro.rs', 'passed'],
    ['cmd/repro/main.go', 'passed'],
    ['lib/debug.js', 'inconclusive'],
  ])('once %s, which the task wrote, is cleared away, the task is %s', async (path, status) => {
    expect((await judged(shapes(), [swapArea, { [path]: '' }, 'npm test', `rm ${path}`])).status).toBe(status)
  })

  test('a suite of few but long files is large', async () => {
    const files = { ...shapes(), 'test/long.test.js': passing('long') + `// ${'x'.repeat(100)}\n`.repeat(11_000) }
    expect(await judged(files, [swapArea, runArea])).toMatchObject({ status: 'passed', extent: 'related' })
  })

  test('a later run of the starting code is not given as the stale one', async () => {
    const { reasons } = await judged(shapes(), [swapArea, runArea, `git stash && ${runArea}`, 'git stash pop'])
    expect(reasons).toEqual([expect.stringContaining('passed, but that is not the whole check')])
  })

  test('a declared check must run whole, however large', async () => {
    const files = large({ ...shapes(), '.dsh/outcome.yml': 'checks:\n  - npm test\n' })
    expect((await judged(files, [swapArea, runArea])).status).toBe('inconclusive')
  })

  test('the ledger starts the check as the agent had to', async () => {
    const needsVariable = `import test from 'node:test'\ntest('set up', () => { if (!process.env.DJANGO_SETTINGS_MODULE) throw new Error('no settings') })\n`
    const files = { ...shapes(), 'test/area.test.js': needsVariable }
    const { session } = await judged(files, ['DJANGO_SETTINGS_MODULE=ci npm test -- test/area.test.js', swapArea])
    expect((await session.json('verify', '--run')).status).toBe('passed')
  })

  test('the ledger runs the related tests once the whole suite has outlasted its limit', async () => {
    const slow = "import test from 'node:test'\ntest('slow', () => new Promise((done) => setTimeout(done, 60_000)))\n"
    const settings = { verification: { commandTimeoutMs: 6_000, reruns: false } }
    const { session } = await judged({ ...shapes(), 'test/slow.test.js': slow }, [swapArea], { settings })
    expect(await session.json('verify', '--run')).toMatchObject({ status: 'passed', extent: 'related' })
  })
})

describe('old failures', () => {
  const red = shapes(BAD_AREA)

  test.each([
    ['before the first edit', ['npm test', swapPerimeter, 'npm test']],
    ['under a stash in one line', [swapPerimeter, 'npm test', 'git stash && npm test; git stash pop']],
    [
      'under a stash, whose summary grep dropped',
      [swapPerimeter, 'npm test', `git stash && ${runAreaAsTap} | grep -A12 '^not ok'; git stash pop`],
    ],
    ['under a stash in three calls', [swapPerimeter, 'npm test', 'git stash', runArea, 'git stash pop']],
  ])('are told by a run %s', async (_, steps) => {
    expect(await judged(red, steps)).toMatchObject({
      status: 'inconclusive',
      failures: [OLD],
      reasons: [expect.stringMatching(/^no new failures/)],
    })
  })

  test('without such a run, the task fails and a rerun is offered', async () => {
    const task = await judged(red, [swapPerimeter, 'npm test'], allow)
    expect(task).toMatchObject({ status: 'failed', failures: [{ ...OLD, since: 'unknown' }] })
    expect(task.text).toContain('`outcome verify --run` tries the starting code')
    expect(await task.session.outcome('waive', 'old-failures', '--reason', 'Known')).toContain('nothing to waive')
  })

  test('as many failures on the starting code, with their names cut off, neither pass nor fail the task', async () => {
    const onStart = `git stash && ${runAreaAsTap} | tail -9; git stash pop`
    expect(await judged(red, [swapPerimeter, runArea, runPerimeter, onStart], allow)).toMatchObject({
      status: 'inconclusive',
      failures: [{ since: 'unknown' }],
      reasons: [expect.stringContaining('no fewer did before the change')],
    })
  })

  describe('seen in pieces, the count through `tail` and the names through `grep`', () => {
    const whole = 'node --test --test-reporter=tap'
    const [count, names] = [`${whole} | tail -9`, `${whole} | grep -A12 '^not ok'`]

    test.each([
      [count, names],
      [names, count],
    ])('are excused after `%s` and `%s`', async (...looks) => {
      const task = await judged(red, [whole, swapPerimeter, ...looks], allow)
      expect(task).toMatchObject({ status: 'passed', failures: [OLD] })
    })

    test('are not where the names fall short of the count, or are those of other code', async () => {
      const onlyOld = `${whole} | grep -A12 '^not ok.* area of a rectangle'`
      expect((await judged(red, [whole, breakPerimeter, count, onlyOld], allow)).status).toBe('failed')
      const swapsFailures = { 'lib/area.js': GOOD_AREA, 'test/perimeter.test.js': 'throw new Error()\n' }
      expect((await judged(red, [whole, swapPerimeter, names, swapsFailures, count], allow)).status).not.toBe('passed')
    })
  })

  test('a failure that the line could have printed itself does not make a later one old', async () => {
    const forged = `git stash && cat tap.txt && ${runAreaAsTap} | grep nothing; git stash pop`
    const files = {
      ...shapes(),
      'tap.txt': "not ok 1 - area of a rectangle\n  ---\n  location: 'test/area.test.js:1:1'\n  ...\n",
    }
    const task = await judged(files, [{ 'lib/area.js': BAD_AREA }, 'npm test', forged], allow)
    expect(task).toMatchObject({ status: 'failed', failures: [{ since: 'unknown' }] })
  })

  test('a new failure is named before the old ones', async () => {
    const task = await judged(red, ['npm test', breakPerimeter, 'npm test'], allow)
    expect(task.status).toBe('failed')
    expect(task.failures.map(({ since }) => since)).toEqual(['new', 'new', 'old'])
    expect(task.reasons[0]).toMatch(/^2 new failures \(test\/perimeter/)
  })

  test('a stash that leaves the new source in place shows nothing', async () => {
    const files = {
      ...shapes(),
      'test/all.test.js':
        "import { readdirSync } from 'node:fs'\nimport assert from 'node:assert'\nimport test from 'node:test'\ntest('two shapes', () => assert.equal(readdirSync('lib').length, 2))\n",
    }
    const task = await judged(
      files,
      [swapArea, { 'lib/cube.js': '' }, 'npm test', 'git stash && npm test; git stash pop'],
      allow,
    )
    expect(task).toMatchObject({ status: 'failed', failures: [{ since: 'unknown' }] })
  })

  test.each(['Fix the failing test', 'Make test/area.test.js pass', 'Look at "area of a rectangle"'])(
    '"%s" fails until it is fixed',
    async (request) => {
      const { status, session } = await judged(red, ['npm test', swapPerimeter, 'npm test'], { ...allow, request })
      expect(status).toBe('failed')
      await session.work({ 'lib/area.js': GOOD_AREA }, 'npm test')
      expect((await session.json('status')).status).toBe('passed')
    },
  )

  test('a waiver holds for the project until the test passes once', async () => {
    const { session } = await judged(red, ['npm test', swapPerimeter, 'npm test'])
    const waived = await session.json('waive', 'old-failures', '--reason', 'Known')
    expect(waived).toMatchObject({ status: 'passed', extent: 'whole', notes: [{}, { code: 'old-failures' }] })
    expect(await session.outcome('status')).toMatch(/Failing tests\n  known /)

    await session.outcome('new', 'Go on')
    await session.work({ 'lib/perimeter.js': shapes()['lib/perimeter.js'] }, 'npm test')
    expect((await session.json('status')).status).toBe('passed')
    await session.work({ 'lib/area.js': GOOD_AREA }, runArea, { 'lib/area.js': BAD_AREA })
    await session.outcome('new', 'And on')
    await session.work('npm test', swapPerimeter, 'npm test')
    expect((await session.json('status')).status).toBe('inconclusive')
  })

  test('a waiver outlasts a run in which the task has the test left out', async () => {
    const { session } = await judged(red, ['npm test', swapPerimeter, 'npm test'])
    await session.outcome('waive', 'old-failures', '--reason', 'Known')
    await session.outcome('new', 'Make it green')
    const leftOut = { 'test/area.test.js': "import test from 'node:test'\ntest('nothing', () => {})\n" }
    await session.work(leftOut, 'npm test', { 'test/area.test.js': red['test/area.test.js'] })
    await session.outcome('new', 'Go on')
    await session.work({ 'lib/perimeter.js': shapes()['lib/perimeter.js'] }, 'npm test')
    expect((await session.json('status')).status).toBe('passed')
  })

  test("a waiver of what the sandbox refuses outlasts a pass in a person's run outside it", async () => {
    const place = join(scratch(), 'place')
    const isConfined = `readFileSync(${JSON.stringify(place)}, 'utf8') === 'sandbox'`
    const pool = `import { readFileSync } from 'node:fs'\nimport test from 'node:test'\ntest('pool', () => { if (${isConfined}) throw new Error('Permission denied') })\n`
    writeFileSync(place, 'sandbox')
    const { session } = await judged({ ...shapes(), 'test/pool.test.js': pool }, [
      'npm test',
      swapPerimeter,
      'npm test',
    ])
    await session.outcome('waive', 'old-failures', '--reason', 'Known')
    writeFileSync(place, 'terminal')
    expect(await session.json('verify', '--run')).toMatchObject({ status: 'passed', failures: [] })

    writeFileSync(place, 'sandbox')
    await session.outcome('new', 'Go on')
    await session.work(swapArea, 'npm test')
    expect(await session.json('status')).toMatchObject({ status: 'passed', failures: [{ since: 'old' }] })
  })

  test('they fail a declared check until they are known', async () => {
    const { status, session } = await judged({ ...red, '.dsh/outcome.yml': 'checks:\n  - npm test\n' }, [
      'npm test',
      swapPerimeter,
      'npm test',
    ])
    expect(status).toBe('failed')
    expect((await session.json('waive', 'old-failures', '--reason', 'Known')).status).toBe('passed')
  })
})

describe('quiet', () => {
  test('a changelog edit keeps a pass', async () => {
    expect((await judged(shapes(), [swapArea, 'npm test', { 'CHANGELOG.md': 'Swapped\n' }])).status).toBe('passed')
  })

  test.each([
    ['What does area do with a negative width?', shapes(), runArea, 'not-run'],
    ['面积是怎么算的？', shapes(), runArea, 'not-run'],
    ['Do the tests pass?', shapes(), runArea, 'inconclusive'],
    ['Make area faster', shapes(), runArea, 'inconclusive'],
    ['Does area take strings? Just tell me.', shapes(), runArea, 'not-run'],
    ['Why is area slow? Fix it.', shapes(), runArea, 'inconclusive'],
    ['What does area do?', shapes(), 'npm test', 'passed'],
    ['What does area do?', { ...shapes(), 'lib/area.js': BAD_AREA }, runArea, 'failed'],
  ])('%j, answered by a run of tests and no edit', async (request, files, command, status) => {
    expect((await judged(files, [command], { request })).status).toBe(status)
  })

  test.each([
    ['a README', { 'README.md': 'Shapes\n' }, 'not-run', 0],
    ['a prompt', { 'lib/prompt.md': 'Be brief\n' }, 'inconclusive', 2],
  ])('a task that changes only %s', async (_, files, status, exitCode) => {
    const task = await judged(shapes(), [files])
    expect([task.status, (await task.session.reply('status')).exitCode]).toEqual([status, exitCode])
  })
})

test('tests that need a terminal pass once the agent sets one, and a retry with the same one is still flaky', async () => {
  const failsIf = (condition) => ({
    ...shapes(),
    'test/colour.test.js': `import { existsSync } from 'node:fs'\n${passing('colour')}if (${condition}) throw new Error()\n`,
  })
  const withTerminal = 'env -u NO_COLOR TERM=vt52 npm test'
  const needsTerminal = failsIf("process.env.TERM !== 'vt52'")
  expect((await judged(needsTerminal, [swapArea, 'npm test', withTerminal])).status).toBe('passed')

  const flag = join(scratch(), 'flag')
  const flaky = await openSession(failsIf(`!existsSync(${JSON.stringify(flag)})`))
  await flaky.work(swapArea, withTerminal)
  writeFileSync(flag, '')
  await flaky.work(withTerminal)
  expect((await flaky.json('status')).status).toBe('inconclusive')
})

describe('trouble', () => {
  const withSetUp = (script) => ({
    ...shapes(),
    'package.json': shapes()['package.json'].replace('node --test', script),
  })

  test('a module that the change did not touch is missing', async () => {
    const task = await judged(withSetUp('node --import not-installed --test'), [swapArea, 'npm test'])
    expect(task.status).toBe('inconclusive')
  })

  test('the names of two tests are mistyped, which unittest reports as two failures', async () => {
    const rule = '-'.repeat(70)
    const notFound = (name) =>
      `${'='.repeat(70)}\nERROR: ${name} (unittest.loader._FailedTest)\n${rule}\nAttributeError: type object 'Cart' has no attribute '${name}'\n\n`
    const files = {
      '.dsh/outcome.yml': 'checks:\n  - python3 tests/runtests.py\n',
      'tests/runtests.py': `# Stands in for get_runner
import sys
if sys.argv[1:]: sys.exit("""${notFound('test_total')}${notFound('test_tax')}${rule}
Ran 2 tests in 0.001s

FAILED (errors=2)""")
sys.stderr.write(".\\n${rule}\\nRan 1 test in 0.001s\\n\\nOK\\n")
`,
      'tests/cart/__init__.py': '',
      'tests/cart/tests.py': '',
    }
    const mistyped = 'python3 tests/runtests.py cart.tests.Cart.test_total cart.tests.Cart.test_tax'
    const task = await judged(files, [{ 'shop.py': 'tax = 1\n' }, 'python3 tests/runtests.py', mistyped])
    expect(task.status).toBe('passed')
  })

  test('a module that the change began to import is missing', async () => {
    const task = await judged(shapes(), [{ 'lib/area.js': `import 'not-installed'\n${GOOD_AREA}` }, runArea])
    expect(task.status).toBe('failed')
  })
})

test('with no check, what the agent ran is listed, and a failing test is not lost', async () => {
  const { 'package.json': _, ...files } = shapes(BAD_AREA)
  const task = await judged({ 'notes.txt': '' }, [{ 'probe.mjs': '' }, 'node probe.mjs'])
  expect(task.text).toMatch(/^inconclusive: no check decides[^]*Also ran\n {2}node probe.mjs/)
  const declared = await judged(
    { ...files, 'package.json': '{"type":"module"}', '.dsh/outcome.yml': 'checks:\n  - node lib/area.js\n' },
    [swapPerimeter, 'node lib/area.js', runArea],
  )
  expect(declared.reasons).toEqual([
    expect.any(String),
    expect.stringMatching(/^warning: .* it failed .*area of a rectangle/),
  ])
})

test("a project's gate overrides the settings", async () => {
  const session = await openSession(shapes(), { settings: { gate: 'enforce' } })
  expect(await session.json('gate')).toEqual({ gate: 'enforce', source: 'settings' })
  expect(await session.json('gate', 'verify')).toEqual({ gate: 'verify', source: 'project' })
  expect(await session.outcome('gate', 'verfy')).toContain('Did you mean verify?')
  expect(await session.json('gate', 'default')).toEqual({ gate: 'enforce', source: 'settings' })
})
