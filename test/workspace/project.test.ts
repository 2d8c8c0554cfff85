import { expect, test } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { identifyProject } from '../../src/workspace/project.ts'
import { normaliseRemote } from '../../src/workspace/remote.ts'
import { countingPrograms, folderAt, repository, scratch } from './scratch.ts'

test.each([
  'git@h.test:o/r.git',
  'https://u:pw@h.test/o/r/',
  'ssh://git@H.test:2222/o/r.git',
  'h.test:/o/r',
  'git://h.test/o/r.git/',
  'git+ssh://git@h.test/o/r',
  'https://u:p@w@h.test/o/r',
  'https://u:p/w@h.test/o/r',
  'https://u:pw/@h.test/o/r',
  'https://h.test/o/r.git?token=pw',
  'u:pw@h.test:o/r',
  'hg::https://h.test/o/r',
  'https://h.test/scm/o/r.git',
  ' https://h.test:443//o/r\r\n',
])('%j is h.test/o/r', (url) => expect(normaliseRemote(url)).toBe('h.test/o/r'))

test('well-known hosts agree across their address forms', () => {
  expect(normaliseRemote('ssh://git@ssh.github.com:443/Own/Repo.git')).toBe(
    normaliseRemote('https://github.com/own/repo'),
  )
  expect(normaliseRemote('git@ssh.dev.azure.com:v3/org/p/r')).toBe(
    normaliseRemote('https://org@dev.azure.com/org/p/_git/r'),
  )
  expect(normaliseRemote('https://h.test/@scope/r')).toBe('h.test/@scope/r')
})

test.each(['/srv/r.git', '../r', 'r', 'C:\\code\\r', 'file:///srv/r', 'a/b:c', ''])('%j is local', (url) =>
  expect(normaliseRemote(url)).toBeUndefined(),
)

test('unrelated folders of one name are two projects; a worktree, a subfolder and a local clone are not', async () => {
  const home = scratch({ 'a/api/src/x': '', 'b/api/x': '' })
  const first = folderAt(home.path('a/api')).init().commit()
  folderAt(home.path('b/api')).init()
  first.git('worktree', 'add', home.path('tree'))
  const programs = countingPrograms()
  const identify = (path) => identifyProject(home.path(path), programs)
  expect(await identify('a/api/src')).toEqual({ key: first.root, name: 'api', root: first.root })
  expect(await identify('tree/src')).toEqual({ key: first.root, name: 'api', root: home.path('tree') })
  expect((await identify('b/api')).key).toBe(home.path('b/api'))
  expect(await identify('b')).toEqual({ key: home.path('b'), name: 'b', root: home.path('b') })
  expect(programs.started).toEqual([])
  home.git('clone', 'a/api', 'copy')
  expect((await identify('copy')).key).toBe(first.root)
})

test.each(['git@h.test:o/r.git', 'https://u:pw@h.test/o/r/', 'short:o/r'])(
  'origin %s names the project, in one process',
  async (url) => {
    const project = repository()
    project.git('config', 'url.https://u:pw@h.test/.insteadOf', 'short:')
    project.git('remote', 'add', 'fork', 'git@h.test:me/r.git')
    project.git('remote', 'add', 'origin', url)
    const programs = countingPrograms()
    expect(await identifyProject(project.root, programs)).toEqual({
      key: 'h.test/o/r',
      remote: 'h.test/o/r',
      name: 'r',
      root: project.root,
    })
    expect(programs.started).toHaveLength(1)
  },
)

test('without a git program the path is the key', async () => {
  const project = repository()
  project.git('remote', 'add', 'origin', 'git@h.test:o/r.git')
  const programs = { ...childPrograms, exec: () => Promise.reject(new Error('ENOENT')) }
  expect((await identifyProject(project.root, programs)).key).toBe(project.root)
})
