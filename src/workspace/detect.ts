import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { type DetectedCheck, ECOSYSTEMS, type Folder } from './ecosystems.ts'
import { makeTestTarget } from './make-target.ts'

export type { DetectedCheck } from './ecosystems.ts'

/** Their manifests belong to samples and to other people's code. */
const NOT_THE_PROJECT =
  /^(\..*|examples?|samples?|demos?|docs?|templates?|vendor|third[_-]?party|external|deps|bench(marks?)?)$/i
const TEST_INPUT = /(^|\/)(_*fixtures?_*|testdata|node_modules)\//

interface Found {
  language: string
  command: string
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
  const below: (Found & { name: string })[] = []
  for (const { name, folder } of children) {
    const found = await checksIn(folder, folder)
    for (const check of [...found, ...(await makeCheck(folder, found))]) {
      if (!atRoot.some(({ language }) => language === check.language)) below.push({ ...check, name })
    }
  }
  atRoot.push(...(await makeCheck(top, [...atRoot, ...below])))

  // A subfolder's Makefile is usually driven from the root.
  return [
    ...atRoot.map(described),
    ...below
      .filter(({ runner }) => runner || atRoot.length === 0)
      .map((check) => ({
        command: `cd ${quoted(check.name)} && ${check.command}`,
        description: `${described(check).description} in ${check.name}`,
      })),
  ]
}

const described = ({ language, command }: Found): DetectedCheck => ({
  command,
  description: `The ${language} tests pass`,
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
    const command = await detect(folder.names.some((name) => manifest.test(name)) ? folder : loose).catch(
      () => undefined,
    )
    if (command !== undefined && !found.some((check) => check.language === language))
      found.push({ language, command, runner })
  }
  return found
}

/** None where the target wraps one of the other checks, or `npm test` wraps the target. */
async function makeCheck(folder: Folder, others: readonly Found[]): Promise<Found[]> {
  const target = await makeTestTarget(folder)
  if (!target || others.some(({ runner }) => runner?.test(target.recipe))) return []
  return /"test"\s*:\s*"[^"]*\bmake (test|check)/.test(await folder.read('package.json'))
    ? []
    : [{ language: "Makefile's", command: target.command }]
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

function folderAt(path: string, files: readonly string[], above: readonly string[]): Folder {
  return {
    files,
    above,
    names: files.filter((file) => !file.includes('/')),
    async read(name) {
      try {
        const stats = await stat(join(path, name))
        if (!stats.isFile() || stats.size > WORKSPACE_LIMITS.manifestBytes) return ''
        return new TextDecoder().decode(await readFile(join(path, name))).replaceAll('\r\n', '\n')
      } catch {
        return ''
      }
    },
  }
}

function quoted(name: string): string {
  const path = /^[-+]/.test(name) ? `./${name}` : name
  return /^[\p{L}\p{N}_./-]+$/u.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`
}
