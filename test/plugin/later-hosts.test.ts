import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { costOf } from '../../src/domain/cost.ts'
import { Store } from '../../src/persistence/store.ts'
import { observe } from '../../src/plugin/host/observe.ts'
import { outputOfText } from '../../src/plugin/host/shell-text.ts'
import { BAD_AREA, commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { laterHost } from './later-host.ts'

const headerOf = (version, cwd, more?) => ({ id: 's1', version, createdAt: 1, cwd, isSeeded: false, ...more })

async function evidenceIn(home) {
  const store = new Store(home)
  return store
    .read(({ sidecar }) => sidecar.tables.select('evidence').map(([, row]) => row))
    .finally(() => store.close())
}

describe.each([2, 3, 4])('a host with log format %i', (version) => {
  test('gives verdicts from direct and nested calls, and exact costs', async () => {
    const home = scratch()
    const host = await laterHost(home)
    const session = host.session(headerOf(version, commitProject(scratch())))
    session.prompt()
    session.reply()
    session.append('something/new', { unheard: 'of' })
    await session.bash('node --test')
    await session.bash('node --test', { nested: true })
    await session.endTurn()
    expect((await host.outcomeOf('s1')).latestRun).toMatchObject({
      status: 'passed',
      results: [{ evidenceIds: { length: 2 } }, {}],
    })
    await host.stop()
    expect(costOf(await evidenceIn(home))).toEqual({ calls: 1, inputTokens: 10, outputTokens: 1, totalTokens: 11 })
  })

  test('has the gate run checks, and steer with a source that it accepts', async () => {
    const host = await laterHost(scratch(), { gate: 'enforce' })
    const session = host.session(headerOf(version, commitProject(scratch(), shapes(BAD_AREA))))
    session.prompt()
    await session.bash('touch new.js')
    await session.endTurn()
    expect((await host.outcomeOf('s1')).latestRun.status).toBe('failed')
    expect(session.steered.map(({ source }) => source.kind)).toEqual([
      version >= 4 ? 'plugin:outcome-ledger' : 'plugin',
    ])
    await host.stop()
  })

  test('leaves out what a fork inherited, and what replaces an earlier event', () => {
    const message = (id, more?) => ({
      type: 'user/message',
      data: { id, content: [], source: { kind: 'user' } },
      surfaceOp: 'append',
      ...more,
    })
    const log = [
      message('inherited'),
      { type: 'session/end-seed', data: { inherited: true } },
      message('own'),
      { type: 'session/end-seed', data: {} },
      message('copy', { surfaceOp: { op: 'replace', startSeq: 2, endSeq: 2 } }),
    ].map((event, seq) => ({ ...event, seq, time: seq }))
    expect(observe(headerOf(version, '', { isSeeded: true }), log).map(({ key }) => key)).toEqual(['own'])
  })
})

test("a run in another folder than the session's proves nothing", async () => {
  const host = await laterHost(scratch())
  const session = host.session(headerOf(4, commitProject(scratch(), shapes(BAD_AREA))))
  session.prompt()
  await session.bash('node --test', { cwd: commitProject(scratch()) })
  await session.endTurn()
  expect((await host.outcomeOf('s1')).latestRun.status).toBe('not-run')
  await host.stop()
})

test('a log whose migration renumbered it is read again, and adds nothing twice', async () => {
  const [home, root] = [scratch(), commitProject(scratch())]
  const before = await laterHost(home)
  const old = before.session(headerOf(2, root))
  old.prompt()
  for (let chunk = 0; chunk < 20; chunk++) old.append('assistant/chunk', {})
  old.reply()
  await old.endTurn()
  await before.stop()

  const after = await laterHost(home)
  const migrated = after.session(
    headerOf(3, root),
    old.log.filter(({ type }) => type !== 'assistant/chunk').map((event, seq) => ({ ...event, seq })),
  )
  migrated.reply()
  await after.stop()
  expect(costOf(await evidenceIn(home)).calls).toBe(2)
})

test.each([
  [
    'hides its events',
    (session) => {
      session.self.snapshotEvents = undefined
    },
  ],
  ['logs replies in an unknown shape', (session) => session.append('assistant/message', { reply: {} })],
])('a host that %s is named as unsupported, and runs on', async (_, spoil) => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const host = await laterHost(scratch())
  const session = host.session(headerOf(4, commitProject(scratch())))
  spoil(session)
  session.prompt()
  await session.bash('true')
  await session.endTurn()
  await host.stop()
  expect(stderr.mock.calls.map(([line]) => line)).toEqual([expect.stringContaining('dsh-version-unsupported')])
  stderr.mockRestore()
})

