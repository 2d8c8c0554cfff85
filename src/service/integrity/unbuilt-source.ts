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

/** Why runs of JavaScript tests did not test the changed source: they load a build that is older. */
export async function unbuiltSource(
  { contract, start, tested }: { contract: Contract; start: Snapshot; tested: Snapshot },
  runs: readonly RanTests[],
): Promise<Reason | undefined> {
  const changed = runs.length > 0 ? changedFiles(start, tested).filter(({ after }) => after !== undefined) : []
  if (changed.length === 0) return undefined
  const { staleBuild } = await import('../../workspace/package-builds.ts')
  const stale = staleBuild(
    contract.scope.workspaceRoot,
    changed.map(({ path }) => path),
    () => {
      const files = Array.from(listFiles(tested), ({ path }) => path)
      const code = files.filter((path) => languageOf(path) === 'javascript')
      const tests = code.filter((path) => roleOf(path) === 'test' && runs.some((run) => isSelected(path, run)))
      const helpers = code.filter(
        (path) => roleOf(path) === 'test-support' && tests.some((test) => path.startsWith(test.replace(/[^/]*$/, ''))),
      )
      return { files, tests: [...tests, ...helpers] }
    },
  )
  return stale && reason('build-older-than-source', { output: stale.output, source: stale.source })
}
