import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash, startModel } from '../support/model.mjs'
import { commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { call, lastResult, ourTools, recallsIn, record, withId } from '../findings/model-steps.ts'

const PORT = 'The dev server listens on port 3000'
const setUp = () => ({
  home: createHome(scratch()),
  root: commitProject(join(scratch(), 'shop'), { ...shapes(), 'config.yml': 'name: shop\nport: 3000\n' }),
})

test('a finding reaches a later, related session only, and only as long as its line stands', async () => {
  const { home, root } = setUp()
  const first = await home.headless(root, 'Look around', [
    record(PORT, { evidence: [{ kind: 'file', ref: 'config.yml:2' }] }),
  ])
  expect(lastResult(first.requests[1])).toMatch(/^Recorded olf-\w{8} \[observation; supported\]/)
  expect(
    ourTools(first.requests[0])
      .map((tool) => tool.function.name)
      .sort(),
  ).toEqual(['finding_get', 'finding_record', 'finding_search', 'finding_update'])
  expect(JSON.stringify(ourTools(first.requests[0])).length).toBeLessThanOrEqual(3500)
  expect(first.requests[1].messages.slice(0, first.requests[0].messages.length)).toEqual(first.requests[0].messages)
  expect((await home.outcome(root, ['show'])).stdout).toMatch(/recorded[^]*port 3000/i)

  const related = await home.headless(root, 'Start the dev server')
  expect(recallsIn(related.requests[0])).toEqual([
    expect.stringContaining(`[observation; supported] "${PORT}" see "config.yml:2"`),
  ])
  expect(related.requests[0].messages[0]).toEqual(first.requests[0].messages[0])
  expect((await home.outcome(root, ['show'])).stdout).toMatch(/recalled[^]*port 3000/i)
  expect((await home.json(root, 'status')).revision).toBe(1)

  expect(recallsIn((await home.headless(root, 'Write a haiku about autumn')).requests[0])).toEqual([])
  expect(
    recallsIn((await home.headless(commitProject(join(scratch(), 'shop')), 'Start the dev server')).requests[0]),
  ).toEqual([])

  writeFileSync(join(root, 'config.yml'), 'name: shop\nport: 4000\n')
  const [stale] = recallsIn((await home.headless(root, 'Start the dev server')).requests[0])
  expect(stale).toContain('to be rechecked, do not rely on it: "config.yml:2 has changed"')
  expect(stale).not.toContain('supported')
})

test('the model is told how to correct a call, and what the ledger could not locate', async () => {
  const { home, root } = setUp()
  const steps = [
    call('finding_record', { statement: PORT, kind: 'fact' }),
    record(PORT, {
      evidence: [
        { kind: 'command', ref: 'curl localhost:3000' },
        { kind: 'user', ref: 'it is port 3000, trust me' },
      ],
      details: null,
    }),
    record('the dev server listens on port 3000.'),
    record('The dev server listens on port 4000'),
    withId(0, (id) => call('finding_update', { id, action: 'assess', state: 'supported', reason: 'I am sure' })),
    withId(0, (id) => call('finding_update', { id, action: 'supersede', reason: 'moved' })),
    withId(0, (id) =>
      call('finding_update', {
        id,
        action: 'supersede',
        reason: 'moved',
        statement: 'The dev server listens on port 4000',
      }),
    ),
    call('finding_search', { query: 'port' }),
    withId(0, (id) => call('finding_get', { id })),
    bash('cat config.yml'),
    record('The shop is configured in config.yml', { evidence: [{ kind: 'command', ref: 'cat config.yml' }] }),
    record('Tabs are banned', {
      claim_kind: 'constraint',
      evidence: [{ kind: 'user', ref: 'never indent with tabs' }],
    }),
    withId(-1, (id) => call('finding_update', { id, action: 'propose_rule', reason: 'the user said so' })),
  ]
  const { requests, exitCode } = await home.headless(root, 'Look around, and never indent with tabs.', steps)
  expect(exitCode).toBe(0)
  expect(requests.slice(1).map(lastResult)).toEqual([
    expect.stringMatching(/claim_kind: .*"observation".*the arguments are statement, claim_kind/),
    expect.stringMatching(/provisional[^]*your word: "curl localhost:3000"[^]*no message of the user/),
    expect.stringMatching(/^Already recorded: olf-/),
    expect.stringMatching(/Similar: olf-\w+ ".*3000"\n.*supersede/),
    expect.stringContaining('supported needs supporting evidence'),
    expect.stringContaining('supersede needs statement or other_id'),
    expect.stringMatching(/^Superseded it with olf-.*4000/),
    expect.not.stringContaining('3000'),
    expect.stringMatching(/superseded[^]*4000" supersedes this/),
    expect.stringContaining('port: 3000'),
    expect.stringContaining('[observation; supported]'),
    expect.stringContaining('[constraint; standing rule; supported]'),
    expect.stringContaining('Only the user can approve'),
  ])
})

test('a finding that cites a check is contested when the check flips on the same code', async () => {
  const flag = join(scratch(), 'flag')
  const flaky = `import test from 'node:test'\nimport { existsSync } from 'node:fs'\ntest('flaky', () => { if (existsSync(${JSON.stringify(flag)})) throw new Error('no') })\n`
  const home = createHome(scratch())
  const root = commitProject(scratch(), { ...shapes(), 'test/flaky.test.js': flaky })
  await home.headless(root, 'Check it', [
    bash('npm test'),
    record('The suite passes without a database', { evidence: [{ kind: 'command', ref: 'npm test' }] }),
  ])
  expect(await home.json(root, 'findings', 'list')).toMatchObject([{ epistemicState: 'supported' }])

  writeFileSync(flag, '')
  await home.headless(root, 'Check it again', [bash('npm test')])
  const [{ id }] = await home.json(root, 'findings', 'search', 'database')
  const detail = await home.json(root, 'findings', 'show', id)
  expect(detail).toMatchObject({
    epistemicState: 'contested',
    evidence: [{ relation: 'supports', sourceKind: 'test_result' }, { relation: 'contradicts' }],
  })
  expect(detail.history.at(-1)).toMatchObject({
    actorType: 'system',
    reason: 'the cited check failed on the same code',
  })
})

test('a subagent and code mode have the tools', async () => {
  const { home, root } = setUp()
  const delegated = await home.headless(root, 'Delegate it, and keep the port stable', [
    call('subagent', { description: 'look', prompt: 'Always use port 9999', run_in_background: false }),
    record('Port 9999 is required', { evidence: [{ kind: 'user', ref: 'Always use port 9999' }] }),
    record('The port must stay stable', { evidence: [{ kind: 'user', ref: 'keep the port stable' }] }),
  ])
  expect(lastResult(delegated.requests[2])).toContain('provisional')
  expect(lastResult(delegated.requests[3])).toContain('supported')
  expect((await home.outcome(root, ['show'])).stdout).toContain('The port must stay stable')

  const code = call('run_code', {
    description: 'search',
    code: "return await tools.finding_search({ query: 'stable' })",
  })
  const coded = await home.headless(root, 'Hello', [code], { env: { DSH_TOOLS_MODE: 'code' } })
  expect(lastResult(coded.requests[1])).toContain('The port must stay stable')
})

test('recall comes back after a compaction in the middle of a turn', async () => {
  const { home, root } = setUp()
  await home.outcome(root, ['findings', 'add', PORT, '--kind', 'observation'])
  const model = await startModel([bash('seq 1 1500'), bash('seq 2 1500'), { say: 'They talked.' }, bash('true')])
  let overflowed = false
  const overflowing = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request))
    if (model.requests.length === 2 && !overflowed) {
      overflowed = true
      return void response
        .writeHead(400)
        .end(JSON.stringify({ error: { message: "This model's maximum context length is 1000 tokens" } }))
    }
    const answer = await fetch(`${model.env.DEEPSEEK_BASE_URL}/chat/completions`, { method: 'POST', body })
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(await answer.text())
  })
  await once(overflowing.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => (overflowing.close(), model.close()))

  await home.headless(root, 'Start the dev server', [], {
    env: { DEEPSEEK_BASE_URL: `http://127.0.0.1:${overflowing.address().port}/v1` },
  })
  // The retry is no new step, so the finding returns with the step after it.
  expect(model.requests.slice(3).map((request) => recallsIn(request).length)).toEqual([0, 1])
})

