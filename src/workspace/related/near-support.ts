import { baseName, folderOf, foldersAbove, isBelow } from '../../domain/paths.ts'
import type { NearestTests } from '../../domain/related-tests.ts'
import { stemOf, subjectOf } from './names.ts'
import { importersOf, quoting, type Search, unlessCommon } from './near-source.ts'
import type { TestFile } from './suite.ts'

const NONE: NearestTests = { named: [], near: [] }
const pathsOf = (tests: TestFile[]): string[] => [...new Set(tests.map(({ path }) => path))]

/** The test that a snapshot such as `__snapshots__/a.test.ts.snap` belongs to. */
function ownersOfSnapshot(path: string, suite: readonly TestFile[]): TestFile[] {
  if (!/\.(snap|ambr)$/.test(path)) return []
  const beside = foldersAbove(path).slice(0, 2)
  const isNamesake = (test: string): boolean => [baseName(test), stemOf(test)].includes(stemOf(path))
  return suite.filter((test) => beside.includes(folderOf(test.path)) && isNamesake(test.path))
}

/** The tests that name a fixture, or the nearest of its folders that any test names. */
async function usersOfData(path: string, served: string, search: Search): Promise<TestFile[]> {
  const folders = foldersAbove(path).filter((folder) => folder.length > served.length)
  for (const part of [path, ...folders]) {
    const stem = stemOf(part)
    const { name } = subjectOf(part)
    const namesakes = search.suite.filter((test) => test.subject.name === name)
    const users = [...namesakes, ...(await quoting([baseName(part), stem, stem.replace(/^test[-_]/, '')], search))]
    const nearby = users.filter((test) => isBelow(served, test.path))
    if (nearby.length > 0) return unlessCommon(nearby, search.suite)
  }
  return []
}

/** The tests that a helper, fixture or snapshot serves. One that much of the suite shares has none. */
export async function testsNearSupport(path: string, search: Search): Promise<NearestTests> {
  const { tree, suite } = search
  const owners = pathsOf(ownersOfSnapshot(path, suite))
  if (owners.length > 0) return { named: owners, near: owners }

  const importers = importersOf(path, tree, suite)
  if (unlessCommon(importers, suite).length < importers.length) return NONE

  const testsBelow = (folder: string): TestFile[] => suite.filter((test) => isBelow(folder, test.path))
  const served = foldersAbove(path).find((folder) => testsBelow(folder).length > 0) ?? ''
  const inFolder = unlessCommon(testsBelow(served), suite)
  // These two act on every test below them, without being named.
  const isImplicit = /^(conftest|__init__)\.py$/.test(baseName(path)) && folderOf(path) === served
  const users = isImplicit || importers.length > 0 ? importers : await usersOfData(path, served, search)
  return { named: [], near: pathsOf([...users, ...inFolder]) }
}
