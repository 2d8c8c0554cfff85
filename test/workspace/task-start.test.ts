import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openLedger } from '../../src/service/ledger.ts'
import { startSnapshot } from '../../src/service/snapshots.ts'
import { prepareTask, storeOpening } from '../../src/service/tasks/open-task.ts'
import { childPrograms as programs } from '../../src/workspace/child-programs.ts'
import { readProjectFile } from '../../src/workspace/project-file.ts'
import { repository, scratch } from './scratch.ts'

test.each(['.dsh', '../gone'])('a .dsh that links to %s is a fault, and not the lack of a file', async (target) => {
  const { root } = scratch()
  symlinkSync(target, join(root, '.dsh'))
  await expect(readProjectFile(root)).rejects.toMatchObject({ code: 'policy-denied' })
})

test('a start that was never stored does not stand in for the one that was', async () => {
  const { root } = repository({ 'a/x.js': '1', 'b/y.js': '2' })
  const ledger = await openLedger({ home: scratch().root })
  onTestFinished(() => ledger.store.close())
  const request = { sessionId: 'session', seed: 0, goal: { kind: 'explicit', text: 'Work' }, createdAt: 1 }
  await prepareTask(ledger, { cwd: join(root, 'a'), programs }, request)
  const opening = await prepareTask(ledger, { cwd: join(root, 'b'), programs }, request)
  await ledger.store.write((transaction) => storeOpening(transaction, opening))
  expect((await startSnapshot(ledger, opening.contract)).prefix).toBe('b/')
})
