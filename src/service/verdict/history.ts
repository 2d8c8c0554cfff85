// What is known of a task's starting code, and of the request. Only a task with a failing test needs it.
import { withoutProse, type Change } from '../../domain/change.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { TestFacts } from '../../domain/rules/test-facts.ts'
import { asksForGreenTests, namesTest } from '../../domain/rules/request.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { asOpened } from '../follow-work.ts'
import type { Ledger } from '../ledger.ts'
import { knownFailures, projectKeyOf } from '../project-memory.ts'
import { recentEvidence } from '../recent-evidence.ts'
import { requestsOf } from '../requests.ts'
import { recordedRuns } from '../test-runs.ts'
import type { Task } from './task.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'

export type Past = Pick<TestFacts, 'onStart' | 'known' | 'isRequested'>

export const NO_PAST: Past = { onStart: [], known: [], isRequested: () => true }

/** What checks and tests showed in the workspace's latest tasks before this one, each task's oldest first. */
export function earlierEvidence(ledger: Ledger, contract: Contract): Promise<Evidence[]> {
  const { id, scope, createdAt } = asOpened(contract)
  return recentEvidence(
    ledger,
    scope.workspaceRoot,
    RUN_LIMITS.earlierTasks,
    (task) => task.id !== id && task.createdAt <= createdAt,
  )
}

/** Where the files that were added beside the starting code are the whole change, the run tested the change itself. */
function ranOnStart({ onStartWith }: RecordedRun, change: Change): boolean {
  if (!onStartWith) return false
  return onStartWith.length === 0 || withoutProse(change).some(({ path }) => !onStartWith.includes(path))
}

/** What these list is installed outside the fingerprint, so putting them back does not undo it. */
const LISTS_INSTALLED =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(?:yarn|bun|poetry|pdm|Pipfile|composer)\.lockb?|requirements[^/]*\.txt)$/

/** After a change of dependencies, only a run from before it tested the starting code. */
function runsOnStart(runs: readonly RecordedRun[], change: Change): RecordedRun[] {
  const onStart = runs.filter((run) => ranOnStart(run, change))
  if (!change.some(({ path }) => LISTS_INSTALLED.test(path))) return onStart
  const isLater = (run: RecordedRun): boolean => !run.onStartWith || run.row.workspaceState.fingerprint === undefined
  const firstLater = runs.findIndex(isLater)
  return onStart.filter((run) => firstLater < 0 || runs.indexOf(run) < firstLater)
}

async function requestTest(ledger: Ledger, { contract, lastRun }: Task): Promise<Past['isRequested']> {
  const messages = await requestsOf(ledger, contract)
  if (messages) {
    const asksForGreen = messages.some(asksForGreenTests)
    return (test) => asksForGreen || messages.some((message) => namesTest(message, test))
  }
  // With the log gone, the last verdict tells. A test that was never held against the request may be the one that it names.
  const compared = lastRun?.results.flatMap(({ failures = [] }) => failures) ?? []
  return ({ id }) => compared.find(({ test }) => test === id)?.requested ?? true
}

export async function pastOf(ledger: Ledger, task: Task, runs: readonly RecordedRun[], change: Change): Promise<Past> {
  const { contract } = task
  const start = contract.baseline?.fingerprint
  const earlier = start === undefined ? [] : await earlierEvidence(ledger, contract)
  const onSameContent = await recordedRuns(
    ledger,
    earlier.filter(({ workspaceState }) => workspaceState.fingerprint === start),
  )
  return {
    onStart: [...onSameContent, ...runsOnStart(runs, change)],
    known: await ledger.store.read(({ sql }) => knownFailures(sql, projectKeyOf(asOpened(contract)))),
    isRequested: await requestTest(ledger, task),
  }
}
