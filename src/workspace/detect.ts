import { join } from 'node:path'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { languageOf, roleOf } from '../integrity/role-of.ts'
import { cmakeCommand } from './detection/cmake.ts'
import { ECOSYSTEMS } from './detection/ecosystems.ts'
import { type Folder, folderAt } from './detection/folder.ts'
import { testCommandsOf } from './detection/javascript.ts'
import { makeTestTarget } from './detection/make-target.ts'
import { commandsOf, mayRunTests } from './detection/scripts.ts'

export interface DetectedCheck {
  command: string
  /** Without `languages`, it may test any. `folder` is empty for the root. */
  covers: { languages?: string[]; folder: string }
}

/** Their manifests belong to samples and to other people's code. */
const NOT_THE_PROJECT =
  /^(\..*|examples?|samples?|demos?|docs?|templates?|vendor|third[_-]?party|external|deps|bench(marks?)?)$/i
const TEST_INPUT = /(^|\/)(_*fixtures?_*|testdata|node_modules)\//

const TEST_SCRIPT = /^(scripts?\/|bin\/|tests?\/)?(run[-_]?)?tests?\.sh$|^scripts?\/test$/

/** A command, as it runs in the folder where it was found. */
interface Found {
  command: string
  languages?: string[]
  runner?: RegExp
}

/** One command for each language that has tests. `files` are a snapshot's paths, relative to `root`. Never throws. */
export async function detectChecks(root: string, files: readonly string[]): Promise<DetectedCheck[]> {
  const own = files.filter((path) => !path.startsWith('../') && !TEST_INPUT.test(path))
  const above = files
    .filter((path) => /^(\.\.\/)+[^/]+$/.test(path))
    .sort((a, b) => a.lastIndexOf('/') - b.lastIndexOf('/'))
  const top = folderAt(root, own, above)
  const aboveChildren = [...top.names, ...above].map((path) => `../${path}`)
  const children = subfolders(own)
    .map(([name, inside]) => ({ name, folder: folderAt(join(root, name), inside, aboveChildren) }))
    .filter(({ name, folder }) => isProject(name, folder))
    .slice(0, WORKSPACE_LIMITS.detectedFolders)

  // Tests in a folder that has a manifest of its own are no reason for a check at a root that has none.
  const loose = own.filter(
    (path) =>
      !NOT_THE_PROJECT.test(path.split('/', 1)[0] ?? '') && !children.some(({ name }) => path.startsWith(`${name}/`)),
  )
  const atRoot = await checksIn(top, folderAt(root, loose, above))
  const isCoveredAtRoot = ({ languages = [] }: Found): boolean =>
    atRoot.some((check) => languages.some((language) => check.languages?.includes(language)))
  const below: (Found & { name: string })[] = []
  for (const { name, folder } of children) {
    const found = await checksIn(folder, folder)
    const checks = [...found, ...makeCheck(folder, found)].filter((check) => !isCoveredAtRoot(check))
    below.push(...checks.map((check) => ({ ...check, name })))
  }
  atRoot.push(...makeCheck(top, [...atRoot, ...below]))
  if (atRoot.length + below.length === 0) atRoot.push(...cmakeCheck(top))
  if (atRoot.length + below.length === 0) atRoot.push(...scriptCheck(top))

  // A subfolder's Makefile is usually driven from the root.
  const ownBelow = below.filter(({ runner }) => runner || atRoot.length === 0)
  return [...atRoot.map((check) => placed(check, '')), ...ownBelow.map((check) => placed(check, check.name))]
}

const placed = ({ command, languages }: Found, folder: string): DetectedCheck => ({
  command: folder === '' ? command : `cd ${quoted(folder)} && ${command}`,
  covers: { languages, folder },
})

/** The list of what the root's tests need does not make their folder a project. */
function isProject(name: string, { names }: Folder): boolean {
  return names
    .filter((file) => !(/^tests?$/.test(name) && file.startsWith('requirements')))
    .some((file) => /^(GNUm|[Mm])akefile$/.test(file) || ECOSYSTEMS.some(({ manifest }) => manifest.test(file)))
}

async function checksIn(folder: Folder, loose: Folder): Promise<Found[]> {
  const found: Found[] = []
  for (const { language, manifest, runner, detect } of ECOSYSTEMS) {
    if (found.some(({ languages }) => languages?.[0] === language)) continue
    try {
      const command = await detect(folder.names.some((name) => manifest.test(name)) ? folder : loose)
      if (command === undefined) continue
      const languages = language === 'javascript' ? languagesOfTestScript(folder) : [language]
      found.push({ command, languages, runner })
    } catch {
      // A broken manifest gives no check.
    }
  }
  return found.filter((check) => found.length === 1 || !isIdleSideline(check, folder))
}

/** A package script may start any language's tests. */
function languagesOfTestScript(folder: Folder): string[] | undefined {
  const script = testCommandsOf(folder).join('\n')
  if (/\bmake /.test(script)) return undefined
  const started = ECOSYSTEMS.filter(({ runner }) => runner.test(script)).map(({ language }) => language)
  return [...new Set(['javascript', ...started])]
}

/** The few JavaScript tests of another language's project, whose runner nobody has installed. */
function isIdleSideline({ languages }: Found, folder: Folder): boolean {
  if (languages?.join() !== 'javascript') return false
  const programs = testCommandsOf(folder).map((command) => command.split(' ', 1)[0] ?? '')
  if (programs.every((program) => folder.canRun(program) || folder.canRun(`node_modules/.bin/${program}`))) return false
  const tests = folder.files.filter((path) => roleOf(path) === 'test')
  const own = tests.filter((path) => languageOf(path) === 'javascript')
  return Math.max(1, own.length) < tests.length / 10
}

/** None where the target wraps one of the other checks, or `npm test` wraps the target. */
function makeCheck(folder: Folder, others: readonly Found[]): Found[] {
  const target = makeTestTarget(folder)
  if (!target || others.some(({ runner }) => runner?.test(target.recipe))) return []
  return /"test"\s*:\s*"[^"]*\bmake (test|check)/.test(folder.read('package.json')) ? [] : [{ command: target.command }]
}

function cmakeCheck(folder: Folder): Found[] {
  const command = cmakeCommand(folder)
  return command === undefined ? [] : [{ command, languages: ['c'] }]
}

/** For a project that says in no other way how it is tested. */
function scriptCheck(folder: Folder): Found[] {
  const script = folder.files.find((path) => TEST_SCRIPT.test(path) && mayRunTests(commandsOf(folder.read(path))))
  if (!script) return []
  return [{ command: folder.canRun(`./${script}`) ? `./${script}` : `bash ${script}` }]
}

function subfolders(files: readonly string[]): [string, string[]][] {
  const inside = Map.groupBy(
    files.filter((path) => path.includes('/')),
    (path) => path.slice(0, path.indexOf('/')),
  )
  return [...inside]
    .filter(([name]) => !NOT_THE_PROJECT.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, paths]) => [name, paths.map((path) => path.slice(name.length + 1))])
}

function quoted(name: string): string {
  const path = /^[-+]/.test(name) ? `./${name}` : name
  return /^[\p{L}\p{N}_./-]+$/u.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`
}
