import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sha256 } from '../../src/domain/ids.ts'
import { Store } from '../../src/persistence/store.ts'
import { DAY, putTask } from '../export/tasks.mjs'
import { createHome } from '../support/home.mjs'
import { commitProject, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, npmTest } from '../support/steps.mjs'

/** Another plugin: `/call METHOD JSON` calls ctx.outcomeLoop, and `/reply` gives the id of the last reply. */
const CALLER = `
export const inject = ['commands', 'outcomeLoop']
export function apply(ctx) {
  const offer = (name, answer) => ctx.commands.register({
    name, description: name, input: { hint: name }, handler: async (call) => ({ kind: 'success', text: JSON.stringify(await answer(call)) }),
  })
  offer('call', ({ rawInput }) => {
    const [, method, input] = /(\\w+) (.*)/.exec(rawInput)
    return ctx.outcomeLoop[method](JSON.parse(input))
  })
  offer('reply', ({ agent }) => agent.session.events.findLast(({ type }) => type === 'assistant/message').data.message.id)
}`

test('feedback, thumbs and decisions become evidence and change no verdict; other plugins export and delete', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  writeFiles(join(home.path, 'profiles/web'), {
    'caller.mjs': CALLER,
    'cordis.patch.yml': '- insert:\n    - id: caller\n      name: ./caller.mjs\n',
  })
  const web = await home.web()
  try {
    const session = await web.createSession(project)
    await web.turn(session, 'Check the area', [npmTest, claim])
    const before = await web.json(session, '/outcome status')
    const { contractId } = before
    const call = async (method, input) =>
      JSON.parse(await web.command(session, `/call ${method} ${JSON.stringify(input)}`))
    const factsOf = async (kind) =>
      (await web.json(session, '/outcome show')).evidence.map(({ fact }) => fact).filter((fact) => fact.kind === kind)

    await web.command(session, '/feedback the unmistakable complaint')
    const about = { sessionId: session, messageId: JSON.parse(await web.command(session, '/reply')) }
    const thumb = async (method, request) =>
      (await web.rpc(`messageFeedback/${method}`, { args: { request: { ...about, ...request } } })).value
    const ratings = async () => (await factsOf('feedback')).map(({ rating }) => rating)
    const up = await thumb('put', { rating: 'positive', ifVersion: null })
    const down = await thumb('put', { rating: 'negative', note: 'the unmistakable note', ifVersion: up.version })
    await expect.poll(ratings, { timeout: 30_000 }).toEqual([undefined, 'positive', 'negative'])
    expect((await web.json(session, '/outcome report')).thumbs).toEqual({ positive: 0, negative: 1 })
    await thumb('delete', { ifVersion: down.version })
    await expect.poll(ratings, { timeout: 30_000 }).toHaveLength(4)
    expect((await web.json(session, '/outcome report')).thumbs).toEqual({ positive: 0, negative: 0 })

    const decision = {
      contractId,
      source: 'finder',
      decisionId: 'd-1',
      strategy: 'reuse',
      predictedMatch: 0.8,
      predictedEffort: { files: 1, lines: '1-10' },
    }
    for (let time = 0; time < 2; time++)
      expect(await call('recordDecisionEvidence', decision)).toMatchObject({
        ok: true,
        value: { source: 'import', strength: 'medium' },
      })
    expect(await call('recordDecisionEvidence', { ...decision, predictedMatch: 2 })).toMatchObject({
      ok: false,
      error: { code: 'invalid-input' },
    })
    expect(await factsOf('decision')).toHaveLength(1)
    expect(await web.json(session, '/outcome status')).toEqual({ ...before, status: 'passed' })
    for (const file of ['ledger.sqlite', 'ledger.sqlite-wal'])
      expect(readFileSync(join(home.path, 'outcome-ledger', file)).includes('unmistakable')).toBe(false)

    const {
      value: { previewDigest, contentExcerpt },
    } = await call('previewExport', { contractId })
    expect(await call('exportJsonl', { contractId, previewDigest: sha256('') })).toMatchObject({
      ok: false,
      error: { code: 'export-approval-invalid' },
    })
    const {
      value: { manifest, content },
    } = await call('exportJsonl', { contractId, previewDigest })
    expect([sha256(content), content]).toEqual([previewDigest, contentExcerpt])
    expect((await call('listExports', contractId)).value).toEqual([manifest])

    expect((await call('deleteOutcome', { contractId, confirmed: false })).ok).toBe(false)
    expect(await call('deleteOutcome', { contractId, confirmed: true })).toMatchObject({
      ok: true,
      value: { deleted: { contracts: 1, exports: 1 }, sessionLogUntouched: true },
    })
    await web.turn(session, 'Next', [claim])
    expect(await web.json(session, '/outcome list')).toMatchObject([{ status: 'not-run', cost: { calls: 1 } }])
  } finally {
    await web.stop()
  }
})

test('a host applies retention', async () => {
  const home = createHome(scratch())
  const store = new Store(home.path)
  const [, recent] = await store.write(({ sidecar }) =>
    [40, 20].map((days) => putTask(sidecar, { at: Date.now() - days * DAY })),
  )
  store.close()
  writeFiles(home.path, { 'outcome-ledger/config.yml': 'retention:\n  maxAgeDays: 30\n' })
  await home.headless(scratch(), '/outcome help')
  expect(await home.json(scratch(), 'list', '--all')).toMatchObject([{ contractId: recent }])
})
