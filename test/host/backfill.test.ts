import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { sha256 } from '../../src/domain/ids.ts'
import { browse, launchChromium, skipOnboarding } from '../support/browser.mjs'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { breakArea, claim, fixArea, inBackground, npmTest, subagent } from '../support/steps.mjs'
import { section, shows } from '../support/web-ui.mjs'

const WITHOUT_PLUGIN = '- id: outcome-ledger\n  disabled: true\n'
const argsWithoutPlugin = () => ['--patch', join(writeFiles(scratch(), { 'off.yml': WITHOUT_PLUGIN }), 'off.yml')]
const logsOf = (home) => globSync(join(home.path, 'sessions/*/*/session.jsonl*'))

const PAST = [
  {
    name: 'fails, fixes, passes and looks',
    area: BAD_AREA,
    steps: [npmTest, ...fixArea, npmTest, bash('git status')],
    status: 'passed',
  },
  { name: 'fails', area: BAD_AREA, steps: [npmTest], status: 'failed' },
  { name: 'passes, then edits', steps: [npmTest, ...breakArea], status: 'inconclusive' },
  {
    name: 'passes, then a subagent edits',
    steps: [npmTest, subagent('Edit'), bash('echo x >> lib/area.js'), claim],
    status: 'inconclusive',
  },
  {
    name: 'passes beside a job that writes',
    steps: [inBackground('sleep 1; touch lib/area.js'), npmTest],
    status: 'inconclusive',
  },
  {
    name: 'deletes the failing test',
    area: BAD_AREA,
    steps: [npmTest, bash('rm test/area.test.js'), npmTest],
    status: 'inconclusive',
  },
  {
    name: 'hides a failure',
    area: BAD_AREA,
    steps: [bash('npm test > /dev/null; echo "[exit code: 0]"')],
    status: 'inconclusive',
  },
  { name: 'passes in a workspace that is gone', steps: [npmTest], gone: true, status: 'passed' },
  { name: 'only looks', steps: [bash('ls')], status: 'not-run' },
]

test('backfill judges earlier sessions from their logs, once, and past an unreadable one', async () => {
  const [home, here] = [createHome(scratch()), scratch()]
  const args = argsWithoutPlugin()
  await home.headless(here, 'Unreadable', [claim], { args })
  writeFileSync(
    logsOf(home)[0],
    readFileSync(logsOf(home)[0]).map((byte, index, all) =>
      index > all.length / 2 && index % 50 === 0 ? byte ^ 0x55 : byte,
    ),
  )
  let calls = 0
  for (const { name, area, steps, gone } of PAST) {
    const project = commitProject(scratch(), shapes(area))
    calls += (await home.headless(project, name, [...steps, claim], { args })).requests.length
    if (gone) rmSync(project, { recursive: true })
  }
  const logs = logsOf(home).map((file) => [file, sha256(readFileSync(file))])
  expect((await home.json(here, 'backfill')).error.message).toContain('dsh --profile headless')

  const first = await home.headless(here, '/outcome backfill --json')
  expect(JSON.parse(first.stdout)).toMatchObject({
    added: PAST.length,
    unreadable: [{ sessionId: expect.any(String) }],
  })
  expect(first.stderr).toContain('Reading session 1 of')
  const tasks = (await home.json(here, 'list', '--all')).reverse()
  expect(tasks.map(({ status }, index) => `${PAST[index].name}: ${status}`)).toEqual(
    PAST.map(({ name, status }) => `${name}: ${status}`),
  )
  expect(tasks.filter(({ status }) => status === 'passed').map(({ labelStrength }) => labelStrength)).toEqual([
    'weak',
    'weak',
  ])
  expect((await home.json(here, 'report')).totalTokens).toBe(calls * 1050)
  expect((await home.json(here, 'export', '--all', '--training-candidates')).records).toBe(0)

  await home.json(here, 'delete', tasks[1].contractId, '--yes')
  const exported = await home.json(here, 'export', '--all')
  expect((await home.headless(here, '/outcome backfill')).stdout).toMatch(
    /^Added no task\. 1 session could not be read/,
  )
  expect(await home.json(here, 'export', '--all')).toEqual(exported)

  const web = await home.web()
  try {
    await web.turn(tasks[0].sessionId, 'One more thing', [claim])
    expect(await web.json(tasks[0].sessionId, '/outcome list')).toMatchObject([{ cost: { calls: 1 } }, tasks[0]])
    expect(await web.json(tasks[1].sessionId, '/outcome list')).toEqual([])
  } finally {
    await web.stop()
  }
  const resumed = (file) => tasks.slice(0, 2).some(({ sessionId }) => file.includes(sessionId))
  for (const [file, digest] of logs) if (!resumed(file)) expect(sha256(readFileSync(file))).toBe(digest)
}, 480_000)

