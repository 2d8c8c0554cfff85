import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openForMessages } from '../../src/service/sessions/open-for-messages.ts'
import { taskAt } from '../../src/service/task-at.ts'
import { applyRetention } from '../../src/service/history/delete.ts'
import { testLedger } from './ledger.ts'
import { DAY, START } from './tasks.mjs'

const remaining = ({ ledger }) =>
  ledger.store.read(({ sidecar }) =>
    sidecar
      .contracts()
      .map(({ id }) => id)
      .sort(),
  )

describe.each(['sqlite', 'json'])('on the %s route', (backend) => {
  const open = (tasks, settings) => testLedger(tasks, { storage: { backend }, ...settings })

  test('delete asks first, then leaves no byte of the task', async () => {
    const t = await open([{ goal: 'the unmistakable goal', disposition: 'accepted' }, {}])
    await t.run(['export', t.ids[0], '--out', 'one'], { confirm: async () => true })
    await t.run(['export', '--all', '--out', 'both'], { confirm: async () => true })
    for (const argv of [[t.ids[0]], ['--yes']]) expect((await t.run(['delete', ...argv])).exitCode).toBe(3)
    expect(await remaining(t)).toHaveLength(2)

    expect(await t.json('delete', t.ids[0], '--yes')).toEqual({
      deleted: { contracts: 1, evidence: 1, runs: 1, dispositions: 1, cursors: 0, exports: 1 },
      sessionLogUntouched: true,
    })
    expect(await remaining(t)).toEqual([t.ids[1]])
    expect(await t.json('exports')).toMatchObject([{ recordCount: 2 }])
    const { database, json } = t.ledger.store.files
    for (const file of [database, `${database}-wal`, json].filter(existsSync))
      expect(readFileSync(file).includes('unmistakable')).toBe(false)
  })

  test('reading the log again neither brings a task back nor gives its events to another', async () => {
    const t = await open([0, 1, 2].map((day) => ({ session: 's', at: START + day * DAY })))
    await t.run(['delete', t.ids[1], '--yes'])
    const message = { kind: 'person-message', seq: 4, time: START + DAY, key: 'm' }
    expect(await openForMessages(t.ledger, t.place, { id: 's', rootId: 's', logVersion: 0 }, [message])).toBeUndefined()
    const owners = await t.ledger.store.read((transaction) =>
      [0.5, 1.5, 2].map((day) => taskAt(transaction, 's', START + day * DAY)?.id),
    )
    expect(owners).toEqual([t.ids[0], undefined, t.ids[2]])
    await t.run(['delete', t.ids[2], '--yes'])
    expect(await t.ledger.store.read((transaction) => taskAt(transaction, 's', Date.now() + DAY))).toBeUndefined()
  })

  test('retention deletes what has been idle too long, except an unsettled weakening', async () => {
    const old = Date.now() - 40 * DAY
    const tasks = [
      { at: old },
      { at: old + 1, contract: { updatedAt: Date.now() - DAY } },
      { at: Date.now() },
      { at: old, root: '/srv/weak', status: 'inconclusive', result: { changes: ['removed a test'] } },
    ]
    expect((await applyRetention((await open(tasks)).ledger)).contracts).toBe(0)
    const t = await open(tasks, { retention: { maxAgeDays: 30 } })
    await applyRetention(t.ledger)
    expect(await remaining(t)).toEqual(t.ids.slice(1).sort())
  })
})
