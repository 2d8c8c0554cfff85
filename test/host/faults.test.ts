// Whatever goes wrong, the host finishes its turn and the user is told the cause.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { DAMAGE } from '../persistence/damage.mjs'
import { allRows, configure, ROUTES, terminal } from '../persistence/homes.mjs'
import { createHome, runProgram } from '../support/home.mjs'
import { DSH } from '../support/install.mjs'
import { bash, startModel } from '../support/model.mjs'
import { BAD_AREA, commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, npmTest } from '../support/steps.mjs'

const FINISHED = { exitCode: 0, stdout: `${claim.say}\n` }
const remember = {
  tool: 'finding_record',
  args: { statement: 'Areas are in square metres', claim_kind: 'observation' },
}
const patched = (...rows) => ({
  args: ['--patch', join(writeFiles(scratch(), { 'patch.yml': JSON.stringify(rows) }), 'patch.yml')],
})

/** A home whose ledger holds a closed task of the project. */
async function used(route) {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const { files, json } = terminal(route, home.path, project)
  await json('new', 'Earlier work')
  await json('accept')
  const bytes = () =>
    [files.database, ...(route === 'json' ? [files.json] : [])].map((file) => readFileSync(file, 'latin1'))
  return { home, project, files, json, bytes }
}

function expectTold(run, code, file, cause) {
  expect(run).toMatchObject(FINISHED)
  const [line, ...more] = run.stderr
    .trim()
    .split('\n')
    .filter((each) => each.startsWith('outcome-ledger: '))
  expect([line, more]).toEqual([expect.stringContaining(`${code}: ${file}: `), []])
  expect(line).toMatch(cause)
}

test.each(DAMAGE.filter(({ name }) => /^(damaged|truncated|read-only|newer|of another checksum)$/.test(name)))(
  'a $route ledger that is $name',
  async ({ route, file, code, says, apply }) => {
    const { home, project, files, bytes } = await used(route)
    apply(files[file])
    const before = bytes()
    expectTold(await home.headless(project, 'Go', [npmTest, remember, claim]), code, files[file], says)
    expect(bytes()).toEqual(before)
  },
)

test('a read-only folder', async () => {
  const { home, project, files, bytes } = await used('sqlite')
  const before = bytes()
  chmodSync(files.folder, 0o500)
  const run = await home.headless(project, 'Go', [npmTest, claim]).finally(() => chmodSync(files.folder, 0o700))
  expectTold(run, 'storage-error', files.database, /read-?only/)
  expect(bytes()).toEqual(before)
})

test.each(ROUTES)('a locked %s ledger stays as it is, and the host catches up once it is free', async (route) => {
  const { home, project, files, json } = await used(route)
  const [file, rows] = [route === 'json' ? files.lock : files.database, await allRows(home.path)]
  const holder = new Database(file).exec('BEGIN IMMEDIATE')
  onTestFinished(() => holder.close())
  let whileLocked
  async function release() {
    whileLocked = await allRows(home.path)
    holder.close()
    return npmTest
  }
  const run = await home.headless(project, 'Go', [bash('ls'), release, claim])
  expectTold(run, 'storage-error', file, /locked by another process/)
  expect(whileLocked).toEqual(rows)
  expect(await json('status')).toMatchObject({ status: 'passed', cost: { calls: 3 } })
})

test('a ledger that stays locked', async () => {
  const { home, project, files, bytes } = await used('sqlite')
  const before = bytes()
  const holder = new Database(files.database).exec('BEGIN EXCLUSIVE')
  const run = await home.headless(project, 'Go', [npmTest, remember, claim]).finally(() => holder.close())
  expectTold(run, 'storage-error', files.database, /locked by another process/)
  expect(bytes()).toEqual(before)
})

