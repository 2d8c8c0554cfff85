import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { BAD_AREA, GOOD_AREA, shapes, writeFiles } from '../support/project.mjs'
import { bash } from '../support/model.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, edit, fixArea, npmTest, write } from '../support/steps.mjs'
import { openTab, press, section, shows, soon, strip, submit, useWebUi } from '../support/web-ui.mjs'

const ui = useWebUi()

test('failed, fixed, passed, edited, stale, Run checks, Accept', async () => {
  const { project, sessionId } = await ui.session(shapes(BAD_AREA))
  await ui.web.turn(sessionId, 'Fix the area', [{ say: 'Shall I?' }])
  const page = await ui.open(sessionId)
  const tab = await openTab(page, 'Outcome')
  await shows(tab, /Fix the area[^]*Not run/)
  expect(await strip(page).count()).toBe(0)
  await page.getByRole('tab').first().click()

  const lastStep = Promise.withResolvers()
  const turn = ui.web.turn(sessionId, 'Yes', [npmTest, () => lastStep.promise])
  await shows(strip(page), /Failed[^]*The agent is working/).finally(() => lastStep.resolve(claim))
  await turn
  await shows(strip(page), /Failed\s+npm test: 1 of 4 tests failed \(area of a rectangle\)[^]*Accept/)
  await openTab(page, 'Outcome')
  await shows(section(page, 'Needs your eye'), /area of a rectangle[^]*5 !== 6[^]*npm test -- .*test\/area.test.js/)
  await press(section(page, 'Needs your eye'), 'Show in chat')
  await shows(page.locator('[data-chat-call-id]').first(), /fail 1/)
  await press(strip(page), 'Ask for changes')
  await soon(() => page.locator('textarea').first().inputValue()).toMatch(/1 of 4 tests failed[^]*- .*rectangle: /)
  await ui.web.turn(sessionId, 'Go on', [...fixArea, npmTest, claim])
  await shows(strip(page), /Passed\s+npm test: 4 tests passed/)

  writeFiles(project, { 'lib/area.js': `// Rectangles\n${GOOD_AREA}` })
  await shows(strip(page), /stale\s+lib\/area.js changed after npm test passed/)
  await press(strip(page), 'Run checks')
  await shows(strip(page), /Passed[^]*Accept/)
  await press(strip(page), 'Accept')
  await shows(strip(page), /Passed[^]*Accepted/)
  writeFiles(project, { 'lib/area.js': BAD_AREA })
  await openTab(page, 'Outcome')

  expect(await ui.home.json(project, 'status')).toMatchObject({
    status: 'passed',
    disposition: 'accepted',
    cost: { totalTokens: 7350 },
  })
  await shows(
    section(page, 'History'),
    /agent ran npm test · Failed[^]*stale\s+lib\/area.js[^]*agent ran npm test · Passed[^]*stale\s+lib\/area.js\s+You ran npm test · Passed[^]*Accepted/,
  )
  await shows(tab, /7,350 tokens[^]*The whole check[^]*Changed files\s+Changed\s+lib\/area.js[^]*Tests that ran/)

  await ui.web.command(sessionId, '/outcome new Document it')
  await shows(section(page, 'Tasks in this project'), /Passed\s+1[^]*Document it[^]*Fix the area/)
  await tab.getByRole('button', { name: /Fix the area/ }).click()
  await shows(tab, /Accepted\s+Last recorded verdict/)
})

