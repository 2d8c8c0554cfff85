import { expect, test } from 'vitest'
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

const CASES = [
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
    const folder = scratch(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)])))
    expect((await detectChecks(folder.root, Object.keys(files))).map(({ command }) => command)).toEqual(commands)
  }
})

test('a package of a monorepo takes the package manager from the top, and no check from its siblings', async () => {
  const folder = scratch({ ...within('packages/a', npm()), ...within('packages/b', go), 'pnpm-lock.yaml': '' })
  expect(
    await detectChecks(folder.path('packages/a'), [
      'package.json',
      '../b/go.mod',
      '../b/x_test.go',
      '../../pnpm-lock.yaml',
    ]),
  ).toEqual([{ command: 'pnpm test', description: 'The JavaScript tests pass' }])
})
