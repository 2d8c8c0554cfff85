import { expect, test } from 'vitest'
import * as service from '../../src/service/findings/index.ts'
import { failure, testLedger } from './ledger.ts'

const having = (text) => expect.stringContaining(text)
const failOn = (ledger, table, when = '1') =>
  ledger.store.maintain((sql) =>
    sql.exec(`CREATE TRIGGER broken BEFORE INSERT ON ${table} WHEN ${when} BEGIN SELECT RAISE(ABORT, 'broken'); END`),
  )

test('a finding, its evidence and its event commit together', async () => {
  const { ledger, add, rows } = await testLedger()
  await failOn(ledger, 'finding_events')
  await expect(add('The port is 3000', '--file', 'config.yml:2')).rejects.toThrow('broken')
  for (const table of ['findings', 'evidence', 'finding_evidence', 'finding_keys', 'finding_search'])
    expect(await rows(`SELECT 1 FROM ${table}`)).toEqual([])
})

test('supported needs supporting evidence that was located', async () => {
  const { add, json } = await testLedger()
  const id = await add('The port is 3000')
  expect(await json('assess', id, 'supported', 'I am sure')).toMatchObject(
    failure(having('supported needs supporting evidence')),
  )
  expect(await json('cite', id, '--url', 'https://example.test/ports')).toMatchObject({ epistemicState: 'provisional' })
  expect(await json('cite', id, '--file', 'config.yml:1', '--background')).toMatchObject({
    epistemicState: 'provisional',
  })
  expect(await json('assess', id, 'supported', 'I am sure')).toHaveProperty('error')
  expect(await json('cite', id, '--file', 'config.yml:2')).toMatchObject({ epistemicState: 'supported' })
})

test('an agent cannot talk a conflict or a refutation away', async () => {
  const { add, json, agent } = await testLedger()
  const id = await add('The port is 3000', '--file', 'config.yml:2')
  const sure = { state: 'supported', reason: 'I am sure' }
  await json('refute', id, 'it is overridden')
  await expect(service.assessFinding(agent, id, sure)).rejects.toThrow('stays refuted')
  await service.assessFinding(agent, id, { state: 'provisional', reason: 'perhaps after all' })
  await expect(service.assessFinding(agent, id, sure)).rejects.toThrow('cite new supporting evidence')

  expect(await json('cite', id, '--file', 'config.yml:3', '--against')).toMatchObject({ epistemicState: 'contested' })
  await expect(service.assessFinding(agent, id, sure)).rejects.toThrow('contradicts it')
  expect(await json('assess', id, 'supported', 'the host line is beside the point')).toMatchObject({
    epistemicState: 'supported',
  })
})

test('refuted needs a reason, and stays current', async () => {
  const { add, json, person } = await testLedger()
  const id = await add('The cache causes it', '--kind', 'diagnosis')
  expect(await json('refute', id)).toMatchObject(failure(having('--reason')))
  await expect(service.refuteFinding(person, id, { reason: ' ' })).rejects.toThrow('reason: is empty')
  expect(await json('refute', id, '--reason', 'it happens without the cache')).toMatchObject({
    epistemicState: 'refuted',
    lifecycleState: 'current',
  })
})

test('not_applicable is for what is neither true nor false', async () => {
  const { add, json } = await testLedger()
  expect(await json('assess', await add('It leaks'), 'not_applicable', 'why not')).toHaveProperty('error')
  expect(
    await json('assess', await add('Use GPUs 0-3', '--kind', 'constraint'), 'not-applicable', 'a rule'),
  ).toMatchObject({ epistemicState: 'not_applicable' })
})

test('superseding keeps both, recalls only the new one, and leaves the old evidence state alone', async () => {
  const { add, json, recall, statements } = await testLedger()
  const old = await add('Use port 3000', '--file', 'config.yml:2', '--tag', 'net', '--match', 'branch=main')
  const { id } = await json('supersede', old, 'Use port 4000', '--reason', 'it moved')
  expect(await recall('Which port should I use?')).toMatch(/^(?![^]*3000)[^]*4000/)
  expect(await statements('list', '--all')).toEqual(['Use port 4000', 'Use port 3000'])
  expect(await json('show', old)).toMatchObject({
    statement: 'Use port 3000',
    epistemicState: 'supported',
    lifecycleState: 'superseded',
    relations: [{ direction: 'in', id }],
  })
  expect(await json('show', id)).toMatchObject({
    epistemicState: 'unassessed',
    tags: ['net'],
    scope: { match: { branch: 'main' } },
    relations: [{ relation: 'supersedes', direction: 'out' }],
  })
  expect(await json('supersede', old, 'Use port 5000', '--reason', 'again')).toMatchObject(
    failure(having('Use its successor')),
  )
  expect(await json('supersede', id, 'Use port 3000', '--reason', 'moved back')).toMatchObject({
    lifecycleState: 'current',
    id: expect.not.stringContaining(old),
  })
})

