import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { scratch } from '../support/scratch.mjs'
import { npmTest } from '../support/steps.mjs'
import { openTab, press, shows, soon, strip, useWebUi } from '../support/web-ui.mjs'

const ui = useWebUi()
const POLL = '**/outcome-ledger/poll'

async function passedTask() {
  const session = await ui.session()
  await ui.web.turn(session.sessionId, 'Check it', [npmTest])
  await ui.web.command(session.sessionId, '/outcome')
  return session
}

test('the client script is under 100 kB gzipped', () => {
  expect(gzipSync(readFileSync(join(dirname(ui.home.binary), 'client.js'))).length).toBeLessThan(100_000)
})

test('an unchanged poll carries no state, reading writes nothing, and a bad request is named', async () => {
  const { project, sessionId } = await passedTask()
  await soon(async () => (await ui.ask('poll', { sessionId })).reply.state?.task.status).toBe('passed')
  const { tag, state } = (await ui.ask('poll', { sessionId })).reply
  const { contractId } = state.task
  for (const [endpoint, fields] of [
    ['task', { contractId }],
    ['review', { contractId }],
    ['tasks'],
    ['trend'],
    ['previewExport'],
    ['findings', { query: '', filter: {} }],
  ]) {
    expect(await ui.ask(endpoint, { sessionId, ...fields })).toHaveProperty('reply')
  }
  expect(await ui.ask('poll', { sessionId, tag })).toEqual({ reply: { tag } })
  await ui.home.outcome(project, ['revise'])
  await soon(async () => (await ui.ask('poll', { sessionId, tag })).reply.state?.task.disposition).toBe('revised')

  for (const [endpoint, payload, cause] of [
    ['poll', {}, 'sessionId'],
    ['poll', { sessionId: 'gone' }, 'no such session'],
    ['dispose', { sessionId }, 'task'],
    ['toString', {}, 'no endpoint'],
  ]) {
    expect(await ui.ask(endpoint, payload)).toEqual({
      failure: { code: 'invalid-input', message: expect.stringContaining(cause) },
    })
  }
})

test('four pages leave the host its connections, and the second to act gets a conflict', async () => {
  const { project, sessionId } = await passedTask()
  const { open } = await ui.browse(sessionId)
  const pages = [await open(), await open(), await open(), await open()]
  for (const page of pages) await shows(strip(page), /Passed/)
  const [first, second, , last] = pages
  await last.locator('textarea').first().fill('Anything else?')
  await last.getByRole('button', { name: 'Send message' }).click()
  await shows(first.locator('body'), /Anything else\?/)
  for (const page of [first, second]) await shows(strip(page), /Accept/)

  // The second page has not heard of the first one's decision when it sends its own.
  const sent = Promise.withResolvers()
  await second.route('**/outcome-ledger/dispose', sent.resolve)
  await press(strip(second), 'Reject')
  const underWay = await sent.promise
  await press(strip(first), 'Accept')
  await shows(strip(first), /Accepted/)
  await underWay.continue()
  await shows(strip(second), /Accepted[^]*changed elsewhere/)
  expect(await ui.home.json(project, 'status')).toMatchObject({ disposition: 'accepted' })
})

test('a hidden page does not poll, and a fault of ours leaves the app standing', async () => {
  const { sessionId } = await passedTask()
  const { open, problems } = await ui.browse(sessionId)
  const [page, visible] = [await open(), await open()]
  await shows(strip(page), /Passed/)
  const setHidden = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true })
      document.dispatchEvent(new Event('visibilitychange'))
    }, hidden)
  const pollsPass = async (count) => {
    for (let polls = 0; polls < count; polls++) await visible.waitForRequest(POLL)
  }
  await setHidden(true)
  await pollsPass(2)
  const requests = []
  page.on('request', (request) => request.url().includes('/outcome-ledger/') && requests.push(request.url()))
  await pollsPass(3)
  expect(requests).toEqual([])

  await page.route(POLL, (route) => {
    const value = { reply: { tag: 'odd', state: { task: { contractId: 'olc-odd' } } } }
    return route.fulfill({
      json: { type: 'server-response', rpcId: route.request().postDataJSON().rpcId, result: { ok: true, value } },
    })
  })
  await setHidden(false)
  await shows(page.getByRole('alert'), /could not show this/)
  await page.locator('textarea').first().fill('Still here')
  await page.unroute(POLL)
  await press(page, 'Try again')
  await shows(strip(page), /Passed/)
  expect(problems.splice(0).join()).toMatch(/TypeError/)
})

