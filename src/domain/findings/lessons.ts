// What the ledger learns by itself from a task's test runs. Each lesson is one finding, which later runs change or retire.
import type { Change } from '../change.ts'
import type { FailingTest } from '../criterion-result.ts'
import type { Evidence } from '../evidence.ts'
import { wasRedacted } from '../redaction.ts'
import { failingTests, isConclusive, statusIn } from '../rules/standing-failures.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import type { Lesson } from './records.ts'
import { essenceOf, isObvious } from './test-commands.ts'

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

const TESTS_KEPT = 100
/** The host ends an agent's command after this long, unless the agent asks for more. */
const USUAL_PATIENCE_MS = 60_000
const PASSES_OF_A_STEADY_TEST = 5

const ranTests = (run: RecordedRun): boolean => run.trustworthy && run.outcome !== 'unknown' && (run.passed ?? 0) > 0
const kindOf = ({ language, runner }: Pick<RecordedRun, 'language' | 'runner'>): string => language ?? runner

interface Attempt {
  launcher: string
  row: Evidence
}

/** Lines that ran no test, where the task's own edits cannot be why: on the starting code, or on code that another line tested. */
function falseStarts({ runs, startFingerprint, timeLimitMs }: Observed): Attempt[] {
  const working = runs.filter(ranTests)
  const soundCode = new Set([startFingerprint, ...working.map(({ row }) => row.workspaceState.fingerprint)])
  const worked = new Set(working.map(({ launcher, command }) => essenceOf(launcher ?? command)))
  const patience = Math.min(timeLimitMs, USUAL_PATIENCE_MS)
  return runs.flatMap((run) => {
    const { launcher, row } = run
    const ranNothing =
      run.outcome !== 'pass' &&
      !run.passed &&
      (run.results.every(({ didNotLoad }) => didNotLoad) || run.selection.whole)
    const { fingerprint } = row.workspaceState
    const isFair = fingerprint !== undefined && soundCode.has(fingerprint) && (row.testRun?.durationMs ?? 0) < patience
    return launcher && ranNothing && isFair && !worked.has(essenceOf(launcher)) ? { launcher, row } : []
  })
}

function commandRevision(
  before: Of<'test-command'> | undefined,
  working: readonly RecordedRun[],
  failed: readonly Attempt[],
): Revision | undefined {
  const uses =
    (line: string | undefined) =>
    (run: { launcher?: string }): boolean =>
      line !== undefined && essenceOf(run.launcher ?? '') === essenceOf(line)
  const obvious = working.findLast(({ launcher = '' }) => isObvious(launcher))
  const notThis =
    failed.findLast(({ launcher }) => isObvious(launcher))?.launcher ??
    (working.some(uses(before?.notThis)) ? undefined : before?.notThis)
  const latest = working.findLast(uses(before?.command)) ?? obvious ?? working.at(-1)
  if (!latest) {
    const broken = failed.findLast(uses(before?.command))
    return broken && { before, shownBy: broken.row }
  }
  if (isObvious(latest.launcher ?? '') && notThis === undefined) return before && { before, shownBy: latest.row }
  const isSame = before !== undefined && uses(before.command)(latest)
  if (isSame && (notThis === undefined) === (before.notThis === undefined)) return undefined
  const [plainest = ''] = working
    .filter(uses(latest.launcher))
    .map(({ launcher = '' }) => launcher)
    .sort((a, b) => a.length - b.length)
  const after = {
    topic: 'test-command',
    kind: kindOf(latest),
    command: isSame ? before.command : plainest,
    notThis,
  } as const
  return { before, after, shownBy: latest.row }
}

/** One lesson for each language that has tests. */
function commandRevisions(known: readonly Lesson[], observed: Observed): Revision[] {
  const lessons = known.filter((lesson) => lesson.topic === 'test-command')
  const usable = observed.runs.filter(
    (run) => run.launcher !== undefined && !wasRedacted(run.launcher) && !run.row.testRun?.scratch,
  )
  const failed = falseStarts(observed)
  return [...new Set(usable.map(kindOf))].flatMap((kind) => {
    const own = usable.filter((run) => kindOf(run) === kind)
    const ownFailed = failed.filter(({ row }) => own.some((run) => run.row === row))
    return (
      commandRevision(
        lessons.find((lesson) => lesson.kind === kind),
        own.filter(ranTests),
        ownFailed,
      ) ?? []
    )
  })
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
  const byId = new Map(revise(earlier).map(({ id, file, cause }) => [id, { id, file, cause }]))
  const tests = [...byId.values()].slice(0, TESTS_KEPT)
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
    durationOf(run) >= (run.outcome === 'unknown' ? Math.min(timeLimitMs, USUAL_PATIENCE_MS) : timeLimitMs)
  const whole = runs.filter(
    ({ selection, launcher }) => selection.whole && launcher !== undefined && !wasRedacted(launcher),
  )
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
    after: { topic: 'slow-suite', kind: kindOf(slow), command: slow.launcher ?? '', seconds },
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
