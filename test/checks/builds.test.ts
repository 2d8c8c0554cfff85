import { expect, test } from 'vitest'
import { planLine } from '../../src/checks/line.ts'
import { buildsNeededBy, hasSucceeded } from '../../src/checks/runs/builds.ts'
import { projectFiles } from '../../src/workspace/project-files.ts'
import { scratch } from '../support/scratch.mjs'

const root = scratch()
const plan = (command) => planLine({ command, dialect: 'bash', root, workdir: root, checks: [], files: projectFiles() })

test.each([
  ['cmake --build build', 'ctest --test-dir build', {}, true],
  ['cmake --build build -j 4', 'cd build && ctest', {}, true],
  ['cd build && make -j$(nproc) 2>&1 | tail -5', 'ctest --test-dir=build', {}, true],
  ['ninja -C build', 'cd build && ctest', {}, true],
  ['cmake --build build', 'cd build && ctest', { exitCode: 2 }, false],
  ['cmake --build build 2>&1 | tail -5', 'cd build && ctest', { stdout: 'gmake: *** [all] Error 2\n' }, false],
  ['cmake --build build 2>&1 | head -5', 'cd build && ctest', {}, false],
  ['cmake --build build --target docs', 'cd build && ctest', {}, false],
  ['make -C build clean', 'cd build && ctest', {}, false],
  ['make -n -C build', 'cd build && ctest', {}, false],
  ['cmake --build debug', 'cd build && ctest', {}, false],
])('%s builds for %s, given %j: %s', (build, tests, output, expected) => {
  const ended = { stdout: '[100%] Built target a\n', stderr: '', exitCode: 0, ...output }
  const made = plan(build).builds.filter((each) => hasSucceeded(each, ended))
  const [needed] = buildsNeededBy('ctest', plan(tests).tests[0].execution, [])
  expect(made.some(({ name }) => name === needed)).toBe(expected)
})
