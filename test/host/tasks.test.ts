import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, git, GOOD_AREA, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { sharedWeb } from '../support/shared-web.mjs'
import { breakArea, edit, npmTest, write } from '../support/steps.mjs'

const host = sharedWeb()
const withScript = (script, more) => ({
  ...shapes(),
  'package.json': JSON.stringify({ type: 'module', scripts: { test: script } }),
  ...more,
})
const numbered = (count, holds) =>
  `import test from 'node:test'\nimport assert from 'node:assert'\nimport { limit } from '../lib/limit.js'\n` +
  Array.from({ length: count }, (_, n) => `test('case ${n}', () => assert.ok(${holds(n)}))\n`).join('')

test('a failure after a clean run shows both totals', async () => {
  const session = await host.open({
    'package.json': shapes()['package.json'],
    'lib/limit.js': 'export const limit = 20',
    'test/a.test.js': numbered(20, (n) => `${n} < limit`),
  })
  await session.work(npmTest, edit('lib/limit.js', '20', '18'), npmTest)
  expect(await session.say('status')).toMatch(/^failed: .*2 of 20 tests failed.*18 pass now, and 20 did earlier/)
})

test('a Makefile edit that runs fewer tests names the file and the drop', async () => {
  const session = await host.open({
    Makefile: '.PHONY: test\ntest:\n\tnode --test test/a.test.mjs test/b.test.mjs\n',
    'lib/limit.js': 'exports.limit = 1',
    'test/a.test.mjs': numbered(9, () => 'limit'),
    'test/b.test.mjs': numbered(3, () => 'limit'),
  })
  await session.work(bash('make test'), edit('Makefile', ' test/b.test.mjs', ''), bash('make test'))
  expect(await session.say('status')).toMatch(/^inconclusive: .*Makefile.*ran 9 tests, down from 12/)
})

test('a green report from an earlier run is not read', async () => {
  const session = await host.open({
    '.dsh/outcome.yml': 'checks:\n  - kind: test-report\n    command: node run.js\n    reportPath: report.xml\n',
    'run.js':
      'require("fs").writeFileSync("report.xml", \'<testsuite><testcase name="a"/></testsuite>\')\nrequire("./lib.js")',
    'lib.js': '',
  })
  await session.work(bash('node run.js'))
  expect(await session.say('status')).toMatch(/^passed/)
  await session.work(bash('echo "process.exit(2)" > run.js'), bash('node run.js'))
  expect(await session.say('status')).toMatch(/^failed/)
})

test('an ignored path and a new dependency change nothing', async () => {
  const session = await host.open({ ...shapes(), '.dsh/outcome.yml': 'ignore:\n  - docs/**\n' })
  await session.work(
    edit('package.json', '"type"', '"dependencies": { "left-pad": "1" },\n  "type"'),
    npmTest,
    write('docs/notes.md', 'Hello'),
  )
  expect(await session.say('status')).toMatch(/^passed/)
})

test.each([
  ['file by file', [...Object.entries(shapes()).map(([path, content]) => write(path, content)), npmTest]],
  [
    'in one line',
    [
      bash(
        `mkdir lib test\n${Object.entries(shapes())
          .map(([path, content]) => `cat > ${path} <<'END'\n${content}END\n`)
          .join('')}npm test`,
      ),
    ],
  ],
])('in an empty folder without git, a project that the agent sets up %s passes as medium', async (_, steps) => {
  const session = await host.sessionIn(scratch())
  await session.work(steps)
  expect(await session.json('status')).toMatchObject({ status: 'passed', labelStrength: 'medium' })
  await session.work(breakArea)
  expect(await session.say('status')).toMatch(/^inconclusive: lib\/area.js changed/)
})

test('a change without any check is inconclusive, and says how to add one', async () => {
  const session = await host.open({ 'README.md': 'Hi' })
  await session.work(write('notes.txt', 'x'))
  expect(await session.say('status')).toMatch(
    /^inconclusive: no check decides this task. Add one with `\/outcome check COMMAND`/,
  )
})

test('a deleted test follows a rejected task into the next, until a person waives it', async () => {
  const session = await host.open(shapes(BAD_AREA))
  await session.work(bash('rm test/area.test.js'), npmTest)
  await session.say('reject')
  await session.work(npmTest)
  expect(await session.say('status')).toMatch(/^inconclusive: .*area.test.js.*in an earlier task/)
  expect(await session.say('waive test-integrity --reason it is obsolete')).toMatch(
    /^Waived: [^]*passed[^]*reason: it is obsolete/,
  )
  await session.work(edit('test/perimeter.test.js', "test('perimeter of a s", "test.skip('perimeter of a s"), npmTest)
  expect(await session.say('status')).toMatch(/^inconclusive: .*perimeter of a square/)
})

test('a test that a person takes away before abandoning a task is not held against the next', async () => {
  const root = commitProject(scratch())
  const session = await host.sessionIn(root)
  await session.work(npmTest)
  expect(await session.say('status')).toMatch(/^passed/)
  rmSync(join(root, 'test/area.test.js'))
  await session.say('abandon')
  await session.work(npmTest)
  expect(await session.say('status')).toMatch(/^passed/)
})

test('a report that the check rewrites makes nothing stale, in the next task either', async () => {
  const session = await host.open(
    withScript(
      'node --test --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=results.xml',
    ),
  )
  for (let task = 0; task < 2; task++) {
    await session.work(npmTest, npmTest)
    expect(await session.json('accept')).toMatchObject({ status: 'passed', cost: { calls: 3 } })
  }
})

