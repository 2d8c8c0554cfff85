import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { type DetectedCheck, ECOSYSTEMS, type Folder } from './ecosystems.ts'
import { WORKSPACE_LIMITS } from './limits.ts'
import { makeTestTarget } from './make-target.ts'

export type { DetectedCheck } from './ecosystems.ts'

/** Their manifests belong to samples and to other people's code. */
const NOT_THE_PROJECT = /^(\..*|examples?|samples?|demos?|docs?|templates?|fixtures?|testdata|vendor|third[_-]?party|external|deps|node_modules|bench(marks?)?)$/i

/** One command for each language that has tests. `files` are a snapshot's paths, relative to `root`. Never throws. */
export async function detectChecks(root: string, files: readonly string[]): Promise<DetectedCheck[]> {
  const own = files.filter((path) => !path.startsWith('../'))
  const above = files.filter((path) => /^(\.\.\/)+[^/]+$/.test(path)).sort((a, b) => a.lastIndexOf('/') - b.lastIndexOf('/'))
  const top = folderAt(root, own, above)
  const children = subfolders(own).map(([name, inside]) => ({ name, folder: folderAt(join(root, name), inside, [...top.names, ...above].map((path) => `../${path}`)) }))
    .filter(({ folder }) => folder.names.some((name) => /^(GNUm|[Mm])akefile$/.test(name) || ECOSYSTEMS.some(({ manifest }) => manifest.test(name))))
    .slice(0, WORKSPACE_LIMITS.detectedFolders)

  // Tests in a folder that has a manifest of its own are no reason for a check at a root that has none.
  const loose = own.filter((path) => !children.some(({ name }) => path.startsWith(`${name}/`)))
  const atRoot = await checksIn(top, folderAt(root, loose, above))
  if (atRoot.some(({ language }) => language === 'Make')) return atRoot.map(described)

  const checks = atRoot.map(described)
  for (const { name, folder } of children) {
    for (const check of await checksIn(folder, folder)) {
      const covered = check.language === 'Make' ? atRoot.length > 0 : atRoot.some(({ language }) => language === check.language)
      if (!covered) checks.push({ command: `cd ${quoted(name)} && ${check.command}`, description: `${described(check).description} in ${name}` })
    }
  }
  return checks
}

interface Found {
  language: string
  command: string
}

const described = ({ language, command }: Found): DetectedCheck => ({ command, description: language === 'Make' ? 'The Makefile\'s tests pass' : `The ${language} tests pass` })

async function checksIn(folder: Folder, loose: Folder): Promise<Found[]> {
  const target = await makeTestTarget(folder)
  const found: Found[] = []
  let wrapsOne = false
  for (const { language, manifest, runner, detect } of ECOSYSTEMS) {
    const command = await detect(folder.names.some((name) => manifest.test(name)) ? folder : loose).catch(() => undefined)
    if (command === undefined || found.some((check) => check.language === language)) continue
    found.push({ language, command })
    wrapsOne ||= target !== undefined && (runner.test(target.recipe) || await scriptCallsMake(folder, language))
  }
  return target && !wrapsOne ? [...found, { language: 'Make', command: target.command }] : found
}

/** The other way round: `npm test` is `make test`. */
async function scriptCallsMake(folder: Folder, language: string): Promise<boolean> {
  return language === 'JavaScript' && /"test"\s*:\s*"[^"]*\bmake (test|check)\b/.test(await folder.read('package.json'))
}

function subfolders(files: readonly string[]): [string, string[]][] {
  const inside = Map.groupBy(files.filter((path) => path.includes('/')), (path) => path.slice(0, path.indexOf('/')))
  return [...inside].filter(([name]) => !NOT_THE_PROJECT.test(name)).sort(([a], [b]) => (a < b ? -1 : 1))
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
  return /^[\p{L}\p{N}_./-]+$/u.test(path) ? path : `'${path.replaceAll('\'', '\'\\\'\'')}'`
}
