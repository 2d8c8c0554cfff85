import { expect, test } from 'vitest'
import { followLines, lookalikesOf } from '../../src/domain/findings/changed-lines.ts'
import { citeLines } from '../../src/domain/findings/cited-lines.ts'
import { plainArguments } from '../../src/domain/findings/loose-arguments.ts'
import { say } from '../../src/domain/reasons/reason.ts'
import { CHINESE } from '../../src/domain/reasons/zh/index.ts'
import { recordFinding, revalidateFinding, staleFindings, upholdFinding } from '../../src/service/findings/index.ts'
import { failure, testLedger } from './ledger.ts'

test.each([
  ['a new value', 'name: shop|>port: 3000', '# new|name: shop|host: x|port: 8081', 4],
  ['a value of another shape', '>port: 3000|a: 1', 'a: 1|port: ${PORT:-4000}', 2],
  [
    'a renamed variable',
    '>const limit = Math.min(size, MAX_ROWS) + offset',
    '//|const most = Math.min(size, MAX_ROWS) + offset',
    2,
  ],
  ['prose', 'Intro|>Deploys need the office VPN', 'Deploys always need the office VPN|Intro', 1],
  ['a lookalike that was always there', 'port: 5432|>port: 3000', '#|port: 5432|port: 4000', 3],
  ['a lookalike alone', 'port: 5432|>port: 3000', 'port: 5432', undefined],
  ['another key with the value', '>port: 3000', 'admin_port: 3000', undefined],
  ['two new candidates', '>port: 3000', 'port: 1|port: 2', undefined],
])('a changed line is followed only where that is plain: %s', (_name, before, after, expected) => {
  const at = before.split('|').findIndex((line) => line.startsWith('>'))
  const lines = before.replace('>', '').split('|')
  const { cited } = citeLines(lines, at + 1, at + 1)
  expect(
    followLines(after.split('|'), { ...cited, lookalikes: lookalikesOf(lines, cited, lines[at]) }, lines[at]),
  ).toBe(expected)
})

test('a line that moves has its new number; one that also changes is followed; one that is lost is asked for', async () => {
  const { add, json, write, recall, text, person } = await testLedger()
  const id = await add('The dev server has a fixed port', '--file', 'config.yml:2')
  write({ 'config.yml': '# a\n# b\nname: shop\nport: 3000\n' })
  expect(await recall('Which port has the dev server?')).toContain('see "config.yml:4"')
  expect(await text('show', id)).toContain('for: file config.yml:4 "port: 3000"')
  expect(await staleFindings(person)).toMatchObject({ count: 0, total: 1 })

  write({ 'config.yml': '# a\nname: shop\nport: 4000\n' })
  const { count, items } = await staleFindings(person)
  expect([count, say(items[0].reasons[0].textData, CHINESE)]).toEqual([1, 'config.yml:2 已改动'])
  await json('revalidate', id)
  const { evidence, history } = await json('show', id)
  expect(evidence).toMatchObject([
    { relation: 'context' },
    { relation: 'supports', locator: '3', excerpt: 'port: 4000' },
  ])
  expect(history.at(-1)).toMatchObject({ reason: 'no reason was given', reasonData: { code: 'finding-no-reason' } })

  write({ 'config.yml': '# a\nname: shop\nhost: localhost\n' })
  expect(await json('revalidate', id)).toMatchObject(
    failure(expect.stringMatching(/config.yml:3. Where is it now\?.*--file/)),
  )
  expect(await json('revalidate', id, '--note', 'it is in the environment now')).toMatchObject({
    epistemicState: 'provisional',
  })
})

test('after a refutation, evidence that it holds is for it, and the refuting lines cited again are against it', async () => {
  const { add, json, write, agent, person } = await testLedger()
  write({ 'override.yml': 'port: 4000\n' })
  const id = await add('The port is 3000')
  await json('refute', id, 'overridden', '--file', 'override.yml:1')
  write({ 'override.yml': 'port: 5000\n' })
  const revalidate = (ref) => revalidateFinding(agent, id, { evidence: [{ kind: 'file', ref }] })
  expect(await revalidate('override.yml:1')).toMatchObject({
    epistemicState: 'refuted',
    evidence: [{ relation: 'context' }, { relation: 'contradicts' }],
  })
  expect(await revalidate('config.yml:2')).toMatchObject({
    epistemicState: 'contested',
    evidence: [{}, { relation: 'contradicts' }, { relation: 'supports' }],
  })
  expect(await upholdFinding(person, id, { reason: 'the override is unused' })).toMatchObject({
    epistemicState: 'supported',
  })
})

