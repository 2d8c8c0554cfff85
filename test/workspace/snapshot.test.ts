import { execFileSync } from 'node:child_process'
import { chmodSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { childPrograms as programs } from '../../src/workspace/child-programs.ts'
import { changedFiles, hashOf, isInGit, listFiles, readBlobs, takeSnapshot } from '../../src/workspace/snapshot.ts'
import { countingPrograms, folderAt, PADDING, repository, scratch } from './scratch.ts'

const pathsIn = (snapshot) => [...listFiles(snapshot)].map(({ path }) => path).filter((path) => !path.includes('pad/'))
const changed = async (folder, baseline) =>
  changedFiles(baseline, await folder.snapshot(baseline)).map(({ path }) => path)

describe.each([
  ['small', {}],
  ['large', PADDING],
])('a %s repository', (size, padding) => {
  const project = (files = {}, ...options) => repository({ ...padding, 'a.js': 'one\n', ...files }, ...options)

  test.each(['sha1', 'sha256'])('with %s ids, only content counts', async (format) => {
    const folder = project({ '.gitignore': '*.tmp\n' }, `--object-format=${format}`)
    const baseline = await folder.snapshot()
    expect(baseline).toMatchObject({ git: true, head: folder.git('rev-parse', 'HEAD') })
    const edited = await folder.write({ 'a.js': 'two\n', 'new.js': '' }).fingerprint()
    expect(edited).not.toBe(baseline.fingerprint)
    for (const step of [
      () => folder.write({ 'x.tmp': '' }),
      () => utimesSync(folder.path('a.js'), 5, 5),
      () => {
        folder.git('stash', '-u')
        folder.git('stash', 'pop')
      },
      () => folder.git('add', '-N', '.'),
      () => folder.git('add', '-A'),
      () => folder.commit(),
      () => folder.git('pack-refs', '--all'),
    ]) {
      step()
      expect([await folder.fingerprint(), await folder.fingerprint(baseline)]).toEqual([edited, edited])
    }
    expect((await folder.snapshot()).head).toBe(folder.git('rev-parse', 'HEAD'))
    folder.write({ 'a.js': 'one\n' }).remove('new.js')
    expect(await folder.fingerprint(baseline)).toBe(baseline.fingerprint)
  })

  test("a runner's settings count even where git ignores them", async () => {
    const folder = project({ '.gitignore': '*.ini\nconftest.py\n' })
    const baseline = await folder.snapshot()
    expect(
      await changed(folder.write({ 'pytest.ini': '', 'other.ini': '', 'tests/conftest.py': '' }), baseline),
    ).toEqual(['pytest.ini', 'tests/conftest.py'])
  })

  test.each(['--assume-unchanged', '--skip-worktree'])('%s hides no edit or deletion', async (flag) => {
    const folder = project()
    const baseline = await folder.snapshot()
    folder.git('update-index', flag, 'a.js')
    expect(await changed(folder, baseline)).toEqual([])
    expect(await changed(folder.write({ 'a.js': 'two\n' }), baseline)).toEqual(['a.js'])
    folder.remove('a.js')
    expect(hashOf(await folder.snapshot(), 'a.js')).toBeUndefined()
  })

  test('an edit of the same size with its time restored shows, whatever git is told to trust', async () => {
    const folder = project()
    utimesSync(folder.path('a.js'), 1000, 1000)
    folder.commit()
    const settings = {
      trustctime: 'false',
      checkStat: 'minimal',
      ignoreStat: 'true',
      untrackedCache: 'true',
      worktree: scratch({ 'a.js': 'one\n' }).root,
    }
    for (const [key, value] of Object.entries(settings)) folder.git('config', `core.${key}`, value)
    // Git compares change times in whole seconds, and a snapshot remembers only files older than two.
    await setTimeout(size === 'large' ? 1100 : 2100)
    const baseline = await folder.snapshot()
    utimesSync(folder.write({ 'a.js': 'two\n' }).path('a.js'), 1000, 1000)
    expect(await changed(folder, baseline)).toEqual(['a.js'])
  })

  test('executable bits and link targets count, and pipes are not opened', async () => {
    const folder = project({ b: '' })
    symlinkSync('a.js', folder.path('link'))
    folder.commit().git('config', 'core.fileMode', 'false')
    const baseline = await folder.snapshot()
    chmodSync(folder.path('a.js'), 0o755)
    for (const name of ['link', 'b']) folder.remove(name)
    symlinkSync('nowhere', folder.path('link'))
    execFileSync('mkfifo', [folder.path('b'), folder.path('pipe')])
    expect(await changed(folder, baseline)).toEqual(['a.js', 'b', 'link'])
  })

  test('a file in conflict counts as it is on disk', async () => {
    const folder = project()
    folder.git('checkout', '-b', 'side')
    folder.write({ 'a.js': 'side\n' }).commit().git('checkout', 'main')
    const baseline = await folder.write({ 'a.js': 'main\n' }).commit().snapshot()
    expect(() => folder.git('merge', 'side')).toThrow()
    expect(await changed(folder, baseline)).toEqual(['a.js'])
    expect(await folder.write({ 'a.js': 'main\n' }).fingerprint()).toBe(baseline.fingerprint)
  })

  test('submodules and nested repositories count by content', async () => {
    const folder = project({ 'sub.txt': '', sub0: '', 'was-file': '' })
    folder.git('submodule', 'add', project({ '.gitignore': '*.tmp' }).root, 'sub')
    folder.commit().write({ 'inner/x.js': '' })
    const [sub, inner] = [folderAt(folder.path('sub')), folderAt(folder.path('inner')).init()]
    const baseline = await folder.snapshot()
    expect([isInGit(baseline, 'a.js'), isInGit(baseline, 'sub/a.js')]).toEqual([true, false])
    sub.write({ 'a.js': 'two\n', 'new.js': '', 'x.tmp': '' })
    inner.write({ 'x.js': '2' })
    expect(await changed(folder, baseline)).toEqual(['inner/x.js', 'sub/a.js', 'sub/new.js'])
    const edited = await folder.fingerprint()
    for (const each of [sub, inner, folder]) each.commit()
    expect(await folder.fingerprint()).toBe(edited)
    folder.remove('was-file')
    folderAt(folder.write({ 'was-file/y.js': '' }).path('was-file')).init()
    expect(pathsIn(await folder.snapshot())).toContain('was-file/y.js')
  })

  test('odd names survive', async () => {
    const names = ['-n', 'a b', 'line\nbreak', 'quo"te\\', 'tab\tH 1', 'ünï/文件.js']
    const folder = project(Object.fromEntries(names.map((name) => [name, '1'])))
    const baseline = await folder.snapshot()
    folder.write(Object.fromEntries(names.map((name) => [name, '2'])))
    expect(await changed(folder, baseline)).toEqual(names)
    expect(hashOf(baseline, 'ünï/文件.js')).toBe(folder.git('rev-parse', 'HEAD:a b'))
    if (process.platform !== 'linux') return
    const notUtf8 = Buffer.concat([Buffer.from(folder.path('x')), Buffer.from([0xff])])
    writeFileSync(notUtf8, '1')
    const before = await folder.fingerprint()
    writeFileSync(notUtf8, '2')
    expect(await folder.fingerprint()).not.toBe(before)
  })

  test('what the baseline held stays in, whatever is ignored later', async () => {
    const folder = project().write({ 'loose.js': '1' })
    const baseline = await folder.snapshot()
    folder.write({ '.git/info/exclude': '*.js' }).git('rm', '--cached', 'a.js')
    expect(await changed(folder, baseline)).toEqual([])
    expect(await changed(folder.write({ 'a.js': '2', 'loose.js': '2' }), baseline)).toEqual(['a.js', 'loose.js'])
  })

  test('converted line ends do not make touching or committing a change', async () => {
    const folder = project({ '.gitattributes': '*.txt text eol=crlf', 'x.txt': 'a\r\n', 'y.txt': 'b\r\n' })
    const baseline = await folder.snapshot()
    utimesSync(folder.path('y.txt'), 5, 5)
    expect(await changed(folder.write({ 'x.txt': 'c\r\n' }), baseline)).toEqual(['x.txt'])
    const edited = await folder.fingerprint(baseline)
    expect(await folder.commit().fingerprint(baseline)).toBe(edited)
  })

  test('a subfolder covers its whole repository', async () => {
    const folder = project({ 'packages/app/x.js': '', 'packages/lib/y.js': '' })
    const app = folderAt(folder.path('packages/app'))
    const baseline = await app.snapshot()
    expect(pathsIn(baseline)).toEqual(['../../a.js', 'x.js', '../lib/y.js'])
    folder.write({ 'packages/lib/y.js': '2', 'packages/app/z.js': '' })
    const now = await app.snapshot(baseline)
    expect(changedFiles(baseline, now)).toStrictEqual([
      {
        path: '../lib/y.js',
        before: hashOf(baseline, '../lib/y.js'),
        after: folder.git('hash-object', 'packages/lib/y.js'),
        tracked: true,
      },
      { path: 'z.js', after: hashOf(now, 'x.js'), tracked: false },
    ])
  })
})

const ARTEFACTS = [
  'junit.xml',
  'report.xml',
  'reports/junit.xml',
  '.coverage',
  'coverage/lcov.info',
  'coverage/src/x.ts.html',
  'coverage/sorter.js',
  'coverage/tmp/coverage-1.json',
  'node_modules/x/index.js',
  'src/__pycache__/x.pyc',
  '.pytest_cache/v/cache',
  'crate/target/debug/x',
  'crate/junit.xml',
  '.venv/pyvenv.cfg',
  '.venv/lib/x.py',
  'build-debug/CMakeCache.txt',
  'test-results/.last-run.json',
]
const SOURCES = [
  'build/config.js',
  'coverage/tool.py',
  'crate/Cargo.toml',
  'crate/src/target/mod.rs',
  'env/settings.py',
  'src/build/x.ts',
  'src/coverage/page.html',
  'src/coverage/x.ts',
  'src/dist/x.ts',
  'src/junit.ts',
  'target/x.c',
  'test/fixtures/junit.xml',
  'test/fixtures/x.log',
]
const empty = (paths) => Object.fromEntries(paths.map((path) => [path, '']))

test('artefacts stay out and sources in: without git, after git init, and once committed', async () => {
  const folder = scratch(empty([...ARTEFACTS, ...SOURCES]))
  const walked = await folder.snapshot()
  const unborn = await folder.init().snapshot()
  expect([walked.git, unborn.git, unborn.head]).toEqual([false, true, undefined])
  expect([pathsIn(walked), pathsIn(unborn)]).toEqual([SOURCES, SOURCES])
  folder.commit()
  expect([await changed(folder, walked), await changed(folder, unborn)]).toEqual([[], []])
  // What was tracked when a task began is the project's own.
  const tracked = await folder.snapshot()
  expect(await changed(folder.write({ 'junit.xml': '2' }), tracked)).toEqual(['junit.xml'])
})

test('git init during a task changes nothing', async () => {
  const folder = scratch({ 'a.js': '' })
  const baseline = await folder.snapshot()
  const before = await folder.write({ '.gitignore': '.env', '.env': '', 'dist/a.js': '' }).snapshot(baseline)
  expect(pathsIn(before)).toEqual(['.env', '.gitignore', 'a.js'])
  expect(await folder.init('--object-format=sha256').fingerprint(baseline)).toBe(before.fingerprint)
  expect(await folder.commit().snapshot(baseline)).toMatchObject({ fingerprint: before.fingerprint, git: true })
})

test('a folder that its repository ignores, or tracks nothing in, is a folder without git', async () => {
  const folder = repository({ '.gitignore': 'ignored/' }).write({
    'ignored/a.js': '',
    'ignored/b.js': '',
    'loose/a.js': '',
  })
  folder.git('add', '-f', 'ignored/a.js')
  for (const [name, paths] of [
    ['ignored', ['a.js', 'b.js']],
    ['loose', ['a.js']],
  ]) {
    const snapshot = await folderAt(folder.path(name)).snapshot()
    expect([snapshot.git, pathsIn(snapshot)]).toEqual([false, paths])
  }
})

test('an excluded folder stays out, even when tracked, unless it holds the workspace', async () => {
  const folder = repository({ 'a.js': '', 'home/old': '', 'home2/x': '' }).write({ 'home/new': '' })
  expect(
    pathsIn(await folder.snapshot(undefined, { exclude: [folder.path('home'), folder.root, folder.path('..')] })),
  ).toEqual(['a.js', 'home2/x'])
})

test('old text comes from git', async () => {
  const folder = repository({ 'a.js': 'één\n', 'b.js': '' }).write({ 'c.js': 'loose' })
  const snapshot = await folder.snapshot()
  const paths = ['c.js', 'a.js', 'b.js']
  expect(paths.map((path) => isInGit(snapshot, path))).toEqual([false, true, true])
  const ids = paths.map((path) => hashOf(snapshot, path))
  expect([...(await readBlobs(folder.root, programs, [...ids, 'HEAD:a.js']))]).toEqual([
    [ids[1], 'één\n'],
    [ids[2], ''],
  ])
  expect((await readBlobs(scratch().root, programs, ids)).size).toBe(0)
})

test('a small repository takes one process, and none is needed', async () => {
  const folder = repository({ 'a.js': '' })
  const counting = countingPrograms()
  const { fingerprint } = await folder.snapshot(undefined, { programs: counting })
  expect(counting.started).toHaveLength(1)
  expect(
    await folder.snapshot(undefined, { programs: { exec: () => Promise.reject(new Error('ENOENT')) } }),
  ).toMatchObject({ fingerprint, git: false })
})

test('trouble is a problem that names its cause', async () => {
  const folder = repository({ 'a.js': '' })
  const problem = async (root, signal?) => (await takeSnapshot(root, { programs, signal })).problem
  expect(await problem(folder.path('gone'))).toMatch('does not exist')
  expect(await problem(folder.root, AbortSignal.abort())).toMatch('cancelled')
  truncateSync(folder.write({ 'huge.bin': '' }).path('huge.bin'), 2 ** 31)
  expect(await problem(folder.root)).toMatch(/1024 MiB.*huge\.bin/)
  expect(await problem(folder.write({ '.git/index': 'damaged' }).root)).toMatch('index')
})
