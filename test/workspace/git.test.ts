import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { git } from '../../src/workspace/git.ts'
import { hashOf, readBlobs, takeSnapshot } from '../../src/workspace/snapshot.ts'
import { folderAt, PADDING, repository, scratch } from './scratch.ts'

afterEach(() => vi.unstubAllEnvs())

test('no configured program runs, in a submodule either, and nothing under .git is written', async () => {
  const marker = scratch().path('ran')
  const files = {
    ...PADDING,
    'a.js': '1',
    'b.js': '1',
    '.gitattributes': 'a.js filter=one diff=one\nb.js filter=Two.x\n',
  }
  const project = repository(files)
  project.git('submodule', 'add', repository(files).root, 'sub')
  project.commit()
  for (const folder of [folderAt(project.path('sub')), project]) {
    for (const key of [
      'core.fsmonitor',
      'core.pager',
      'filter.one.clean',
      'filter.Two.x.process',
      'diff.one.textconv',
      'diff.external',
    ]) {
      folder.git('config', key, `touch '${marker}'; false`)
    }
    folder.git('config', 'filter.one.required', 'true')
    for (const name of ['a.js', 'b.js']) utimesSync(folder.path(name), 1, 1)
  }
  const state = () =>
    readdirSync(project.path('.git'), { recursive: true }).map((path) => [
      path,
      statSync(project.path(`.git/${path}`)).mtimeMs,
    ])
  const before = state()

  expect(hashOf(await project.snapshot(), 'sub/a.js')).toBeDefined()
  expect(existsSync(marker)).toBe(false)
  expect(state()).toEqual(before)
  // The set-up does bite a plain git.
  expect(() => project.git('status')).toThrow()
  expect(existsSync(marker)).toBe(true)
})

test.each([
  ['the settings', []],
  ['a file that the settings take in', ['--file', '.git/more']],
])('a filter that is added to %s between two snapshots does not run', async (_where, file) => {
  const marker = scratch().path('ran')
  const project = repository({ ...PADDING, 'a.js': '1', '.gitattributes': 'a.js filter=one\n' })
  if (file.length > 0) project.git('config', 'include.path', 'more')
  utimesSync(project.path('a.js'), 1, 1)
  await project.snapshot()
  project.git('config', ...file, 'filter.one.clean', `touch '${marker}'; cat`)
  await project.snapshot()
  expect(existsSync(marker)).toBe(false)
  project.git('status')
  expect(existsSync(marker)).toBe(true)
})

test('a later snapshot starts git twice, and finds the head among packed refs', async () => {
  const project = repository(PADDING)
  project.git('branch', `old/${project.git('branch', '--show-current')}`)
  project.write({ a: '1' }).commit().git('pack-refs', '--all')
  await project.snapshot()
  const exec = vi.fn(childPrograms.exec)
  const { head } = await takeSnapshot(project.root, { programs: { ...childPrograms, exec } })
  expect(head).toBe(project.git('rev-parse', 'HEAD'))
  expect(exec).toHaveBeenCalledTimes(2)
})

test('a filter whose name cannot be overridden is refused', async () => {
  const project = repository({ a: '1' })
  project.git('config', 'filter.a=b.clean', 'cat')
  await expect(git(childPrograms, ['ls-files', '-m'], { cwd: project.root })).rejects.toMatchObject({
    code: 'policy-denied',
  })
})

test('a partial clone fetches nothing, and still gives the blobs that it has', async () => {
  const marker = scratch().path('ran')
  const origin = repository({ a: 'old' }).write({ a: 'new' }).commit()
  origin.git('config', 'uploadpack.allowFilter', 'true')
  const clone = scratch()
  clone.git('clone', '--filter=blob:none', `file://${origin.root}`, '.')
  clone.git('config', 'remote.origin.uploadpack', `touch '${marker}'; false`)
  const [missing, present] = [origin.git('rev-parse', 'HEAD~:a'), origin.git('rev-parse', 'HEAD:a')]
  expect(await readBlobs(clone.root, childPrograms, [missing, present])).toEqual(new Map([[present, 'new']]))
  expect(existsSync(marker)).toBe(false)
})

test('inherited variables do not redirect git', async () => {
  const [project, other] = [repository({ mine: '' }), repository({ theirs: '' })]
  vi.stubEnv('GIT_DIR', other.path('.git'))
  vi.stubEnv('GIT_INDEX_FILE', other.path('.git/index'))
  expect((await git(childPrograms, ['ls-files'], { cwd: project.root })).toString()).toBe('mine\n')
})

test('a git that hangs is ended', async () => {
  const project = repository()
  execFileSync('mkfifo', [project.path('pipe')])
  project.git('config', 'include.path', project.path('pipe'))
  await expect(git(childPrograms, ['ls-files'], { cwd: project.root, timeoutMs: 200 })).rejects.toMatchObject({
    code: 'verification-timeout',
  })
})