test('a successor keeps the details, and is offered the evidence, that do not speak of what it corrects', async () => {
  const { add, json, text } = await testLedger()
  const cites = ['--file', 'config.yml:2', '--file', 'config.yml:3']
  const old = await add('The server is on port 3000 of localhost', '--details', 'It is behind the proxy', ...cites)
  const next = await json('supersede', old, 'The server is on port 4000 of localhost', '--reason', 'moved')
  expect(next.offered).toMatchObject([{ excerpt: 'host: localhost' }])
  expect(await json('show', next.id)).toMatchObject({ details: 'It is behind the proxy', evidence: [] })

  const other = await add('The shop has port 3000', '--details', 'Open localhost:3000', '--file', 'config.yml:1')
  expect(
    await text('supersede', other, 'The shop has port 4000', '--reason', 'moved', '--keep-evidence'),
  ).not.toContain('To keep')
  const [{ id }] = await json('list')
  expect(await json('show', id)).toMatchObject({ details: null, evidence: [{ excerpt: 'name: shop' }] })
})

test('a UTF-16 file gives a true excerpt, and a GBK file a true one or a message', async () => {
  const gbk = Buffer.concat([Buffer.from('port: 3000\nname: '), Buffer.from([0xc9, 0xcc, 0xb5, 0xea, 0x0a])])
  const { add, json, agent } = await testLedger({
    'wide.yml': Buffer.from('\uFEFFa: 1\r\n端口: 3000\r\n', 'utf16le'),
    'gbk.yml': gbk,
  })
  const { evidence } = await json('show', await add('The port is 3000', '--file', 'wide.yml:2', '--file', 'gbk.yml:1'))
  expect(evidence.map(({ excerpt }) => excerpt)).toEqual(['端口: 3000', 'port: 3000'])
  await expect(add('It has a name', '--file', 'gbk.yml:2')).rejects.toThrow('save it as UTF-8')
  const request = {
    statement: 'It has a name',
    claimKind: 'observation',
    evidence: [{ kind: 'file', ref: 'gbk.yml:2' }],
  }
  expect((await recordFinding(agent, request)).finding).toMatchObject({
    epistemicState: 'provisional',
    evidence: [{ excerpt: null, problemData: { code: 'source-not-utf8' } }],
  })
})

const file = (ref) => ({ kind: 'file', ref })
test.each([
  [{ tags: 'net, dev server' }, { tags: ['net', 'dev server'] }],
  [{ tags: '["a,b"]', details: null }, { tags: ['a,b'] }],
  [{ tags: "['a', 'b']" }, { tags: ['a', 'b'] }],
  [{ evidence: 'src/a.ts:12, Makefile:3' }, { evidence: [file('src/a.ts:12'), file('Makefile:3')] }],
  [{ evidence: '[{"kind":"file","ref":"a.ts"}]' }, { evidence: [file('a.ts')] }],
  [{ evidence: file('a.ts') }, { evidence: [file('a.ts')] }],
  [
    { evidence: ['file: a.ts:1', 'https://h.test/a'] },
    { evidence: [file('a.ts:1'), { kind: 'url', ref: 'https://h.test/a' }] },
  ],
  [{ evidence: './check.sh' }, { evidence: [{ kind: 'command', ref: './check.sh' }] }],
  [{ evidence: 'I saw it in the logs' }, { evidence: [{ kind: 'other', ref: 'I saw it in the logs' }] }],
  [{ evidence: '[{"kind":' }, { evidence: ['[{"kind":'] }],
  [
    { match: '{"os":"linux"}', limit: '3' },
    { match: { os: 'linux' }, limit: 3 },
  ],
])("the model's %j is read as %j", (sent, read) =>
  expect(plainArguments(sent, (text) => (text === './check.sh' ? 'command' : undefined))).toEqual(read),
)