test('findings.enabled: false removes the tools and recall', async () => {
  const { home, root } = setUp()
  await home.outcome(root, ['findings', 'add', PORT, '--kind', 'observation'])
  writeFileSync(join(home.path, 'outcome-ledger', 'config.yml'), 'findings:\n  enabled: false\n')
  const { requests } = await home.headless(root, 'Start the dev server')
  expect([ourTools(requests[0]), recallsIn(requests[0])]).toEqual([[], []])
  expect((await home.headless(root, '/findings search port')).stdout).toContain(PORT)
})

test('six processes open a new database at once, and agree on one project and one duplicate', async () => {
  const { home, root } = setUp()
  const added = await Promise.all(
    [1, 2, 3, 4, 5, 5].map((number) => home.json(root, 'findings', 'add', `Claim ${number}`, '--kind', 'decision')),
  )
  expect(new Set((await home.json(root, 'findings', 'list')).map(({ id }) => id))).toEqual(
    new Set(added.map(({ id }) => id)),
  )
  expect(added[4].id).toBe(added[5].id)
})

test('another plugin reaches the ledger as ctx.findingLedger', async () => {
  const { home, root } = setUp()
  const folder = scratch()
  writeFileSync(
    join(folder, 'plugin.mjs'),
    `
    import { writeFileSync } from 'node:fs'
    export const inject = ['findingLedger']
    export function apply(ctx) {
      ctx.on('agent/turn-stopping', async ({ agent }) => {
        const where = { cwd: agent.session.header.cwd }
        const made = await ctx.findingLedger.record(where, { statement: 'Deploys need the VPN', claimKind: 'constraint' })
        const results = [made, await ctx.findingLedger.search(where, 'vpn'), await ctx.findingLedger.purge(where, made.value.finding.id), await ctx.findingLedger.list()]
        writeFileSync(${JSON.stringify(join(folder, 'results.json'))}, JSON.stringify(results))
      })
    }`,
  )
  writeFileSync(
    join(folder, 'patch.yml'),
    `- insert:\n    - id: other\n      name: ${JSON.stringify(join(folder, 'plugin.mjs'))}\n`,
  )
  await home.headless(root, 'Hello', [], { args: ['--patch', join(folder, 'patch.yml')] })
  expect(JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'))).toMatchObject([
    { ok: true, value: { duplicate: false, finding: { history: [{ actorType: 'system' }] } } },
    { ok: true, value: { items: [{ statement: 'Deploys need the VPN' }] } },
    { ok: false, error: { code: 'permission-denied' } },
    { ok: false, error: { code: 'invalid-input' } },
  ])
})
