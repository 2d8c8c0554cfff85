import { chmodSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { detectChecks } from '../../src/workspace/detect.ts'
import { scratch } from './scratch.ts'

const npm = (script = 'node --test', more = {}) => ({
  'package.json': JSON.stringify({ scripts: { test: script }, ...more }, null, 2),
})
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))
const cargo = { 'Cargo.toml': '[package]\nname = "x"\n', 'src/lib.rs': '#[test]\nfn a() {}\n' }
const go = { 'go.mod': 'module x\n', 'x_test.go': '' }
const pytest = { 'pyproject.toml': '[project]\nname = "x"\n', 'tests/test_a.py': 'def test_a(): pass\n' }
const unittest = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n'
const maven = { 'pom.xml': '<project>\n</project>\n', 'src/test/java/ATest.java': '' }
const gradle = { 'settings.gradle.kts': '', 'app/build.gradle.kts': '', 'app/src/test/kotlin/A.kt': '' }

const PROGRAMS = ['npm', 'pnpm', 'yarn', 'bun', 'python', 'python3', 'pytest', 'uv', 'poetry', 'bundle']
const django = {
  'setup.cfg': '',
  'tests/runtests.py': 'import django\n',
  ...npm('grunt test'),
  'js_tests/a.test.js': '',
  ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`tests/app${n}/tests.py`, unittest])),
}

function withPrograms(folder, names) {
  for (const name of names) chmodSync(folder.write({ [name]: '' }).path(name), 0o755)
  return folder
}

/** `installed` are on `PATH`, or in the project where they have a folder. */
async function detect(files, installed = PROGRAMS) {
  const { bare = [], own = [] } = Object.groupBy(installed, (name) => (name.includes('/') ? 'own' : 'bare'))
  vi.stubEnv('PATH', withPrograms(scratch(), bare).root)
  return detectChecks(withPrograms(scratch(files), own).root, Object.keys(files))
}
const commandsOf = (checks) => checks.map(({ command }) => command)
afterEach(() => vi.unstubAllEnvs())

const cmakeIn = (build, cache = 'CMAKE_BUILD_TYPE:STRING=\n') => ({
  'CMakeLists.txt': '',
  [`${build}/CMakeCache.txt`]: cache,
  [`${build}/CTestTestfile.cmake`]: 'subdirs("tests")\n',
})

