// What the ledger learns by itself from a task's test runs. Each lesson is one finding, which later runs change or retire.
import type { Change } from '../change.ts'
import type { FailingTest } from '../criterion-result.ts'
import type { Evidence } from '../evidence.ts'
import { FINDING_LIMITS } from '../limits.ts'
import { wasRedacted } from '../redaction.ts'
import { failingTests, isConclusive, statusIn } from '../rules/standing-failures.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import { wasCutShort } from '../wording.ts'
import type { Lesson } from './records.ts'
import { essenceOf, isObvious, isObviousProgram, plainestOf } from './test-commands.ts'

export interface Observed {
  /** Oldest first. */
  runs: readonly RecordedRun[]
  /** The failing tests of its verdict. */
  failures: readonly FailingTest[]
  change: Change
  startFingerprint: string | undefined
  /** The time that a check may take. */
  timeLimitMs: number
}

export interface Revision {
  /** What the ledger held, and what it holds now. One of them may be absent. */
  before?: Lesson
  after?: Lesson
  /** The run that shows it. */
  shownBy: Evidence
}

type Of<Topic extends Lesson['topic']> = Extract<Lesson, { topic: Topic }>
type Test = Of<'old-failures'>['tests'][number]

/** The host ends an agent's command after this long, unless the agent asks for more. */
const USUAL_PATIENCE_MS = 60_000
const PASSES_OF_A_STEADY_TEST = 5

const patience = (timeLimitMs: number): number => Math.min(timeLimitMs, USUAL_PATIENCE_MS)
const ranTests = (run: RecordedRun): boolean => run.trustworthy && run.outcome !== 'unknown' && (run.passed ?? 0) > 0
const kindOf = ({ language, runner }: Pick<RecordedRun, 'language' | 'runner'>): string => language ?? runner

type Launched = RecordedRun & { launcher: string }

/** A line that was redacted or cut short cannot be run again. */
const isLaunched = (run: RecordedRun): run is Launched =>
  run.launcher !== undefined && !wasRedacted(run.launcher) && !wasCutShort(run.launcher) && !run.row.testRun?.scratch

const startsAs =
  (line: string | undefined) =>
  ({ launcher }: Launched): boolean =>
    line !== undefined && essenceOf(launcher) === essenceOf(line)

/** No test passed, and not because it was stopped, or was asked only for tests that fail under any line. */
function couldNotRun(run: RecordedRun, working: readonly RecordedRun[], timeLimitMs: number): boolean {
  const { outcome, passed, results, selection, reason, row } = run
  const wasStopped =
    ['run-timed-out', 'run-cancelled'].includes(reason.code) || (row.testRun?.durationMs ?? 0) >= patience(timeLimitMs)
  if (outcome === 'pass' || passed || wasStopped) return false
  const onSameCode = working.filter((other) => other.row.workspaceState.fingerprint === row.workspaceState.fingerprint)
  const passesElsewhere = (test: TestResult): boolean => onSameCode.some((other) => statusIn(other, test) === 'passed')
  return selection.whole || results.every(({ didNotLoad }) => didNotLoad) || failingTests(run).some(passesElsewhere)
}

/** Lines that never got a test to pass, where the task's own edits cannot be why: on the starting code, or on code that another line tested. */
function falseStarts(runs: readonly Launched[], { startFingerprint, timeLimitMs }: Observed): Launched[] {
  const working = runs.filter(ranTests)
  const soundCode = [startFingerprint, ...working.map(({ row }) => row.workspaceState.fingerprint)].filter(Boolean)
  return runs.filter(
    (run) =>
      couldNotRun(run, working, timeLimitMs) &&
      soundCode.includes(run.row.workspaceState.fingerprint) &&
      !working.some(startsAs(run.launcher)),
  )
}

/** The line to teach. An obvious one that ran only chosen files does not show that it can run the rest. */
function bestOf(working: readonly Launched[], taught: string | undefined, isBroken: boolean): Launched | undefined {
  const unusual = working.filter(({ launcher }) => !isObvious(launcher))
  const obvious = working.filter(({ launcher }) => isObvious(launcher))
  const best =
    working.findLast(startsAs(taught)) ?? obvious.findLast(({ selection }) => selection.whole) ?? unusual.at(-1)
  return best ?? (taught === undefined || isBroken ? obvious.at(-1) : undefined)
}

