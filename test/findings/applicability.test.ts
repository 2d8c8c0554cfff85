import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { citeLines, findLines } from '../../src/domain/findings/cited-lines.ts'
import { meetsRange } from '../../src/domain/findings/versions.ts'
import { revalidateFinding } from '../../src/service/findings/index.ts'
import { commitProject, git } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { at, CONFIG, testLedger } from './ledger.ts'

test('changed lines need revalidation; moved lines and other line ends do not', async () => {
  const { add, json, write, cwd } = await testLedger()
  const id = await add('The port is 3000', '--file', 'config.yml:2')
  const after = async (text) => (write({ 'config.yml': text }), (await json('show', id)).applicability)
  expect((await json('show', id)).evidence).toMatchObject([
    { revision: git(cwd, 'rev-parse', 'HEAD').trim(), excerpt: 'port: 3000' },
  ])
  expect(await after('\uFEFF# new\r\nname: mall\r\nport: 3000\r\n')).toBe('applicable')
  expect(await after('name: shop\nport: 30001\n')).toBe('needs_revalidation')
  expect(await after('name: shop\n# port: 3000\n')).toBe('needs_revalidation')
  expect(await after(CONFIG['config.yml'])).toBe('applicable')
  rmSync(join(cwd, 'config.yml'))
  expect(await json('show', id)).toMatchObject({ applicability: 'needs_revalidation', epistemicState: 'supported' })
  expect(await json('revalidate', id)).toMatchObject({ applicability: 'applicable', epistemicState: 'provisional' })
})

test('cited lines are found wherever other lines push them, and a twin does not stand in for them', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'ab', ''), { maxLength: 8 })
  fc.assert(
    fc.property(lines, lines, lines, (before, after, added) => {
      const { cited, hash } = citeLines([...before, 'x', 'y', ...after], before.length + 1, before.length + 2)
      expect(findLines([...added, ...before, 'x', 'y', ...after], cited, hash)).toBe(added.length + before.length + 1)
      expect(findLines([...before, 'x', 'z', ...after], cited, hash)).toBeUndefined()
    }),
    { seed: 1 },
  )
  const { cited, hash } = citeLines(['port: 1', 'port: 1'], 2, 2)
  expect(findLines(['port: 1', 'port: 2'], cited, hash)).toBeUndefined()
})

test('an agent revalidates with fresh evidence; a person may vouch for the lines as they are', async () => {
  const { add, json, write, agent } = await testLedger()
  const [one, other] = [
    await add('A port is set', '--file', 'config.yml:2'),
    await add('Shop has a config', '--file', 'config.yml'),
  ]
  write({ 'config.yml': 'name: shop\nport: 4000\n' })
  await expect(revalidateFinding(agent, one, { reason: 'fine' })).rejects.toThrow('config.yml:2 has changed')
  expect(await revalidateFinding(agent, one, { evidence: [{ kind: 'file', ref: 'config.yml:2' }] })).toMatchObject({
    applicability: 'applicable',
    evidence: [{ relation: 'context' }, { relation: 'supports', excerpt: 'port: 4000' }],
  })
  expect(await json('revalidate', other)).toMatchObject({ applicability: 'applicable', epistemicState: 'supported' })
})

test.each(['nope.yml:1', 'config.yml:9', 'config.yml:0', 'config.yml:3-2', '../outside:1', '.'])(
  'a person who cites %s is told, and nothing is stored',
  async (ref) => {
    const { add, json } = await testLedger()
    await expect(add('It is so', '--file', ref)).rejects.toThrow('cannot cite')
    expect(await json('list')).toEqual([])
  },
)

