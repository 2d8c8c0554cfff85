export interface DetectedCheck {
  command: string
  description: string
}

export interface Folder {
  /** Every file below it. */
  files: readonly string[]
  /** The files directly in it. */
  names: readonly string[]
  /** The files directly in the folders above it, nearest first, as `../name`. */
  above: readonly string[]
  /** Empty where there is no such file. */
  read(path: string): Promise<string>
}

interface Ecosystem {
  language: string
  manifest: RegExp
  /** Recognises the tests in a Make recipe. */
  runner: RegExp
  /** May throw for a broken manifest. */
  detect(folder: Folder): Promise<string | undefined>
}

const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.ini|requirements.*\.txt|Pipfile)$/
const GRADLE_MANIFEST = /^(build|settings)\.gradle(\.kts)?$/
const DOTNET_MANIFEST = /\.(slnx?|[cf]sproj|vbproj)$/
const JAVASCRIPT_RUNNER = /\b(npm|pnpm|yarn|bun) +(run +)?t(est)?\b|\b(jest|vitest|mocha|ava)\b|\bnode\b.* --test\b/
const JVM_TEST = /(^|\/)src\/\w*[tT]est\//
const LOCKFILES: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
}
/** How many files are opened to see whether a language has tests. */
const SAMPLED_FILES = 50

/** Of two for one language, the first that finds a command counts. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  { language: 'JavaScript', manifest: /^package\.json$/, runner: JAVASCRIPT_RUNNER, detect: javascript },
  { language: 'Rust', manifest: /^Cargo\.toml$/, runner: /\bcargo\b.* (test|nextest)\b/, detect: rust },
  {
    language: 'Go',
    manifest: /^go\.mod$/,
    runner: /\bgo +test\b|\bgotestsum\b/,
    detect: async (folder) =>
      has(folder, /_test\.go$/) && /^\s*module\b/m.test(await folder.read('go.mod')) ? 'go test ./...' : undefined,
  },
  {
    language: 'Python',
    manifest: PYTHON_MANIFEST,
    runner: /\b(py\.?test|unittest|tox|nox)\b|manage\.py +test\b/,
    detect: python,
  },
  { language: 'JVM', manifest: /^pom\.xml$/, runner: /\bmvnw?\b/, detect: maven },
  { language: 'JVM', manifest: GRADLE_MANIFEST, runner: /\bgradlew?\b/, detect: gradle },
  { language: '.NET', manifest: DOTNET_MANIFEST, runner: /\bdotnet +test\b/, detect: dotnet },
  { language: 'Ruby', manifest: /^(Gemfile|\.rspec)$/, runner: /\brspec\b/, detect: ruby },
  {
    language: 'PHP',
    manifest: /^(composer\.json|phpunit(\.dist)?\.xml(\.dist)?)$/,
    runner: /\bphpunit\b|\bcomposer +(run +)?test\b/,
    detect: php,
  },
]

const has = (folder: Folder, pattern: RegExp): boolean => folder.files.some((path) => pattern.test(path))
const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)
const nearest = (folder: Folder, name: string): string | undefined =>
  [...folder.names, ...folder.above].find((path) => nameOf(path) === name)
const readToml = async (text: string): Promise<Record<string, unknown>> =>
  text === '' ? {} : (await import('smol-toml')).parse(text)

function wrapper(folder: Folder, name: string): string | undefined {
  const path = nearest(folder, name)
  return path === name ? `./${name}` : path
}

async function anyHolds(folder: Folder, paths: readonly string[], pattern: RegExp): Promise<boolean> {
  for (const path of paths.slice(0, SAMPLED_FILES)) if (pattern.test(await folder.read(path))) return true
  return false
}

async function javascript(folder: Folder): Promise<string | undefined> {
  if (!folder.names.includes('package.json')) return undefined
  const script = (JSON.parse(await folder.read('package.json')) as { scripts?: { test?: unknown } }).scripts?.test
  const manager = await packageManager(folder)
  if (typeof script !== 'string' || isPlaceholder(script)) {
    return manager === 'bun' && has(folder, /[._](test|spec)\.[cm]?[jt]sx?$/) ? 'bun test' : undefined
  }
  // `bun test` is Bun's own runner, not the script.
  return manager === 'bun' ? 'bun run test' : `${manager} test`
}

const isPlaceholder = (script: string): boolean =>
  script.split(/&&|;/).every((part) => /^(echo\b[^|]*|exit( +\d+)?|true|:)?$/.test(part.trim()))

/** The nearest folder that names one decides; there, `packageManager` comes before a lockfile. */
async function packageManager(folder: Folder): Promise<string> {
  const levels = Map.groupBy([...folder.names, ...folder.above], (path) => path.slice(0, path.lastIndexOf('/') + 1))
  for (const [level, paths] of levels) {
    const manifest = paths.includes(`${level}package.json`) ? await folder.read(`${level}package.json`) : ''
    const manager =
      /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)\b/.exec(manifest)?.[1] ??
      Object.entries(LOCKFILES).find(([name]) => paths.includes(level + name))?.[1]
    if (manager) return manager
  }
  return 'npm'
}

