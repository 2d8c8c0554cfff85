import { expect, test } from 'vitest'
import { reason } from '../../src/domain/reasons/reason.ts'
import { CommandReplies } from '../../src/plugin/web/command-replies.ts'
import { testLedger } from '../export/ledger.ts'

test("a command's progress is shown in its own session, and only while it runs", async () => {
  const replies = new CommandReplies(await testLedger([]))
  const command = { sessionId: 'shown', commandId: 'cmd-1', name: 'outcome', verb: 'backfill' }
  const progress = reason('reading-session', { nth: 3, of: 40 })
  const card = { kind: 'gate', gate: 'verify' }
  const printed = []

  await replies.watch(
    command,
    (text) => printed.push(text),
    async (report) => {
      expect(replies.underWay('shown')).toBeUndefined()
      report('Reading', progress)
      expect(replies.underWay('shown')).toEqual({ name: 'outcome', verb: 'backfill', progress })
      expect(replies.underWay('other')).toBeUndefined()
      return { output: '', card }
    },
  )
  expect([printed, replies.underWay('shown')]).toEqual([['Reading'], undefined])
  expect(replies.find('shown', 'cmd-1')).toEqual({ verb: 'backfill', card })
})
