import { parse as parseToml } from 'smol-toml'
import { baseName, folderOf, foldersAbove, isBelow } from '../../domain/paths.ts'
import type { Packages } from '../../domain/related-tests.ts'
import { type Language, languageOf } from '../../integrity/role-of.ts'
import type { Search } from './near-source.ts'
import { captures, goImportPath, REFERENCES } from './references.ts'
import type { TestFile } from './suite.ts'
import type { Tree } from './tree.ts'

interface Package {
  folder: string
  /** What others call it when they depend on it. */
  name: string
  needs: string[]
}

type Table = Record<string, unknown>
const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null

const manifests = (tree: Tree, name: RegExp): string[] =>
  tree.withRole('settings').filter((path) => name.test(baseName(path)))

/** The entries of every table of dependencies, at any depth, by their key and by the name that they rename. */
function dependenciesIn(table: Table): string[] {
  return Object.entries(table).flatMap(([key, value]) => {
    if (!isTable(value)) return []
    if (!/dependencies$/i.test(key)) return dependenciesIn(value)
    return Object.entries(value).flatMap(([name, entry]) => {
      const renamed = isTable(entry) ? entry.package : /^(?:workspace|npm):(.+)@/.exec(String(entry))?.[1]
      return typeof renamed === 'string' ? [name, renamed] : [name]
    })
  })
}

const npmPackages = (tree: Tree): Package[] =>
  manifests(tree, /^package\.json$/).map((path) => {
    const manifest = JSON.parse(tree.read(path)) as Table
    return { folder: folderOf(path), name: String(manifest.name ?? path), needs: dependenciesIn(manifest) }
  })

const crates = (tree: Tree): Package[] =>
  manifests(tree, /^Cargo\.toml$/).flatMap((path) => {
    const { workspace: _shared, ...manifest } = parseToml(tree.read(path))
    if (!isTable(manifest.package)) return []
    return [{ folder: folderOf(path), name: String((manifest.package as Table).name), needs: dependenciesIn(manifest) }]
  })

const mavenModules = (tree: Tree): Package[] =>
  manifests(tree, /^pom\.xml$/).map((path) => {
    const pom = tree.read(path).replace(/<!--[^]*?-->|<dependencyManagement>[^]*?<\/dependencyManagement>/g, '')
    const artifacts = (xml: string): string[] => captures(xml, /<artifactId>\s*([^<\s]+)/g)
    const [name = path] = artifacts(pom.replace(/<parent>[^]*?<\/parent>/, ''))
    return { folder: folderOf(path), name, needs: artifacts(pom) }
  })

/** `project(':a:my-lib')` and `projects.a.myLib` both end in the name of the folder. */
const gradleName = (path: string): string => (path.split(/[:./]/).at(-1) ?? '').replace(/[-_]/g, '').toLowerCase()

function gradleProjects(tree: Tree): Package[] {
  const projects = manifests(tree, /^build\.gradle(\.kts)?$/).map((path) => ({
    folder: folderOf(path),
    name: gradleName(folderOf(path)),
    needs: captures(tree.read(path), /\bproject\s*\([^'")]*['"]([^'"]+)|\bprojects\.([\w.]+)/g).map(gradleName),
  }))
  const names = projects.map(({ name }) => name)
  // The root's build file may give dependencies to any project, and the settings may rename one.
  const forAll = projects.find(({ folder }) => folder === '')?.needs ?? []
  return projects.map((project) => {
    const needs = [...project.needs, ...forAll]
    return { ...project, needs: needs.every((name) => names.includes(name)) ? needs : names }
  })
}