test('conditions are read from the environment, and what cannot be read is unknown', async () => {
  const { add, json } = await testLedger({
    'package.json': '{"dependencies": {"express": "^4.18.0"}}',
    'node_modules/@a/b/package.json': '{"version": "2.1.0"}',
    'requirements.txt': 'Flask_Login==0.6.3\n',
    'Cargo.lock': '[[package]]\nname = "serde"\nversion = "1.0.200"\n',
    'go.mod': 'require (\n\texample.test/x v1.2.3\n)\n',
    '.venv/pyvenv.cfg': 'version = 3.11.4\n',
  })
  const expected = {
    applicable: [
      'branch=main',
      'branch=dev|ma*',
      `os=${process.platform}`,
      'branch!=dev',
      'node>=20',
      'python=3.11',
      'dep.express=4',
      'dep.@a/b=^2',
      'dep.flask-login<1',
      'dep.serde=1.x',
      'dep.example.test/x=1.2.3',
      'file=go.mod',
    ],
    incompatible: [
      'branch=dev',
      `os=${process.platform === 'win32' ? 'linux' : 'windows'}`,
      'node<18',
      'dep.express=5',
      'file=pom.xml',
      'commit=0000000',
    ],
    unknown: [
      'runtime.dtype=bf16',
      'gpu!=a100',
      'os=ubuntu',
      'node=latest',
      'dep.absent=1',
      'dep.express=4.19',
      'file=../x',
      'constructor=x',
    ],
  }
  for (const [applicability, conditions] of Object.entries(expected)) {
    for (const condition of conditions)
      expect([condition, (await json('show', await add('It holds', '--match', condition))).applicability]).toEqual([
        condition,
        applicability,
      ])
  }
  expect((await json('show', await add('Background', '--context', 'branch=dev'))).applicability).toBe('applicable')
  expect((await json('show', await add('Both', '--match', 'gpu=a100', '--match', 'branch=dev'))).applicability).toBe(
    'incompatible',
  )
  expect(await json('list', '--applicability', 'unknown')).toHaveLength(expected.unknown.length)
})

test.each([
  ['22.3.0', '>=18 <21', false],
  ['0.2.5', '^0.2.1', true],
  ['0.3.0', '^0.2.1', false],
  ['2.9', '~=2.2', true],
  ['1.10', '1.1', false],
  ['20.1', '18+', true],
  ['19.0.0-rc.1', '>=19.0.0', false],
  ['19.0.0-rc.1', '^19', false],
  ['19.0.0-rc.1', '19', false],
  ['19.0.0-rc.1', '>=18', true],
  ['19.0.0-rc.1', '>=19.0.0-beta.2', true],
  ['19.0.0-rc.1', '<19.0.0', true],
  ['5.0rc1', '>=5.0', false],
  ['5.0.post1', '>=4.2,!=4.2.1', true],
  ['7.0.4.3', '~> 7.0', true],
  ['0.0.0-20240101-abcdef', '<1', true],
  ['20.11.1', '18 - 20', true],
  ['20.11.1', '>20', false],
  ['4', '>=4.19', undefined],
  ['4', '<5', true],
])('%s in %s is %s', (version, range, result) => expect(meetsRange(version, range)).toBe(result))

test('each trigger watches its own kind of change, until the finding is revalidated', async () => {
  const { add, json, write, cwd, statements } = await testLedger({ ...CONFIG, 'a.js': '1', 'requirements.txt': 'a==1' })
  const ids = []
  for (const trigger of ['code_change', 'config_change', 'dependency_change', 'branch_change', 'runtime_change'])
    ids.push(await add(trigger, '--revalidate-on', trigger))
  const stale = async () => (await statements('list', '--applicability', 'needs_revalidation')).reverse()
  expect(await json('list', '--applicability', 'applicable')).toHaveLength(5)
  write({ 'a.js': '2' })
  expect(await stale()).toEqual(['code_change'])
  write({ 'config.yml': 'port: 1' })
  expect(await stale()).toEqual(['code_change', 'config_change'])
  write({ 'requirements.txt': 'a==2', '.venv/pyvenv.cfg': 'version = 2.7.1\n' })
  git(cwd, 'switch', '-qc', 'other')
  await json('scope', ids[0], '--revalidate-on', 'code_change,branch_change')
  expect(await stale()).toHaveLength(5)
  for (const id of ids) await json('revalidate', id)
  expect(await stale()).toEqual([])
})

