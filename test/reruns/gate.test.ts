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
