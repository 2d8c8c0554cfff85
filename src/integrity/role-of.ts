// What a file is to a change, by its path alone. Paths are relative and use `/`.
import { baseName } from '../domain/paths.ts'
import { isRunnerConfig } from './roles.ts'

export type Role = 'test' | 'test-support' | 'settings' | 'prose' | 'source'

/** One name for the languages that share their test runners: the extensions of its files, and the names of its settings. */
const LANGUAGES = {
  javascript: {
    extensions: 'js jsx mjs cjs ts tsx mts cts vue svelte astro coffee',
    settings:
      /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|(deno|turbo|nx|lerna|biome)\.jsonc?|[jt]sconfig.*\.json|\.(npm|babel|swc|mocha|nvm|yarn)rc.*|(babel|webpack|rollup|tsup|karma|next|nuxt|svelte)\.conf(ig)?\.\w+)$/,
  },
  python: {
    extensions: 'py pyi pyx pxd',
    settings:
      /^(pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|manage\.py|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|.*(requirements|constraints).*\.(txt|in)|MANIFEST\.in|environment\.ya?ml)$/,
  },
  go: { extensions: 'go', settings: /^go\.(mod|sum|work|work\.sum)$/ },
  rust: { extensions: 'rs', settings: /^(Cargo\.(toml|lock)|rust-toolchain(\.toml)?)$/ },
  c: {
    extensions: 'c h cc cpp cxx hh hpp hxx',
    settings: /^(CMakeLists\.txt|CMakePresets\.json|.+\.cmake|meson\.build|configure\.ac|conanfile\.txt|vcpkg\.json)$/,
  },
  jvm: {
    extensions: 'java kt scala groovy',
    settings:
      /^(pom\.xml|.+\.gradle(\.kts)?|gradle(-wrapper)?\.properties|.+\.versions\.toml|build\.sbt|gradlew|mvnw)$/,
  },
  dotnet: { extensions: 'cs fs vb razor cshtml', settings: /\.(slnx?|[cf]sproj|vbproj|props|targets|runsettings)$/ },
  ruby: { extensions: 'rb rake', settings: /^(Gemfile(\.lock)?|Rakefile|\.rspec|.+\.gemspec)$/ },
  php: { extensions: 'php', settings: /^(composer\.(json|lock)|phpunit.*\.xml(\.dist)?)$/ },
} as const

export type Language = keyof typeof LANGUAGES

const LANGUAGE_NAMES = Object.keys(LANGUAGES) as Language[]
const BY_EXTENSION = new Map(
  LANGUAGE_NAMES.flatMap((name) =>
    LANGUAGES[name].extensions.split(' ').map((extension) => [extension, name] as const),
  ),
)
const LANGUAGE_SETTINGS = new RegExp(LANGUAGE_NAMES.map((name) => LANGUAGES[name].settings.source).join('|'))
const OTHER_SETTINGS = /^((GNUm|[Mm])akefile|[Jj]ustfile|Dockerfile|(docker-)?compose\.ya?ml|mise\.toml|\..+)$/
const SETTINGS_PATH = /^\.(github|circleci|cargo|config|mvn|vscode)\/|(^|\/)requirements\/[^/]+\.(txt|in)$/
/** What starts or prepares every test of a project. */
const DRIVER = /^conftest\.py$|^(tests?\/)?run_?tests\.\w+$|^bin\/(doc)?test$/

const INSTALLED = /(^|\/)(node_modules|site-packages|\.venv|\.git)\//
const TEST_DATA = /(^|\/)(_+fixtures?_+|test[_-]?data|__snapshots__|__mocks__)\/|\.(snap|ambr|golden)$/
/** Code in these may be tests, as `testcases/test_login.py` is. Go's tools pass over a folder that starts with `_`. */
const MOSTLY_TEST_DATA = /(^|\/)(_tests?|_test[_-]?data|_fixtures?|test[_-]?(cases|files|fixtures|resources))\//
const TEST_FOLDER =
  /(^|\/)(tests|__tests__|e2e|[\w.]+\.(Unit|Integration)?Tests?|src\/(test|\w+Test|testFixtures))\/|^(test|testing|specs?|Tests?)\//
