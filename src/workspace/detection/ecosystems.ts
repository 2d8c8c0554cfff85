import { hasTask } from '../../checks/tasks/rakefile.ts'
import type { Language } from '../../integrity/role-of.ts'
import { anyHolds, type Folder, has, nearest, readToml, SAMPLED_FILES } from './folder.ts'
import { javascript } from './javascript.ts'
import { python, PYTHON_MANIFEST } from './python.ts'

interface Ecosystem {
  language: Language
  manifest: RegExp
  /** Recognises the tests in a script or a Make recipe. */
  runner: RegExp
  /** May throw for a broken manifest. */
  detect(folder: Folder): string | undefined | Promise<string | undefined>
}

const GRADLE_MANIFEST = /^(build|settings)\.gradle(\.kts)?$/
const DOTNET_MANIFEST = /\.(slnx?|[cf]sproj|vbproj)$/
const JAVASCRIPT_RUNNER = /\b(npm|pnpm|yarn|bun) +(run +)?t(est)?\b|\b(jest|vitest|mocha|ava)\b|\bnode\b.* --test\b/
const JVM_TEST = /(^|\/)src\/\w*[tT]est\//

/** Of two for one language, the first that finds a command counts. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  { language: 'javascript', manifest: /^package\.json$/, runner: JAVASCRIPT_RUNNER, detect: javascript },
  { language: 'rust', manifest: /^Cargo\.toml$/, runner: /\bcargo\b.* (test|nextest)\b/, detect: rust },
  {
    language: 'go',
    manifest: /^go\.mod$/,
    runner: /\bgo +test\b|\bgotestsum\b/,
    detect: (folder) =>
      has(folder, /_test\.go$/) && /^\s*module\b/m.test(folder.read('go.mod')) ? 'go test ./...' : undefined,
  },
  {
    language: 'python',
    manifest: PYTHON_MANIFEST,
    runner: /\b(py\.?test|unittest|tox|nox)\b|manage\.py +test\b|\brun_?tests\.py\b|\bbin\/test\b/,
    detect: python,
  },
  { language: 'jvm', manifest: /^pom\.xml$/, runner: /\bmvnw?\b/, detect: maven },
  { language: 'jvm', manifest: GRADLE_MANIFEST, runner: /\bgradlew?\b/, detect: gradle },
  { language: 'dotnet', manifest: DOTNET_MANIFEST, runner: /\bdotnet +test\b/, detect: dotnet },
  { language: 'ruby', manifest: /^(Gemfile|\.rspec)$/, runner: /\brspec\b/, detect: rspec },
  { language: 'ruby', manifest: /^Rakefile$/, runner: /\b(rake|rails) +test\b/, detect: minitest },
  {
    language: 'php',
    manifest: /^(composer\.json|phpunit(\.dist)?\.xml(\.dist)?)$/,
    runner: /\bphpunit\b|\bcomposer +(run +)?test\b/,
    detect: php,
  },
]

function wrapper(folder: Folder, name: string): string | undefined {
  const path = nearest(folder, name)
  return path === name ? `./${name}` : path
}

async function rust(folder: Folder): Promise<string | undefined> {
  if (!folder.names.includes('Cargo.toml')) return undefined
  const manifest = await readToml(folder.read('Cargo.toml'))
  if (!manifest.package && !manifest.workspace) return undefined
  // Tests live inside the source files, so a crate too large to look through is taken to have some.
  const sources = folder.files.filter((path) => path.endsWith('.rs'))
  const hasTests =
    sources.length > SAMPLED_FILES ||
    has(folder, /(^|\/)tests\/.+\.rs$/) ||
    anyHolds(folder, sources, /#\[[^\]\n]*test|\/\/[/!] *```/)
  if (!hasTests) return undefined
  // In a workspace whose root is a crate, Cargo tests only that crate unless it is told otherwise.
  const hasMembers = manifest.package && manifest.workspace && has(folder, /.\/Cargo\.toml$/)
  return hasMembers ? 'cargo test --workspace' : 'cargo test'
}

function maven(folder: Folder): string | undefined {
  if (!has(folder, JVM_TEST) || !/<\/project\s*>/.test(folder.read('pom.xml'))) return undefined
  return `${wrapper(folder, 'mvnw') ?? 'mvn'} test`
}

function gradle(folder: Folder): string | undefined {
  if (!has(folder, JVM_TEST) || !folder.names.some((name) => GRADLE_MANIFEST.test(name))) return undefined
  return `${wrapper(folder, 'gradlew') ?? 'gradle'} test`
}

function dotnet(folder: Folder): string | undefined {
  const manifests = folder.names.filter((name) => DOTNET_MANIFEST.test(name))
  if (manifests.length === 0) return undefined
  const projects = folder.files.filter((path) => /\.([cf]s|vb)proj$/.test(path))
  const hasTests =
    projects.some((path) => /tests?\.\w+$/i.test(path)) ||
    anyHolds(folder, projects, /Microsoft\.NET\.Test\.Sdk|IsTestProject|xunit|nunit|mstest/i)
  if (!hasTests) return undefined
  // Given several files to choose from, dotnet refuses to.
  const solution = manifests.length > 1 ? manifests.find((name) => /^\w[\w.-]*\.slnx?$/.test(name)) : undefined
  return solution ? `dotnet test ${solution}` : 'dotnet test'
}

function throughBundler(folder: Folder, program: string): string {
  const isBundled = folder.names.includes('Gemfile') && (folder.canRun('bundle') || !folder.canRun(program))
  return isBundled ? `bundle exec ${program}` : program
}

function rspec(folder: Folder): string | undefined {
  return has(folder, /^spec\/.*_spec\.rb$/) ? throughBundler(folder, 'rspec') : undefined
}

function minitest(folder: Folder): string | undefined {
  if (!has(folder, /^test\/.*\.rb$/)) return undefined
  if (has(folder, /^bin\/rails$/)) return has(folder, /^test\/.*_test\.rb$/) ? 'bin/rails test' : undefined
  return hasTask(folder.read('Rakefile'), 'test') ? `${throughBundler(folder, 'rake')} test` : undefined
}

function php(folder: Folder): string | undefined {
  if (!folder.names.some((name) => /^phpunit(\.dist)?\.xml(\.dist)?$/.test(name)) || !has(folder, /Test\.php$/))
    return undefined
  const isGlobal = !folder.canRun('vendor/bin/phpunit') && folder.canRun('phpunit')
  return folder.names.includes('composer.json') && !isGlobal ? 'vendor/bin/phpunit' : 'phpunit'
}
