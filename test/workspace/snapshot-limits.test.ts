import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { childPrograms as programs } from '../../src/workspace/child-programs.ts'
import { changedFiles, decodeSnapshot, encodeSnapshot, takeSnapshot } from '../../src/workspace/snapshot.ts'
import { terminal } from '../persistence/homes.mjs'
import { commitProject, git, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

vi.mock('../../src/domain/limits.ts', async (original) => {
  const limits = await original()
  return { ...limits, WORKSPACE_LIMITS: { ...limits.WORKSPACE_LIMITS, snapshotFiles: 50, ignoredFiles: 10 } }
})

const many = (folder) => Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${folder}${n}.csv`, '']))
const inflate = (root, path, bytes = 2 ** 31) => truncateSync(join(writeFiles(root, { [path]: '' }), path), bytes)
const changed = (a, b) => changedFiles(a, b).map(({ path }) => path)
const stored = async (snapshot) =>
  decodeSnapshot(await Promise.all(encodeSnapshot(snapshot).parts.map(({ bytes }) => bytes())))

describe.each([
  ['in git', commitProject],
  ['without git', writeFiles],
])('%s', (_, create) => {
  const project = (ignore) => create(scratch(), { 'a.js': '1', '.dsh/outcome.yml': JSON.stringify({ ignore }) })

  test('ignored files never reach a limit, whenever they appear', async () => {
    const root = project(['*.bin', 'data/'])
    const baseline = await stored(await takeSnapshot(root, { programs }))
    inflate(root, 'big.bin')
    writeFiles(root, { 'data/one.csv': '' })
    expect(changed(baseline, await takeSnapshot(root, { programs, baseline }))).toEqual(['big.bin', 'data/one.csv'])
    writeFiles(root, { ...many('data/raw/'), 'a.js': '2' })
    for (const first of [baseline, undefined])
      expect(changed(baseline, await takeSnapshot(root, { programs, baseline: first }))).toEqual(['a.js'])
    expect(baseline.lacksIgnored).toBeUndefined()
    expect(await stored(await takeSnapshot(root, { programs, baseline }))).toHaveProperty('lacksIgnored', true)
  })

  test('what a task ignores is settled when it opens', async () => {
    const root = project([])
    const baseline = await takeSnapshot(root, { programs })
    writeFiles(root, { ...many('data/'), '.dsh/outcome.yml': 'ignore: [data]' })
    expect(await takeSnapshot(root, { programs, baseline })).toHaveProperty('problem')
  })

  test.each([
    [(root) => writeFiles(root, many('assets/raw/')), 'workspace-too-many-files', 'assets/raw/'],
    [(root) => writeFiles(root, many('')), 'workspace-too-many-files', '*.csv'],
    [(root) => inflate(root, 'sets/data.bin'), 'workspace-too-large', 'sets/data.bin'],
    [
      (root) => ['a', 'b', 'c'].forEach((name) => inflate(root, `sets/${name}`, 2 ** 29)),
      'workspace-too-large',
      'sets/',
    ],
  ])('past a limit, the cause says what to ignore (%#)', async (fill, code, path) => {
    const root = project([])
    fill(root)
    const { cause, problem } = await takeSnapshot(root, { programs })
    expect(cause).toMatchObject({ code, params: { path } })
    expect(problem).toMatch(/(50 files|1024 MiB).*`ignore`/)
    writeFiles(root, { '.dsh/outcome.yml': JSON.stringify({ ignore: [cause.params.path] }) })
    expect(await takeSnapshot(root, { programs })).toHaveProperty('fingerprint')
  })
})

test('`new` in a workspace past a limit names the limit, and does not say that there is no check', async () => {
  const root = commitProject(scratch())
  inflate(root, 'data.bin')
  const { output } = await terminal(undefined, scratch(), root).run(['new', 'x'])
  expect(output).toMatch(/1024 MiB at data.bin.*`ignore`.*open a new task\.$/)
})

test('a tracked file that is ignored may grow past the limit', async () => {
  const root = commitProject(scratch(), { 'big.bin': 'small', '.dsh/outcome.yml': 'ignore: [big.bin]' })
  const baseline = await takeSnapshot(root, { programs })
  inflate(root, 'big.bin')
  expect(changed(baseline, await takeSnapshot(root, { programs, baseline }))).toEqual(['big.bin'])
})

test('a stored snapshot with secrets in its names shows exactly what changed', async () => {
  const key = (letter) => `ghp_${letter.repeat(20)}`
  const [kept, edited, removed, untracked] = [`${key('a')}/x.js`, `${key('b')}.txt`, 'token=hunter2.test.js', key('c')]
  const root = commitProject(scratch(), { [kept]: '1', [edited]: '1', [removed]: '1', [key('d')]: '1', 'z.js': '1' })
  writeFiles(root, { [untracked]: '1' })
  const live = await takeSnapshot(root, { programs })
  const baseline = await stored(live)
  expect(baseline.index + baseline.overlay).not.toMatch(/ghp_|hunter2/)
  expect((await takeSnapshot(root, { programs, baseline })).fingerprint).toBe(baseline.fingerprint)

  git(root, 'rm', '-q', removed)
  writeFiles(root, { [edited]: '2' })
  const now = await takeSnapshot(root, { programs, baseline })
  expect(changed(baseline, now)).toEqual([edited, expect.stringMatching(/^token=\[redacted#\w+\]\.test\.js$/)])
  expect(changedFiles(baseline, await stored(now))).toHaveLength(2)
  expect(changedFiles(await stored(baseline), now)).toEqual(changedFiles(baseline, now))
})