test('a command that the agent ran becomes the check, and checks are run, stopped, added and removed', async () => {
  const { project, sessionId } = await ui.session({
    'wait.js': 'if (require("fs").existsSync("hold")) setTimeout(() => {}, 600_000)\n',
  })
  await ui.web.turn(sessionId, 'Write notes', [write('more.txt', 'b\n'), bash('node wait.js'), write('hold', '')])
  const page = await ui.open(sessionId)
  await press(strip(page), 'Make node wait.js the check')
  await press(strip(page), 'Run checks')
  await shows(strip(page), /Checking\s+Running node wait.js/)

  await openTab(page, 'Outcome')
  await press(section(page, 'Criteria'), 'Add a check')
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('combobox').selectOption('a file exists')
  await dialog.getByRole('textbox', { name: 'Path' }).fill('../elsewhere')
  await page.mouse.click(5, 5)
  await press(dialog, 'Add')
  await shows(dialog, /Waiting for an agent's command or a check/)
  await ui.ask('stopChecks', { sessionId, contractId: (await ui.home.json(project, 'status')).contractId })
  await shows(dialog.getByRole('alert'), /^Give a path inside the workspace/)
  await submit(page, 'Add', { Path: 'more.txt' })
  await page.getByLabel('Always run the checks').click()
  await soon(() => ui.home.json(project, 'gate')).toEqual({ gate: 'verify', source: 'project' })
  await press(page, 'Remove Tests were not weakened')
  await submit(page, 'Remove')
  await shows(section(page, 'Needs your eye'), /“Tests were not weakened” was removed/)
  await shows(section(page, 'History'), /You removed the check/)

  const { criteria } = await ui.web.json(sessionId, '/outcome new More notes')
  expect(criteria.map(({ description }) => description)).toEqual(['node wait.js', 'test-integrity'])
})

test('old failures are made known, every skip is shown and waived, and the tests are checked deeply', async () => {
  const tests = (mark) =>
    `import test from 'node:test'\n${Array.from({ length: 8 }, (_, at) => `test${mark}('case ${at}', () => { if (${at} < 0) throw new Error() })\n`).join('')}`
  const hold = join(scratch(), 'hold')
  const { project, sessionId } = await ui.session({
    ...shapes(),
    'test/slow.test.js': `import { existsSync } from 'node:fs'
      import * as shapes from '../lib/area.js'
      if (!shapes.volume && existsSync(${JSON.stringify(hold)})) setTimeout(() => {}, 600_000)`,
    'test/cases.test.js': tests(''),
    'test/red.test.js': `import test from 'node:test'\ntest('always red', () => { throw new Error('no luck') })\n`,
  })
  await ui.web.turn(sessionId, 'Add a volume', [
    npmTest,
    ...edit('lib/area.js', 'export const', 'export const volume = (side) => side ** 3\nexport const'),
    { tool: 'read', args: { file_path: 'test/cases.test.js' } },
    write('test/cases.test.js', tests('.skip')),
  ])
  const page = await ui.open(sessionId)
  await strip(page).getByText('Inconclusive').click()
  const eye = section(page, 'Needs your eye')
  await shows(eye, /- test\('case 7'[^]*\+ test.skip\('case 7'/)
  await press(eye, 'Waive all 8')
  await shows(eye.getByRole('alert'), /^Fill this in/)
  await eye.getByRole('textbox').fill('They assert nothing')
  await press(eye, 'Waive all 8')
  await shows(section(page, 'History'), /You waived changes to tests: They assert nothing/)

  await press(strip(page), 'Run checks')
  await eye.getByText('The end of the output').click()
  await shows(eye, /1 test failed before the change too[^]*no luck/)
  await press(eye, 'Mark as known')
  await shows(strip(page), /Passed/)
  await press(page, 'Export')
  await shows(page.getByRole('dialog').locator('pre'), /"status": "passed"/)
  await submit(page, 'Cancel')

  await section(page, 'Changed files').getByText('lib/area.js').click()
  await shows(section(page, 'Changed files'), /\+ export const volume[^]*export const area/)
  writeFileSync(hold, '')
  await press(page, 'Check deeply')
  await shows(strip(page), /Checking\s+Rerunning tests without/)
  await press(strip(page), 'Stop')
  await shows(strip(page), /Passed/)
  rmSync(hold)
  await press(page, 'Check deeply')
  await shows(section(page, 'What the reruns showed'), /No test .* notices [^]*lib\/area.js/)
  expect((await ui.home.json(project, 'status')).notes).toContainEqual(
    expect.objectContaining({ code: 'untested-change' }),
  )
})

test('a decision waits for a shell command in another project, and says so', async () => {
  const { project, sessionId } = await ui.session()
  await ui.web.turn(sessionId, 'Check it', [npmTest])
  const page = await ui.open(sessionId)
  const other = await ui.session()
  const turn = ui.web.turn(other.sessionId, 'Wait', [bash('touch begun; until [ -e done ]; do sleep 0.1; done')])
  await soon(() => existsSync(join(other.project, 'begun'))).toBe(true)

  await press(strip(page), 'Accept')
  await shows(strip(page), /Waiting for an agent's command/)
  expect(await ui.home.json(project, 'status')).toMatchObject({ disposition: 'none' })
  writeFiles(other.project, { done: '' })
  await turn
  await shows(strip(page), /Passed[^]*Accepted/)
})

test('a contested finding is upheld, and retiring the last one of a page turns back', async () => {
  const { project, sessionId } = await ui.session()
  const row = (_, index) => JSON.stringify({ statement: `Queue q${index} drains at night.`, claim_kind: 'observation' })
  writeFiles(project, { 'many.jsonl': Array.from({ length: 20 }, row).join('\n') })
  await ui.web.command(sessionId, '/findings import many.jsonl')
  const { id } = await ui.web.json(sessionId, '/findings add "Area is a product" --kind diagnosis --file lib/area.js:1')
  await ui.web.command(sessionId, `/findings cite ${id} --against --file package.json:1`)
  await ui.web.turn(sessionId, 'Is the area a product?', [claim])

  const page = await ui.open(sessionId)
  await section(page, 'Findings of this turn')
    .getByRole('button', { name: /recalled Area is a product/ })
    .click()
  const tab = section(page, 'Findings').first()
  await press(tab, 'Uphold')
  await submit(page, 'Uphold', { Reason: 'The manifest says nothing of it' })
  await shows(tab, /Contested → Supported/)

  await press(tab, 'All findings')
  await press(tab, 'Next')
  await shows(tab, /Page 2 of 2/)
  await soon(() => tab.getByRole('listitem').count()).toBe(1)
  await tab.getByRole('listitem').click()
  await press(tab, 'Withdraw')
  await submit(page, 'Withdraw', { Reason: 'The queue is gone' })
  await press(tab, 'All findings')
  await shows(tab, /20 findings[^]*Area is a product/)
  expect(await tab.innerText()).not.toMatch(/Page \d/)
})

test('an export is cancelled, overtaken by a change, and approved', async () => {
  const { project, sessionId } = await ui.session()
  await ui.web.turn(sessionId, 'Check it', [npmTest])
  await ui.web.command(sessionId, '/outcome check --warning --manual "Ask ada@example.org"')
  const page = await ui.open(sessionId)
  const dialog = page.getByRole('dialog')
  await openTab(page, 'Outcome')
  await press(page, 'Export')
  await shows(section(page, 'Redacted'), /description/)
  expect(await dialog.innerText()).not.toContain('ada@example.org')
  await submit(page, 'Cancel')

  await press(page, 'Export')
  const digest = async () => /[0-9a-f]{64}/.exec(await section(page, 'Digest (SHA-256)').innerText())[0]
  const first = await digest()
  await ui.home.outcome(project, ['accept'])
  await press(dialog, 'Approve')
  await shows(dialog.getByRole('alert'), /has changed since you saw it/)
  await soon(digest).not.toBe(first)
  expect(await ui.home.json(project, 'exports')).toEqual([])

  await dialog.getByLabel('Indent').uncheck()
  const [shown, approved] = [await dialog.locator('pre').textContent(), await digest()]
  const [download] = await Promise.all([page.waitForEvent('download'), submit(page, 'Approve')])
  const saved = readFileSync(await download.path(), 'utf8')
  expect([saved, createHash('sha256').update(saved).digest('hex')]).toEqual([shown, approved])
  expect(await ui.home.json(project, 'exports')).toMatchObject([{ contentDigest: approved, recordCount: 1 }])
})

test('a finding is searched, opened, superseded, revalidated, promoted, refuted and withdrawn', async () => {
  const { project, sessionId } = await ui.session()
  const record = (statement) => ({ tool: 'finding_record', args: { statement, claim_kind: 'observation' } })
  await ui.web.turn(sessionId, 'Look around', [
    record('The preview server listens on port 3000.'),
    record('Releases are tagged by hand.'),
  ])
  const page = await ui.open(sessionId)
  await section(page, 'Findings of this turn').getByText('Releases are tagged').click()
  const tab = section(page, 'Findings').first()
  await press(tab, 'Delete')
  await submit(page, 'Delete')
  await shows(tab, /Deleted 1 finding[^]*1 finding/)
  await tab.getByRole('searchbox').fill('listening port')
  await soon(() => tab.getByRole('listitem').count()).toBe(1)
  await tab.getByText('listens on port 3000').click()

  await press(tab, 'Supersede')
  await submit(page, 'Supersede', {
    'What holds instead': 'The preview server listens on port 4000.',
    Reason: 'It moved',
    Evidence: 'lib/area.js:1',
  })
  await shows(section(page, 'Relations'), /Supersedes\s+The preview server listens on port 3000.\s+It moved/)
  await shows(section(page, 'Evidence for'), /lib\/area.js:1\s+export const area/)
  expect(await ui.home.json(project, 'findings', 'search', 'port')).toMatchObject([
    { statement: expect.stringContaining('4000'), epistemicState: 'supported' },
  ])

  writeFiles(project, { 'lib/area.js': BAD_AREA })
  await shows(section(page, 'Applicability'), /Needs revalidation\s+lib\/area.js:1 has changed/)
  await openTab(page, 'Outcome')
  await press(await openTab(page, 'Findings'), 'All findings')
  expect(await tab.getByRole('searchbox').inputValue()).toBe('listening port')
  await shows(tab, /1 finding rests on something that has changed/)
  await tab.getByLabel('Select all on this page').check()
  await press(tab, 'Revalidate')
  await submit(page, 'Revalidate')
  await tab.getByText('listens on port 4000').click()
  await shows(section(page, 'Applicability'), /Applies here/)

  await press(tab, 'Propose as a rule')
  await shows(section(page, 'Rule in AGENTS.md'), /\+- The preview server listens on port 4000/)
  await press(tab, 'Approve')
  await shows(tab, /Write to AGENTS.md/)
  expect(existsSync(join(project, 'AGENTS.md'))).toBe(false)
  await press(tab, 'Write to AGENTS.md')
  await shows(tab, /Rule written/)
  expect(readFileSync(join(project, 'AGENTS.md'), 'utf8')).toContain('port 4000')

  for (const change of ['Refute', 'Withdraw']) {
    await press(tab, change)
    await submit(page, change, { Reason: 'There is no server' })
  }
  await shows(tab, /still a rule in AGENTS.md[^]*Supported → Refuted[^]*Withdrawn/)
  await press(tab, 'All findings')
  await shows(tab, /Nothing matches/)
  await tab.getByRole('combobox', { name: 'Lifecycle' }).selectOption('Superseded')
  await shows(tab, /port 3000/)

  await press(tab, 'Add a finding')
  await submit(page, 'Add', {
    Statement: 'Hotfixes skip the changelog.',
    Condition: 'branch',
    Value: 'hotfix',
    Tags: 'release，git',
  })
  await shows(tab, /Does not apply here[^]*#release\s+#git[^]*branch=hotfix does not hold \(here: main\)/)
})

test('HTML and Markdown in a goal, a test name or a finding stay text', async () => {
  const markup = '<img src=/from-html> ![x](/from-markdown)'
  const { sessionId } = await ui.session({
    ...shapes(),
    'test/odd.test.js': `import test from 'node:test'\ntest('${markup}', () => { throw new Error('no') })\n`,
  })
  const { context, open } = await ui.browse(sessionId)
  const fetched = []
  context.on('request', (request) => request.url().includes('/from-') && fetched.push(request.url()))
  await ui.web.command(sessionId, `/outcome new "${markup}"`)
  await ui.web.turn(sessionId, 'Run the tests', [
    npmTest,
    { tool: 'finding_record', args: { statement: markup, details: markup, claim_kind: 'decision' } },
  ])
  for (const line of ['/outcome', '/findings']) await ui.web.command(sessionId, line)

  const page = await open()
  await shows(strip(page), markup)
  await shows(page.getByRole('article', { name: '/outcome' }).last(), markup)
  await page
    .getByRole('article', { name: '/findings' })
    .getByRole('button', { name: /Decision/ })
    .click()
  await shows(page.getByRole('heading', { level: 2 }), markup)
  await shows((await openTab(page, 'Outcome')).getByRole('heading', { level: 2 }), markup)
  await shows(section(page, 'Needs your eye'), markup)
  expect([fetched, await page.locator('.olg img').count()]).toEqual([[], 0])
})

test('in Chinese, dark and 400 px wide, it fits and works by keyboard', async () => {
  const { project, sessionId } = await ui.session(shapes(BAD_AREA))
  await ui.web.turn(sessionId, '修复面积', [npmTest])
  const page = await ui.open(sessionId, { width: 400, locale: 'zh-CN', colorScheme: 'dark' })
  await shows(strip(page), /未通过\s+npm test：4 个测试中有 1 个失败/)
  await strip(page).getByRole('button').first().press('Enter')
  const tab = section(page, '验收')
  await shows(tab, /本项目的任务/)
  expect(
    await page
      .locator('.olg-tab, .olg-strip')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth)),
  ).toEqual([0, 0])

  const focused = () =>
    page.evaluate(() => document.activeElement.getAttribute('name') ?? document.activeElement.textContent)
  await tab.getByRole('button', { name: '添加检查' }).press('Enter')
  await soon(focused).toBe('value')
  // Seven stops: the focus goes round inside the dialog.
  for (let presses = 0; presses < 7; presses++) await page.keyboard.press('Tab')
  await page.keyboard.type('node --version')
  await page.keyboard.press('Enter')
  await soon(focused).toBe('添加检查')
  await shows(tab, /node --version 尚未运行/)

  await strip(page).getByRole('button', { name: '要求修改', exact: true }).press('Enter')
  await shows(tab, /已要求修改/)
  await soon(() => page.evaluate(() => document.activeElement.tagName)).toBe('TEXTAREA')
  expect(await ui.home.json(project, 'status')).toMatchObject({ status: 'failed', disposition: 'revised' })
})