const CASES = [
  ["a project's own driver", django, ['python tests/runtests.py']],
  ['a driver without an extension', { ...pytest, 'bin/test': '#!/usr/bin/env python\nx.test()' }, ['python bin/test']],
  ['a driver around pytest', { ...pytest, 'runtests.py': 'import django\nimport pytest' }, ['pytest']],
  ['a shell script', { 'scripts/test.sh': '#!/bin/sh\n./t/all\n' }, ['bash scripts/test.sh']],
  ['CMake that nobody has configured', { 'CMakeLists.txt': '' }, []],
  ['a CMake build folder', cmakeIn('build'), ['cmake --build build && ctest --test-dir build']],
  ['a CMake build folder without tests', { ...cmakeIn('build'), 'build/CTestTestfile.cmake': '# none\n' }, []],
  [
    "a preset's build folder with several configurations",
    cmakeIn('out/build/x64', 'CMAKE_CONFIGURATION_TYPES:STRING=Debug;Release\r\n'),
    ['cmake --build out/build/x64 --config Debug && ctest --test-dir out/build/x64 -C Debug'],
  ],
  ['a script that lints', npm('eslint . && npx tsc --noEmit'), []],
  ['a script that lints and tests', npm('eslint . && node test.js'), ['npm test']],
  [
    'tests beside a script that starts linters',
    npm('', { scripts: { test: 'run-s lint:*', 'lint:a': 'xo', 'lint:b': 'npm run c', c: 'tsc', unit: 'ava' } }),
    ['npm run unit'],
  ],
  ['a target that lints', { Makefile: 'test: lint\nlint:\n\t@flake8 .\n' }, []],
  [
    'a workspace without a script of its own',
    { 'package.json': '{}', 'pnpm-workspace.yaml': '', ...within('packages/a', npm()) },
    ['pnpm -r test'],
  ],
  [
    'a crate with members',
    { ...cargo, ...within('crates/a', cargo), 'Cargo.toml': '[package]\n[workspace]\n' },
    ['cargo test --workspace'],
  ],
  ['nothing', { 'README.md': '' }, []],
  ['npm', npm(), ['npm test']],
  ['the placeholder', npm('echo "Error: no test specified" && exit 1'), []],
  ['pnpm', { ...npm(), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  ['packageManager', { ...npm('jest', { packageManager: 'yarn@4.0.0' }), 'package-lock.json': '' }, ['yarn test']],
  ['a script under bun', { ...npm('vitest'), 'bun.lock': '' }, ['bun run test']],
  ['bun without a script', { 'package.json': '{}', 'bun.lock': '', 'a.test.ts': '' }, ['bun test']],
  [
    'broken manifests',
    {
      ...cargo,
      ...pytest,
      ...go,
      ...maven,
      'package.json': '{',
      'Cargo.toml': '[',
      'pyproject.toml': '[',
      'go.mod': '',
      'pom.xml': '<',
    },
    [],
  ],
  ['a manifest that is null', { 'package.json': 'null' }, []],
  [
    'several languages',
    { ...npm(), ...cargo, ...go, ...pytest },
    ['npm test', 'cargo test', 'go test ./...', 'pytest'],
  ],
  [
    'languages without tests',
    { ...cargo, 'src/lib.rs': '', 'go.mod': 'module x', 'pyproject.toml': '', 'pom.xml': '<project></project>' },
    [],
  ],
  [
    'Python that is only a sample',
    { ...npm(), 'test/fixtures/app/test_a.py': 'def test_a(): pass', 'scripts/load_test.py': 'print(1)' },
    ['npm test'],
  ],
  ['uv', { ...pytest, 'uv.lock': '' }, ['uv run pytest']],
  ['poetry', { ...pytest, 'poetry.lock': '' }, ['poetry run pytest']],
  ['pytest without a manifest', { 'test_a.py': 'def test_a(): pass' }, ['pytest']],
  ['unittest', { 'test_a.py': unittest }, ['python3 -m unittest']],
  ['unittest outside a package', { 'tests/test_a.py': unittest }, ['python3 -m unittest discover -s tests']],
  ['Django', { 'manage.py': '', 'app/tests.py': 'class A(TestCase): pass' }, ['python manage.py test']],
  ['Maven', maven, ['mvn test']],
  ['mvnw', { ...maven, mvnw: '' }, ['./mvnw test']],
  ['gradlew', { ...gradle, gradlew: '' }, ['./gradlew test']],
  ['.NET', { 'A.sln': '', 'T/T.csproj': '<PackageReference Include="xunit" />' }, ['dotnet test']],
  [
    'rspec and phpunit',
    { Gemfile: '', 'spec/a_spec.rb': '', 'composer.json': '{}', 'phpunit.xml': '', 'tests/ATest.php': '' },
    ['bundle exec rspec', 'vendor/bin/phpunit'],
  ],
  [
    'Rake',
    { Gemfile: '', Rakefile: 'Rake::TestTask.new do |t|\nend', 'test/test_a.rb': '' },
    ['bundle exec rake test'],
  ],
  ['Rake, by hand', { Rakefile: 'task test: %w[unit slow]', 'test/a_test.rb': '' }, ['rake test']],
  ['Rake without that task', { Rakefile: 'Rake::TestTask.new("test:unit")\ntask :test_all', 'test/a_test.rb': '' }, []],
  ['Rails', { Rakefile: '', 'bin/rails': '', 'test/models/a_test.rb': '' }, ['bin/rails test']],
  ['Rails without tests', { Rakefile: '', 'bin/rails': '', 'test/test_helper.rb': '', 'app/ab_test.rb': '' }, []],
  ['Make', { Makefile: '.PHONY: test\nall:\n\tcc a.c\ntest: all\n\t./a.out\n' }, ['make test']],
  ['Make without tests', { Makefile: '.PHONY: test\ntest := 1\ncheck:\n\truff check .\ntests:\n\t@echo none\n' }, []],
  [
    'Make around a detected command',
    { ...go, Makefile: 'GO ?= go\ntest: unit\nunit:\n\t$(GO) \\\n\ttest ./...\n' },
    ['go test ./...'],
  ],
  ['a script around Make', { ...npm('make test'), Makefile: 'test:\n\t./run\n' }, ['npm test']],
  ['Make beside another language', { ...npm(), Makefile: 'test:\n\t./c-tests\n' }, ['npm test', 'make test']],
  [
    'first-level folders',
    { ...within('web app', npm()), ...within('backend', pytest), ...within('examples', go) },
    ['cd backend && pytest', "cd 'web app' && npm test"],
  ],
  [
    "Make around a subfolder's command",
    { ...within('ui', npm()), Makefile: 'test:\n\tcd ui && npm test\n' },
    ['cd ui && npm test'],
  ],
  [
    'requirements beside the tests',
    { 'tests/requirements.txt': '', 'tests/test_a.py': 'def test_a(): pass' },
    ['pytest'],
  ],
  [
    'another language below the root',
    { ...go, ...within('ui', npm()), ...within('tool', go) },
    ['go test ./...', 'cd ui && npm test'],
  ],
]

test.each(CASES)('%s', async (_, files, commands) => {
  for (const save of [(text) => text, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    const saved = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]))
    expect(commandsOf(await detect(saved))).toEqual(commands)
  }
})

test.each([
  [['pytest'], { ...pytest, 'uv.lock': '' }, ['pytest']],
  [['python3'], { ...pytest, 'poetry.lock': '' }, ['python3 -m pytest']],
  [['pytest', '.venv/bin/python', '.venv/bin/pytest'], { ...pytest, 'uv.lock': '' }, ['.venv/bin/python -m pytest']],
  [['python3'], { 'requirements.txt': 'pytest', 'test_a.py': unittest }, ['python3 -m unittest']],
  [['python3'], django, ['python3 tests/runtests.py']],
  [['python', 'npm', 'node_modules/.bin/grunt'], django, ['npm test', 'python tests/runtests.py']],
  [['npm'], { ...npm(), 'pnpm-lock.yaml': '' }, ['npm test']],
])('with only %j installed, case %#', async (installed, files, commands) => {
  expect(commandsOf(await detect(files, installed))).toEqual(commands)
})

test('a check says what it covers', async () => {
  const checks = await detect({ ...npm('jest && cargo test'), ...within('api', go), Makefile: 'test:\n\t./run\n' })
  expect(checks.map(({ covers }) => covers)).toEqual([
    { languages: ['javascript', 'rust'], folder: '' },
    { folder: '' },
    { languages: ['go'], folder: 'api' },
  ])
})

test('a package of a monorepo takes the package manager from the top, and no check from its siblings', async () => {
  const folder = scratch({ ...within('packages/a', npm()), ...within('packages/b', go), 'pnpm-lock.yaml': '' })
  vi.stubEnv('PATH', withPrograms(scratch(), PROGRAMS).root)
  expect(
    await detectChecks(folder.path('packages/a'), [
      'package.json',
      '../b/go.mod',
      '../b/x_test.go',
      '../../pnpm-lock.yaml',
    ]),
  ).toEqual([{ command: 'pnpm test', covers: { languages: ['javascript'], folder: '' } }])
})
