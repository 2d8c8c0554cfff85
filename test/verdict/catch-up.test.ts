import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { outputOfText, wasShellReset } from '../../src/plugin/host/shell-text.ts'
import { catchUp } from '../../src/service/calls/catch-up.ts'
import { storeProofs } from '../../src/service/sessions/consume.ts'
import { BAD_AREA, commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { openSession } from './session.ts'

const elsewhere = commitProject(scratch(), shapes(BAD_AREA))
const failure = `${spawnSync('npm', ['test'], { cwd: elsewhere, encoding: 'utf8' }).stdout}\n[exit code: 1]`
const result = (command, text = '') => ({
  kind: 'shell-result',
  call: { command, dialect: 'bash' },
  text,
  isError: false,
})
const [leaves, fails] = [result(`cd ${elsewhere}`), result('npm test', failure)]

test.each([
  ['a failure in the workspace', [fails], true, 'failed'],
  ['a failure after a persistent shell had left it, before the crash', [leaves, fails], true, 'not-run'],
  ['the same where each call has a shell of its own', [leaves, fails], false, 'failed'],
  ['the same after another host took the session up', [leaves, { kind: 'resumed' }, fails], true, 'failed'],
])('catching up on %s', async (_, events, persistent, status) => {
  const { ledger, place, root, json } = await openSession(shapes())
  const observations = events.map((event, seq) => ({ ...event, persistent, seq, key: `m${seq}`, time: Date.now() }))
  const session = { facts: { id: 'session', rootId: 'session', logVersion: 0 }, cwd: root, observations }
  const proofs = await catchUp(ledger, place, session, events.length - 1, {
    outputOf: outputOfText,
    wasReset: wasShellReset,
  })
  await ledger.store.write((transaction) => storeProofs(transaction, proofs))
  expect((await json('status')).status).toBe(status)
})