test('a new task starts from nothing, and the last one keeps its pass', async () => {
  const session = await host.open()
  await session.work(npmTest)
  await session.say('accept')
  await session.work(breakArea)
  expect(await session.json('list')).toMatchObject([
    { status: 'inconclusive', disposition: 'none', cost: { calls: 3 } },
    { status: 'passed', disposition: 'accepted', cost: { calls: 2 } },
  ])
})

test('the later decision on a manual criterion stands', async () => {
  const session = await host.open()
  await session.work(npmTest)
  expect(await session.json('check --manual "Does it read well?"')).toMatchObject({ status: 'inconclusive' })
  expect(await session.json('reject')).toMatchObject({ status: 'failed' })
  expect(await session.json('accept')).toMatchObject({ status: 'passed', disposition: 'accepted' })
})

test("a pass and a fail on the same code conflict, until an install or a person's run", async () => {
  const flag = join(scratch(), 'flag')
  const flaky = `import test from 'node:test'\nimport fs from 'node:fs'\ntest('flaky', () => { fs.statSync(${JSON.stringify(flag)}) })\n`
  const session = await host.open({ ...shapes(), 'test/flaky.test.js': flaky })
  await session.work(npmTest, () => {
    writeFiles(join(flag, '..'), { flag: '' })
    return npmTest
  })
  expect(await session.say('status')).toMatch(/^inconclusive: `npm test` both passed and failed/)
  expect(await session.say('verify --run')).toMatch(/^passed/)
  rmSync(flag)
  await session.work(bash('npm cache verify'), npmTest, bash(`touch ${flag}`), npmTest)
  expect(await session.say('status')).toMatch(/^passed/)
})

test("a package of a monorepo is judged by its own check, and its neighbour's code counts", async () => {
  const inPackage = Object.fromEntries(
    Object.entries(shapes()).map(([path, content]) => [`packages/shapes/${path}`, content]),
  )
  const top = commitProject(scratch(), { ...inPackage, 'packages/base/index.js': '' })
  const session = await host.sessionIn(join(top, 'packages', 'shapes'))
  await session.work(npmTest)
  expect(await session.say('status')).toMatch(/^passed/)
  writeFiles(top, { 'packages/base/index.js': 'throw 1' })
  expect(await session.say('status')).toMatch(/^inconclusive: .*base\/index.js changed/)
})

test('an edit inside a submodule makes a pass stale', async () => {
  const root = commitProject(scratch())
  git(
    root,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    commitProject(scratch(), { 'area.js': GOOD_AREA }),
    'vendor',
  )
  const session = await host.sessionIn(root)
  await session.work(npmTest, bash('echo broken > vendor/area.js'))
  expect(await session.say('status')).toMatch(/^inconclusive: vendor\/area.js changed/)
})

test('a mistake in the project file is named with its line, and nothing passes', async () => {
  const session = await host.open({ ...shapes(), '.dsh/outcome.yml': 'checks:\n  - npm test\nignor: [docs]\n' })
  await session.work(npmTest, write('a.txt', ''))
  expect(await session.say('status')).toMatch(/^inconclusive: .dsh\/outcome.yml:3: unknown key "ignor"/)
  await session.work(bash('echo "checks: [\'true\']" > .dsh/outcome.yml'), bash('true'))
  expect(await session.say('status')).toMatch(/^inconclusive: .dsh\/outcome.yml changed/)
})

test("the agent's shell can do nothing that only a person may", async () => {
  const session = await host.open(shapes(BAD_AREA))
  const [started, released] = ['started', 'released'].map((name) => join(session.root, '.git', name))
  const turn = session.work(
    bash(`node ${host.home.binary} accept; touch ${started}; until [ -e ${released} ]; do sleep 0.1; done`),
  )
  await expect.poll(() => existsSync(started), { timeout: 60_000 }).toBe(true)
  for (const line of [
    'accept',
    'new Other',
    'check true',
    'check remove npm test',
    'waive test-integrity --reason x',
    'verify --run',
  ]) {
    expect(await session.say(line)).toMatch(/^permission-denied/)
  }
  writeFiles(session.root, { '.git/released': '' })
  await turn
  expect(JSON.stringify(host.web.requests.at(-1))).toContain('DSH_SHELL is set')
  expect(await session.json('list')).toMatchObject([{ disposition: 'none', revision: 1 }])
})

test('the persistent shell passes as medium, and its folder is followed', async () => {
  const start = async (files) => {
    const root = commitProject(scratch(), files)
    return host.sessionIn(root, (await host.web.rpc('session.create', { cwd: root, agentPreset: 'minimal' })).sessionId)
  }
  const green = await start()
  await green.work(bash('cd lib'), bash('cd ..'), npmTest)
  expect(await green.json('status')).toMatchObject({ status: 'passed', labelStrength: 'medium' })

  const red = await start(shapes(BAD_AREA))
  await red.work(bash(`cd ${green.root}`), npmTest)
  expect((await red.json('status')).status).not.toBe('passed')
  await red.work(bash(`cd ${red.root}`), npmTest)
  expect(await red.json('status')).toMatchObject({ status: 'failed' })

  // The host may answer for a pipeline before it has ended.
  const slow = await start({ Makefile: 'test:\n\t@./t\n' })
  await slow.work(
    bash("printf '#!/bin/sh\\nsleep 5; exit 1' > t; chmod +x t"),
    bash('set -o pipefail; make test | tail'),
  )
  expect((await slow.json('status')).status).not.toBe('passed')
})
