// Makes each rerun that a verdict can use and that has not been made on these files, and stores what it shows.
import { join } from 'node:path'
import { withoutProse, type Change } from '../../domain/change.ts'
import type { FailingTest } from '../../domain/criterion-result.ts'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { RERUN_LIMITS } from '../../domain/limits.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { failingTests } from '../../domain/rules/standing-failures.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { modeOf, readListedFile } from '../../workspace/contents.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { hashOf } from '../../workspace/snapshot.ts'
import { startSnapshot } from '../snapshots.ts'
import { startContents } from '../start-store.ts'
import { Controls } from './controls.ts'
import type { Experiment } from './experiment.ts'
import { tellOldFromNew, tryAgain, type Failing } from './old-or-new.ts'
import { sidesOf, type Edit, type Sides } from './sides.ts'
import { contentKey, recordsOf, storeRecord, type RerunFacts, type RerunKind } from './stored.ts'
import { Suite, type RunnableCheck } from './suite.ts'
import { compareExpectations, mayChangeExpectations, proveTheFix } from './test-the-tests.ts'
import { Trials, type Setting } from './trials.ts'
import { undoHunks } from './undo-hunks.ts'

export interface RerunRequest extends Setting {
  change: Change
  /** The test runs on today's files, oldest first. */
  runs: readonly RecordedRun[]
  /** The failures that stand. */
  failures: readonly FailingTest[]
  checks: readonly RunnableCheck[]
  /** For a person, what could not be done before is tried again. */
  startedBy: 'gate' | 'person'
  deep?: boolean
}

type Tools = Omit<Experiment, 'found'>

const QUESTIONS: Record<RerunKind, Reason> = {
  start: reason('asking-old-or-new'),
  'second-try': reason('asking-flaky'),
  fix: reason('asking-fails-without'),
  expectations: reason('asking-expectations'),
  hunks: reason('asking-hunks'),
}

async function editsOf({ ledger, contract, programs, now, change }: RerunRequest): Promise<Edit[]> {
  const start = await startSnapshot(ledger, contract)
  const files = withoutProse(change)
  const earlier = await startContents(
    ledger,
    contract,
    programs,
    files.map(({ path }) => path),
  )
  return files.map((file) => {
    const { path } = file
    const [before, blobId] = [earlier.get(path), hashOf(now, path)]
    const after = blobId && readListedFile({ path: join(contract.scope.workspaceRoot, path), blobId }, now)
    return {
      ...file,
      before: start && before && { bytes: before, mode: modeOf(start, path) },
      after: after ? { bytes: after, mode: modeOf(now, path) } : undefined,
    }
  })
}

function obstacleOf(error: unknown): RerunUnavailable {
  if (error instanceof RerunUnavailable) return error
  if (error instanceof LedgerError && error.code === 'turn-aborted') throw error
  return new RerunUnavailable(reason('rerun-broke', { message: messageOf(error) }))
}

/** Gives what is known once it has been made, or was found to have been made before. */
async function makeOnce(
  request: RerunRequest,
  tools: Tools,
  [kind, failing]: [RerunKind, readonly Failing[]],
  make: (experiment: Experiment) => Promise<void>,
): Promise<Omit<RerunFacts, 'notes'>> {
  const { ledger, contract, change, startedBy } = request
  const key = contentKey(change)
  const tests = failing.map(({ test }) => test.id)
  const last = (await recordsOf(ledger, contract, kind, key)).at(-1)
  const wasUnavailable = last?.notes.some(({ code }) => code === 'rerun-unavailable')
  if (last?.settled && !(startedBy === 'person' && wasUnavailable) && tests.every((id) => last.tests.includes(id)))
    return last

  const found: RerunFacts = { onStart: [], compared: [], flaky: [], notes: [] }
  const obstacle = await make({ ...tools, found }).then(() => undefined, obstacleOf)
  if (obstacle) {
    const said = reason('rerun-unavailable', { question: QUESTIONS[kind], why: obstacle.why })
    found.notes.push({ code: 'rerun-unavailable', reason: said })
  }
  await storeRecord(ledger, contract, [kind, key], { ...found, tests, settled: obstacle?.obstacle !== 'passing' })
  return found
}

const isInDoubt = ({ since, byNameOnly }: FailingTest): boolean => since === 'unknown' || byNameOnly === true
const isNew = ({ since }: FailingTest): boolean => since === 'new'

function failingThat(isWanted: (failure: FailingTest) => boolean, { failures, runs }: RerunRequest): Failing[] {
  const ids = new Set(failures.filter((each) => isWanted(each) && !each.flaky).map(({ test }) => test))
  // Each with the latest run in which it failed.
  const latest = new Map(runs.flatMap((run) => failingTests(run).map((test) => [test.id, { run, test }] as const)))
  return [...latest.values()].filter(({ test }) => ids.has(test.id))
}

/** Whether the change is known to break nothing, as far as tests have run. */
async function settleFailures(request: RerunRequest, tools: Tools): Promise<boolean> {
  const [unknown, blamed] = [failingThat(isInDoubt, request), failingThat(isNew, request)]
  const excused = new Set(request.failures.filter(({ since }) => since === 'old').map(({ test }) => test))
  if (unknown.length > 0) {
    const found = await makeOnce(request, tools, ['start', unknown], (each) => tellOldFromNew(each, unknown))
    for (const id of found.flaky) excused.add(id)
    for (const [id, isAlike] of found.compared) {
      if (isAlike) excused.add(id)
      else excused.delete(id)
    }
  }
  if (blamed.length > 0) {
    const found = await makeOnce(request, tools, ['second-try', blamed], (each) => tryAgain(each, blamed))
    for (const id of found.flaky) excused.add(id)
  }
  return [...unknown, ...blamed].every(({ test }) => excused.has(test.id))
}

const hasTestsToTry = ({ tests }: Sides): boolean => tests.some(({ status }) => status !== 'deleted')

/** Whether any rerun was called for. Throws only where it is cancelled, or the store fails. */
export async function runReruns(request: RerunRequest): Promise<boolean> {
  const { runs, checks, change, failures, deep } = request
  const code = withoutProse(change)
  const mayHaveTests = code.some(({ role, language }) => role.startsWith('test') || language === 'rust')
  const hasResult = runs.some(({ outcome }) => outcome !== 'unknown')
  if (
    code.length === 0 ||
    !hasResult ||
    !(deep || mayHaveTests || failures.some((each) => isInDoubt(each) || isNew(each)))
  )
    return false
  const trials = new Trials(request)
  const sides = sidesOf(await editsOf(request))
  const suite = new Suite(request, sides, runs, checks)
  const tools = { trials, sides, suite, controls: new Controls(trials, sides, suite) }
  try {
    trials.allowTime(RERUN_LIMITS.timeLimits)
    const breaksNothing = await settleFailures(request, tools)
    if (breaksNothing && sides.source.length > 0) {
      // In this order, a project that builds compiles its source once more, not twice.
      if (sides.tests.some(mayChangeExpectations))
        await makeOnce(request, tools, ['expectations', []], compareExpectations)
      if (hasTestsToTry(sides)) await makeOnce(request, tools, ['fix', []], proveTheFix)
    }
    trials.allowTime(RERUN_LIMITS.deepTimeLimits)
    if (deep) await makeOnce(request, tools, ['hunks', []], undoHunks)
    return true
  } finally {
    await trials.close()
  }
}
