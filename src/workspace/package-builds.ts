// A JavaScript package that others load through its build, so that an edit to its source reaches no test until it is built.
import { existsSync, globSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { languageOf, roleOf } from '../integrity/role-of.ts'
import { readSmallText } from './project-files.ts'

export interface StaleBuild {
  /** Paths from the workspace. */
  source: string
  output: string
  packageFolder: string
}

interface Manifest {
  name?: string
  [field: string]: unknown
}

const BUILD_FOLDER = /^(?:\.\/)?(dist|build|lib|out|esm|cjs|es)\//
const RUNNER_SETTINGS = /(?:^|\/)(?:(?:vite|vitest|jest)\.[\w.-]+|package\.json)$/
const FILES_READ = 1_000

function manifestAt(root: string, folder: string): Manifest | undefined {
  try {
    return JSON.parse(readSmallText(join(root, folder, 'package.json')) ?? '') as Manifest
  } catch {
    return undefined
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, each]) => (key === 'types' ? [] : stringsIn(each)))
    : []
}

const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
const isUnder = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`)

/** An incremental compiler rewrites only what changed, and its record. */
function wasBuiltSince(root: string, { output, packageFolder }: StaleBuild, moment: number): boolean {
  const written = (folder: string, pattern: string): boolean =>
    globSync(pattern, { cwd: join(root, folder) }).some((path) => modified(join(root, folder, path)) >= moment)
  return written(output, '**/*.{js,mjs,cjs,tsbuildinfo}') || written(packageFolder, '*.tsbuildinfo')
}

/** The build that a source file goes into, if its package offers nothing but that. */
function buildOf(root: string, source: string): (StaleBuild & { name: string }) | undefined {
  const [, parent] = /^(.*\/|)(?:src|source|lib)\//.exec(source) ?? []
  const packageFolder = posix.normalize(`${parent}.`).replace(/\/$/, '')
  const manifest = parent === undefined ? undefined : manifestAt(root, packageFolder)
  const entries = stringsIn([manifest?.exports ?? manifest?.main]).filter((entry) => !entry.endsWith('.json'))
  const folder = entries.map((entry) => BUILD_FOLDER.exec(entry)?.[1]).find(Boolean)
  // A condition that leads to the source is there for the tests.
  if (!folder || entries.some((entry) => /^(?:\.\/)?(?:src|source)\//.test(entry))) return undefined
  const output = posix.join(packageFolder, folder)
  return isUnder(output, source) ? undefined : { source, output, packageFolder, name: manifest?.name ?? '' }
}

/** Whether the runner is told to load the package from its source. */
function isAliased(root: string, files: readonly string[], name: string): boolean {
  const read = (pattern: RegExp): string[] =>
    files
      .filter((path) => pattern.test(path))
      .slice(0, FILES_READ)
      .map((path) => readSmallText(join(root, path)) ?? '')
  const scope = name.split('/')[0]!
  const settings = read(RUNNER_SETTINGS)
  const maps = (text: string, keyword: RegExp): boolean =>
    text
      .split(keyword)
      .slice(1)
      .some((rest) => rest.slice(0, 2000).includes(scope) && /\b(?:src|source)\b/.test(rest.slice(0, 2000)))
  const followsTsconfig = settings.some((text) =>
    /tsconfig-?paths|pathsToModuleNameMapper|\btsx\b.*--test|--import[= ]tsx|bun test/i.test(text),
  )
  return (
    settings.some((text) => maps(text, /\balias\b|moduleNameMapper/)) ||
    (followsTsconfig && read(/(?:^|\/)tsconfig[^/]*\.json$/).some((text) => maps(text, /"paths"/)))
  )
}

function importsBuild(root: string, path: string, { name, output }: StaleBuild & { name: string }): boolean {
  const text = readSmallText(join(root, path))?.replace(/^\s*(?:import|export) type [^'"]*['"].*/gm, '') ?? ''
  return [...text.matchAll(/\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)/g)].some(([, specifier = '']) => {
    if (!specifier.startsWith('.'))
      return name !== '' && `${specifier}/`.startsWith(`${name}/`) && !specifier.startsWith(`${name}/src`)
    const target = posix.join(posix.dirname(path), specifier).replace(/\/$/, '')
    return target === posix.dirname(output) || isUnder(output, `${target}/`)
  })
}

/** The tests, and the sources of the packages that they are in, which they presumably load. */
function codeOf(tests: readonly string[], files: readonly string[], own: string): string[] {
  const packages = files.filter((path) => posix.basename(path) === 'package.json').map((path) => posix.dirname(path))
  const packageOf = (path: string): string | undefined =>
    packages.filter((folder) => isUnder(folder, path)).sort((a, b) => b.length - a.length)[0]
  const tested = new Set(
    tests
      .slice(0, FILES_READ)
      .map(packageOf)
      .filter((folder) => folder !== own),
  )
  const sources =
    tested.size > 0
      ? files.filter(
          (path) => languageOf(path) === 'javascript' && roleOf(path) === 'source' && tested.has(packageOf(path)),
        )
      : []
  return [...tests, ...sources].slice(0, FILES_READ)
}

/** A build that is older than one of the changed sources, and that the tests load. `listing` gives every file, and the tests that ran. */
export function staleBuild(
  root: string,
  changed: readonly string[],
  listing: () => { files: string[]; tests: string[] },
): StaleBuild | undefined {
  const sources = changed.filter(
    (path) => languageOf(path) === 'javascript' && roleOf(path) === 'source' && !path.endsWith('.d.ts'),
  )
  const newestFirst = sources.map((path) => ({ path, at: modified(join(root, path)) })).sort((a, b) => b.at - a.at)
  const examined = new Set<string>()
  for (const { path, at } of newestFirst) {
    const build = buildOf(root, path)
    if (!build || examined.has(build.output) || !existsSync(join(root, build.output))) continue
    examined.add(build.output)
    if (wasBuiltSince(root, build, at)) continue
    const { files, tests } = listing()
    const isLoaded = codeOf(tests, files, build.packageFolder).some((file) => importsBuild(root, file, build))
    if (isLoaded && !isAliased(root, files, build.name)) return build
  }
  return undefined
}

/** A test may also start the build as a program, or read it as a file. */
function mentionsBuild(root: string, path: string, build: StaleBuild & { name: string }): boolean {
  const asPath = new RegExp(`['"\`/]${posix.basename(build.output)}['"\`/]|child_process|execa`)
  const isTest = roleOf(path) !== 'source'
  return importsBuild(root, path, build) || (isTest && asPath.test(readSmallText(join(root, path)) ?? ''))
}

/** Each changed file is the source of a package whose build is newer, or of which the tests make no use. */
export function reachesWithoutBuild(
  root: string,
  changed: readonly string[],
  { files, tests }: { files: string[]; tests: string[] },
): boolean {
  const newestFirst = changed.map((path) => ({ path, at: modified(join(root, path)) })).sort((a, b) => b.at - a.at)
  const examined = new Set<string>()
  return newestFirst.every(({ path, at }) => {
    const build = /\.[cm]?[jt]sx?$/.test(path) ? buildOf(root, path) : undefined
    if (!build) return false
    if (examined.has(build.output)) return true
    examined.add(build.output)
    const isUsed = (): boolean =>
      codeOf(tests, files, build.packageFolder).some((file) => mentionsBuild(root, file, build))
    return wasBuiltSince(root, build, at) || !isUsed()
  })
}
