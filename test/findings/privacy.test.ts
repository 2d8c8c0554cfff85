import { expect, test } from 'vitest'
import { importFindings, recordFinding } from '../../src/service/findings/index.ts'
import { testLedger } from './ledger.ts'

test('a key is in no table, index, WAL or export, wherever it was typed', async () => {
  const body = 'madeup0123456789abcdefmadeup'
  const key = `sk-${body}`
  const { add, json, text, bytes, agent, person } = await testLedger({
    '.env': `OPENAI=${key}\n`,
    'id.pem': `-----BEGIN PRIVATE KEY-----\n${body}\n-----END PRIVATE KEY-----\n`,
  })
  const id = await add(
    `密钥是${key}`,
    '--details',
    key,
    '--tag',
    key,
    '--match',
    `token=${body}`,
    '--context',
    `a=${key}`,
    '--file',
    '.env:1',
    '--file',
    'id.pem:2',
    '--url',
    `https://u:${body}@h.test`,
    '--said',
    key,
  )
  await json('refute', id, `${key} has expired`)
  await json('link', id, `.env#${key}`)
  const command = `curl -H "Authorization: Bearer ${body}" localhost`
  const witness = {
    runs: () => [{ sessionId: 's1', seq: 1, time: 1, command, text: `${key}${' '.repeat(380)}ok` }],
    personMessages: () => [],
  }
  const evidence = [
    { kind: 'command', ref: command, note: key },
    { kind: 'command', ref: `echo ${key}` },
    { kind: 'file', ref: key },
  ]
  expect(
    (await recordFinding({ ...agent, witness }, { statement: 'It answers', claimKind: 'observation', evidence }))
      .finding.evidence,
  ).toMatchObject([{ located: true }, {}, {}])
  const [row] = await json('export')
  await importFindings(
    person,
    [
      { statement: key, claim_kind: 'decision' },
      {
        ...row,
        id: 'olf-1',
        statement: 'Other',
        history: [{ ...row.history[0], reason: key, after: { key } }, ...row.history],
      },
    ]
      .map((each) => JSON.stringify(each))
      .join('\n'),
  )
  expect(await json('list')).toHaveLength(4)
  expect(bytes() + (await text('export'))).not.toContain(body.slice(-12))
})

test.each([0, 600])('purge leaves no trace among %i other findings, and needs confirmation', async (count) => {
  const { add, json, run, bytes, person, rows } = await testLedger({ 'notes.md': 'zebraexcerpt\nshared line\n' })
  const kept = await add('A neighbour', '--file', 'notes.md:2')
  const id = await add(
    'The zebrastatement is private',
    '--details',
    'zebradetails '.repeat(700),
    '--tag',
    'zebratag',
    '--file',
    'notes.md:1',
    '--file',
    'notes.md:2',
  )
  await json('refute', id, 'zebrareason')
  await json('tag', id, 'zebralater')
  await json('relate', kept, 'related_to', id, 'zebrarelation')
  const successor = (await json('supersede', id, 'A correction', '--reason', 'zebracorrection', '--tag', 'other')).id
  await importFindings(
    person,
    Array.from({ length: count }, (_, index) =>
      JSON.stringify({ statement: `Claim number ${index}`, claim_kind: 'observation' }),
    ).join('\n'),
  )

  expect(await json('purge', id)).toMatchObject({ error: { code: 'permission-denied' } })
  expect(bytes()).toContain('zebra')
  expect((await run(['purge', id], { confirm: async () => true })).output).toMatch(/^Purged/)
  expect(bytes().match(/.{0,20}zebra.{0,20}/gs)).toBeNull()
  expect(await json('show', kept)).toMatchObject({
    epistemicState: 'supported',
    evidence: [{ excerpt: 'shared line' }],
    relations: [],
  })
  expect(await json('search', 'correction')).toMatchObject([{ id: successor }])
  expect(await rows('PRAGMA foreign_key_check')).toEqual([])
})
