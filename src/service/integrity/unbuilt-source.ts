// A pass says nothing of a change that the tests did not load.
import { relative, resolve, sep } from 'node:path'
import type { Step } from '../../checks/shell/flow.ts'
import type { Contract } from '../../domain/contract.ts'
import { folderOf, isBelow } from '../../domain/paths.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { languageOf, roleOf, type Language } from '../../integrity/role-of.ts'
import type { ScriptTests } from '../../workspace/builds/javascript.ts'
import type { OldCode } from '../../workspace/builds/old-code.ts'
import { changedFiles, listFiles, type Snapshot } from '../../workspace/snapshot.ts'

/** A run, with the command that made it. */
export interface RanTests extends Pick<TestRun, 'language' | 'folder' | 'selection' | 'results'> {
  step: Step
}

interface Tested {
  contract: Contract
  start: Snapshot
  tested: Snapshot
}

function isSelected(path: string, { folder, selection }: RanTests): boolean {
  const named = [...selection.files, ...selection.partOf]
  return named.length > 0 ? named.includes(path) : isBelow(folder, path)
}

const testsAmong = (files: readonly string[], language: Language, runs: readonly RanTests[]): string[] =>
  files.filter(
    (path) => runs.some((run) => isSelected(path, run)) && languageOf(path) === language && roleOf(path) === 'test',
  )

const pathsOf = (snapshot: Snapshot): string[] => Array.from(listFiles(snapshot), ({ path }) => path)

function scriptTests(root: string, tested: Snapshot, runs: readonly RanTests[]): ScriptTests {
  const files = pathsOf(tested)
  const tests = testsAmong(files, 'javascript', runs)
  const folders = [...new Set(tests.map(folderOf))]
  const helpers = files.filter(
    (path) =>
      languageOf(path) === 'javascript' &&
      roleOf(path) === 'test-support' &&
      folders.some((folder) => isBelow(folderOf(path), `${folder}/`)),
  )
  const named = runs.flatMap(({ step: { argv, cwd }, results }) => [
    ...argv
      .filter(
        (word, at) =>
          at > 0 &&
          /^[^-].*(?:\/|\.[cm]?js$)|^(?:dist|build|lib|out)$/.test(word) &&
          !/report|cover|output/i.test(argv[at - 1] ?? ''),
      )
      .map((word) => relative(root, resolve(cwd, word)).replaceAll(sep, '/')),
    ...results.flatMap(({ file }) => file ?? []),
  ])
  return { files, tests: [...tests, ...helpers], named: [...new Set(named)] }
}

async function oldCode({ contract, start, tested }: Tested, runs: readonly RanTests[]): Promise<OldCode | undefined> {
  const root = contract.scope.workspaceRoot
  const changed = runs.length > 0 ? changedFiles(start, tested).map(({ path }) => path) : []
  if (changed.length === 0) return undefined
  for (const run of runs.filter(({ language }) => language === 'python')) {
    const { oldModules } = await import('../../workspace/builds/python.ts')
    const tests = (): string[] => testsAmong(pathsOf(tested), 'python', [run])
    const found = oldModules(root, changed, { step: run.step, tests })
    if (found) return found
  }
  const scripts = runs.filter(({ language = 'javascript' }) => language === 'javascript')
  if (scripts.length === 0) return undefined
  const { oldScripts } = await import('../../workspace/builds/javascript.ts')
  return oldScripts(root, changed, scriptTests(root, tested, scripts))
}

/** Why these runs did not test the changed source: they load a build or a copy that is older. */
export async function unbuiltSource(tested: Tested, runs: readonly RanTests[]): Promise<Reason | undefined> {
  const found = await oldCode(tested, runs)
  if (!found) return undefined
  const { source, loaded, isCopy } = found
  return isCopy
    ? reason('copy-lacks-change', { copy: loaded, source })
    : reason('build-older-than-source', { output: loaded, source })
}

/** Whether JavaScript tests reach all of the change without the check's build: they load its source, or its package is built. */
export async function needsNoBuild({ contract, start, tested }: Tested, run: RanTests): Promise<boolean> {
  if (run.language !== 'javascript' || run.selection.files.length === 0) return false
  const changed = changedFiles(start, tested).filter(({ path }) => !['test', 'prose'].includes(roleOf(path)))
  if (changed.some(({ after }) => after === undefined)) return false
  const { reachesWithoutBuild } = await import('../../workspace/builds/javascript.ts')
  const root = contract.scope.workspaceRoot
  const paths = changed.map(({ path }) => path)
  return reachesWithoutBuild(root, paths, scriptTests(root, tested, [run]))
}
