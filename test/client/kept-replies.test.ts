import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { reason } from '../../src/domain/reasons/reason.ts'
import { purgeFinding, recordFinding } from '../../src/service/findings/index.ts'
import { storyOfTask } from '../../src/service/tasks/views.ts'
import { keepReply, keptReply } from '../../src/service/web/kept-replies.ts'
import { BAD_AREA, GOOD_AREA, shapes } from '../support/project.mjs'
import { openSession } from '../verdict/session.ts'

const keptFile = ({ store: { files } }) => join(files.cards, readdirSync(files.cards)[0])

test("a task's card comes back whole while it still holds, and then as the verdict that it gave", async () => {
  const session = await openSession(shapes(BAD_AREA), { request: 'Mend the rectangle' })
  const { ledger, place } = session
  await session.work('npm test')
  const { contractId } = await session.json('status')
  const card = { kind: 'task', story: await storyOfTask(ledger, place, contractId) }
  await keepReply(ledger, 'session', 'cmd-1', { verb: 'status', card })
  expect(readFileSync(keptFile(ledger), 'utf8')).not.toMatch(/rectangle/)
  expect(await keptReply(session, 'cmd-1')).toEqual({ verb: 'status', card })

  const past = { verb: 'status', card: { kind: 'verdict', contractId, status: 'failed', disposition: 'none' } }
  await session.work({ 'lib/area.js': GOOD_AREA })
  expect(await keptReply(session, 'cmd-1')).toEqual(past)
  await session.outcome('delete', contractId, '--yes')
  expect(await keptReply(session, 'cmd-1')).toEqual(past)
})

test('a purged finding leaves no word behind, and a line that was cut short costs only its own card', async () => {
  const session = await openSession(shapes())
  const { ledger, place } = session
  const caller = { ledger, place, actor: { type: 'user' } }
  const { finding } = await recordFinding(caller, { statement: 'Staging is on port 81.', claimKind: 'observation' })
  await keepReply(ledger, 'session', 'cmd-1', { verb: 'list', card: { kind: 'findings', items: [finding] } })
  appendFileSync(keptFile(ledger), '\n{"commandId":"cmd-2","ver')
  const card = { kind: 'told', lines: [reason('export-empty')], hasListing: false }
  await keepReply(ledger, 'session', 'cmd-10', { verb: 'export', card })

  expect((await keptReply(session, 'cmd-1')).card.items).toMatchObject([{ statement: finding.statement }])
  expect(await keptReply(session, 'cmd-2')).toEqual({})
  expect(await keptReply(session, 'cmd-10')).toEqual({ verb: 'export', card })
  await purgeFinding(caller, finding.id)
  expect((await keptReply(session, 'cmd-1')).card.items).toEqual([])
  expect(readFileSync(keptFile(ledger), 'utf8')).not.toContain('Staging')
})
