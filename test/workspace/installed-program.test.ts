import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { withInstalledProgram } from '../../src/workspace/installed-program.ts'
import { scratch } from '../support/scratch.mjs'

test('on Windows a program comes from a full path on PATH, never from the working folder', () => {
  const [installed, empty] = [scratch(), scratch()]
  writeFileSync(join(installed, 'git.exe'), '')
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  vi.stubEnv('PATH', ['.', empty, `"${installed}"`].join(delimiter))
  onTestFinished(() => {
    platform.mockRestore()
    vi.unstubAllEnvs()
  })
  expect(withInstalledProgram(['git', '--version'])).toEqual([join(installed, 'git.exe'), '--version'])
  expect(() => withInstalledProgram(['go', 'version'])).toThrow('go.exe is not on the PATH')
})