/** Below the top, Python projects give these names to the test tools that they ship, as in `django/test`. */
const NESTED_TEST_FOLDER = /\/(test|specs?)\/(?!.*\.(py|go|rs)$)/
const SUPPORT_NAME = /^(conftest\.py|(vitest|jest)\.setup\.\w+|setupTests\.\w+)$/
const FIXTURES = /(^|\/)fixtures?\/(?!tests?(_\w+)?\.py$)/
const HELPER =
  /(^|\/)_?(test[-_]?)?(helpers?|support|utils?|common|setup|shared|mocks?|stubs?|env)(\/|\.\w+$)|(^|\/)lib\/(?!.*\.rs$)|\.d\.[cm]?ts$/

/** Names that make a file a test wherever it lies. */
const TEST_NAME: Record<Language, RegExp> = {
  javascript: /[._-](test|spec)(-d)?\.\w+$|\.(cy|tst)\.\w+$/,
  python: /^(test_.*|.*_test|tests)\.py$/,
  go: /_test\.go$/,
  rust: /^tests?\.rs$|_tests?\.rs$/,
  c: /([_.-](unit)?tests?|Tests?|^test_.*)\.(c|cc|cpp|cxx)$/,
  jvm: /(Tests?|IT)\.\w+$/,
  dotnet: /Tests?\.\w+$/,
  ruby: /_(spec|test)\.rb$/,
  php: /Test\.php$/,
}
/** Names that do so only in a test folder. */
const TEST_NAME_IN_FOLDER: Partial<Record<Language, RegExp>> = {
  javascript: /\.[cm]?[jt]sx?$/,
  python: /^(unit)?test(?!ing|utils?|cases?\.|models|app).*\.py$|_tests\.py$/,
  rust: /^(?!mod\.rs$)/,
  c: /\.(c|cc|cpp|cxx)$/,
  jvm: /^Test(?!Util|Helper|Base)|(TestCase|Spec|Suite)\.\w+$/,
  ruby: /^(test|spec)_(?!helper)/,
}

const TEXT = String.raw`\.(md|markdown|rst|txt|adoc|rdoc)`
const DOCUMENTS =
  'README|CHANGELOG|CHANGES|HISTORY|NEWS|RELEASE[-_]?NOTES|(UN)?LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CONTRIBUTING|CODE_OF_CONDUCT|SECURITY'
const DOCUMENT_IN_CAPITALS = new RegExp(`^(${DOCUMENTS})([-_][A-Z0-9.-]+)?$|^(${DOCUMENTS})([-_.][\\w.-]+)?${TEXT}$`)
const DOCUMENT_IN_ANY_CASE = new RegExp(`^(${DOCUMENTS})(${TEXT})$|(^|/)(readme|changelog)([-_.][\\w-]+)?${TEXT}$`, 'i')
const DOCS = new RegExp(`(^|/)(docs?|documentation)/.*(${TEXT}|\\.mdx)$`, 'i')
/** One file for each entry, as Changesets and Towncrier keep them. */
const CHANGELOG_ENTRY = new RegExp(
  `^(\\.changeset|changelog(\\.d)?|changes|newsfragments)/[^/]+${TEXT}$|^(docs?|changelog(\\.d)?|changes|news)/(.*/)?\\d+\\.[a-z_]{4,}$`,
)
/** A folder of texts that the program reads, unless it is a package of that name. */
const HOLDS_TEXTS = /(^|(?<!packages|crates|libs|apps)\/)(templates?|prompts?)\//
const SHIPPED = /(^|\/)(src|lib|app|templates?|prompts?|skills?)\//

const codeLanguageOf = (name: string): Language | undefined =>
  name.includes('.') ? BY_EXTENSION.get(name.slice(name.lastIndexOf('.') + 1)) : undefined

