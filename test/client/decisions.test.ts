import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { setDisposition } from '../../src/service/tasks/dispose.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { viewTask } from '../../src/service/tasks/views.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { BAD_AREA, GOOD_AREA, shapes, writeFiles } from '../support/project.mjs'
import { openSession } from '../verdict/session.ts'

async function passedTask() {
  const session = await openSession(shapes(BAD_AREA), { settings: { verification: { reruns: false } } })
  await session.work({ 'lib/area.js': GOOD_AREA }, 'npm test')
  const { contractId, status, extent } = await session.json('verify')
  expect([status, extent]).toEqual(['passed', 'whole'])
  const placeOf = (sessionId) => ({ cwd: session.root, programs: childPrograms, sessionId })
  return { ...session, contractId, placeOf }
}

test('an accepted task keeps its verdict, and later code is checked in a new task', async () => {
  const { root, json, contractId } = await passedTask()
  await json('accept')
  writeFiles(root, { 'lib/area.js': BAD_AREA })
  expect(await json('status')).toMatchObject({ status: 'passed', disposition: 'accepted' })
  expect(await json('verify', contractId, '--run')).toMatchObject({ error: { code: 'invalid-input' } })

  expect(await json('revise')).toMatchObject({ status: 'inconclusive' })
  writeFiles(root, { 'lib/area.js': GOOD_AREA })
  expect(await json('accept')).toMatchObject({ status: 'passed' })

  writeFiles(root, { 'lib/area.js': BAD_AREA })
  const later = await json('verify', '--run')
  expect([later.status, later.contractId === contractId]).toEqual(['failed', false])
  expect(await json('status', contractId)).toMatchObject({ status: 'passed', disposition: 'accepted' })
})

const COMMIT = 'git -c user.name=A -c user.email=a@example.test commit -qam work'

test.each([
  ['accept', 'git checkout -q -', 'passed'],
  ['accept', 'git checkout -qb later && echo // >> lib/area.js', 'inconclusive'],
  ['reject', 'git reset -q --hard HEAD^', 'passed'],
  ['abandon', 'git checkout -q --detach', 'passed'],
])('%s after `%s` records the task as %s', async (verb, command, status) => {
  const session = await openSession(shapes(BAD_AREA), { settings: { verification: { reruns: false } } })
  await session.work('git checkout -qb fix', { 'lib/area.js': GOOD_AREA }, 'npm test', COMMIT)
  const { contractId } = await session.json('verify')
  execSync(`${command} && echo 1 > other.js`, { cwd: session.root })
  expect((await session.json(verb)).status).toBe(status)
  const recorded = await session.ledger.store.read(({ sidecar }) => sidecar.latestRun(contractId))
  expect(recorded).toMatchObject({ status, branch: status === 'passed' ? 'fix' : 'later' })
  expect(recorded.changes.map(({ path }) => path)).toContain('lib/area.js')
})

test('verify judges the files as they are, also after the work was discarded and rejected', async () => {
  const { root, json } = await passedTask()
  writeFiles(root, { 'lib/area.js': BAD_AREA })
  expect((await json('reject')).status).toBe('passed')
  expect((await json('verify')).status).toBe('inconclusive')
})

test("a task that passed is accepted as passed after another session's work, but not after an edit of its own", async () => {
  for (const [laterSession, status] of [
    ['other', 'passed'],
    [undefined, 'inconclusive'],
  ]) {
    const { root, ledger, contractId, placeOf } = await passedTask()
    if (laterSession) await newTask(ledger, placeOf(laterSession), 'Later work')
    writeFiles(root, { 'lib/area.js': `// Later\n${GOOD_AREA}` })
    await setDisposition(ledger, placeOf('session'), contractId, { status: 'accepted' })
    expect(await viewTask(ledger, placeOf('session'), contractId)).toMatchObject({ status, disposition: 'accepted' })
  }
})
