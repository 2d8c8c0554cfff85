// The JavaScript packages of a workspace, and where an import among them leads. Paths are from the workspace.
import { join, posix } from 'node:path'
import * as resolver from 'resolve.exports'
import { baseName, folderOf, foldersAbove, inFolder } from '../../domain/paths.ts'
import { readSmallText } from '../project-files.ts'

export interface Package {
  folder: string
  manifest: resolver.Package & { version?: string; scripts?: Record<string, string> }
}

const RUNNER_SETTINGS = /(?:^|\/)(?:(?:vite|vitest|jest)\.[\w.-]+|package\.json|\.mocharc[.\w]*)$/
const CONDITIONS = /\b(?:conditions|customExportConditions)\b[^\n[]*(?:\[[^\]]*)?|\bnode .*-C[ =]\S+/g
export const FILES_READ = 1_000

export function manifestAt(folder: string): Package['manifest'] | undefined {
  try {
    return { name: '', ...JSON.parse(readSmallText(join(folder, 'package.json')) ?? '') }
  } catch {
    return undefined
  }
}

export class Packages {
  readonly root: string
  readonly files: readonly string[]
  readonly #byFolder = new Map<string, Package>()
  readonly #aliased = new Map<Package, boolean>()
  #settings: string[] | undefined
  #followed: string[] | undefined

  constructor(root: string, files: readonly string[]) {
    this.root = root
    this.files = files
    const folders = files.filter((path) => baseName(path) === 'package.json').map(folderOf)
    for (const folder of folders.slice(0, FILES_READ)) {
      const manifest = manifestAt(join(root, folder))
      if (manifest) this.#byFolder.set(folder, { folder, manifest })
    }
  }

  get count(): number {
    return this.#byFolder.size
  }

  read(path: string): string {
    return readSmallText(join(this.root, path)) ?? ''
  }

  /** The package that holds a file. */
  of(path: string): Package | undefined {
    return foldersAbove(path)
      .map((folder) => this.#byFolder.get(folder))
      .find(Boolean)
  }

  /** The package that an import names. */
  named(specifier: string): Package | undefined {
    return this.#byFolder.values().find(({ manifest: { name } }) => name && `${specifier}/`.startsWith(`${name}/`))
  }

  /** The files that an import may load, as far as they are the workspace's. */
  targetsOf(specifier: string, importer: string): string[] {
    if (specifier.startsWith('.')) {
      const target = posix.join(folderOf(importer), specifier).replace(/^\.(?:\/|$)|\/$/g, '')
      const whole = this.#byFolder.get(target)
      return whole ? this.entriesOf(whole, '.') : [target]
    }
    const home = specifier.startsWith('#') ? this.of(importer) : this.named(specifier)
    if (!home) return []
    if (!this.#aliased.has(home)) this.#aliased.set(home, this.#isAliased(home))
    if (this.#aliased.get(home)) return []
    return this.entriesOf(
      home,
      specifier.startsWith('#') ? specifier : `.${specifier.slice(home.manifest.name.length)}`,
    )
  }

  /** The files that a package offers under a name such as `.` or `./tools`. */
  entriesOf({ folder, manifest }: Package, subpath: string): string[] {
    const withoutMap = subpath === '.' ? (manifest.main ?? manifest.module ?? 'index.js') : subpath
    const conditions = (this.#followed ??= this.#conditions())
    const entries = [false, true].flatMap((require) => {
      try {
        return resolver.resolve(manifest, subpath, { require, conditions }) ?? [withoutMap]
      } catch {
        // The map has no such entry.
        return []
      }
    })
    return [...new Set(entries)].map((entry) => posix.normalize(inFolder(folder, String(entry))))
  }

  #textsOf(pattern: RegExp): string[] {
    const paths = this.files.filter((path) => pattern.test(path))
    return paths.slice(0, FILES_READ).map((path) => this.read(path))
  }

  get #runnerSettings(): string[] {
    return (this.#settings ??= this.#textsOf(RUNNER_SETTINGS))
  }

  /** The conditions of an `exports` map that the runner is told to follow. Vitest follows `development` by itself. */
  #conditions(): string[] {
    const words = this.#runnerSettings.flatMap((text) => text.match(CONDITIONS) ?? []).join(' ')
    const usesVitest = this.#runnerSettings.some((text) => text.includes('vitest'))
    return [
      ...(words.match(/[\w@/:-]+/g) ?? []).filter((word) => word !== 'types'),
      ...(usesVitest ? ['development'] : []),
    ]
  }

  /** Whether the runner is told to load the package from its source. */
  #isAliased({ manifest: { name } }: Package): boolean {
    const [scope = name] = name.split('/')
    const mapsAfter = (keyword: RegExp) => (text: string) =>
      text
        .split(keyword)
        .slice(1)
        .map((rest) => rest.slice(0, 2000))
        .some((rest) => rest.includes(scope) && /\b(?:src|source)\b/.test(rest))
    const followsTsconfig = this.#runnerSettings.some((text) =>
      /tsconfig-?paths|pathsToModuleNameMapper|\btsx\b.*--test|--import[= ]tsx|bun test/i.test(text),
    )
    return (
      this.#runnerSettings.some(mapsAfter(/\balias\b|moduleNameMapper/)) ||
      (followsTsconfig && this.#textsOf(/(?:^|\/)tsconfig[^/]*\.json$/).some(mapsAfter(/"paths"/)))
    )
  }
}