test.skipIf(process.platform === 'win32').each(ROUTES)('a full disk on the %s route', async (route) => {
  const { home, project, files, json } = await used(route)
  // The limit leaves room for the session log, but not for the json file or a session's worth of write-ahead log.
  if (route === 'json')
    writeFileSync(
      files.json,
      JSON.stringify({ ...JSON.parse(readFileSync(files.json, 'utf8')), global: 'x'.repeat(200_000) }),
    )
  const model = await startModel([npmTest, remember, claim])
  const limited = ['-c', 'ulimit -f 100; exec "$@"', 'bash', DSH, '--profile', 'headless', 'Go']
  const run = await runProgram('bash', limited, { cwd: project, env: home.environment(model.env) }).finally(() =>
    model.close(),
  )
  expect(run).toMatchObject({
    ...FINISHED,
    stderr: expect.stringMatching(/storage-error: .*(ledger.sqlite: .*the disk may be full|outcome_loop.json: EFBIG)/),
  })
  expect(await json('doctor')).toMatchObject({ healthy: true })
  expect((await json('list')).at(-1)).toMatchObject({ disposition: 'accepted' })
  expect(readdirSync(home.path, { recursive: true }).filter((name) => name.endsWith('.draft'))).toEqual([])
})

test('a web host says why its ledger is off', async () => {
  const { home, project, files } = await used('sqlite')
  chmodSync(files.database, 0o400)
  const web = await home.web()
  onTestFinished(() => web.stop())
  const session = await web.createSession(project)
  expect((await web.turn(session, 'Go', [npmTest, claim])).reason.kind).toBe('completed')
  expect(await web.command(session, '/outcome doctor')).toMatch(
    /^2 problems found.*read-only.*write access.*this host turned the ledger off/s,
  )
})

test('bad settings are named, and cost nothing else', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  configure(home.path, 'gate: [observe\n')
  const config = { gate: 'enforse', storage: { backend: 'json', route: 1 }, findings: 7 }
  const run = await home.headless(project, 'Go', [npmTest, claim], {
    ...patched({ id: 'outcome-ledger', config }),
    env: { OUTCOME_GATE: 'on' },
  })
  expect(run).toMatchObject(FINISHED)
  expect(run.stderr.trim().split('\n')).toEqual(
    [/config.yml:\d/, /profile: gate/, /"storage.route"/, /profile: findings/, /OUTCOME_GATE/, /^passed/].map((line) =>
      expect.stringMatching(line),
    ),
  )
  expect(await home.json(project, 'doctor')).toMatchObject({ route: 'json', tasks: 1 })
})

test('a profile without commands, jobs, questions and session queries still gives a verdict', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const rows = [
    'commands',
    'command-feedback',
    'command-goal',
    'command-compact',
    'plan-mode',
    'jobs',
    'tool-jobs',
    'user-questions',
    'session-query-sqlite',
  ]
  const run = await home.headless(
    project,
    'Go',
    [npmTest, claim],
    patched(...rows.map((id) => ({ id, disabled: true }))),
  )
  expect(run).toMatchObject({ ...FINISHED, stderr: expect.stringMatching(/^passed/) })
})

test('a workspace that is deleted during the turn', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const run = await home.headless(project, 'Go', [npmTest, () => (rmSync(project, { recursive: true }), claim)])
  expect(run).toMatchObject({
    ...FINISHED,
    stderr: expect.stringMatching(/^inconclusive: .*(gone|no longer exists|does not exist)/),
  })
  expect(await home.json(scratch(), 'list', '--all')).toMatchObject([{ status: 'inconclusive', cost: { calls: 2 } }])
})

test.skipIf(process.platform === 'win32')(
  'tests that went while git was failing are not taken for the baseline',
  async () => {
    const [home, project] = [createHome(scratch()), commitProject(scratch(), shapes(BAD_AREA))]
    const folder = writeFiles(scratch(), { git: '#!/bin/sh\nexit 2\n' })
    chmodSync(join(folder, 'git'), 0o755)
    const steps = [bash('rm test/area.test.js'), () => (rmSync(join(folder, 'git')), npmTest), claim]
    const run = await home.headless(project, 'Go', steps, { env: { PATH: folder + delimiter + process.env.PATH } })
    expect(run).toMatchObject({ ...FINISHED, stderr: expect.stringMatching(/^inconclusive: .*git/) })
  },
)

test.skipIf(process.platform === 'win32')('a git that hangs', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const folder = writeFiles(scratch(), { git: '#!/bin/sh\nexec sleep 200\n' })
  chmodSync(join(folder, 'git'), 0o755)
  const run = await home.headless(project, 'Go', [npmTest, claim], {
    env: { PATH: folder + delimiter + process.env.PATH },
  })
  expect(run).toMatchObject({
    ...FINISHED,
    stderr: expect.stringMatching(/^inconclusive: .*git .* did not end within/),
  })
})