test('two folders of one name are two projects; a worktree and a subfolder are not', async () => {
  const { ledger, rows } = await testLedger()
  const top = scratch()
  const [a, b] = [commitProject(join(top, 'a', 'api')), commitProject(join(top, 'b', 'api'))]
  git(a, 'worktree', 'add', '-q', join(top, 'tree'))
  const id = await at(ledger, join(a, 'lib')).add('from the subfolder', '--file', 'area.js:1')
  await at(ledger, join(top, 'tree')).add('from the worktree')
  await at(ledger, b).add('from the namesake')
  expect(await rows('SELECT 1 FROM projects')).toHaveLength(2)
  expect(await at(ledger, join(top, 'tree')).json('list')).toMatchObject([
    { statement: 'from the worktree' },
    { id, applicability: 'applicable' },
  ])
  expect(await at(ledger, b).statements('search', 'subfolder worktree namesake')).toEqual(['from the namesake'])
  expect(await at(ledger, b).json('show', id)).toHaveProperty('error')
})

test('SSH and HTTPS remotes are one project, whose password is stored nowhere; a new remote loses nothing', async () => {
  const { ledger, rows, bytes, add, cwd, statements } = await testLedger()
  await add('before the remote')
  git(cwd, 'remote', 'add', 'origin', 'https://u:pw-s3cret@h.test/o/r/')
  expect(await statements('list')).toEqual(['before the remote'])
  await add('after the remote')
  const clone = commitProject(scratch())
  git(clone, 'remote', 'add', 'origin', 'git@h.test:o/r.git')
  expect(await at(ledger, clone).statements('list')).toHaveLength(2)
  expect(await rows('SELECT identity_key AS key FROM projects')).toEqual([{ key: 'h.test/o/r' }])
  expect(bytes()).not.toContain('pw-s3cret')
})

test('a global finding crosses projects, and its lines are checked where they are', async () => {
  const { ledger, add, json, write, cwd } = await testLedger()
  const id = await add('The proxy is on port 3000', '--file', 'config.yml:2')
  await json('relate', id, 'related_to', await add('A private matter'))
  const folder = join(scratch(), 'no-git')
  mkdirSync(folder)
  const other = at(ledger, folder)
  expect(await other.recall('Which port is the proxy on?')).toBeUndefined()
  await json('global', id)
  expect(await other.recall('Which port is the proxy on?')).toContain('supported')
  expect((await other.text('show', id)) + (await other.text('export'))).not.toContain('private matter')
  write({ 'config.yml': '' })
  expect((await other.json('show', id)).applicability).toBe('needs_revalidation')
  rmSync(cwd, { recursive: true })
  expect((await other.json('show', id)).applicability).toBe('unknown')
})

test('the value of a key that the ledger cannot read is given for the project, or for one request', async () => {
  const { add, json, recall } = await testLedger()
  const id = await add(
    'Logits drift',
    '--match',
    'runtime.backend=vLLM',
    '--match',
    'runtime.dtype=bf16|fp16',
    '--match',
    'task=Spider*',
  )
  const applicability = async (...more) => (await json('show', id, ...more)).applicability
  await json('given', 'runtime.backend=vllm', 'runtime.dtype=bf16')
  expect([await applicability(), await applicability('--given', 'task=Spider text-to-SQL')]).toEqual([
    'unknown',
    'applicable',
  ])
  await json('given', 'runtime.dtype=fp8')
  expect([await applicability(), await recall('Why do the logits drift?')]).toEqual(['incompatible', undefined])
  expect(await json('given', 'branch=dev')).toHaveProperty('error')
  expect(await json('given', '--clear')).toEqual({})
})
