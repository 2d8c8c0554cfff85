import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { confinePath } from '../../src/workspace/paths.ts'
import { scratch } from './scratch.ts'

function workspace() {
  const folder = scratch({ 'root/src/a.js': '', 'root-two/deep/secret': '' })
  const links = {
    alias: 'root',
    'root/in': 'src',
    'root/out': '../root-two/deep',
    'root/soon': 'src/new',
    'root/dangling': '../nowhere',
    'root/chain': 'dangling',
    'root/loop': 'loop',
  }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, folder.path(path))
  return folder
}

test.each([
  ['src/a.js', 'src/a.js'],
  ['.', '.'],
  ['new/deep/x', 'new/deep/x'],
  ['in/a.js', 'src/a.js'],
  ['soon', 'src/new'],
  ['..x', '..x'],
  ['../root/src', 'src'],
])('%s is inside', async (path, real) => {
  const folder = workspace()
  expect(await confinePath(folder.path('alias'), path)).toBe(folder.path(`root/${real}`))
  expect(await confinePath(folder.path('root'), folder.path(`alias/${real}`))).toBe(folder.path(`root/${real}`))
})

test.each([
  '..',
  '../root-two',
  '/',
  'out/secret',
  'out/new/x',
  'out/../x',
  'dangling',
  'dangling/x',
  'chain',
  'loop',
  'new/../../x',
  'new/../out/secret',
])('%s is refused', async (path) => {
  await expect(confinePath(workspace().path('root'), path)).rejects.toMatchObject({ code: 'policy-denied' })
})
