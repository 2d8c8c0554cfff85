import { expect, it } from 'vitest'
import { resolveCheck } from '../../src/checks/resolve.ts'
import { filesOf, manifest, root } from './project.ts'

function resolve(command, tree) {
  const { definitions, runners, kind } = resolveCheck(command, root, filesOf(tree))
  return { runners, kind, definitions: definitions.map(({ file, name }) => `${file} ${name}`) }
}

it('follows hooks and nested scripts, and leaves other scripts out', () => {
  expect(
    resolve(
      'npm test',
      manifest({ pretest: 'tsc', test: 'run-s test:*', 'test:unit': 'cross-env CI=1 vitest run', start: 'node .' }),
    ),
  ).toEqual({
    runners: ['tsc', 'vitest'],
    kind: 'tests',
    definitions: ['pretest', 'test', 'test:unit'].map((name) => `package.json script "${name}"`),
  })
})

it('follows workspaces', () => {
  const tree = {
    ...manifest({ test: 'npm test --workspaces' }, { workspaces: ['packages/*'] }),
    'packages/a/package.json': '{"scripts":{"test":"jest"}}',
  }
  expect(resolve('npm test', tree)).toMatchObject({
    runners: ['jest'],
    definitions: ['package.json script "test"', 'packages/a/package.json script "test"'],
  })
})

it('takes a test driver for a definition, but no test and no program under test', () => {
  const tree = { 'scripts/run-tests.js': '', 'run_tests.py': 'assert 1', 'cli.js': '' }
  expect(resolve('node scripts/run-tests.js && python3 run_tests.py && node cli.js', tree).definitions).toEqual([
    'scripts/run-tests.js the script',
  ])
})

it('follows a Make target to its prerequisites and variables', () => {
  const Makefile =
    'PKGS = $(DIRS)\r\nDIRS := ./...\r\nOTHER = 1\r\ntest: vet\r\n\tgo test $(PKGS)\r\nvet:\r\n\tgo vet ./...\r\n'
  expect(resolve('make test', { Makefile })).toEqual({
    runners: ['go test'],
    kind: 'tests',
    definitions: ['target "test"', 'variable PKGS', 'variable DIRS', 'target "vet"'].map((name) => `Makefile ${name}`),
  })
})

it.each([
  ['just test', { justfile: 'test *args:\n  cargo test {{args}}\n' }, 'cargo test'],
  ['mise run test', { 'mise.toml': '[tasks.test]\nrun = "go test ./..."\n' }, 'go test'],
  ['./check.sh', { 'check.sh': '#!/bin/bash\nset -eu\ncd "$(dirname "$0")"\nexec pytest "$@"\n' }, 'pytest'],
  ['bundle exec rspec', {}, 'rspec'],
])('resolves %s', (command, tree, runner) => {
  expect(resolve(command, tree).runners).toEqual([runner])
})

it('survives a script that calls itself, and a broken manifest', () => {
  expect(resolve('npm test', manifest({ test: 'npm test' }))).toMatchObject({
    kind: 'other',
    definitions: ['package.json script "test"'],
  })
  expect(resolve('npm test', manifest({ test: 'npm test; npm test; npm test' })).definitions).toEqual([
    'package.json script "test"',
  ])
  expect(resolve('npm test', { 'package.json': '{' })).toEqual({ runners: [], kind: 'other', definitions: [] })
})

it.each([
  ['vitest run', true, false, ['src/a.test.ts', 'web/b.test.ts']],
  ['vitest run web', true, false, ['web/b.test.ts']],
  ['eslint . && jest web', false, false, ['web/b.test.ts']],
  ['tsc && jest web', false, true, ['web/b.test.ts']],
  ['jest web --coverageThreshold={}', false, false, ['web/b.test.ts']],
  ['jest && ava', false, false, undefined],
  ['ava', true, false, undefined],
])('tells what %s asks besides tests, and which files it runs', (test, onlyTests, builds, files) => {
  const tree = { ...manifest({ test }), 'src/a.test.ts': '', 'web/b.test.ts': '' }
  const resolved = resolveCheck('npm test', root, filesOf(tree))
  expect({ ...resolved, files: resolved.testFiles() }).toMatchObject({ onlyTests, builds, files })
})
