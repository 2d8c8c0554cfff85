import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { periodsOf } from '../../src/client/outcome/periods.ts'
import { projectOf } from '../../src/service/projects/project-of.ts'
import { pageOfTasks, verdictTrend } from '../../src/service/web/project-tasks.ts'
import { sessionState } from '../../src/service/web/session-state.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { testLedger } from '../export/ledger.ts'
import { DAY, putTask, START } from '../export/tasks.mjs'

async function reading(settings) {
  const made = await testLedger([], settings)
  return {
    ...made,
    reader: { ledger: made.ledger, place: { ...made.place, sessionId: 'shown' } },
  }
}

test('paging gives each task of the workspace and of its project once, newest first', async () => {
  const { add, cwd, place, reader } = await reading()
  const { key: project } = await projectOf(reader.ledger, place)
  const homes = [
    { root: cwd, project },
    { root: cwd },
    { root: '/srv/worktree', project },
    { root: '/srv/other', project: 'other' },
    { root: cwd, project },
  ]
  // Backfilled, so that none is judged against the folder. Three at a time share a moment.
  const tasks = Array.from({ length: 330 }, (_, index) => ({
    ...homes[index % 5],
    at: START + Math.floor(index / 3),
    status: index % 7 === 0 ? 'failed' : 'passed',
    goal: `Ticket T${index}.`,
    contract: { backfilled: true },
  }))
  await add(...tasks)
  const own = tasks.filter((task) => task.project !== 'other')

  async function everyPage(filter) {
    const rows = []
    for (let from; from !== null;) {
      const page = await pageOfTasks(reader, { ...filter, from })
      rows.push(...page.items)
      from = page.next
    }
    return rows
  }
  const goals = (some) => some.map(({ goal }) => goal).sort()
  const all = await everyPage({})
  expect(goals(all)).toEqual(goals(own))
  expect(all.map(({ createdAt }) => createdAt)).toEqual(own.map(({ at }) => at).reverse())
  expect(goals(await everyPage({ status: 'failed' }))).toEqual(goals(own.filter(({ status }) => status === 'failed')))
  expect(goals(await everyPage({ query: ' ｔ12.  ticket ' }))).toEqual(['Ticket T12.'])
  expect((await verdictTrend(reader)).map(({ at }) => at)).toEqual(own.slice(-200).map(({ at }) => at))
})

test.each(['sqlite', 'json'])('on the %s route, a state is kept until any process writes', async (backend) => {
  const { add, home, reader } = await reading({ storage: { backend } })
  const empty = await sessionState(reader)
  expect(await sessionState(reader, empty)).toBe(empty)
  await add({ session: 'shown' })
  const own = await sessionState(reader, empty)
  expect(own.task.status).toBe('passed')
  expect(await sessionState(reader, own)).toBe(own)

  const { store } = await openLedger({ home })
  await store.write(({ sidecar }) => putTask(sidecar, { session: 'shown', at: START + 1, status: 'failed' }))
  store.close()
  expect((await sessionState(reader, own)).task.status).toBe('failed')
})

test('the chart counts each task once, in at most 31 bars', () => {
  const times = fc
    .integer({ min: 0, max: 13 })
    .chain((power) => fc.array(fc.integer({ min: 0, max: 2 ** power * DAY }), { minLength: 1, maxLength: 60 }))
  fc.assert(
    fc.property(times, (offsets) => {
      const { periods } = periodsOf(
        offsets.sort((a, b) => a - b).map((offset) => ({ at: START + offset, status: 'failed' })),
      )
      expect(periods.reduce((sum, { counts }) => sum + counts.failed, 0)).toBe(offsets.length)
      expect(periods.length).toBeLessThanOrEqual(31)
    }),
    { seed: 6 },
  )
})