/** The language of a file of code, a manifest or a lockfile. Undefined for data, templates and text, which any language may read. */
export function languageOf(path: string): Language | undefined {
  const name = baseName(path)
  const language = codeLanguageOf(name)
  if (language || !LANGUAGE_SETTINGS.test(name)) return language
  return LANGUAGE_NAMES.find((each) => LANGUAGES[each].settings.test(name))
}

const inTestFolder = (path: string): boolean =>
  (TEST_FOLDER.test(path) || NESTED_TEST_FOLDER.test(path)) && !path.includes('src/main/')

function isSettings(path: string, name: string): boolean {
  if (LANGUAGE_SETTINGS.test(name) || OTHER_SETTINGS.test(name) || SETTINGS_PATH.test(path)) return true
  return DRIVER.test(path) || (name !== 'conftest.py' && isRunnerConfig(path))
}

function isProse(path: string, name: string): boolean {
  if (DOCUMENT_IN_CAPITALS.test(name) || DOCUMENT_IN_ANY_CASE.test(path)) return !HOLDS_TEXTS.test(path)
  return (DOCS.test(path) && !SHIPPED.test(path)) || CHANGELOG_ENTRY.test(path)
}

function isTest(path: string, name: string, amongTests: boolean): boolean {
  const language = codeLanguageOf(name)
  if (!language || path.includes('src/main/')) return false
  if (TEST_NAME[language].test(name) || /^test\.(py|[cm]?[jt]s)$/.test(path)) return true
  return amongTests && TEST_NAME_IN_FOLDER[language]?.test(name) === true && !HELPER.test(belowTestFolder(path))
}

const belowTestFolder = (path: string): string => path.replace(/^(.*\/)?(tests?|__tests__|specs?)\//, '')

/** `prose` is only a candidate: `inertProse` says whether anything reads the file. */
export function roleOf(path: string): Role {
  const name = baseName(path)
  if (INSTALLED.test(path)) return 'source'
  const amongTests = inTestFolder(path)
  if (TEST_DATA.test(path) || (amongTests && FIXTURES.test(path))) return 'test-support'
  if (isSettings(path, name)) return 'settings'
  if (MOSTLY_TEST_DATA.test(path) && !codeLanguageOf(name)) return 'test-support'
  if (SUPPORT_NAME.test(name)) return 'test-support'
  if (isTest(path, name, amongTests)) return 'test'
  if (amongTests) return /^(tests?|specs?)\/README[^/]*$/.test(path) ? 'prose' : 'test-support'
  return !codeLanguageOf(name) && isProse(path, name) ? 'prose' : 'source'
}

const testFolderOf = (path: string): string => path.slice(0, path.length - belowTestFolder(path).length)

const mayBeUnmarked = (path: string): boolean => /\.([cm]?[jt]sx?|c|cc|cpp|cxx)$/.test(path)

function isMarked(path: string): boolean {
  const name = baseName(path)
  return TEST_NAME.javascript.test(name) || TEST_NAME.c.test(name) || name.startsWith('test')
}

/** For a file with the role `test`: nothing in its name says so. */
export const isTestByFolderOnly = (path: string): boolean => mayBeUnmarked(path) && !isMarked(path)

/**
 * `roleOf`, with what a project's other files tell. Where most files of a test folder are marked as tests, as in
 * `a.test.ts` or `test_a.c`, the unmarked ones beside them are helpers.
 */
export function rolesAmong(files: Iterable<string>): (path: string) => Role {
  const byName = new Map(Array.from(files, (path) => [path, roleOf(path)]))
  const markedLead = new Map<string, number>()
  for (const [path, role] of byName) {
    if (role !== 'test' || !mayBeUnmarked(path)) continue
    const folder = testFolderOf(path)
    // One marked file among many is an exception; one among few is the convention.
    markedLead.set(folder, (markedLead.get(folder) ?? 0) + (isMarked(path) ? 3 : -1))
  }
  return (path) => {
    const role = byName.get(path) ?? roleOf(path)
    if (role !== 'test' || !isTestByFolderOnly(path)) return role
    return (markedLead.get(testFolderOf(path)) ?? 0) > 0 ? 'test-support' : 'test'
  }
}