function commandRevision(
  before: Of<'test-command'> | undefined,
  runs: readonly Launched[],
  observed: Observed,
): Revision | undefined {
  const [working, failed] = [runs.filter(ranTests), falseStarts(runs, observed)]
  // A mistyped test's name runs nothing either, and is no fault of the command.
  const broken = failed
    .filter(startsAs(before?.command))
    .findLast(({ selection, reason }) => selection.whole || reason.code === 'program-not-found')
  const vindicated = working.findLast(startsAs(before?.notThis))
  const best = bestOf(working, before?.command, broken !== undefined)
  if (!best) {
    if (broken) return { before, shownBy: broken.row }
    return before && vindicated && { before, after: { ...before, notThis: undefined }, shownBy: vindicated.row }
  }
  const notThis =
    (vindicated ? undefined : before?.notThis) ??
    failed.findLast(({ launcher }) => isObviousProgram(launcher))?.launcher
  return teaching(
    before,
    best,
    plainestOf(working.filter(startsAs(best.launcher)).map(({ launcher }) => launcher)),
    notThis,
  )
}

function teaching(
  before: Of<'test-command'> | undefined,
  run: Launched,
  command: string,
  notThis: string | undefined,
): Revision | undefined {
  const shownBy = run.row
  if (isObvious(command) && notThis === undefined) return before && { before, shownBy }
  if (!before || !startsAs(before.command)(run))
    return { before, after: { topic: 'test-command', kind: kindOf(run), command, notThis }, shownBy }
  return notThis === before.notThis ? undefined : { before, after: { ...before, notThis }, shownBy }
}

/** One lesson for each language that has tests. */
function commandRevisions(known: readonly Lesson[], observed: Observed): Revision[] {
  const lessons = known.filter((lesson) => lesson.topic === 'test-command')
  return [...Map.groupBy(observed.runs.filter(isLaunched), kindOf)].flatMap(
    ([kind, runs]) =>
      commandRevision(
        lessons.find((lesson) => lesson.kind === kind),
        runs,
        observed,
      ) ?? [],
  )
}

const asResult = (test: Test): TestResult => ({ ...test, status: 'failed' })
const latestOn = (runs: readonly RecordedRun[], test: Test): RecordedRun | undefined =>
  runs.findLast((run) => statusIn(run, asResult(test)) !== undefined)
const passesNow = (runs: readonly RecordedRun[], test: Test): boolean => {
  const latest = latestOn(runs, test)
  return latest !== undefined && statusIn(latest, asResult(test)) === 'passed'
}

function listRevision(
  topic: 'old-failures' | 'flaky-tests',
  known: readonly Lesson[],
  runs: readonly RecordedRun[],
  revise: (tests: readonly Test[]) => Test[],
): Revision | undefined {
  const before = known.find((lesson): lesson is Of<typeof topic> => lesson.topic === topic)
  const earlier = before?.tests ?? []
  const byId = new Map<string, Test>()
  for (const { id, file, cause, subtestOf } of revise(earlier))
    if (!byId.has(id)) byId.set(id, { id, file, cause, subtestOf })
  const tests = [...byId.values()].slice(0, FINDING_LIMITS.testsInLesson)
  const [added, dropped] = [
    tests.filter(({ id }) => !earlier.some((test) => test.id === id)),
    earlier.filter(({ id }) => !byId.has(id)),
  ]
  const shownBy = [...added, ...dropped].map((test) => latestOn(runs, test)).find(Boolean)?.row
  return shownBy && { before, after: tests.length > 0 ? { topic, tests } : undefined, shownBy }
}

/** The same line on the same code, with nothing between that may have installed or started anything. */
const isRepeat = (one: RecordedRun, other: RecordedRun): boolean => {
  const [a, b] = [one.row.workspaceState, other.row.workspaceState]
  return (
    one.launcher === other.launcher &&
    a.fingerprint !== undefined &&
    a.fingerprint === b.fingerprint &&
    a.epoch === b.epoch
  )
}

