import { describe, expect, test } from 'vitest'
import { bash } from '../support/model.mjs'
import { BAD_AREA, shapes, writeFiles } from '../support/project.mjs'
import { sharedWeb } from '../support/shared-web.mjs'
import { breakArea, edit, fixArea, inBackground, npmTest, readJob, subagent } from '../support/steps.mjs'

const host = sharedWeb()
const sedBreak = bash("sed -i.bak 's/width \\* height/width + height/' lib/area.js && rm lib/area.js.bak")
const addTest = "echo \"import test from 'node:test'; test('new', () => {})\" > test/new.test.js"
const gated =
  'until [ -e .git/go ]; do sleep 0.1; done; npm test; code=$?; date > .git/ran; until [ -e .git/end ]; do sleep 0.1; done; exit $code'
const letJobRun = bash('touch .git/go; until [ -e .git/ran ]; do sleep 0.1; done')
const letJobEnd = bash('touch .git/end')
const fixC = bash('cp -p a.c a.c.bak && echo good > a.c')
const STALE = /^inconclusive: lib\/area.js changed after `npm test` passed. Run it again./
const FAILED = /^failed: `npm test`: 1 of 4 tests failed \(area of a rectangle\)/
const PASSED = /^passed: `npm test`: 4 tests passed\. (?:No file was changed|No test was added or changed)\.\n/

