// Paths are relative and use `/`.
import { baseName } from '../domain/paths.ts'

const VENDORED = /(?:^|\/)(?:node_modules|site-packages|\.venv|\.git)\//
const DATA = /(?:^|\/)(?:_*fixtures?_*|testdata|__snapshots__|__mocks__)\//
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|e2e|testing|[\w.]+[.](?:Unit|Integration)?Tests?)\//i
const JS = /\.[cm]?[jt]sx?$/
const JS_TEST = /(?:^|[/._-])(?:test|spec)\.\w+$|(?:^|\/)test-[^/]*$|(?:^|\/)(?:test|__tests__)\//
const NAMED_TEST = new RegExp(
  [
    String.raw`(?:^|/)test[^/]*\.py$|_test\.(?:py|go)$`,
    String.raw`(?:^|/)tests/(?:[^/]+|[^/]+/main)\.rs$`,
    String.raw`_(?:spec|test)\.rb$|(?:^|/)(?:test_|spec_(?!helper))[^/]*\.rb$`,
    String.raw`Test\.php$`,
    String.raw`(?:Tests?|TestCase|IT|Spec)\.(?:java|kt|cs)$|(?:^|/)Test[^/]*\.(?:java|kt|cs)$`,
    String.raw`(?:[_.-](?:unit)?tests?|Tests?|(?:^|/)test[^/]*)\.(?:c|cc|cpp|cxx)$`,
  ].join('|'),
)
/** Languages whose runners find tests by annotation or import, whatever the file's name. */
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rb|php|java|kt|cs|c|cc|cpp|cxx)$/
const CONFIG = new RegExp(
  `^(?:${[
    String.raw`package\.json|\.npmrc|bunfig\.toml|\.mocharc(?:\.\w+)?|mocha\.opts|node\.config\.json`,
    String.raw`(?:vite|vitest|jest|ava|playwright|eslint)(?:\.[\w-]+)?\.config(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json)|vitest\.(?:workspace|projects)\.\w+`,
    String.raw`pnpm-workspace\.yaml|tsconfig(?:\.[\w-]+)?\.json|\.eslintrc(?:\.\w+)?|\.eslintignore`,
    String.raw`\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|\.?ruff\.toml|\.?mypy\.ini`,
    String.raw`Cargo\.toml|go\.work|go\.mod|CMakeLists\.txt|CTestCustom\.cmake|CMakePresets\.json|\.rspec(?:-local)?|phpunit(?:\.dist)?\.xml(?:\.dist)?`,
    String.raw`pom\.xml|maven\.config|junit-platform\.properties|(?:build|settings)\.gradle(?:\.kts)?|.+\.(?:runsettings|csproj)`,
  ].join('|')})$`,
)
const CONFIG_PATH =
  /(?:^|\/)(?:\.cargo\/config(?:\.toml)?|\.config\/nextest\.toml|rakelib\/[^/]+\.rake)$|^tasks\/[^/]+\.rake$/

/** A file that some runner collects by its default conventions. */
export function isTestFile(path: string): boolean {
  return (
    (JS.test(path) ? JS_TEST.test(path) && !/\.d\.[cm]?ts$/.test(path) : NAMED_TEST.test(path)) && !VENDORED.test(path)
  )
}

/** Tests, and the fixtures, snapshots and helpers that serve only them. */
export function isTestSupport(path: string): boolean {
  return (
    isTestFile(path) ||
    TEST_FOLDER.test(path) ||
    DATA.test(path) ||
    /\.snap$|(?:^|\/)(?:conftest\.py|tests?\.rs|(?:vitest|jest)\.setup\.\w+|setupTests\.\w+)$|_tests?\.rs$/.test(path)
  )
}

export function isRunnerConfig(path: string): boolean {
  return CONFIG.test(baseName(path)) || CONFIG_PATH.test(path)
}

/** A file that `describeFile` can say something about. */
export function bearsOnTests(path: string): boolean {
  if (VENDORED.test(path)) return false
  if (DATA.test(path)) return isTestFile(path) && (!JS.test(path) || /[._-](?:test|spec)\.\w+$/.test(path))
  return path.endsWith('.rs') || isTestFile(path) || isRunnerConfig(path) || (SOURCE.test(path) && isTestSupport(path))
}

export const isTestedCode = (path: string): boolean =>
  !VENDORED.test(path) && !isTestSupport(path) && !isRunnerConfig(path)