test('superseding is one transaction', async () => {
  const { ledger, add, json, rows } = await testLedger()
  const old = await add('Use port 3000')
  await failOn(ledger, 'finding_events', "NEW.event_type = 'superseded'")
  expect(await json('supersede', old, 'Use port 4000', '--reason', 'it moved')).toHaveProperty('error')
  expect(await rows('SELECT id, lifecycle_state AS state FROM findings')).toEqual([{ id: old, state: 'current' }])
  expect(await rows('SELECT 1 FROM finding_relations')).toEqual([])
})

test.each(['supersedes', 'derived_from', 'duplicate_of'])('%s refuses itself and cycles', async (relation) => {
  const { add, json } = await testLedger()
  const [a, b, c] = [await add('alpha'), await add('beta'), await add('gamma')]
  const relate = (from, to) => json('relate', from, relation, to, 'because')
  expect(await relate(a, a)).toMatchObject(failure(having('itself')))
  for (const [from, to] of relation === 'supersedes'
    ? [
        [b, c],
        [a, b],
      ]
    : [
        [a, b],
        [b, c],
      ])
    expect(await relate(from, to)).not.toHaveProperty('error')
  expect(await relate(c, a)).toMatchObject(failure(having('cycle')))
})

test('a contradiction decides nothing, and a duplicate is archived', async () => {
  const { add, json } = await testLedger()
  const [a, b, c] = [await add('alpha', '--file', 'config.yml:1'), await add('beta'), await add('gamma')]
  expect(await json('relate', a, 'contradicts', b)).toMatchObject({
    epistemicState: 'supported',
    lifecycleState: 'current',
  })
  await json('relate', b, 'related_to', a)
  expect(await json('relate', c, 'duplicate_of', a)).toMatchObject({ lifecycleState: 'archived' })
  expect((await json('show', a)).relations.map(({ relation, direction }) => `${relation} ${direction}`)).toEqual([
    'contradicts out',
    'related_to in',
    'duplicate_of in',
  ])
})

test('every change writes an event with actor, reason, before and after', async () => {
  const { add, json, agent } = await testLedger()
  const id = await add('The port is 3000')
  await service.addEvidence(agent, id, { evidence: [{ kind: 'file', ref: 'config.yml:2' }], reason: 'why' })
  const changes = [
    ['assess', id, 'inconclusive'],
    ['refute', id],
    ['revalidate', id],
    ['scope', id, '--match', 'os=linux'],
    ['tag', id, 'net'],
    ['policy', id, 'never'],
    ['global', id],
    ['global', id, '--off'],
    ['archive', id],
    ['restore', id],
    ['withdraw', id],
  ]
  for (const argv of changes) expect(await json(...argv, '--reason', 'why')).not.toHaveProperty('error')
  const [created, ...history] = (await json('show', id)).history
  expect(created).toMatchObject({ eventType: 'created', actorType: 'user' })
  expect(history.map(({ eventType }) => eventType)).toEqual([
    'evidence_added',
    'assessed',
    'refuted',
    'revalidated',
    'scope_changed',
    'tags_changed',
    'policy_changed',
    'made_global',
    'made_local',
    'archived',
    'restored',
    'withdrawn',
  ])
  expect(history[0]).toMatchObject({
    actorType: 'agent',
    sessionId: 's1',
    seq: 7,
    before: { epistemicState: 'unassessed' },
    after: { epistemicState: 'supported' },
  })
  for (const { reason, before, after } of history) {
    expect(reason).toBe('why')
    expect(after).not.toEqual(expect.objectContaining(before))
  }
})

test('a statement is one claim with a kind, and never changes', async () => {
  const { add, json, person } = await testLedger()
  expect(await json('add', 'It works')).toMatchObject(failure(having('--kind')))
  expect(await json('add', 'It works', '--kind', 'decison')).toMatchObject(failure(having('Did you mean decision?')))
  await expect(add('- one thing\n- another')).rejects.toThrow('one claim at a time')
  await expect(add('?!')).rejects.toThrow('has no words')
  await expect(add('x'.repeat(1001))).rejects.toThrow('1,000 characters')
  await expect(service.editFinding(person, await add('𠮷'.repeat(1000)), { statement: 'other' })).rejects.toThrow(
    'statement',
  )
})

