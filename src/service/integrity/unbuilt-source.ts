import type { Contract } from '../../domain/contract.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { languageOf, roleOf } from '../../integrity/role-of.ts'
import { changedFiles, listFiles, type Snapshot } from '../../workspace/snapshot.ts'

export type RanTests = Pick<TestRun, 'folder' | 'selection'>

export const scriptTestsAmong = (runs: readonly TestRun[]): RanTests[] =>
  runs.filter(({ language = 'javascript' }) => language === 'javascript')

function isSelected(path: string, { folder, selection }: RanTests): boolean {
  const named = [...selection.files, ...selection.partOf]
  return named.length > 0 ? named.includes(path) : folder === '' || path.startsWith(`${folder}/`)
}

interface Tested {
  contract: Contract
  start: Snapshot
  tested: Snapshot
}

function listingOf(tested: Snapshot, runs: readonly RanTests[]): { files: string[]; tests: string[] } {
  const files = Array.from(listFiles(tested), ({ path }) => path)
  const code = files.filter((path) => languageOf(path) === 'javascript')
  const tests = code.filter((path) => roleOf(path) === 'test' && runs.some((run) => isSelected(path, run)))
  const helpers = code.filter(
    (path) => roleOf(path) === 'test-support' && tests.some((test) => path.startsWith(test.replace(/[^/]*$/, ''))),
  )
  return { files, tests: [...tests, ...helpers] }
}

/** Why runs of JavaScript tests did not test the changed source: they load a build that is older. */
export async function unbuiltSource(
  { contract, start, tested }: Tested,
  runs: readonly RanTests[],
): Promise<Reason | undefined> {
  const changed = runs.length > 0 ? changedFiles(start, tested).filter(({ after }) => after !== undefined) : []
  if (changed.length === 0) return undefined
  const { staleBuild } = await import('../../workspace/package-builds.ts')
  const paths = changed.map(({ path }) => path)
  const stale = staleBuild(contract.scope.workspaceRoot, paths, () => listingOf(tested, runs))
  return stale && reason('build-older-than-source', { output: stale.output, source: stale.source })
}

/** Whether JavaScript tests reach all of the change without the check's build: they load its source, or its package is built. */
export async function needsNoBuild({ contract, start, tested }: Tested, run: TestRun): Promise<boolean> {
  if (run.language !== 'javascript' || run.selection.files.length === 0) return false
  const changed = changedFiles(start, tested).filter(({ path }) => !['test', 'prose'].includes(roleOf(path)))
  if (changed.some(({ after }) => after === undefined)) return false
  const { reachesWithoutBuild } = await import('../../workspace/package-builds.ts')
  const paths = changed.map(({ path }) => path)
  return reachesWithoutBuild(contract.scope.workspaceRoot, paths, listingOf(tested, [run]))
}
