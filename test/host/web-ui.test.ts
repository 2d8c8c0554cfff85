import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { BAD_AREA, GOOD_AREA, shapes, writeFiles } from '../support/project.mjs'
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

  const lastStep = Promise.withResolvers()
  const turn = ui.web.turn(sessionId, 'Yes', [npmTest, () => lastStep.promise])
  await shows(strip(page), /Failed[^]*The agent is working/).finally(() => lastStep.resolve(claim))
  await turn
  await shows(strip(page), /Failed\s+npm test: 1 of 4 tests failed \(area of a rectangle\)[^]*Accept/)
  await ui.web.turn(sessionId, 'Go on', [...fixArea, npmTest, claim])
  await shows(strip(page), /Passed\s+npm test: 4 tests passed/)

  writeFiles(project, { 'lib/area.js': `// Rectangles\n${GOOD_AREA}` })
  await shows(strip(page), /stale\s+lib\/area.js changed after npm test passed/)
  await press(strip(page), 'Run checks')
  await shows(strip(page), /Passed[^]*Accept/)
  await press(strip(page), 'Accept')
  await shows(strip(page), /Passed[^]*Accepted/)

  expect(await ui.home.json(project, 'status')).toMatchObject({
    status: 'passed',
    disposition: 'accepted',
    cost: { totalTokens: 7350 },
  })
  await shows(
    section(page, 'Timeline'),
    /agent ran npm test\s+Failed[^]*stale\s+lib\/area.js[^]*agent ran npm test\s+Passed[^]*stale\s+lib\/area.js\s+You ran npm test\s+Passed[^]*Accepted/,
  )
  await shows(section(page, 'Criteria'), /Passed\s+npm test\s+Strong evidence/)
  await shows(section(page, 'Cost'), /7,350/)

  await ui.web.command(sessionId, '/outcome new Document it')
  await shows(section(page, 'Tasks in this project'), /Passed\s+1[^]*Document it[^]*Fix the area/)
  await tab.getByRole('button', { name: /Fix the area/ }).click()
  await shows(tab, /Accepted\s+Last recorded verdict/)
})

test('criteria are added, removed and waived, and a running check can be stopped', async () => {
  const { project, sessionId } = await ui.session({ 'notes.txt': 'a\n' })
  await ui.web.turn(sessionId, 'Write more notes', [write('more.txt', 'b\n')])
  const page = await ui.open(sessionId)
  await press(strip(page), 'Add a check')
  await submit(page, 'Add', { Command: 'sleep 600' })
  await press(strip(page), 'Run checks')
  await shows(strip(page), /Checking\s+Running sleep 600/)
  expect(
    await ui.ask('addCriterion', { sessionId, criterion: { specification: { kind: 'manual', prompt: 'Fine?' } } }),
  ).toMatchObject({ failure: { code: 'permission-denied' } })
  await press(strip(page), 'Stop')
  await shows(strip(page), /sleep 600 has not been run/)

  await openTab(page, 'Outcome')
  await press(section(page, 'Criteria'), 'Add a check')
  await page.getByRole('dialog').getByRole('combobox').selectOption('a file exists')
  await page.getByRole('textbox', { name: 'Path' }).fill('../elsewhere')
  await press(page.getByRole('dialog'), 'Add')
  await shows(page.getByRole('dialog').getByRole('alert'), /stay inside the workspace/)
  await submit(page, 'Add', { Path: 'more.txt' })
  await press(page, 'Remove sleep 600')
  await submit(page, 'Remove')
  await shows(strip(page), /Passed\s+more.txt exists/)
  expect((await ui.home.json(project, 'status')).criteria.map(({ kind }) => kind)).toEqual(['file-exists', 'custom'])

  const weakened = await ui.session()
  await ui.web.turn(weakened.sessionId, 'Speed it up', [
    ...edit('test/area.test.js', "test('area of a square'", "test.skip('area of a square'"),
    npmTest,
  ])
  const second = await ui.open(weakened.sessionId)
  await shows(strip(second), /Inconclusive\s+Test "area of a square" .* is now skipped/)
  await strip(second).getByText('Inconclusive').click()
  await press(second, 'Waive')
  await submit(second, 'Waive', { Reason: 'The rectangle covers it' })
  await shows(strip(second), /Passed[^]*Warning: a person waived/)
  await shows(section(second, 'Timeline'), /You waived changes to tests: The rectangle covers it/)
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
  await shows(
    (await openTab(page, 'Outcome')).getByRole('region', { name: 'Findings' }),
    /Recorded\s+The preview server/,
  )
  const tab = await openTab(page, 'Findings')
  await shows(tab, /2 findings/)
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
  await press(tab, 'Revalidate')
  await submit(page, 'Revalidate')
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
  await page.getByRole('article', { name: '/findings' }).getByText(markup).click()
  await shows(page.getByRole('heading', { level: 2 }), markup)
  await shows((await openTab(page, 'Outcome')).getByRole('heading', { level: 2 }), markup)
  await shows(section(page, 'Timeline'), markup)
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
  // Six stops: the focus goes round inside the dialog.
  for (let presses = 0; presses < 6; presses++) await page.keyboard.press('Tab')
  await page.keyboard.type('node --version')
  await page.keyboard.press('Enter')
  await soon(focused).toBe('添加检查')
  await shows(tab, /node --version 尚未运行/)

  await strip(page).getByRole('button', { name: '修改', exact: true }).press('Enter')
  await shows(strip(page), /已要求修改/)
  await soon(() => page.evaluate(() => document.activeElement.tagName)).toBe('TEXTAREA')
  expect(await ui.home.json(project, 'status')).toMatchObject({ status: 'failed', disposition: 'revised' })
})
