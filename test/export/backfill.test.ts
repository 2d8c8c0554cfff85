import { expect, test } from 'vitest'
import { commitProject } from '../support/project.mjs'
import { testLedger } from './ledger.ts'
import { modelCall, offerArchive, PASSING, shell } from './past-sessions.mjs'

const passes = shell('npm test', PASSING)

async function withArchive(trees, sessionOf, tasks = []) {
  const t = await testLedger(tasks)
  offerArchive(t.ledger, commitProject(t.cwd), trees, sessionOf)
  return t
}

test.each([
  ['a plain pass', { s: { events: [{ kind: 'write' }, modelCall, passes, shell('cat lib/area.js')] } }, 'passed'],
  ['a write before it in the line', { s: { events: [shell('touch lib/area.js && npm test', PASSING)] } }, 'passed'],
  [
    'a write after it in the line',
    { s: { events: [shell('npm test && touch lib/area.js', PASSING)] } },
    'inconclusive',
  ],
  [
    'a failed command that may have written',
    { s: { events: [passes, { ...shell('./fix.sh'), isError: true }] } },
    'inconclusive',
  ],
  ['one file only', { s: { events: [shell('node --test test/area.test.js', PASSING)] } }, 'inconclusive'],
  ['a time-out', { s: { events: [shell('npm test', `${PASSING}[timed out after 100ms]`)] } }, 'inconclusive'],
  ['an earlier cd in a new shell', { s: { events: [shell('cd /'), passes] } }, 'passed'],
  [
    'an earlier cd in a persistent shell',
    { s: { events: [{ kind: 'write' }, shell('cd /'), passes], hasPersistentShell: true } },
    'inconclusive',
  ],
  [
    "a subagent's write during the run",
    {
      s: {
        events: [
          { ...modelCall, time: 10 },
          { ...passes, time: 30 },
        ],
      },
      's/a': { events: [{ kind: 'write', time: 20 }] },
    },
    'inconclusive',
  ],
  ["a subagent's run", { s: { events: [{ kind: 'write' }] }, 's/a': { events: [{ ...passes, time: 20 }] } }, 'passed'],
])('%s', async (_name, sessions, status) => {
  const t = await withArchive([Object.keys(sessions)], (id) => sessions[id])
  expect((await t.json('backfill')).verdicts[status]).toBe(1)
  const evidence = await t.ledger.store.read(({ sidecar }) => sidecar.evidence(sidecar.contracts()[0].id))
  expect(
    evidence.filter(
      ({ checkRun, strength, workspaceState }) => checkRun && (strength !== 'weak' || workspaceState.fingerprint),
    ),
  ).toEqual([])
})

test('a session whose subagent cannot be read is left out whole, and its fault names no path', async () => {
  const t = await withArchive([['a', 'a/lost'], ['b']], (id) => {
    if (id === 'a/lost') throw new Error('cannot read /home/jo/.dsh/sessions/x')
    return { events: [passes] }
  })
  expect(await t.json('backfill')).toMatchObject({
    added: 1,
    unreadable: [{ sessionId: 'a', reason: 'cannot read [redacted]' }],
  })
})

test('takes a session that dsh-outcome-loop only followed, but none that has a task', async () => {
  const t = await withArchive([['followed'], ['known']], () => ({ events: [passes] }), [{ session: 'known' }])
  await t.ledger.store.write(({ sidecar }) =>
    sidecar.tables.put('session_cursors', 'followed', { lastSeq: 1, updatedAt: 1 }),
  )
  expect(await t.json('backfill')).toMatchObject({ added: 1, skipped: 1 })
})

test('two at once add each task once, and an interrupted one keeps what it has', async () => {
  const stop = new AbortController()
  const t = await withArchive(
    Array.from({ length: 120 }, (_, index) => [`s${index}`]),
    (id) => {
      if (id === 's9') stop.abort()
      return { events: [modelCall] }
    },
  )
  expect((await t.run(['backfill'], { signal: stop.signal })).output).toContain('after adding 10 tasks')
  const [one, other] = await Promise.all([t.json('backfill'), t.json('backfill')])
  expect(one.added + other.added).toBe(110)
  expect(await t.json('report')).toMatchObject({ tasks: 120, totalTokens: 120 * 105 })
})