function flakyIn({ runs, failures }: Observed): Test[] {
  const ofRuns = runs.flatMap((run) =>
    failingTests(run).filter(
      (test) => !test.didNotLoad && runs.some((other) => isRepeat(run, other) && statusIn(other, test) === 'passed'),
    ),
  )
  return [
    ...ofRuns,
    ...failures.filter(({ flaky }) => flaky).map(({ test, file, cause }) => ({ id: test, file, cause })),
  ]
}

/** One pass says little of a flaky test. It is taken for mended after an edit of its file, or after many passes. */
function isSteadyNow({ runs, change }: Observed, test: Test): boolean {
  const statuses = runs.flatMap((run) => statusIn(run, asResult(test)) ?? [])
  const needed = change.some(({ path }) => path === test.file) ? 1 : PASSES_OF_A_STEADY_TEST
  return statuses.length >= needed && statuses.slice(-needed).every((status) => status === 'passed')
}

/** Under a line that cannot run the project's tests, all of them fail, and that says nothing about any. */
function oldIn({ runs, failures }: Observed): Test[] {
  const working = new Set(runs.filter(ranTests).map(({ launcher }) => essenceOf(launcher ?? '')))
  const onStart = runs.filter(
    (run) =>
      run.onStartWith && run.trustworthy && !run.row.testRun?.scratch && working.has(essenceOf(run.launcher ?? '')),
  )
  const isOwn = ({ onStartWith = [] }: RecordedRun, { file }: TestResult): boolean =>
    file === undefined ? onStartWith.length > 0 : onStartWith.includes(file)
  return [
    ...onStart.flatMap((run) => failingTests(run).filter((test) => !isOwn(run, test))),
    ...failures.filter(({ since }) => since === 'old').map(({ test, file, cause }) => ({ id: test, file, cause })),
  ]
}

function slowRevision(known: readonly Lesson[], { runs, timeLimitMs }: Observed): Revision | undefined {
  const before = known.find((lesson) => lesson.topic === 'slow-suite')
  const durationOf = ({ row }: RecordedRun): number => row.testRun?.durationMs ?? 0
  const isSlow = (run: RecordedRun): boolean =>
    durationOf(run) >= (run.outcome === 'unknown' ? patience(timeLimitMs) : timeLimitMs)
  const whole = runs.filter(isLaunched).filter(({ selection }) => selection.whole)
  if (before) {
    const latest = whole.findLast(
      (run) => kindOf(run) === before.kind && (isSlow(run) || (isConclusive(run) && ranTests(run))),
    )
    return latest && !isSlow(latest) ? { before, shownBy: latest.row } : undefined
  }
  const slow = whole.findLast((run) => isSlow(run) || isConclusive(run))
  if (!slow || !isSlow(slow)) return undefined
  const seconds = Math.max(1, Math.floor(durationOf(slow) / 1000))
  return {
    after: { topic: 'slow-suite', kind: kindOf(slow), command: plainestOf([slow.launcher]), seconds },
    shownBy: slow.row,
  }
}

/** How the task's runs change what the ledger holds. Giving it the same task again changes nothing more. */
export function revisionsOf(known: readonly Lesson[], observed: Observed): Revision[] {
  const { runs } = observed
  const flaky = listRevision('flaky-tests', known, runs, (tests) =>
    [...tests, ...flakyIn(observed)].filter((test) => !isSteadyNow(observed, test)),
  )
  const flakyNow = flaky ? flaky.after : known.find(({ topic }) => topic === 'flaky-tests')
  const isFlaky = ({ id }: Test): boolean =>
    flakyNow?.topic === 'flaky-tests' && flakyNow.tests.some((test) => test.id === id)
  const old = listRevision('old-failures', known, runs, (tests) =>
    [...tests, ...oldIn(observed)].filter((test) => !passesNow(runs, test) && !isFlaky(test)),
  )
  return [...commandRevisions(known, observed), slowRevision(known, observed), flaky, old].filter(
    (each) => each !== undefined,
  )
}
