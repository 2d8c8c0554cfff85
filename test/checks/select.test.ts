import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { commandForFiles, commandForPackages, commandForTests } from '../../src/checks/select.ts'
import { filesOf, manifest, root, testRuns } from './project.ts'
import { cargo, django, go, gradle, maven, monorepo, python, sympy, vitest } from './trees.ts'

const projectOf = (tree) => ({ root, files: filesOf(tree) })
const scripted = (scripts) => ({ ...vitest, ...manifest(scripts) })

it.each([
  ['pytest', python, 'tests/test_a.py', 'pytest tests/test_a.py'],
  ['uv run pytest -q tests', python, 'tests/test_a.py', 'uv run pytest -q tests/test_a.py'],
  [
    'python -m unittest discover -s tests',
    { ...python, 'tests/test_c.py': '' },
    'tests/test_a.py',
    'python -m unittest tests.test_a',
  ],
  ['python tests/runtests.py', django, 'tests/forms/tests.py', 'python tests/runtests.py forms.tests --parallel 1'],
  [
    'cd tests && ./runtests.py',
    django,
    'tests/queries/tests.py',
    'cd tests && ./runtests.py queries.tests --parallel 1',
  ],
  ['bin/test', sympy, 'sympy/sets/tests/test_sets.py', 'bin/test sympy/sets/tests/test_sets.py'],
  ['npm test', vitest, 'src/tax.test.ts', 'npm test -- src/tax.test.ts'],
  ['pnpm test', vitest, 'src/tax.test.ts', 'pnpm test src/tax.test.ts'],
  ['npm test', scripted({ test: 'jest src && eslint .' }), 'src/tax.test.ts', 'npx jest src/tax.test.ts'],
  ['npm test', scripted({ test: 'tsc && jest src' }), 'src/tax.test.ts', 'npm test'],
  [
    'make test',
    { ...python, Makefile: '.PHONY: test\ntest:\n\tpytest tests' },
    'tests/test_a.py',
    'pytest tests/test_a.py',
  ],
  ['pnpm -r test', monorepo, 'packages/b/b.test.js', 'cd packages/b && pnpm run test'],
  [
    'turbo test',
    { ...monorepo, 'turbo.json': '{"dependsOn": ["^build"]}' },
    'packages/b/b.test.js',
    'npx turbo run test --filter=@shop/b --force',
  ],
  ['make dist && pnpm -r test', monorepo, 'packages/b/b.test.js', 'make dist && pnpm -r test'],
  ['go test -race ./...', go, 'a/b/b_test.go', 'go test -race ./a/b'],
  [
    'cargo test --workspace -- --nocapture',
    cargo,
    'crates/cart/tests/test_api.rs',
    'cargo test -p cart --test test_api -- --nocapture',
  ],
  [
    'mvn -B test',
    maven,
    'b/src/test/java/shop/TaxTest.java',
    'mvn -B test -Dtest=TaxTest -Dsurefire.failIfNoSpecifiedTests=false',
  ],
  ['./gradlew test', gradle, 'b/src/test/java/shop/TaxTest.java', './gradlew :b:test --tests TaxTest'],
  ['./own-runner', python, 'tests/test_a.py', undefined],
  ['go test ./...', go, 'a/slow_test.go', undefined],
])('narrows %s to a file', (launcher, tree, file, command) => {
  expect(commandForFiles(launcher, [file], projectOf(tree))).toBe(command)
})

it.each([
  ['pytest', python, 'tests/test_a.py', 'tests/test_a.py::T::test_x[a b]', "pytest 'tests/test_a.py::T::test_x[a b]'"],
  [
    'tests/runtests.py',
    django,
    'tests/forms/tests.py',
    'tests/forms/tests.py::T::test_x',
    'tests/runtests.py forms.tests.T.test_x --parallel 1',
  ],
  ['go test ./...', go, 'a/a_test.go', 'example.com/shop/a.TestX/sub', "go test -run '^(TestX)$' ./a"],
  ['npm test', vitest, 'src/tax.test.ts', 'src/tax.test.ts > adds', 'npm test -- src/tax.test.ts'],
  ['pytest', python, undefined, 'test_x', undefined],
])('narrows %s to a test', (launcher, tree, file, id, command) => {
  expect(commandForTests(launcher, [{ id, file, status: 'failed' }], projectOf(tree))).toBe(command)
})

it.each([
  [
    'npm test -ws',
    monorepo,
    ['packages/a', 'packages/b'],
    '(cd packages/a && npm run test) && (cd packages/b && npm run test)',
  ],
  ['cargo test', cargo, ['crates/tax'], 'cargo test -p tax'],
  ['go test ./...', go, ['a/b'], 'go test ./a/b'],
  ['mvn test', maven, ['b'], 'mvn test -pl b -am'],
])('narrows %s to packages', (launcher, tree, folders, command) => {
  expect(commandForPackages(launcher, folders, projectOf(tree))).toBe(command)
})

it('gives a line that runs the files, whatever their names hold', () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab -$;\'"`&(é#'), minLength: 1, maxLength: 6 })
  const runner = fc.constantFrom(['pytest', '/test_x.py'], ['npm test', '/x.test.js'], ['npx jest', '/x.test.js'])
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 3 }), runner, (folders, [launcher, ending]) => {
      const files = folders.map((folder) => folder + ending)
      const tree = { ...vitest, ...python, ...Object.fromEntries(files.map((file) => [file, ''])) }
      const runs = testRuns(commandForFiles(launcher, files, projectOf(tree)), {}, tree)
      expect(runs).toHaveLength(1)
      expect(runs[0].selection.files).toEqual(expect.arrayContaining(files))
      expect(runs[0].selection.whole).toBe(false)
    }),
    { seed: 3, numRuns: 100 },
  )
})