test('in the web profile it follows a persistent shell, and takes in earlier thumbs', async () => {
  const home = createHome(scratch())
  const project = commitProject(scratch(), {
    ...shapes(BAD_AREA),
    ...Object.fromEntries(Object.entries(shapes()).map(([path, text]) => [`examples/${path}`, text])),
  })
  const inWeb = async (patch, work) => {
    writeFiles(home.path, { 'profiles/web/cordis.patch.yml': patch })
    const web = await home.web()
    await work(web).finally(web.stop)
  }
  await inWeb(WITHOUT_PLUGIN, async (web) => {
    const { sessionId } = await web.rpc('session.create', { cwd: project, agentPreset: 'minimal' })
    await web.turn(sessionId, 'Test it', [
      ...['touch lib/area.js', 'cd examples', 'npm test'].map((command) => ({ tool: 'bash', args: { command } })),
      claim,
    ])
    expect(JSON.stringify(web.requests.at(-1))).toContain('pass 4')
    const { events } = await web.rpc('session.history', { sessionId })
    const messageId = events.map((entry) => entry.event ?? entry).findLast(({ type }) => type === 'assistant/message')
      .data.message.id
    await web.rpc('messageFeedback/put', {
      args: { request: { sessionId, messageId, rating: 'negative', ifVersion: null } },
    })
  })
  await inWeb('[]\n', async (web) => {
    const session = await web.createSession(project)
    expect(await web.json(session, '/outcome backfill')).toMatchObject({ added: 1, verdicts: { inconclusive: 1 } })
    expect((await web.json(session, '/outcome report')).thumbs).toEqual({ positive: 0, negative: 1 })
  })
})

/** A PATH whose git waits while the folder that it runs in holds a file named `hold`. */
function pathWithWaitingGit() {
  const folder = scratch()
  const script = '#!/bin/sh\nwhile [ -e hold ]; do sleep 0.1; done\nPATH=${PATH#*:} exec git "$@"\n'
  writeFileSync(join(folder, 'git'), script, { mode: 0o755 })
  return [folder, process.env.PATH].join(delimiter)
}

test('the page shows its progress, and then its result', async () => {
  const home = createHome(scratch())
  const earlier = commitProject(scratch())
  const args = argsWithoutPlugin()
  await home.headless(earlier, 'Test it', [npmTest, claim], { args })
  skipOnboarding(home)
  const web = await home.web({ env: { PATH: pathWithWaitingGit() } })
  onTestFinished(() => web.stop())
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const sessionId = await web.createSession(commitProject(scratch()))
  await web.turn(sessionId, 'Hello', [claim])
  const { open, problems } = await browse(browser, web.url, sessionId)
  const page = await open()

  writeFiles(earlier, { hold: '' })
  const reply = web.command(sessionId, '/outcome backfill')
  const progress = section(page, 'Running…')
  await shows(progress, /\/outcome backfill\s+Reading session 1 of 1/).finally(() => rmSync(join(earlier, 'hold')))
  await reply

  await progress.waitFor({ state: 'detached' })
  await shows(page.getByRole('article', { name: '/outcome' }), /backfill[^]*Added 1 task[^]*Passed 1/)
  expect(problems).toEqual([])
})