async function rust(folder: Folder): Promise<string | undefined> {
  if (!folder.names.includes('Cargo.toml')) return undefined
  const manifest = await readToml(await folder.read('Cargo.toml'))
  if (!manifest.package && !manifest.workspace) return undefined
  // Tests live inside the source files, so a crate too large to look through is taken to have some.
  const sources = folder.files.filter((path) => path.endsWith('.rs'))
  const hasTests =
    sources.length > SAMPLED_FILES ||
    has(folder, /(^|\/)tests\/.+\.rs$/) ||
    (await anyHolds(folder, sources, /#\[[^\]\n]*test|\/\/[/!] *```/))
  return hasTests ? 'cargo test' : undefined
}

async function python(folder: Folder): Promise<string | undefined> {
  const tests = folder.files.filter((path) => /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/.test(path))
  const manifests = folder.names.filter((name) => PYTHON_MANIFEST.test(name))
  if (tests.length === 0 && !(await anyHolds(folder, manifests, /^\s*python_files\s*=/m))) return undefined
  // A stray script in another language's project is no test suite.
  if (manifests.length === 0 && !(await anyHolds(folder, tests, /^\s*((async +)?def test|class \w+\(.*TestCase)/m)))
    return undefined
  const pyproject = folder.names.includes('pyproject.toml') ? await folder.read('pyproject.toml') : ''
  await readToml(pyproject)

  const tool = nearest(folder, 'uv.lock')
    ? 'uv run '
    : nearest(folder, 'poetry.lock') || /^\[tool\.poetry[\].]/m.test(pyproject)
      ? 'poetry run '
      : ''
  const namesPytest =
    has(folder, /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/) || (await anyHolds(folder, manifests, /pytest/))
  if (namesPytest || (await anyHolds(folder, tests, /^(import pytest|from pytest|(async +)?def test|class Test\w*:)/m)))
    return `${tool}pytest`
  if (folder.names.includes('manage.py')) return `${tool}python manage.py test`
  const discovery = (await anyHolds(folder, tests, /\bunittest\b/)) ? unittestArguments(folder, tests) : undefined
  if (discovery === undefined) return `${tool}pytest`
  return `${tool}${tool || process.platform === 'win32' ? 'python' : 'python3'} -m unittest${discovery}`
}

/** Unittest finds only `test*.py`, and enters only packages. Undefined where no one command would find every test. */
function unittestArguments(folder: Folder, tests: string[]): string | undefined {
  const files = new Set(folder.files)
  const foundFrom = (start: string): boolean =>
    tests.every((path) => {
      const folders = path.slice(start.length).split('/').slice(0, -1)
      return (
        path.startsWith(start) &&
        nameOf(path).startsWith('test') &&
        folders.every((_, depth) => files.has(`${start}${folders.slice(0, depth + 1).join('/')}/__init__.py`))
      )
    })
  if (foundFrom('')) return ''
  const start = ['tests', 'test'].find((name) => foundFrom(`${name}/`))
  return start && ` discover -s ${start}`
}

async function maven(folder: Folder): Promise<string | undefined> {
  if (!has(folder, JVM_TEST) || !/<\/project\s*>/.test(await folder.read('pom.xml'))) return undefined
  return `${wrapper(folder, 'mvnw') ?? 'mvn'} test`
}

async function gradle(folder: Folder): Promise<string | undefined> {
  if (!has(folder, JVM_TEST) || !folder.names.some((name) => GRADLE_MANIFEST.test(name))) return undefined
  return `${wrapper(folder, 'gradlew') ?? 'gradle'} test`
}

async function dotnet(folder: Folder): Promise<string | undefined> {
  const manifests = folder.names.filter((name) => DOTNET_MANIFEST.test(name))
  if (manifests.length === 0) return undefined
  const projects = folder.files.filter((path) => /\.([cf]s|vb)proj$/.test(path))
  const hasTests =
    projects.some((path) => /tests?\.\w+$/i.test(path)) ||
    (await anyHolds(folder, projects, /Microsoft\.NET\.Test\.Sdk|IsTestProject|xunit|nunit|mstest/i))
  if (!hasTests) return undefined
  // Given several files to choose from, dotnet refuses to.
  const solution = manifests.length > 1 ? manifests.find((name) => /^\w[\w.-]*\.slnx?$/.test(name)) : undefined
  return solution ? `dotnet test ${solution}` : 'dotnet test'
}

async function ruby(folder: Folder): Promise<string | undefined> {
  if (!has(folder, /^spec\/.*_spec\.rb$/)) return undefined
  return folder.names.includes('Gemfile') ? 'bundle exec rspec' : 'rspec'
}

async function php(folder: Folder): Promise<string | undefined> {
  if (!folder.names.some((name) => /^phpunit(\.dist)?\.xml(\.dist)?$/.test(name)) || !has(folder, /Test\.php$/))
    return undefined
  return folder.names.includes('composer.json') ? 'vendor/bin/phpunit' : 'phpunit'
}
