import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readProjectFile } from '../../src/workspace/project-file.ts'
import { ignoreMatcher } from '../../src/workspace/task-scope.ts'

const root = mkdtempSync(join(tmpdir(), 'ignore-'))
spawnSync('git', ['init', '-q'], { cwd: root })
afterAll(() => rmSync(root, { recursive: true }))

const PATHS = [
  'scripts/build',
  'build/a.js',
  'src/build/keep.js',
  'a.md',
  'docs/a.md',
  'docs/deep/b.md',
  'A.MD',
  '#a',
  '(a).txt',
  'a.txt',
  '文档/说明.md',
]

test.each([
  [['build/']],
  [['/build']],
  [['docs/*.md']],
  [['*.md', '!docs/a.md']],
  [['build', '!keep.js']],
  [['docs/**', '!docs/deep/', '!b.md']],
  [['#a']],
  [['\\#a', '(a).txt', '*.{md,txt}']],
  [['[!a].md', '文档/']],
])('%j covers what git says it does', async (patterns) => {
  writeFileSync(join(root, '.gitignore'), patterns.join('\n'))
  const git = spawnSync('git', ['-c', 'core.ignorecase=false', 'check-ignore', '-z', '--stdin'], {
    cwd: root,
    input: PATHS.join('\0'),
  })
  expect(PATHS.filter(await ignoreMatcher(patterns))).toEqual(git.stdout.toString().split('\0').filter(Boolean))
})

test('only a pattern that leaves the workspace covers the rest of the repository', async () => {
  const isIgnored = await ignoreMatcher(['.*', '../docs/', './notes'])
  expect(['../lib/a.js', '../docs/a.md', 'notes/a', 'src/notes/a'].filter(isIgnored)).toEqual([
    '../docs/a.md',
    'notes/a',
  ])
})

test('many wildcards still give a result', async () => {
  const isIgnored = await ignoreMatcher(['**/*a*a*a*a*a*a*a*a*a*a*a*b'])
  expect(['a'.repeat(44), `${'a'.repeat(44)}b`].map(isIgnored)).toEqual([false, true])
})

test.each([
  [Array.from({ length: 1001 }, (_, n) => `a${n}`), /at most 1000 patterns/],
  [[`${'a/**/'.repeat(15)}b`], /outcome.yml:1: .*at most 4 "\*\*"/],
])('a list past the limits is refused, and covers nothing where it was stored (%#)', async (patterns, message) => {
  mkdirSync(join(root, '.dsh'), { recursive: true })
  writeFileSync(join(root, '.dsh/outcome.yml'), `ignore: ${JSON.stringify(patterns)}`)
  await expect(readProjectFile(root)).rejects.toThrow(message)
  expect(['a1', `${'a/'.repeat(60)}b`].filter(await ignoreMatcher(patterns))).toEqual([])
})
