// What the task's own change means for a run: whether it ran on the starting code, and whose work its programs are.
import { basename, isAbsolute, join, resolve } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { roleOf } from '../../integrity/role-of.ts'
import { committedFiles } from '../../workspace/committed.ts'
import { looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import { wasWrittenSince } from '../../workspace/installed.ts'
import { isProbeScript } from '../../workspace/probe-scripts.ts'
import type { Programs } from '../../workspace/programs.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { hashOf, listFiles, type FileChange, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { changesThatMatter } from '../snapshots.ts'
import { startTexts } from '../start-store.ts'

export interface Comparison {
  ledger: Ledger
  programs: Programs
  contract: Contract
  start: Snapshot
  /** The code that the run ran on; for a run under `git stash`, the code before the stash. */
  tested: Snapshot
}

const changesOf = ({ contract, start, tested }: Comparison): Promise<FileChange[]> =>
  changesThatMatter(contract, start, tested)

const LEFTOVER = /\.(?:log|out|orig|rej|bak)$|~$|^(?:\.[^/]+|tmp|temp|logs?|out|output|reports?|test-?results)\//

/**
 * A new test file, a log or a script for trying things out. A new source or setting could be what breaks a test, and so
 * could any file in a folder that a test goes through, such as a translation.
 */
function leavesOtherTestsAlone({ path, before }: FileChange): boolean {
  if (before !== undefined) return false
  const role = roleOf(path)
  if (role === 'test' || isProbeScript(path)) return true
  const liesAside = role === 'prose' || !path.includes('/') || LEFTOVER.test(path)
  return role !== 'test-support' && !looksLikeSourceOrTest(path) && liesAside
}

/** What still differs from the start once `git stash` has put HEAD in place. Undefined where the start was not HEAD. */
async function changesUnderStash(
  comparison: Comparison,
  stashed: 'tracked' | 'all',
): Promise<FileChange[] | undefined> {
  const { programs, contract, start } = comparison
  const head = await committedFiles(contract.scope.workspaceRoot, programs, start).catch(() => undefined)
  const atStart = new Map(Array.from(listFiles(start), ({ path, hash }) => [path, hash]))
  if (!head || [...head].some(([path, hash]) => atStart.get(path) !== hash)) return undefined
  const untracked = [...atStart.keys()].filter((path) => !head.has(path))
  if (stashed === 'all') return untracked.some(looksLikeSourceOrTest) ? undefined : []
  const changes = await changesOf(comparison)
  return changes.filter(({ path, tracked, before }) => !head.has(path) && !(tracked && before === undefined))
}

/** For a run on the starting code, the files that the task had added beside it. Undefined for other code. */
export async function addedBesideStart(
  comparison: Comparison,
  stashed: TestRun['stashed'],
): Promise<string[] | undefined> {
  const changes = await (stashed ? changesUnderStash(comparison, stashed) : changesOf(comparison))
  if (!changes || changes.length > RUN_LIMITS.pathsInFact || !changes.every(leavesOtherTestsAlone)) return undefined
  return changes.map(({ path }) => path)
}

/** Tells the test files in which the task cannot have skipped or deselected a test. */
export async function untouchedByTask(comparison: Comparison): Promise<(file: string) => boolean> {
  const changed = new Set((await changesOf(comparison)).map(({ path }) => path))
  const mayDeselect = [...changed].some((path) => roleOf(path) === 'settings')
  return (file) => !mayDeselect && !changed.has(file)
}

/** A driver, wrapper or program that the task wrote or changed. Such a one can print anything. */
export function driverOfTheTask(
  { contract, start, tested }: Comparison,
  drivers: readonly string[],
): string | undefined {
  const written = drivers.find((path) => {
    const [before, now] = isAbsolute(path) ? [] : [hashOf(start, path), hashOf(tested, path)]
    if (now !== undefined) return now !== before
    return wasWrittenSince(resolve(contract.scope.workspaceRoot, path), contract.createdAt)
  })
  return written && isAbsolute(written) ? basename(written) : written
}

/** Whether the change is why a module is missing: it removed the module, began to import it, or changed what is installed. */
export async function lostByTheChange(comparison: Comparison, name: string): Promise<boolean> {
  if (name.startsWith('.') || isAbsolute(name)) return true
  const { ledger, programs, contract } = comparison
  const changes = (await changesOf(comparison)).slice(0, RUN_LIMITS.filesExamined)
  const asPath = `/${name.replaceAll('.', '/')}`
  const isModule = (path: string): boolean => [`${asPath}/`, `${asPath}.`].some((part) => `/${path}`.includes(part))
  if (changes.some(({ path, after }) => after === undefined && isModule(path))) return true

  const edited = changes.filter(({ path, after }) => after !== undefined && roleOf(path) !== 'prose')
  const earlier = await startTexts(
    ledger,
    contract,
    programs,
    edited.map(({ path }) => path),
  )
  // `from a import b` names a.b only in pieces.
  const word = name.split(/[./]/).at(-1) ?? name
  const holds = (text: string | undefined): boolean => text?.split(/[^\w-]+/).includes(word) ?? false
  const isOwn = Iterator.from(listFiles(comparison.tested)).some(({ path }) => isModule(path))
  return (
    !isOwn &&
    edited.some(
      ({ path }) => holds(readSmallText(join(contract.scope.workspaceRoot, path))) !== holds(earlier.get(path)),
    )
  )
}
