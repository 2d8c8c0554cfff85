// JavaScript tests may load a package through its build or an installed copy, which an edit to its source does not reach.
import { existsSync, globSync, readdirSync, realpathSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { folderOf, inFolder, isUnder } from '../../domain/paths.ts'
import { roleOf } from '../../integrity/role-of.ts'
import { modifiedAt } from '../checkouts.ts'
import { readSmallText } from '../project-files.ts'
import { loadsOf, type Load } from './loads.ts'
import { manifestAt, Packages, type Package } from './packages.ts'
import type { OldCode } from './old-code.ts'

export interface ScriptTests {
  /** Every file of the workspace. */
  files: readonly string[]
  /** The tests that ran, and their helpers. */
  tests: readonly string[]
  /** What the runner was given or says that it ran. It may lie in a build. */
  named: readonly string[]
}

/** Any other folder is a build if the manifest offers it and git ignores it. */
const BUILD_FOLDER = /^(?:dist|build|lib|out|esm|cjs|es)$/
const SOURCE_FOLDER = /^(?:src|source|lib)\//
const COMPILED = /\.(?:[cm]?ts|[jt]sx|vue|svelte|coffee)$/
const BUNDLED = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee|json)$/
const NO_SCRIPT = /\.(?:node|wasm|json|css)$/
const NEVER_BUILT = /^(?:scripts?|tools?|examples?|docs?|bench\w*|\.\w+)\/|\.config\.\w+$|\.d\.[cm]?ts$|\.stories\./

const within = ({ folder }: Package, path: string): string => path.slice(folder === '' ? 0 : folder.length + 1)

function goesIntoBuild(path: string, home: Package): boolean {
  const inside = within(home, path)
  if (NEVER_BUILT.test(inside)) return false
  return SOURCE_FOLDER.test(inside) ? BUNDLED.test(path) : COMPILED.test(path)
}

/** For a deleted file, its folder tells. */
const changedAt = (root: string, path: string): number =>
  modifiedAt(join(root, path)) || modifiedAt(join(root, folderOf(path)))

/** Whether a folder or file at the top of a package is a build of `source`, and not other code or something generated. */
function isBuild(top: string, source: string, home: Package, packages: Packages): boolean {
  const output = inFolder(home.folder, top)
  const { exports, imports, main, module, bin, scripts } = home.manifest
  if (top === 'node_modules' || isUnder(output, source)) return false
  const isOffered = new RegExp(`"(?:\\./)?${top.replace(/\W/g, '.')}["/]`).test(
    JSON.stringify([exports, imports, main, module, bin]),
  )
  if (!isOffered && !BUILD_FOLDER.test(top)) return false
  if (!packages.files.some((path) => isUnder(output, path))) return true
  const hasBuildScript = top === 'dist' || /build|compile|bundle|\btsc\b|babel/.test(JSON.stringify(scripts ?? {}))
  return hasBuildScript && BUILD_FOLDER.test(top) && SOURCE_FOLDER.test(within(home, source))
}

/** The builds of a package that were made before `source` changed. */
function oldBuilds(source: string, home: Package, packages: Packages): string[] {
  return readdirSync(join(packages.root, home.folder))
    .filter((top) => isBuild(top, source, home, packages))
    .map((top) => inFolder(home.folder, top))
    .filter((output) => !wasBuiltSince(output, home, packages, changedAt(packages.root, source)))
}

function wasBuiltSince(output: string, home: Package, packages: Packages, moment: number): boolean {
  const { root } = packages
  const written = (folder: string, pattern: string): boolean =>
    globSync(pattern, { cwd: join(root, folder) }).some((path) => modifiedAt(join(root, folder, path)) >= moment)
  if (/\.[cm]?js$/.test(output)) return modifiedAt(join(root, output)) >= moment
  if (written(output, '**/*.{js,mjs,cjs,json}')) return true
  // Where nothing would change, tsc rewrites only its record. But it writes one for a mere check of types too.
  const scripts = Object.values(home.manifest.scripts ?? {}).join('\n')
  const settings = `${packages.read(inFolder(home.folder, 'tsconfig.json'))}\n${scripts}`
  const onlyChecks = /"(?:noEmit|emitDeclarationOnly)": *true|--noEmit|--emitDeclarationOnly/.test(settings)
  return !onlyChecks && (written(output, '**/*.tsbuildinfo') || written(home.folder, '*.tsbuildinfo'))
}

