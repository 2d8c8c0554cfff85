import { baseName, folderOf, foldersAbove, inFolder, isBelow } from '../../domain/paths.ts'
import type { NearestTests } from '../../domain/related-tests.ts'
import { languageOf } from '../../integrity/role-of.ts'
import type { Commits } from './history.ts'
import { namedAfter } from './named.ts'
import { sharesPlace, type Subject, subjectOf } from './names.ts'
import { keysOf, QUOTED_NAMES, REFERENCES } from './references.ts'
import type { TestFile } from './suite.ts'
import type { Tree } from './tree.ts'

export interface Search {
  tree: Tree
  suite: readonly TestFile[]
  /** Every changed path. */
  changed: readonly string[]
}

const FEW_TESTS = 10

/** A sign that most tests share tells nothing about any of them. */
export function unlessCommon(tests: TestFile[], suite: readonly TestFile[]): TestFile[] {
  return tests.length <= Math.max(FEW_TESTS, suite.length / 5) ? tests : []
}

export function importersOf(path: string, tree: Tree, suite: readonly TestFile[]): TestFile[] {
  const keys = keysOf(path, tree)
  return suite.filter(({ references }) => keys.some((key) => references.has(key)))
}

/** The tests that have one of these names in quotes. */
export async function quoting(names: string[], { tree, suite }: Search): Promise<TestFile[]> {
  const paths = suite.map(({ path }) => path)
  const quoted = await tree.extract(QUOTED_NAMES, paths)
  return suite.filter(({ path }) => names.some((name) => quoted.get(path)?.has(name)))
}

const homeOf = (path: string, manifest: string, tree: Tree): string | undefined =>
  foldersAbove(path).find((folder) => tree.has(inFolder(folder, manifest)))

/** Tests whose name holds the source's, as `test_autodoc_events.py` does, in a place that has to do with it. */
function similarlyNamed(source: Subject, tests: readonly TestFile[]): TestFile[] {
  const context = new Set(source.place.slice(source.place.length > 1 ? 1 : 0))
  return tests.filter(({ subject }) => {
    const isInName = source.words.length > 0 && source.words.every((word) => subject.words.includes(word))
    if (!isInName && !subject.place.includes(source.name)) return false
    const isOwnFolder = subject.place[0] === source.name || (subject.ofFolder && subject.place.length === 0)
    return (
      isOwnFolder ||
      sharesPlace(subject, source) ||
      [...subject.place, ...subject.words].some((word) => context.has(word))
    )
  })
}

function inPackage(path: string, tests: readonly TestFile[], tree: Tree): TestFile[] {
  const folder = folderOf(path)
  const language = languageOf(path)
  if (language === 'go') return tests.filter((test) => folderOf(test.path) === folder)
  if (language === 'rust') {
    const crate = homeOf(path, 'Cargo.toml', tree) ?? ''
    const isInModule = (test: string): boolean => folderOf(test) === folder || test === `${folder}.rs`
    return tests.filter((test) => isInModule(test.path) || isBelow(inFolder(crate, 'tests'), test.path))
  }
  const source = subjectOf(path)
  const mirroring = tests.filter(({ subject }) => sharesPlace(subject, source))
  return unlessCommon(mirroring, tests)
}

/** How often each test changed together with a file. */
function timesChangedWith(commits: Commits): (test: TestFile) => number {
  const times = Map.groupBy(commits.flat(), (path) => path)
  return ({ path }) => times.get(path)?.length ?? 0
}

/** Of a source's namesakes, history may show that another than the best placed one is where its tests really go. */
function correctedByHistory(named: TestFile[], namesakes: TestFile[], timesOf: (test: TestFile) => number): TestFile[] {
  const [rival] = namesakes.toSorted((a, b) => timesOf(b) - timesOf(a))
  const isOutdone = (test: TestFile): boolean => rival !== undefined && timesOf(rival) > 2 * timesOf(test) + 2
  return rival && named.length > 0 && named.every(isOutdone) ? [rival] : named
}

/** For a file that no test is close to, such as a new helper: the tests of the sources beside it that use it. */
async function throughUsers(path: string, { tree, suite, changed }: Search): Promise<TestFile[]> {
  const around = foldersAbove(path).slice(0, 2)
  const isNeighbour = (other: string): boolean => around.includes(folderOf(other)) || changed.includes(other)
  const neighbours = tree.withRole('source').filter((other) => other !== path && isNeighbour(other))
  const keys = keysOf(path, tree)
  const references = await tree.extract(REFERENCES, neighbours)
  const users = neighbours.filter((other) => keys.some((key) => references.get(other)?.has(key)))
  return users.flatMap((user) => {
    const importers = importersOf(user, tree, suite)
    return [...namedAfter(user, suite, importers, tree), ...unlessCommon(importers, suite)]
  })
}

/** Each sign for a test is one vote. The test that changed with the source most often gets three more, the others their share. */
function nearestFirst(signs: TestFile[], timesOf: (test: TestFile) => number): string[] {
  const most = signs.reduce((times, test) => Math.max(times, timesOf(test)), 1)
  const scored = Array.from(
    Map.groupBy(signs, (test) => test),
    ([test, votes]) => ({
      path: test.path,
      score: votes.length + (3 * timesOf(test)) / most,
    }),
  )
  return scored.sort((a, b) => b.score - a.score).map(({ path }) => path)
}

export async function testsNearSource(path: string, commits: Commits, search: Search): Promise<NearestTests> {
  const { tree, suite } = search
  const language = languageOf(path)
  const tests = suite.filter((test) => language === undefined || test.language === language)
  const importers = language ? importersOf(path, tree, tests) : await quoting([baseName(path)], search)
  const source = subjectOf(path)
  const timesOf = timesChangedWith(commits)
  const namesakes = tests.filter(({ subject }) => subject.name === source.name)
  const named = correctedByHistory(namedAfter(path, tests, importers, tree), namesakes, timesOf)

  const signs = [
    // History alone may cross languages, as from a C extension to its Python tests.
    suite.filter((test) => timesOf(test) > 0),
    unlessCommon(similarlyNamed(source, tests), tests),
    unlessCommon(importers, tests),
  ]
  // To share a large package is a weak sign, which counts only for want of a better one.
  const neighbours = inPackage(path, tests, tree)
  const isCompiledTogether = language === 'go' || language === 'rust'
  if (isCompiledTogether || neighbours.length <= FEW_TESTS || signs.flat().length === 0) signs.push(neighbours)
  if (named.length === 0 && importers.length <= FEW_TESTS)
    signs.push(unlessCommon([...new Set(await throughUsers(path, search))], tests))
  // What every test imports, every test is near, where nothing tells them apart.
  const found = signs.some((sign) => sign.length > 0) ? signs.flat() : importers
  const near = nearestFirst(found, timesOf)
  const namedPaths = named.map((test) => test.path)
  return { named: namedPaths, near: [...new Set([...namedPaths, ...near])] }
}