async function goPackages(tree: Tree): Promise<Package[]> {
  const files = [...tree.withRole('source'), ...tree.withRole('test'), ...tree.withRole('test-support')]
  const own = files.filter((path) => path.endsWith('.go') && !/(^|\/)(vendor|testdata)\//.test(path))
  const imports = await tree.extract(REFERENCES, own)
  return Array.from(Map.groupBy(own, folderOf), ([folder, paths]) => ({
    folder,
    name: goImportPath(folder, tree) ?? folder,
    needs: paths.flatMap((path) => [...(imports.get(path) ?? [])]),
  }))
}

const PACKAGES: Partial<Record<Language, (tree: Tree) => Package[] | Promise<Package[]>>> = {
  javascript: npmPackages,
  rust: crates,
  go: goPackages,
  jvm: (tree) => [...mavenModules(tree), ...gradleProjects(tree)],
}

/** The packages of one language, and how they depend on each other. */
class Graph {
  readonly #byFolder: Map<string, Package>
  readonly #tests: Map<Package | undefined, TestFile[]>

  constructor(packages: Package[], tests: TestFile[]) {
    this.#byFolder = new Map(packages.map((entry) => [entry.folder, entry]))
    this.#tests = Map.groupBy(tests, ({ path }) => this.ownerOf(path))
  }

  get tested(): Package[] {
    return [...this.#tests.keys()].filter((entry) => entry !== undefined)
  }

  ownerOf(path: string): Package | undefined {
    const folder = foldersAbove(path).find((above) => this.#byFolder.has(above))
    return folder === undefined ? undefined : this.#byFolder.get(folder)
  }

  testsOf(entry: Package): string[] {
    return (this.#tests.get(entry) ?? []).map(({ path }) => path)
  }

  holdsOthers({ folder }: Package): boolean {
    return [...this.#byFolder.keys()].some((other) => other !== folder && isBelow(folder, other))
  }

  withDependents(changed: Package[]): Package[] {
    const reached = new Set(changed)
    for (const needed of reached) {
      for (const other of this.#byFolder.values()) if (this.#depends(other, needed)) reached.add(other)
    }
    return [...reached]
  }

  /** A JavaScript workspace lets a test import a package that its manifest does not list. */
  #depends(user: Package, { name, folder }: Package): boolean {
    if (user.needs.includes(name)) return true
    const isInside = (key: string): boolean => [name, `/${folder}`].some((start) => `${key}/`.startsWith(`${start}/`))
    const tests = this.#tests.get(user) ?? []
    return tests.some(({ language, references }) => language === 'javascript' && references.values().some(isInside))
  }
}

async function readGraphs({ tree, suite }: Search): Promise<Map<Language, Graph>> {
  const graphs = new Map<Language, Graph>()
  for (const [language, tests] of Map.groupBy(suite, (test) => test.language)) {
    const packages = language && (await PACKAGES[language]?.(tree))
    if (packages) graphs.set(language, new Graph(packages, tests))
  }
  return graphs
}

/** Whether a change to this file stays within the package that holds it. */
function isOwnFile(path: string, owner: Package, graph: Graph, tree: Tree): boolean {
  if (!graph.holdsOthers(owner)) return true
  // Above other packages lie the settings, scripts and data that they share.
  if (tree.roleOf(path) === 'settings' || languageOf(path) === undefined) return false
  return languageOf(path) !== 'javascript' || tree.roleOf(path) === 'test'
}

/** Undefined where packages do not narrow the change down, which includes a manifest that cannot be read. */
export async function affectedPackages(search: Search): Promise<Packages | undefined> {
  const graphs = await readGraphs(search).catch(() => new Map<Language, Graph>())
  const touched = new Map<Graph, Package[]>()
  for (const path of search.changed) {
    const language = languageOf(path)
    const owners = [...graphs].flatMap(([graphLanguage, graph]) => {
      const owner = (language ?? graphLanguage) === graphLanguage ? graph.ownerOf(path) : undefined
      return owner && isOwnFile(path, owner, graph, search.tree) ? [{ graph, owner }] : []
    })
    if (owners.length === 0 || /(^|\/)go\.(mod|sum)$|(^|\/)(buildSrc|build-logic)\//.test(path)) return undefined
    for (const { graph, owner } of owners) touched.set(graph, [...(touched.get(graph) ?? []), owner])
  }

  const all = [...graphs.values()].flatMap((graph) => graph.tested.map(({ folder }) => folder))
  const affected = [...touched]
    .flatMap(([graph, changed]) =>
      graph.withDependents(changed).map((entry) => ({ folder: entry.folder, tests: graph.testsOf(entry) })),
    )
    .filter(({ tests }) => tests.length > 0)
  if (all.length < 2 || affected.length === 0) return undefined
  return { all, affected: affected.map(({ folder }) => folder), tests: affected.flatMap(({ tests }) => tests) }
}
