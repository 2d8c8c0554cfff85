import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testLedger } from './ledger.ts'
import { DAY, START } from './tasks.mjs'

const TASKS = [
  { disposition: 'accepted' },
  { disposition: 'rejected', model: 'large', usage: [{ inputTokens: 2000, outputTokens: 950 }] },
  { status: 'failed', disposition: 'accepted', at: START + 6 * DAY, root: '/srv/other/shop' },
  { status: 'inconclusive', result: { code: 'evidence-stale' }, at: START + 7 * DAY, project: 'h.test/o/商店' },
  { status: 'inconclusive', result: { code: 'evidence-stale' }, at: START + 7 * DAY },
  { status: 'inconclusive', result: { code: 'evidence-missing' }, at: START + 21 * DAY },
  { status: 'not-run', usage: [], at: START + 21 * DAY },
]

test('counts verdicts, disagreements, causes and tokens', async () => {
  const t = await testLedger(TASKS)
  const report = await t.json('report')
  expect(report).toMatchObject({
    tasks: 7,
    verdicts: { passed: 2, failed: 1, inconclusive: 3, 'not-run': 1 },
    dispositions: { accepted: 2, rejected: 1, none: 4 },
    passedButRejected: 1,
    failedButAccepted: 1,
    totalTokens: 8200,
    tokensPerPassedTask: 2000,
    money: [],
    inconclusiveReasons: [
      { reason: 'stale', tasks: 2 },
      { reason: 'never-ran', tasks: 1 },
    ],
  })
  const sizes = (groups) => groups.map(({ name, tasks }) => `${name} ${tasks}`)
  expect(sizes(report.byProject)).toEqual(['shop 5', 'shop (2) 1', 'h.test/o/商店 1'])
  expect(sizes(report.byModel)).toEqual(['small 5', 'large 1', '(none) 1'])
  expect(sizes(report.byWeek)).toEqual(['2026-01-05 3', '2026-01-12 2', '2026-01-26 2'])
  expect((await t.json('report', '--since', '2026-01-12')).tasks).toBe(4)
  expect(await t.text('report')).toMatch(
    /^7 tasks: 2 passed, 1 failed, 3 inconclusive, 1 not run\nPassed, but rejected: 1 of 2 \(50%\)/,
  )
})

test('money comes from the price in force at each call, and what has none is said', async () => {
  const price = { model: 'small', currency: 'EUR', pricePerMillionInput: 1000, pricePerMillionOutput: 2000 }
  const priceTable = [
    price,
    { ...price, pricePerMillionCachedInput: 0, effectiveFrom: '2026-01-12' },
    { ...price, model: 'large', provider: 'another' },
  ]
  const t = await testLedger(TASKS, { cost: { priceTable } })
  expect(await t.json('report')).toMatchObject({ money: [{ currency: 'EUR', amount: 3.7 }], unpricedCalls: 1 })
  expect(await t.text('report')).toContain('Cost: ≥ 3.70 EUR')
})

test('the page loads nothing, and names stay text', async () => {
  const name = '<img src=x onerror="alert(1)">'
  const priceTable = [{ model: name, currency: name, pricePerMillionInput: 1, pricePerMillionOutput: 1 }]
  const t = await testLedger([...TASKS, { project: name, model: name }], { cost: { priceTable } })
  await t.run(['report', '--html', 'r.html'])
  const page = readFileSync(join(t.cwd, 'r.html'), 'utf8')
  expect(page).toContain('&#60;img src=x')
  expect(page).not.toMatch(/<img|<script|<link|href=|url\(|\/srv\/|NaN|undefined/)
  expect(page.match(/<svg/g)).toHaveLength(2)
  expect(`${await t.text('report', '--html')}\n`).toBe(page)
})

test('an empty ledger has a report too', async () => {
  const t = await testLedger()
  expect(await t.json('report')).toMatchObject({ tasks: 0, tokensPerPassedTask: null, byWeek: [] })
  expect(await t.text('report', '--html')).toContain('no tasks')
})