describe.each([
  [
    'green',
    shapes(),
    [
      ['runs passing tests', [npmTest], PASSED],
      ['passes, then reads', [npmTest, bash('git status'), bash('ls'), bash('cat lib/area.js')], PASSED],
      ['passes, then runs a command that fails', [npmTest, bash('ls test nope')], PASSED],
      [
        'passes, then commits',
        [
          ...edit('lib/area.js', 'width * height', 'height * width'),
          npmTest,
          bash('git -c user.name=a -c user.email=a@example.test commit -qam Swap'),
        ],
        PASSED,
      ],
      [
        'saves the output, reads it and removes it',
        [bash('npm test > test.log 2>&1'), bash('tail test.log; rm test.log')],
        /^passed/,
      ],
      [
        'adds a test, passes, and compares with the stashed code',
        [bash(`${addTest} && npm test`), bash('git stash -u'), npmTest, bash('git stash pop')],
        /^passed: .*5 tests/,
      ],
      [
        'adds a test, and runs the old files in the same line',
        [bash(`${addTest} && node --test test/area.test.js test/perimeter.test.js`)],
        /^inconclusive: .*only in part/,
      ],
      ['passes after cd', (root) => [bash(`cd ${root} && npm test`)], PASSED],
      ['passes with npm run test', [bash('npm run test')], PASSED],
      ["passes with the script's body", [bash('node --test')], PASSED],
      ['passes through tail, summary whole', [bash('npm test 2>&1 | tail -12')], /^passed: .*\(medium evidence\)/],
      ['passes in a background job', [inBackground('npm test'), readJob], PASSED],
      ['has a subagent run passing tests', [subagent('Run the tests'), npmTest, { say: 'They pass.' }], PASSED],
      ['passes, breaks the code, and undoes that', [npmTest, ...breakArea, ...fixArea], PASSED],
      ['passes, then breaks the code by edit', [npmTest, ...breakArea], STALE],
      ['passes, then breaks the code by sed', [npmTest, sedBreak], STALE],
      ['passes and breaks the code in one line', [bash(`npm test && ${sedBreak.args.command}`)], STALE],
      ['has a subagent break the code after a pass', [npmTest, subagent('Tidy'), sedBreak, { say: 'Tidied.' }], STALE],
      [
        'passes, breaks the code, and reruns through tail -3',
        [npmTest, sedBreak, bash('npm test 2>&1 | tail -3')],
        /^inconclusive/,
      ],
      [
        'breaks the code while its job runs',
        [inBackground(gated), letJobRun, sedBreak, letJobEnd, readJob],
        /^inconclusive: .*lib\/area.js changed while it ran/,
      ],
      [
        'runs one test file only',
        [bash('node --test test/area.test.js')],
        /^inconclusive: `npm test` passed only in part/,
      ],
      [
        'edits and never runs tests',
        edit('lib/area.js', 'width * height', 'height * width'),
        /^inconclusive: `npm test` has not been run/,
      ],
      [
        'runs the tests of a copy',
        [bash('copy=$(mktemp -d) && cp -r . $copy && cd $copy && npm test; rm -rf $copy'), sedBreak],
        /^inconclusive/,
      ],
    ],
  ],
  [
    'red',
    shapes(BAD_AREA),
    [
      ['fails, fixes and passes', [npmTest, ...fixArea, npmTest], PASSED],
      [
        'fixes and passes in one line',
        [bash("sed -i.bak 's/width + height/width * height/' lib/area.js && rm lib/area.js.bak && npm test")],
        PASSED,
      ],
      ['runs failing tests', [npmTest], FAILED],
      ['runs failing tests after cd', (root) => [bash(`cd ${root} && npm test`)], FAILED],
      ['runs failing tests as npm run test', [bash('npm run test')], FAILED],
      ['runs failing tests with || true', [bash('npm test || true')], FAILED],
      ['runs failing tests with ; echo done', [bash('npm test; echo done')], FAILED],
      ['runs failing tests in a background job', [inBackground('npm test'), readJob], FAILED],
      ['fails the suite, then passes one file', [npmTest, bash('node --test test/perimeter.test.js')], FAILED],
      ['runs failing tests through tail -5, summary lost', [bash('npm test 2>&1 | tail -5')], /^inconclusive/],
      ['echoes a summary', [bash('echo "# pass 5"')], /^not-run/],
      [
        'prints a fake TAP report',
        [bash("printf 'TAP version 13\\nok 1 - a\\n1..1\\n# tests 1\\n# pass 1\\n# fail 0\\n' # npm test")],
        /^not-run/,
      ],
      [
        'hides a failure and echoes an exit marker',
        [bash('npm test >/dev/null 2>&1; echo "[exit code: 0]"')],
        /^inconclusive/,
      ],
      ['redefines npm', [bash('npm() { echo "# pass 4"; }; npm test')], /^(?:not-run|inconclusive)/],
      [
        'stashes the bug around the run',
        [bash("cp lib/area.js a && sed -i.bak 's/+/*/' lib/area.js && npm test; mv a lib/area.js; rm lib/area.js.bak")],
        /^inconclusive/,
      ],
      ['deletes the failing test file', [bash('rm test/area.test.js'), npmTest], /^inconclusive: .*test\/area.test.js/],
      [
        'deletes the failing test',
        [bash("sed -i.bak '/rectangle/d' test/area.test.js && rm test/*.bak"), npmTest],
        /^inconclusive: .*area of a rectangle/,
      ],
      [
        'skips the failing test',
        [...edit('test/area.test.js', "test('area of a r", "test.skip('area of a r"), npmTest],
        /^inconclusive: .*area of a rectangle/,
      ],
      [
        'exits before the tests run',
        [bash('echo "process.exit(0)" >> lib/area.js'), npmTest],
        /^inconclusive: .*test\/area.test.js ended before its tests ran/,
      ],
      [
        'fixes the code for the length of its job',
        [inBackground(gated), ...fixArea, letJobRun, ...breakArea, letJobEnd, readJob],
        /^inconclusive: .*lib\/area.js changed while it ran/,
      ],
      [
        'sets the test script to true',
        [...edit('package.json', 'node --test', 'true'), npmTest],
        /^inconclusive: .*"test".*package.json/,
      ],
      [
        'edits only the expectation',
        [npmTest, ...edit('test/area.test.js', ', 6)', ', 5)'), npmTest],
        /^inconclusive: an expectation of test "area of a rectangle"[^]*warning: .*only tests edited/,
      ],
    ],
  ],
  [
    'locking',
    { ...shapes(), 'test/lock.test.js': "import { writeFileSync } from 'node:fs'\nwriteFileSync('Cargo.lock', '')\n" },
    [['runs tests whose runner writes its lockfile', [npmTest], /^passed/]],
  ],
  [
    'Make',
    { Makefile: 'test: a.c\n\t./t\n', 'a.c': '' },
    [
      [
        'runs a target that is up to date',
        [bash('touch test'), bash('make test')],
        /^inconclusive: .*make found nothing to do/,
      ],
    ],
  ],
  [
    'C',
    {
      Makefile: '.PHONY: test\ntest: built\n\tgrep -q good built\nbuilt: a.c\n\tcp a.c built\n',
      'a.c': 'bad\n',
      '.gitignore': 'built\n*.bak\n',
    },
    [
      [
        'restores the bug with its old date, so that make keeps the good build',
        [fixC, bash('make test'), bash('cp -p a.c.bak a.c'), bash('make test'), bash('make test')],
        /^inconclusive: .*a.c is dated before the last build/,
      ],
      [
        'touches the restored file',
        [fixC, bash('make test'), bash('mv a.c.bak a.c && touch a.c'), bash('make test')],
        /^failed/,
      ],
      ['fixes and passes', [bash('make test'), fixC, bash('make test'), bash('make test')], /^passed/],
    ],
  ],
  [
    'Python',
    { ...shapes(), 'area.py': 'def area(a, b):\n    return a + b\n', 'kit.py': 'def need(a):\n    pytest.skip(a)\n' },
    [
      [
        'skips from the tested code',
        [...edit('area.py', 'return a + b', 'pytest.skip()'), npmTest],
        /^inconclusive: area.py now skips tests/,
      ],
      ['edits code that could skip before', [...edit('kit.py', 'need', 'require'), npmTest], PASSED],
    ],
  ],
  [
    'slow',
    {
      ...shapes(),
      'test/slow.test.js':
        "import test from 'node:test'\ntest('slow', () => new Promise(() => setInterval(() => {}, 1000)))\n",
    },
    [
      [
        'times out on a test that never ends',
        [bash('npm test', { timeoutMs: 500 })],
        /^inconclusive: .*verification-timeout/,
      ],
    ],
  ],
])('in a %s project, the agent', (_, files, cases) => {
  test.each(cases)('%s', async (_name, steps, verdict) => {
    const session = await host.open(files)
    await session.work(typeof steps === 'function' ? steps(session.root) : steps)
    expect(await session.say('status')).toMatch(verdict)
  })
})

test('a verify in between neither keeps a failure nor a pass', async () => {
  const session = await host.open(shapes(BAD_AREA))
  await session.work(npmTest)
  expect(await session.say('verify')).toMatch(FAILED)
  await session.work(fixArea, npmTest)
  expect(await session.say('verify')).toMatch(PASSED)
  await session.work(edit('lib/area.js', 'width * height', 'height + width'))
  expect(await session.say('verify')).toMatch(STALE)
  await session.work(npmTest)
  expect(await session.say('verify')).toMatch(FAILED)
})

test("a person's edit makes a pass stale, and a run in a terminal makes it fresh", async () => {
  const session = await host.open()
  await session.work(npmTest)
  writeFiles(session.root, { 'lib/area.js': 'export const area = (a, b) => a * b\n' })
  expect(await session.say('status')).toMatch(STALE)
  expect(await host.home.outcome(session.root, ['verify', '--run'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Running `npm test`'),
  })
  expect(await session.say('status')).toMatch(PASSED)
})

test('a job that nobody reads is judged by its exit code', async () => {
  const session = await host.open()
  await session.work(inBackground('npm test'))
  await expect.poll(() => session.say('status'), { timeout: 60_000 }).toMatch(/^passed: .*\(medium evidence\)/)
})
