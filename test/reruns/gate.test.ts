import { expect, onTestFinished, test } from 'vitest'
import { verifyTask } from '../../src/service/verify/verify.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { openSession } from '../verdict/session.ts'
import { nodeProject, nodeTests } from './support.ts'

const LINES = ['node --test --test-reporter=tap | tail -9', 'SOME_MODE=1 node --test --test-reporter=tap | tail -9']

test.each(LINES)(
  "the gate finds the names that the agent's tail cut away, tells that the failure is old, and does so once: %s",
  async (line) => {
    const files = {
      'a.js': 'export const a = 1\n',
      'a.test.js': nodeTests('./a.js', { red: 'false', green: 'm.a > 0' }),
    }
    const settings = { gate: 'verify', verification: { oldFailures: 'allow' } }
    const { root, ledger, work, json } = await openSession(nodeProject(files), { settings })
    onTestFinished(() => ledger.store.close())
    await work({ 'a.js': 'export const a = 2\n' }, line)
    const { contractId, status, failures } = await json('status')
    expect([status, failures]).toEqual(['failed', []])

    let commands = 0
    const shell = (...request) => (commands++, childPrograms.shell(...request))
    const place = { cwd: root, programs: { ...childPrograms, shell }, sessionId: 'session' }
    await verifyTask(ledger, place, contractId, { run: 'lacking' })
    expect(await json('status')).toMatchObject({ status: 'passed', failures: [{ since: 'old' }] })
    const before = commands
    await verifyTask(ledger, place, contractId, { run: 'lacking' })
    expect(commands).toBe(before)
  },
)

test('to name the failures of a few tests, the gate does not run all of a suite that is too large to try', async () => {
  const others = Array.from({ length: 201 }, (_, n) => [`other${n}.test.js`, nodeTests('./b.js', { green: 'true' })])
  const files = {
    'a.js': 'export const a = 1\n',
    'b.js': '',
    'a.test.js': nodeTests('./a.js', { red: 'false', green: 'm.a > 0' }),
    ...Object.fromEntries(others),
  }
  const settings = { gate: 'verify', verification: { oldFailures: 'allow' } }
  const { root, ledger, work, json } = await openSession(nodeProject(files), { settings })
  onTestFinished(() => ledger.store.close())
  const cut = 'node --test --test-reporter=tap a.test.js | tail -9'
  await work(cut, { 'a.js': 'export const a = 2\n' }, cut)

  const commands = []
  const shell = (command, options) => (commands.push(command), childPrograms.shell(command, options))
  const place = { cwd: root, programs: { ...childPrograms, shell }, sessionId: 'session' }
  await verifyTask(ledger, place, (await json('status')).contractId, { run: 'lacking' })
  expect(await json('status')).toMatchObject({ status: 'passed', extent: 'related', failures: [{ since: 'old' }] })
  expect(commands.filter((command) => !command.includes('a.test.js'))).toEqual([])
})
