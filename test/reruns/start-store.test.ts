import { globSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { RERUN_LIMITS } from '../../src/domain/limits.ts'
import { deleteTasks } from '../../src/service/history/delete.ts'
import { startTexts } from '../../src/service/start-store.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { repository, scratch } from '../workspace/scratch.ts'
import { taskIn } from './support.ts'

const stored = (home, pattern = '*/*') => globSync(join(home, 'outcome-ledger/start', pattern))
const storedTexts = (home) => stored(home).map((file) => readFileSync(file, 'utf8'))
const atStart = async ({ ledger, contract, place }, ...paths) =>
  Object.fromEntries(await startTexts(ledger, contract, place.programs, paths))

test('gives back committed, staged, changed and untracked files, and keeps only what git lacks', async () => {
  const folder = repository({ 'clean.js': 'clean', 'dirty.js': 'committed' }).write({ 'staged.js': 'staged' })
  folder.git('add', 'staged.js')
  const task = await taskIn(folder.write({ 'dirty.js': 'dirty', '新.js': 'untracked' }))
  folder.write({ 'clean.js': '1', 'dirty.js': '2', 'staged.js': '3', 'later.js': '4' }).remove('新.js')
  folder.commit()

  expect(await atStart(task, 'clean.js', 'dirty.js', 'staged.js', '新.js', 'later.js')).toEqual({
    'clean.js': 'clean',
    'dirty.js': 'dirty',
    'staged.js': 'staged',
    '新.js': 'untracked',
  })
  expect(storedTexts(task.home).sort()).toEqual(['dirty', 'untracked'])
  expect(stored(task.home).map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600])
})

test('without git it keeps all but secrets and large files', async () => {
  const secrets = ['.env', '.env.local', 'prod.env', '.npmrc', 'a/server.key', 'client_secret_1.json', '.aws/config']
  const folder = scratch({
    ...Object.fromEntries(secrets.map((path) => [path, `secret in ${path}`])),
    'data.bin': 'x'.repeat(RERUN_LIMITS.startFileBytes + 1),
    'secrets.py': 'source',
  })
  const task = await taskIn(folder)
  folder.write({ 'secrets.py': 'edited', '.env': 'edited' })
  expect(storedTexts(task.home)).toEqual(['source'])
  expect(await atStart(task, 'secrets.py', '.env')).toEqual({ 'secrets.py': 'source' })
})

test('verification.reruns: false keeps no bytes', async () => {
  const task = await taskIn(scratch({ 'a.js': 'a' }), { verification: { reruns: false } })
  expect(stored(task.home, '*')).toEqual([])
})

test('files go with their task, and by age, while a later task keeps those that it shares', async () => {
  const folder = scratch({ 'a.js': 'a' })
  const first = await taskIn(folder)
  const { ledger, place, home } = first
  const second = await newTask(ledger, place, 'Again')
  await deleteTasks(ledger, [first.contract.id])
  folder.write({ 'a.js': 'b' })
  expect(storedTexts(home)).toEqual(['a'])
  expect(await atStart({ ...first, contract: second }, 'a.js')).toEqual({ 'a.js': 'a' })

  const longAgo = new Date(Date.now() - (RERUN_LIMITS.startDays + 1) * 86_400_000)
  utimesSync(stored(home, '*')[0], longAgo, longAgo)
  await newTask(ledger, place, 'Once more')
  expect(storedTexts(home)).toEqual(['b'])
})