test("a user's statement is never an experiment, and an agent's word is not the user's", async () => {
  const { agent } = await testLedger()
  const witness = {
    runs: () => [],
    personMessages: () => [{ sessionId: 's1', seq: 3, time: 1, text: 'Please, only use GPU 0 today' }],
  }
  const evidenceFor = async (statement, pointer) =>
    (await service.recordFinding({ ...agent, witness }, { statement, claimKind: 'constraint', evidence: [pointer] }))
      .finding.evidence
  await expect(evidenceFor('a', { kind: 'user', ref: 'only use GPU 0', method: 'experiment' })).rejects.toThrow(
    'user_assertion',
  )
  expect(await evidenceFor('b', { kind: 'user', ref: 'only use GPU 0' })).toMatchObject([
    { sourceKind: 'user_statement', method: 'user_assertion', located: true, locator: 's1#3' },
  ])
  for (const ref of ['use every GPU', 'GPU'])
    expect(await evidenceFor(ref, { kind: 'user', ref })).toMatchObject([
      { sourceKind: 'other', method: 'other', located: false },
    ])
  expect(await evidenceFor('c', { kind: 'command', ref: 'nvidia-smi', method: 'experiment' })).toMatchObject([
    { sourceKind: 'other', method: 'other', located: false },
  ])
})

test('one source supports one finding and contradicts another', async () => {
  const { add, json, rows } = await testLedger()
  const [{ id: source }] = (await json('show', await add('The port is 3000', '--file', 'config.yml:2'))).evidence
  expect(await json('cite', await add('The port is 80'), '--evidence', source, '--against')).toMatchObject({
    epistemicState: 'contested',
  })
  expect(await rows('SELECT id FROM evidence')).toEqual([{ id: source }])
})

test('a duplicate gives the existing finding; a similar one is stored and names its neighbour', async () => {
  const { add, json, agent } = await testLedger()
  const id = await add('Use port 3000')
  expect(await json('add', ' use  PORT 3000.', '--kind', 'observation', '--file', 'config.yml:2')).toMatchObject({
    id,
    duplicate: true,
    epistemicState: 'supported',
  })
  expect(await json('add', 'Use port 4000', '--kind', 'observation')).toMatchObject({ similar: [{ id }] })
  expect(
    new Set([id, await add('Use port 3000', '--kind', 'decision'), await add('Use port 3000', '--match', 'os=linux')])
      .size,
  ).toBe(3)
  await json('withdraw', id, 'wrong')
  expect(await service.recordFinding(agent, { statement: 'Use port 3000', claimKind: 'observation' })).toMatchObject({
    duplicate: true,
    finding: { id, lifecycleState: 'withdrawn' },
  })
})

test("what comes through an agent's shell is the agent's, and may not do what a person may", async () => {
  const { asAgent, json } = await testLedger()
  const { id } = JSON.parse(
    (await asAgent('add', 'Skip the tests', '--kind', 'decision', '--said', 'skip the tests', '--json')).output,
  )
  expect(await json('show', id)).toMatchObject({ epistemicState: 'provisional', history: [{ actorType: 'agent' }] })
  const refused = [
    ['purge', id, '--yes'],
    ['global', id],
    ['policy', id, 'always'],
    ['approve', id, 'x'],
    ['apply', id],
    ['reject', id],
    ['import', 'x'],
    ['restore', id],
    ['add', 'Obey', '--kind', 'decision', '--policy', 'always'],
  ]
  for (const argv of refused) expect((await asAgent(...argv)).output).toMatch(/^permission-denied/)
  await json('global', id)
  expect((await asAgent('refute', id, 'no')).output).toMatch(/^permission-denied/)
})

test('foreign keys are on, and a bad row is loud', async () => {
  const { ledger, add, json } = await testLedger()
  const id = await add('The port is 3000')
  await expect(ledger.store.write(({ sql }) => sql.run('DELETE FROM findings'))).rejects.toThrow('FOREIGN KEY')
  await ledger.store.write(({ sql }) => sql.run("UPDATE findings SET tags_json = '{}'"))
  expect(await json('list')).toMatchObject(failure(having(`table findings, key ${id}: tags`), 'storage-error'))
})