test.each(['working-directory/change', 'workspace-root/change'])(
  'after %s, calls run in the new folder',
  async (move) => {
    const [root, elsewhere] = [commitProject(scratch()), commitProject(scratch())]
    const host = await laterHost(scratch())
    const session = host.session(headerOf(4, root))
    session.prompt()
    await session.bash('touch lib/new.js')
    host.services['workingDirectory'] = { get: () => elsewhere }
    session.append(move, { cwd: elsewhere })
    await session.bash('npm test', { cwd: elsewhere, nested: true })
    await session.endTurn()
    expect((await host.outcomeOf('s1')).latestRun.status).toBe('inconclusive')
    const calls = observe(session.self.header, session.log).flatMap(({ call }) => call?.workdir ?? [])
    expect(calls).toEqual([root, elsewhere])
    await host.stop()
  },
)

test.each([
  [{ sandbox_permissions: 'danger-full-access' }, 'passed'],
  [{}, 'inconclusive'],
])('a pass with %j after a failure on the same code is %s', async (args, status) => {
  const permit = join(scratch(), 'permit')
  const gated = `import fs from 'node:fs'; import test from 'node:test'; test('gated', () => fs.statSync('${permit}'))`
  const host = await laterHost(scratch())
  const session = host.session(headerOf(4, commitProject(scratch(), { ...shapes(), 'test/gated.test.js': gated })))
  session.prompt()
  await session.bash('npm test')
  writeFileSync(permit, '')
  await session.bash('npm test', { args })
  await session.endTurn()
  expect((await host.outcomeOf('s1')).latestRun.status).toBe(status)
  await host.stop()
})

test.each([
  ['grep -q export lib/area.js', 'passed'],
  ['grep -q absent lib/area.js', 'failed'],
])('a line that only looks at files is still a run of the check `%s`', async (check, status) => {
  const project = commitProject(scratch(), { ...shapes(), '.dsh/outcome.yml': `checks:\n  - ${check}\n` })
  const host = await laterHost(scratch())
  const session = host.session(headerOf(4, project))
  session.prompt()
  await session.bash('cat lib/area.js')
  await session.bash(check)
  await session.endTurn()
  expect((await host.outcomeOf('s1')).latestRun.status).toBe(status)
  await host.stop()
})

test('a call that was moved to the background has no result yet', () => {
  expect(
    outputOfText('half\n[still running after 100ms; moved to background job bash-1]\nThe command keeps running.'),
  ).toBeUndefined()
})

test('thumbs that are session events are recorded, changed and taken back', async () => {
  const home = scratch()
  const host = await laterHost(home)
  const session = host.session(headerOf(4, commitProject(scratch())))
  session.prompt()
  session.reply()
  const messageId = session.log.at(-1).data.message.id
  await session.endTurn()
  const ratings = async () =>
    (await evidenceIn(home)).flatMap(({ fact }) => (fact.messageId ? (fact.rating ?? 'none') : [])).sort()
  session.append('feedback/message-put', { sessionId: 'its parent', item: { messageId, rating: 'positive' } })
  session.append('feedback/message-put', { sessionId: 's1', item: { messageId, rating: 'negative' } })
  await expect.poll(ratings, { timeout: 30_000 }).toEqual(['negative'])
  session.append('feedback/message-delete', { sessionId: 's1', messageId })
  await expect.poll(ratings, { timeout: 30_000 }).toEqual(['negative', 'none'])
  await host.stop()
})

test.each([
  ['ok\n', { exitCode: 0 }],
  ['[exit code: 0]\n[exit code: 1]', { exitCode: 1 }],
  ['boom\n[exit code: 2]\n\n(Omitted 9000 bytes. See the file.)', { exitCode: 2, truncated: true }],
  ['half\n[timed out after 100ms]', { exitCode: null, timedOut: true }],
  ['half\n[stopped: by the user]\n[exit code: 1]', { exitCode: null }],
  ['half\n[killed by signal: SIGKILL]', { exitCode: null }],
  ['# pass 1<response clipped><NOTE>To save on context only part…</NOTE>', { stdout: '', truncated: true }],
])('the text %j is read as %j', (text, output) => {
  expect(outputOfText(text)).toMatchObject({ ...output, textOnly: true })
})
