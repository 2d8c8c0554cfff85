import type { NearestTests, RelatedTests } from '../../domain/related-tests.ts'
import { isTestByFolderOnly } from '../../integrity/role-of.ts'
import type { Programs } from '../programs.ts'
import { commitsOf } from './history.ts'
import { testsNearSource } from './near-source.ts'
import { testsNearSupport } from './near-support.ts'
import { affectedPackages } from './packages.ts'
import { referencesByTree } from './references.ts'
import { readSuite } from './suite.ts'
import { Tree } from './tree.ts'

export interface RelatedTestsRequest {
  root: string
  programs: Programs
  /** Every path of the workspace now. */
  files: readonly string[]
  /** Without the prose that nothing reads. */
  changed: readonly { path: string; status: 'added' | 'modified' | 'deleted' }[]
  signal?: AbortSignal
}

/** The tests that bear on a change. Throws only where it is cancelled or runs out of time. */
export async function findRelatedTests(request: RelatedTestsRequest): Promise<RelatedTests> {
  const { root, programs, files, signal } = request
  const tree = new Tree(root, files, signal)
  const changed = request.changed.map(({ path }) => path)
  const isSource = (path: string): boolean => ['source', 'prose'].includes(tree.roleOf(path))
  const withHistory = request.changed.filter(({ path, status }) => status !== 'added' && isSource(path))
  const [searched, commits] = await Promise.all([
    readSuite(tree),
    commitsOf(
      withHistory.map(({ path }) => path),
      programs,
      { cwd: root, signal },
    ),
  ])
  const changedTests = searched.map(({ path }) => path).filter((path) => changed.includes(path) && !isSource(path))
  const parsed = await referencesByTree(changedTests, tree)
  const suite = searched.map((test) => ({ ...test, references: parsed.get(test.path) ?? test.references }))
  const search = { tree, suite, changed }
  const tests = suite.map(({ path }) => path)

  async function nearestOf(path: string): Promise<NearestTests> {
    if (isSource(path)) return testsNearSource(path, commits.get(path) ?? [], search)
    if (tests.includes(path)) return { named: [path], near: [path] }
    return tree.roleOf(path) === 'settings' ? { named: [], near: [] } : testsNearSupport(path, search)
  }

  // Where the check does not run it as a test, some other test may go through its folder.
  const mayBeFixture = (path: string): boolean => isTestByFolderOnly(path) && tests.includes(path)
  const nearest = new Map<string, NearestTests>()
  for (const path of changed) {
    if (tree.roleOf(path) !== 'test' || mayBeFixture(path)) nearest.set(path, await nearestOf(path))
    await tree.breathe()
  }
  return { tests, nearest, packages: await affectedPackages(search) }
}
