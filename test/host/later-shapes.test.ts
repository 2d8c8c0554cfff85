import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { recallsIn, record } from '../findings/model-steps.ts'
import { browse, launchChromium, skipOnboarding } from '../support/browser.mjs'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, git, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { breakArea, claim, fixArea, inBackground, npmTest } from '../support/steps.mjs'
import { openTab, section, shows, strip } from '../support/web-ui.mjs'

const patched = (names) => ({
  NODE_OPTIONS: `--import=${new URL('../support/later-shapes.mjs', import.meta.url)}`,
  HOST_SHAPES: names,
})
const LATER = patched('route confine jobs')

async function webWith(env) {
  const home = createHome(scratch())
  skipOnboarding(home)
  const web = await home.web({ env })
  onTestFinished(() => web.stop())
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  return { home, web, browser }
}

/** From 0.1.7, an icon's name ends in a weight instead of a size, and the slot below a turn is a list. */
function patchPage(context) {
  return context.route(/\.js(?:\?|$)/, async (route) => {
    if (route.request().url().includes('outcome-ledger')) return route.continue()
    const response = await route.fetch()
    const body = (await response.text())
      .replace(/\b(Icon\w+Outline)(\d\d)\b/g, '$1Regular$2')
      .replace(/("conversation.chat.turnTail": \{\s+kind: )"chain"/, '$1"list"')
      .replace('renderSlotChain("conversation.chat.turnTail"', 'renderSlot("conversation.chat.turnTail"')
      .replace(/ctx.slots.inject\("conversation.chat.turnTail"/, 'void (0')
    return route.fulfill({ response, body })
  })
}

test('the verdict that the host prints heeds .gitignore', async () => {
  const home = createHome(scratch())
  const project = commitProject(scratch(), { ...shapes(BAD_AREA), '.gitignore': 'scratchpad.js\n' })
  const steps = [...fixArea, npmTest, bash('echo 1 > scratchpad.js'), claim]
  const { stderr } = await home.headless(project, 'Fix the area', steps, { env: LATER })
  expect(stderr).toMatch(/^passed: /)
  expect(await home.json(project, 'doctor')).toMatchObject({
    healthy: true,
    hosts: [{ profile: 'headless', working: expect.arrayContaining(['git', 'jobs', 'calls']), missing: [] }],
  })
})

test('a background test, a recall, and both tabs work, and another origin is refused', async () => {
  const { web, browser } = await webWith(LATER)
  const project = commitProject(scratch())
  git(project, 'remote', 'add', 'origin', 'https://example.test/shapes.git')
  const sessionId = await web.createSession(project)
  const statement = 'The area formula is shared with the billing export'
  // The agent never reads the job.
  await web.turn(sessionId, 'Change the area', [record(statement), ...breakArea, inBackground('npm test'), claim])

  const { context, problems, open } = await browse(browser, web.url, sessionId)
  await patchPage(context)
  const page = await open()
  await shows(strip(page), /Failed.*1 of 4 tests failed/s)
  await shows(page.locator('[data-turn-tail]').getByRole('region', { name: 'Findings of this turn' }), statement)
  await shows(await openTab(page, 'Outcome'), /npm test/)
  await shows(await openTab(page, 'Findings'), statement)
  expect(await section(page, 'DSH').count()).toBe(0)
  // The page's first request tries the route of the first hosts.
  expect(problems.filter((problem) => !problem.includes('status of 405'))).toEqual([])

  const clone = commitProject(scratch())
  git(clone, 'remote', 'add', 'origin', 'https://example.test/shapes.git')
  await web.turn(await web.createSession(clone), 'Change the area formula for the billing export')
  expect(recallsIn(web.requests.at(-1))).toEqual([expect.stringContaining(statement)])

  const message = { type: 'client-request', rpcId: '1', payload: { endpoint: 'poll', request: { sessionId } } }
  const post = async (headers, body = JSON.stringify(message)) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body }
    return (await fetch(`${web.url}/api/outcome-ledger`, init)).status
  }
  expect(await post({ origin: web.url })).toBe(200)
  expect(await post({ origin: 'https://example.test' })).toBe(403)
  expect(await post({ 'content-type': 'text/plain' })).toBe(415)
  expect(await post({}, '{')).toBe(400)
})

test('a missing seam is told in the host, in the strip and by the binary', async () => {
  const { home, web, browser } = await webWith(patched('unknown'))
  const project = commitProject(scratch())
  const sessionId = await web.createSession(project)
  await web.turn(sessionId, 'Test it', [npmTest, claim])
  await web.turn(sessionId, 'Again', [npmTest, claim])

  const page = await (await browse(browser, web.url, sessionId)).open()
  await shows(section(page, 'DSH'), /does not support following background runs.*1 more/s)
  expect(web.output().match(/does not support [^:]+/g)).toEqual([
    'does not support following background runs',
    'does not support the gate',
  ])
  const { stdout, exitCode } = await home.outcome(project, ['doctor'])
  expect(exitCode).toBe(1)
  expect(stdout).toMatch(/web profile last ran.*works +running checks.*MISSING +the gate/s)
})

test('git that cannot be used is told, and backfill says why it leaves out a later log', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const bin = scratch()
  writeFileSync(join(bin, 'git'), '#!/bin/sh\necho "fatal: detected dubious ownership" >&2; exit 128\n', {
    mode: 0o755,
  })
  const { stderr } = await home.headless(project, 'Test it', [npmTest], { env: { PATH: `${bin}:${process.env.PATH}` } })
  expect(stderr.match(/git cannot be used \(detected dubious ownership\)/g)).toHaveLength(1)

  const folder = join(home.path, 'sessions', '--elsewhere--', 'session-later')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'session.v4.jsonl'), '{"type":"session","version":4,"id":"session-later"}\n')
  mkdirSync(join(home.path, 'sessions', '.segments'))
  writeFileSync(join(home.path, 'sessions', '.segments', 'sessions.sqlite'), '')
  const { stdout } = await home.headless(project, '/outcome backfill')
  expect(stdout).toContain('sessions.sqlite: a later DSH wrote it')
  expect(stdout).toContain('session-later: a later DSH wrote it in log format 4')
})
