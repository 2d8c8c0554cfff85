import { expect, test } from 'vitest'
import { buildsNeededBy, hasSucceeded } from '../../src/checks/runs/builds.ts'
import { assess, manifest, nodeProject, nodeSummary, plan, root, testRuns } from './project.ts'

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

test.each([
  ['make test 2>&1 | tail -5', './suite\ndone\n', 'pass'],
  [`cd ${root} && make test 2>&1 | tail -1`, 'done\n', 'pass'],
  ['make test 2>&1 | tail -5', './suite\nmake: *** [Makefile:2: test] Error 1\n', 'not pass'],
  ['make test 2>&1 | tail -5', 'bash: line 1: make: command not found\n', 'not pass'],
  ['make test 2>&1 | tail -5', "make: 'test' is up to date.\n", 'not pass'],
  ['make test 2>&1 | tail -0', '', 'not pass'],
  ['make test 2>&1 | head -2', './suite\ndone\n', 'not pass'],
  ['make test 2>/dev/null | tail -5', './suite\ndone\n', 'not pass'],
  ['make -j4 test 2>&1 | tail -1', 'done\n', 'not pass'],
  ['(make test; echo done) 2>&1 | tail -1', 'done\n', 'not pass'],
  ['timeout 5 make test 2>&1 | tail -5', './suite\n', 'not pass'],
])('a test program that prints no summary, in %s with %j: %s', (command, stdout, expected) => {
  const tree = { Makefile: 'test:\n\t./suite\n' }
  const { outcome } = assess(command, { stdout }, { check: 'make test', tree })
  expect(outcome === 'pass' ? 'pass' : 'not pass').toBe(expected)
})

test.each([
  ['node --test && node lint.js', true],
  ['node --test; node lint.js', false],
])('the other tests of a red run in %s have passed: %s', (script, trustworthy) => {
  const stdout = `✖ b (1ms)\n✔ a (1ms)\n${nodeSummary(1, 1)}`
  const tree = { ...nodeProject, ...manifest({ test: script }) }
  expect(testRuns('npm test', { stdout, exitCode: 1 }, tree)).toMatchObject([{ outcome: 'fail', trustworthy }])
})

test.each([
  ['stopped after the first package', nodeSummary(1, 1), false],
  ['reached both', nodeSummary(1, 1) + nodeSummary(2), true],
])('the counts of a red monorepo that %s are those of the whole check: %s', (_, stdout, complete) => {
  const member = manifest({ test: 'node --test' })['package.json']
  const tree = {
    ...manifest({ test: 'pnpm -r test' }),
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/p/package.json': member,
    'packages/q/package.json': member,
  }
  expect(assess('pnpm test', { stdout, exitCode: 1 }, { check: 'pnpm test', tree })).toMatchObject({ complete })
})