test('before the first prompt, a command is answered above the composer', async () => {
  const page = await ui.open((await ui.session()).sessionId)
  const composer = page.locator('textarea').first()
  await composer.fill('/outcome check --exists README.md')
  await soon(async () => {
    await composer.press('Enter')
    return page.getByRole('article', { name: '/outcome' }).count()
  }).toBe(1)
  await shows(page.getByRole('article', { name: '/outcome' }), /outcome check[^]*Failed\s+README.md exists/)
  await shows(strip(page), /Failed\s+README.md does not exist/)
})

test('many findings come a page at a time', async () => {
  const { project, sessionId } = await passedTask()
  const file = join(scratch(), 'many.jsonl')
  writeFileSync(
    file,
    Array.from(
      { length: 10_000 },
      (_, index) => `${JSON.stringify({ statement: `Queue q${index} drains at night.`, claim_kind: 'observation' })}\n`,
    ).join(''),
  )
  const page = await ui.open(sessionId)
  const tab = await openTab(page, 'Findings')
  await shows(tab, /No findings yet/)
  await ui.home.outcome(project, ['findings', 'import', file])
  await shows(tab, /10,000 findings[^]*q9999 [^]*Page 1 of 500/)
  await press(tab, 'Next')
  await shows(tab, /q9979 [^]*Page 2 of 500/)
  expect(await tab.getByRole('listitem').count()).toBe(20)
  await tab.getByRole('searchbox').fill('q4242')
  await shows(tab.getByRole('listitem').first(), /q4242/)
})

test('after a restart cards and findings stay and checks run, and a damaged ledger says that it is off', async () => {
  const { sessionId } = await passedTask()
  const record = { tool: 'finding_record', args: { statement: 'Sides are in metres.', claim_kind: 'observation' } }
  await ui.web.turn(sessionId, 'Note the units', [record, { say: 'Noted.' }])
  await ui.web.turn(sessionId, 'Thanks', [{ say: 'Gladly.' }])
  for (const verb of ['help', 'doctor', 'report', 'exports', 'stats'])
    await ui.web.command(sessionId, `/outcome ${verb}`)
  await ui.web.stop()
  ui.web = await ui.home.web()
  await soon(async () => (await ui.ask('poll', { sessionId })).reply.state?.task.status).toBe('passed')
  expect((await ui.ask('tasks', { sessionId, query: 'check it' })).reply.items).toMatchObject([{ goal: 'Check it' }])
  const chinese = await ui.open(sessionId, { locale: 'zh-CN' })
  await shows(
    chinese.locator('body'),
    /outcome status[^]*4 个测试通过[^]*Noted\.\s+记录了发现\s+Sides are in metres[^]*Thanks[^]*当前代码的结论[^]*没有发现问题[^]*通过却被拒绝[^]*还没有导出[^]*没有“stats”/,
  )
  // The host offers a branch only from a turn's last row.
  expect(await chinese.locator('[data-turn-tail] button:is(:disabled, [aria-disabled=true])').count()).toBe(0)
  await chinese.close()

  const resumed = await ui.open(sessionId)
  await press(strip(resumed), 'Run checks')
  await shows(await openTab(resumed, 'Outcome'), /Check it[^]*You ran npm test · Passed/)
  await resumed.close()

  await ui.web.stop()
  writeFileSync(join(ui.home.path, 'outcome-ledger', 'ledger.sqlite'), 'This is no database. '.repeat(100))
  ui.web = await ui.home.web()
  const page = await ui.open(sessionId)
  await shows(strip(page), /The ledger is off/)
  for (const name of ['Outcome', 'Findings'])
    await shows(await openTab(page, name), /The ledger is off[^]*outcome doctor[^]*storage-error: .*ledger.sqlite/)
  expect(await ui.web.turn(sessionId, 'Are you there?')).toMatchObject({ reason: { kind: 'completed' } })
})
