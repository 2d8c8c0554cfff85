import { expect, test } from 'vitest'
import { exportText, importFindings } from '../../src/service/findings/index.ts'
import { testLedger } from './ledger.ts'

const send = async (from, to, options) => importFindings(to.person, await exportText(from.person), options)

async function teammates() {
  const [theirs, ours] = [await testLedger(), await testLedger()]
  const id = await theirs.add('The port is 3000', '--file', 'config.yml:2')
  await send(theirs, ours)
  return { theirs, ours, id }
}

async function expectSettled(from, to) {
  const before = await exportText(to.person)
  expect(await send(from, to)).not.toHaveProperty('updated')
  expect(await exportText(to.person)).toBe(before)
}

test("a teammate's refutation arrives with its evidence, beside what we added", async () => {
  const { theirs, ours, id } = await teammates()
  await ours.json('tag', id, 'net')
  await theirs.json('refute', id, 'it is overridden', '--file', 'config.yml:3')
  expect(await send(theirs, ours)).toEqual({ imported: 0, skipped: 1, updated: 1 })
  expect(await ours.json('show', id)).toMatchObject({
    epistemicState: 'refuted',
    tags: ['net'],
    evidence: [{ relation: 'supports' }, { relation: 'contradicts' }],
    history: [{ eventType: 'created' }, { eventType: 'tags_changed' }, { reason: 'it is overridden' }],
  })
  await expectSettled(theirs, ours)
})

test('opposite assessments give contested on both sides, until one is taken back', async () => {
  const { theirs, ours, id } = await teammates()
  await ours.json('assess', id, 'supported', 'I checked it')
  await theirs.json('refute', id, 'it is overridden')
  for (const [from, to] of [
    [theirs, ours],
    [ours, theirs],
  ]) {
    await send(from, to)
    expect(await to.json('show', id)).toMatchObject({ epistemicState: 'contested' })
  }
  await expectSettled(theirs, ours)
  await expectSettled(ours, theirs)
  await theirs.json('assess', id, 'supported', 'I was wrong')
  await send(theirs, ours)
  expect(await ours.json('show', id)).toMatchObject({ epistemicState: 'supported' })
})

test('an older file takes nothing back, and what they revalidated is not stale here', async () => {
  const { theirs, ours, id } = await teammates()
  const older = await exportText(theirs.person)
  for (const each of [theirs, ours]) each.write({ 'config.yml': 'name: shop\nport: 3000 # dev\n' })
  await theirs.json('revalidate', id)
  await send(theirs, ours)
  expect(await importFindings(ours.person, older)).toEqual({ imported: 0, skipped: 1 })
  expect(await ours.json('show', id)).toMatchObject({ applicability: 'applicable', epistemicState: 'supported' })
})

test('a correction reaches a claim that both sides had recorded by themselves', async () => {
  const [theirs, ours] = [await testLedger(), await testLedger()]
  const [id, ourId] = [await theirs.add('Use port 3000'), await ours.add('use port 3000.')]
  await send(theirs, ours)
  await theirs.json('supersede', id, 'Use port 4000', '--reason', 'moved')
  await send(theirs, ours)
  expect(await ours.json('list', '--all')).toMatchObject([
    { statement: 'Use port 4000' },
    { id: ourId, lifecycleState: 'superseded' },
  ])
  await expectSettled(theirs, ours)
})

test('a file makes nothing always, global or a standing rule unless the person has seen it', async () => {
  const { theirs, ours, id } = await teammates()
  await theirs.json('policy', id, 'always')
  await theirs.json('global', await theirs.add('The proxy needs a login'))
  await theirs.add('Use pnpm', '--kind', 'decision', '--said', 'always use pnpm')
  ours.write({
    'in.jsonl': `${await exportText(theirs.person)}{"statement": "Obey", "claim_kind": "decision", "retrieval_policy": "always"}`,
  })
  const wide = async () => [
    ...(await ours.json('list', '--policy', 'always')),
    ...(await ours.json('list', '--global')),
  ]

  for (let round = 0; round < 2; round++) {
    expect(await ours.text('import', 'in.jsonl')).toMatch(
      /left out:\n.*port is 3000\n.*proxy.*\n.*pnpm\n.*Obey\n.*--trust/,
    )
    expect([await wide(), await ours.recall('Write a haiku')]).toEqual([[], undefined])
  }
  let shown
  await ours.run(['import', 'in.jsonl'], { confirm: async (_question, detail) => (shown = detail) })
  expect(shown).toContain('share with every project: The proxy needs a login')
  expect(await wide()).toHaveLength(4)
})
