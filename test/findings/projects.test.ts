import { cpSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { commitProject, git } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { at, CONFIG, testLedger } from './ledger.ts'

function cloneOf(ledger, name, folder = join(scratch(), 'repo')) {
  const cwd = commitProject(folder, CONFIG)
  git(cwd, 'remote', 'add', 'origin', `https://h.test/o/${name}.git`)
  return at(ledger, cwd)
}
const setUrl = ({ cwd }, name) => git(cwd, 'remote', 'set-url', 'origin', `git@h.test:o/${name}.git`)
async function outcome({ person: { ledger, place } }, ...argv) {
  const call = {
    ledger,
    place,
    surface: 'binary',
    signal: new AbortController().signal,
    requirePerson() {},
    progress() {},
  }
  return JSON.parse((await dispatch(outcomeVerbs, tokensOfArgv([...argv, '--json']), call)).output)
}

test('a renamed repository keeps its findings and tasks, also in a renamed folder', async () => {
  const { ledger } = await testLedger()
  const old = cloneOf(ledger, 'old')
  await outcome(old, 'new', 'A task')
  const id = await old.add('The port is 3000', '--file', 'config.yml:2')
  setUrl(old, 'new')
  renameSync(old.cwd, `${old.cwd}-new`)
  expect(await at(ledger, `${old.cwd}-new`).json('list')).toMatchObject([{ id, applicability: 'applicable' }])
  const fresh = cloneOf(ledger, 'new')
  expect([await fresh.json('list'), await outcome(fresh, 'list')]).toMatchObject([[{ id }], [{}]])
  expect(await cloneOf(ledger, 'old').json('list')).toEqual([])
})

test('what the first release stored follows too, though it noted no repository', async () => {
  const { ledger } = await testLedger()
  const clone = cloneOf(ledger, 'old')
  await clone.add('The port is 3000')
  await ledger.store.write(({ sql }) => sql.run("DELETE FROM outcome_meta WHERE key GLOB 'checkout:*'"))
  setUrl(clone, 'new')
  expect(await clone.json('list')).toHaveLength(1)
})

test('a fork takes the findings along, and a clone that stays keeps them too', async () => {
  const { ledger } = await testLedger()
  const [fork, upstream] = [cloneOf(ledger, 'up'), cloneOf(ledger, 'up')]
  const first = await upstream.add('Use port 3000')
  const { id } = await fork.json('supersede', first, 'Use port 4000', '--reason', 'moved', '--file', 'config.yml:2')
  setUrl(fork, 'fork')
  await fork.add('Only in the fork')
  expect((await fork.json('list')).at(-1)).toMatchObject({ id })
  const [copy, ...rest] = await upstream.json('list')
  expect([await upstream.json('show', copy.id), rest]).toMatchObject([
    { statement: 'Use port 4000', epistemicState: 'supported', relations: [{ statement: 'Use port 3000' }] },
    [],
  ])

  await upstream.add('Only upstream')
  setUrl(upstream, 'fork')
  expect((await upstream.statements('list')).sort()).toEqual(['Only in the fork', 'Only upstream', 'Use port 4000'])
})

test('repositories from one template stay apart, and so does another in the same folder', async () => {
  const { ledger } = await testLedger()
  const one = cloneOf(ledger, 'template')
  const other = at(ledger, join(scratch(), 'copy'))
  cpSync(one.cwd, other.cwd, { recursive: true })
  await one.add('Of the first')
  setUrl(one, 'first')
  setUrl(other, 'second')
  await other.add('Of the second')
  expect([await one.statements('list'), await other.statements('list')]).toEqual([['Of the first'], ['Of the second']])

  rmSync(one.cwd, { recursive: true })
  expect(await cloneOf(ledger, 'unrelated', one.cwd).json('list')).toEqual([])
})

test('move takes findings to another project with their history, or fetches those of one that is gone', async () => {
  const { ledger } = await testLedger()
  const [here, there] = [cloneOf(ledger, 'here'), cloneOf(ledger, 'there')]
  const { id } = await here.json('supersede', await here.add('Use port 3000'), 'Use port 4000', '--reason', 'moved')
  await here.add('It stays')
  expect((await here.asAgent('move', id, '--to', there.cwd)).output).toMatch(/^permission-denied/)
  expect(await here.json('move', id, '--to', there.cwd)).toMatchObject({ moved: 2, to: 'h.test/o/there' })
  expect(await here.statements('list', '--all')).toEqual(['It stays'])
  expect((await there.json('show', id)).relations).toHaveLength(1)

  rmSync(here.cwd, { recursive: true })
  expect(await there.text('move', '--all', '--from', 'nowhere')).toContain('Those are h.test/o/here')
  expect(await there.json('move', '--all', '--from', 'git@h.test:o/here.git')).toMatchObject({ moved: 1 })
  expect(await there.json('list')).toHaveLength(2)
})
