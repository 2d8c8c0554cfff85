import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { call, lastResult, ourTools, recallsIn } from '../findings/model-steps.ts'

let web
beforeAll(async () => {
  web = await createHome(scratch()).web()
})
afterAll(() => web?.stop())

async function open() {
  const root = commitProject(scratch())
  return { root, session: await web.createSession(root) }
}
const choose = (label) => ({ answer: ([{ id }]) => [{ id, selected: [label] }] })

test('recall keeps the prefix, is not repeated, and comes back after compaction', async () => {
  const { session } = await open()
  const statement = 'The greeting template must keep {{model}} unexpanded'
  await web.turn(session, 'Hello', [bash('seq 1 4000')])
  const before = web.requests.at(-1)
  await web.command(session, `/findings add "${statement}" --kind constraint`)

  expect((await web.turn(session, 'Edit the greeting template')).reason.kind).toBe('completed')
  const after = web.requests.at(-1)
  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages)
  expect(after.tools).toEqual(before.tools)
  expect(recallsIn(after)).toEqual([expect.stringContaining(statement)])

  await web.turn(session, 'Edit the greeting template once more', [bash('seq 1 4000')])
  expect(recallsIn(web.requests.at(-1))).toHaveLength(1)

  web.setScript([{ say: 'They talked.' }])
  expect((await web.execute(session, '/compact')).kind).toBe('success')
  await web.turn(session, 'Go on')
  expect(JSON.stringify(web.requests.at(-1).messages)).toContain('They talked.')
  expect(recallsIn(web.requests.at(-1))).toEqual([expect.stringContaining(statement)])
})

test.each(['standard', 'minimal'])('the preset %s has the tools', async (agentPreset) => {
  const { sessionId } = await web.rpc('session.create', { cwd: commitProject(scratch()), agentPreset })
  await web.turn(sessionId, 'Hello', [
    bash('ls lib'),
    call('finding_record', {
      statement: 'The code is in lib',
      claim_kind: 'observation',
      evidence: [{ kind: 'command', ref: 'ls lib' }],
    }),
  ])
  expect(ourTools(web.requests.at(-1))).toHaveLength(4)
  expect(lastResult(web.requests.at(-1))).toContain('[observation; supported]')
})

test('a person approves a rule and purges a finding through questions', async () => {
  const { root, session } = await open()
  const { id } = await web.json(session, "/findings add Use pnpm, it's what CI runs --kind decision")
  expect(await web.command(session, `/findings promote ${id}`)).toContain("+- Use pnpm, it's what CI runs")
  expect(await web.command(session, `/findings approve ${id}`, choose('Cancel'))).toMatch(/^Not approved/)
  await web.command(session, `/findings approve ${id}`, choose('Approve'))
  await web.command(session, `/findings apply ${id}`)
  expect(readFileSync(join(root, 'AGENTS.md'), 'utf8')).toContain('- Use pnpm')

  expect(await web.command(session, '/findings export ../outside.jsonl')).toMatch(/^policy-denied/)
  expect(await web.command(session, `/findings purge ${id}`, choose('Cancel'))).toContain('nothing was deleted')
  expect(await web.command(session, `/findings purge ${id}`, choose('Purge'))).toMatch(/^Purged[^]*AGENTS.md/)
  expect(await web.json(session, '/findings list --all')).toEqual([])
})
