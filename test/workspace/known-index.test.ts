import { appendFileSync, mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { listFiles } from '../../src/workspace/snapshot.ts'
import { countingPrograms, repository } from './scratch.ts'

afterEach(() => vi.useRealTimers())

/** Files are trusted only once their times are a clock tick old. */
const letFilesAge = () => vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date', 'performance'] })

const MANY_IGNORED = Object.fromEntries(Array.from({ length: 2_001 }, (_, n) => [`src/${n}.csv`, '']))

const pathsIn = (snapshot) => Array.from(listFiles(snapshot), ({ path }) => path)

async function started(files = {}) {
  const folder = repository({ 'src/deep/a.js': '1', 'src/.gitignore': 'hidden.js\n' })
  folder.write({ 'src/hidden.js': '', 'excluded.js': '', '.git/info/exclude': 'excluded.js\n', ...files })
  letFilesAge()
  return { folder, start: await folder.snapshot() }
}

test('an edit, an install and a cache are captured without git', async () => {
  const { folder, start } = await started({ 'node_modules/m/index.js': '', 'src/__pycache__/a.pyc': '' })
  folder.write({ 'src/deep/a.js': '2', 'node_modules/n/index.js': '', 'src/__pycache__/b.pyc': '' })
  const programs = countingPrograms()
  const edited = await folder.snapshot(start, { programs })
  expect(programs.started).toEqual([])
  expect(edited.fingerprint).not.toBe(start.fingerprint)
  vi.advanceTimersByTime(60_000)
  expect(edited.fingerprint).toBe(await folder.fingerprint())
})

test.each([
  ['a new file', (folder) => folder.write({ 'src/deep/b.js': '' }), 'src/deep/b.js'],
  ['a new folder', (folder) => folder.write({ 'src/new/b.js': '' }), 'src/new/b.js'],
  ['a rename', (folder) => renameSync(folder.path('src/deep'), folder.path('src/low')), 'src/low/a.js'],
  ['a changed .gitignore', (folder) => appendFileSync(folder.path('src/.gitignore'), '!hidden.js\n'), 'src/hidden.js'],
  ['a changed info/exclude', (folder) => folder.write({ '.git/info/exclude': '' }), 'excluded.js'],
  ['a forced add', (folder) => folder.git('add', '-f', 'src/hidden.js'), 'src/hidden.js'],
])('%s is seen', async (_, change, path) => {
  const { folder, start } = await started()
  expect(pathsIn(start)).not.toContain(path)
  change(folder)
  expect(pathsIn(await folder.snapshot(start))).toContain(path)
})

test.each([
  ['was empty', (folder) => mkdirSync(folder.path('src/other'))],
  ['held only ignored files', (folder) => folder.write({ 'src/other/hidden.js': '' })],
  ['is a repository of its own', (folder) => folder.git('init', '-q', 'src/other')],
])('a new file is seen in a folder that %s', async (_, prepare) => {
  const { folder, start } = await started()
  prepare(folder)
  await folder.snapshot(start)
  folder.write({ 'src/other/b.js': '' })
  expect(pathsIn(await folder.snapshot(start))).toContain('src/other/b.js')
})

test('a change in a file of rules that the settings name is seen', async () => {
  const { folder, start } = await started({ rules: 'b.js\n' })
  folder.write({ 'b.js': '' }).git('config', 'core.excludesFile', 'rules')
  expect(pathsIn(await folder.snapshot(start))).not.toContain('b.js')
  folder.write({ rules: '' })
  expect(pathsIn(await folder.snapshot(start))).toContain('b.js')
})

test('a file that appears just after git has answered is seen the next time', async () => {
  const folder = repository({ 'src/a.js': '' })
  const counting = countingPrograms()
  const exec = (...request) => counting.exec(...request).finally(() => folder.write({ 'src/late.js': '' }))
  const start = await folder.snapshot(undefined, { programs: { ...counting, exec } })
  letFilesAge()
  expect(pathsIn(start)).toEqual(['src/a.js'])
  expect(pathsIn(await folder.snapshot(start))).toContain('src/late.js')
})

test('a change behind a linked info/exclude is seen', async () => {
  const folder = repository({ rules: 'b.js\n' }).write({ 'b.js': '' })
  mkdirSync(folder.path('.git/info'))
  symlinkSync(folder.path('rules'), folder.path('.git/info/exclude'))
  letFilesAge()
  const start = await folder.snapshot()
  expect(pathsIn(start)).not.toContain('b.js')
  expect(pathsIn(await folder.write({ rules: '' }).snapshot(start))).toContain('b.js')
})

test.each([
  ['after half a minute', {}, 30_000],
  ['where a folder holds many ignored files', { 'src/.gitignore': '*.csv\n', ...MANY_IGNORED }, 0],
])('git is asked again %s', async (_, files, laterMs) => {
  const { folder, start } = await started(files)
  const programs = countingPrograms()
  vi.advanceTimersByTime(laterMs)
  await folder.snapshot(start, { programs })
  expect(programs.started).toHaveLength(1)
})