/** Where Node finds a package from a folder. */
function installedAt(folder: string, name: string): string | undefined {
  const link = join(folder, 'node_modules', name)
  if (existsSync(link)) return realpathSync.native(link)
  return dirname(folder) === folder ? undefined : installedAt(dirname(folder), name)
}

/** An injected dependency is such a copy. So is the workspace's own package, seen from a worktree that has no install. */
function oldCopy(
  { importer, specifier, target }: Load,
  source: string,
  home: Package,
  packages: Packages,
): string | undefined {
  const { root } = packages
  if (packages.named(specifier) !== home || packages.of(importer) === home) return undefined
  const copy = installedAt(join(root, folderOf(importer)), home.manifest.name)
  if (!copy || copy === join(root, home.folder) || manifestAt(copy)?.version !== home.manifest.version) return undefined
  const text = readSmallText(join(copy, within(home, source)))
  const isOld =
    text === undefined
      ? modifiedAt(join(copy, within(home, target))) < changedAt(root, source)
      : text !== packages.read(source)
  return isOld ? relative(root, copy) : undefined
}

/** tsc without `outDir` writes beside each source, and runners prefer that file. */
function oldSibling(source: string, { root, files }: Packages): string | undefined {
  const sibling = source.replace(/\.([cm]?)tsx?$/, '.$1js')
  const builtAt = sibling === source || files.includes(sibling) ? 0 : modifiedAt(join(root, sibling))
  return builtAt > 0 && builtAt < changedAt(root, source) ? sibling : undefined
}

function oldCodeOf(source: string, home: Package, packages: Packages, ran: ScriptTests): OldCode | undefined {
  const builds = ran.named.includes(source) ? [] : oldBuilds(source, home, packages)
  const mayBeLoaded = roleOf(source) === 'source' && (builds.length > 0 || packages.count > 1)
  const loads = mayBeLoaded ? loadsOf(ran.tests, home, packages) : []
  const copy = loads.map((load) => oldCopy(load, source, home, packages)).find(Boolean)
  if (copy) return { source, loaded: copy, isCopy: true }
  const targets = [...ran.named, ...loads.map(({ target }) => target)].filter((target) => !NO_SCRIPT.test(target))
  const loaded = builds.find((output) => targets.some((target) => isUnder(output, target) || `${target}.js` === output))
  return loaded === undefined ? undefined : { source, loaded }
}

/** Of each package, the latest change to its source and the latest to its tests: a build that has it has the others. */
function latestChanges(changed: readonly string[], packages: Packages): [string, Package][] {
  const latest = new Map<string, [string, Package]>()
  for (const path of changed.toSorted((a, b) => changedAt(packages.root, a) - changedAt(packages.root, b))) {
    const home = packages.of(path)
    if (home && goesIntoBuild(path, home)) latest.set(`${roleOf(path)} ${home.folder}`, [path, home])
  }
  return [...latest.values()]
}

/** What the tests load in place of one of the changed files. */
export function oldScripts(root: string, changed: readonly string[], ran: ScriptTests): OldCode | undefined {
  const packages = new Packages(root, ran.files)
  const code = changed.filter((path) => ['source', 'test'].includes(roleOf(path)))
  for (const source of code) {
    const loaded = oldSibling(source, packages)
    if (loaded) return { source, loaded }
  }
  for (const [source, home] of latestChanges(code, packages)) {
    const found = oldCodeOf(source, home, packages, ran)
    if (found) return found
  }
  return undefined
}

/** Each changed file is the source of a package whose build is newer, or of which the tests make no use. */
export function reachesWithoutBuild(root: string, changed: readonly string[], ran: ScriptTests): boolean {
  const packages = new Packages(root, ran.files)
  const isBuiltSource = (path: string): boolean =>
    /\.[cm]?[jt]sx?$/.test(path) && latestChanges([path], packages).length > 0
  return (
    changed.every(isBuiltSource) &&
    latestChanges(changed, packages).every(([source, home]) => {
      const [entry = ''] = packages.entriesOf(home, '.')
      const [top = ''] = within(home, entry).split('/')
      const output = inFolder(home.folder, top)
      if (!BUILD_FOLDER.test(top) || isUnder(output, source)) return false
      if (wasBuiltSince(output, home, packages, changedAt(root, source))) return true
      // A test may also read the build as a file, or start it by a path that it puts together.
      const mentions = new RegExp(`['"\`/]${top}['"\`/]|child_process|execa`)
      const isLoaded = loadsOf(ran.tests, home, packages).some(({ target }) => isUnder(output, target))
      return !isLoaded && !ran.tests.some((test) => mentions.test(packages.read(test)))
    })
  )
}
