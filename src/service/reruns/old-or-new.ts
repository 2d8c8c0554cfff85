// Starting source, starting tests: which of today's failures were there before. A new one must never be called old.
import { setTimeout as sleep } from 'node:timers/promises'
import { reason } from '../../domain/reasons/reason.ts'
import { asStored, storedName } from '../../domain/redaction.ts'
import { statusIn } from '../../domain/rules/standing-failures.ts'
import type { TestResult, TestRun } from '../../domain/test-run.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { withSomeCommand, type Experiment } from './experiment.ts'
import { failsAlike, isReproduced, mayBeChance, type Samples } from './same-failure.ts'
import { changedDependencies, startingCode } from './sides.ts'
import { failuresIn, isReadable, type Trial } from './trial.ts'
import { TODAY } from './trials.ts'

/** A test that fails today, and the run in which it did. */
export interface Failing {
  run: TestRun
  test: TestResult
}

const passedIn = ({ runs }: Trial, test: TestResult): boolean => runs.some((run) => statusIn(run, test) === 'passed')

const failureOf = (trial: Trial, { id }: TestResult): TestResult | undefined =>
  failuresIn(trial).find((each) => storedName(each.id) === id)

/** A run that says this much about the starting code, and nothing of any other test. */
function saying({ runner, launcher, folder, reason: said }: TestRun, results: TestResult[]): TestRun {
  const selection = { whole: false, files: [], partOf: [] }
  const basis = { strength: 'strong', trustworthy: true, failuresComplete: true } as const
  return {
    runner,
    command: '',
    launcher,
    folder,
    reason: said,
    ...basis,
    outcome: 'unknown',
    selection,
    results,
    drivers: [],
  }
}

const FURTHER_RUNS = 2
/** So that a clock in a message has moved on. */
const CLOCK_TICK_MS = 1_000

/** What each test's failure looked like in the runs of both sides. It runs them again only where chance may explain a difference. */
async function sampleFailures(
  { trials, sides }: Experiment,
  tests: readonly TestResult[],
  [control, start]: [Trial, Trial],
): Promise<Samples[]> {
  const [todays, starts] = [[control], [start]]
  const samples = (): Samples[] =>
    tests.map((test) => ({
      inWorkspace: test,
      today: todays.flatMap((trial) => failureOf(trial, test) ?? []),
      atStart: starts.flatMap((trial) => failureOf(trial, test) ?? []),
      edit: sides.edits.find(({ path }) => path === test.file),
    }))
  const unexplained = (): Samples[] => samples().filter((each) => !isReproduced(each) || !failsAlike(each))
  for (let round = 0; round < FURTHER_RUNS && unexplained().length > 0; round++) {
    await sleep(Math.max(0, CLOCK_TICK_MS - control.durationMs - start.durationMs))
    todays.push(await trials.run(TODAY, control.command, reason('rerunning-control')))
    if (!unexplained().some(mayBeChance)) break
    starts.push(await trials.run(startingCode(sides), control.command, reason('rerunning-start')))
  }
  return samples()
}

/** A failure that reads the same in every run will be known again after further edits, without a rerun. */
function lastingFailure({ inWorkspace, atStart: [first] }: Samples): TestResult[] {
  const isSteady = first?.cause !== undefined && asStored(first).cause === inWorkspace.cause
  return isSteady && first.digest === inWorkspace.digest ? [{ ...inWorkspace, lines: first.lines }] : []
}

async function compareWithStart(
  experiment: Experiment,
  run: TestRun,
  tests: readonly TestResult[],
  control: Trial,
): Promise<void> {
  const { trials, controls, sides, found } = experiment
  const variant = startingCode(sides)
  const start = await trials.run(variant, control.command, reason('rerunning-start'))
  if (!isReadable(start))
    throw new RerunUnavailable(reason('start-does-not-run', { command: control.command }), 'command')

  // Another result than today's can only come from the copy's own files.
  const passed = tests.filter((test) => passedIn(start, test))
  const asPassed = passed.map(({ id, file }): TestResult => ({ id, file, status: 'passed' }))
  if (passed.length > 0) found.onStart.push(saying(run, asPassed))

  const samples = await sampleFailures(
    experiment,
    tests.filter((test) => failureOf(start, test)),
    [control, start],
  )
  const reproduced = samples.filter(isReproduced)
  const alike = reproduced.filter(failsAlike)
  for (const each of reproduced) if (!alike.includes(each)) found.compared.push([each.inWorkspace.id, false])
  if (alike.length > 0) {
    const path = changedDependencies(sides.edits)
    if (path) throw new RerunUnavailable(reason('dependencies-changed', { path }))
    const unsteady = new Set(alike.filter(mayBeChance).flatMap(({ atStart }) => atStart.map(({ id }) => id)))
    await controls.requireOwnSource(variant, start, unsteady)
    for (const { inWorkspace } of alike) found.compared.push([inWorkspace.id, true])
    found.onStart.push(saying(run, alike.flatMap(lastingFailure)))
  }
  const stranger = samples.find((each) => !reproduced.includes(each))
  if (stranger) throw new RerunUnavailable(reason('copy-differs', { test: stranger.inWorkspace.id }), 'command')
  const otherwise = tests.find(
    (test) => !passed.includes(test) && !alike.some(({ inWorkspace }) => inWorkspace === test),
  )
  if (otherwise) throw new RerunUnavailable(reason('failed-otherwise-on-start', { test: otherwise.id }))
}

/**
 * In the workspace, since a copy could pass for reasons of its own. And at last with all that ran before the test,
 * since a failure that needs those is no matter of chance.
 */
export async function tryAgain({ trials, suite, found }: Experiment, failing: readonly Failing[]): Promise<void> {
  for (const [run, ofRun] of Map.groupBy(failing, (each) => each.run)) {
    let tests = ofRun.map(({ test }) => test).filter(({ didNotLoad }) => !didNotLoad)
    const again = suite.commandToRepeat(run)
    if (again === undefined) continue
    for (const command of new Set([suite.narrowCommand(run, tests) ?? again, again])) {
      if (tests.length === 0) break
      const trial = await trials.runInWorkspace(command, reason('rerunning-second-try'))
      tests = tests.filter((test) => passedIn(trial, test))
    }
    if (tests.length > 0) await trials.requireSameFiles()
    found.flaky.push(...tests.map(({ id }) => id))
  }
}

async function tellForRun(experiment: Experiment, run: TestRun, failing: readonly Failing[]): Promise<void> {
  const { suite, found } = experiment
  const triedAgain = new Set<Failing>()
  const tests = failing.map(({ test }) => test)
  await withSomeCommand(experiment, suite.commandsForFailures(run, tests), async (control) => {
    const vanished = failing.filter(({ test }) => !failureOf(control, test))
    await tryAgain(
      experiment,
      vanished.filter((each) => !triedAgain.has(each)),
    )
    for (const each of vanished) triedAgain.add(each)

    const recurring = tests.filter((test) => failureOf(control, test))
    if (recurring.length > 0) await compareWithStart(experiment, run, recurring, control)
    const unexplained = vanished.find(({ test }) => !found.flaky.includes(test.id))
    if (unexplained) throw new RerunUnavailable(reason('copy-differs', { test: unexplained.test.id }), 'command')
  })
}

/** What cannot be told of one run's failures does not keep the others from being told. */
export async function tellOldFromNew(experiment: Experiment, failing: readonly Failing[]): Promise<void> {
  let obstacle: RerunUnavailable | undefined
  for (const [run, ofRun] of Map.groupBy(failing, (each) => each.run)) {
    await tellForRun(experiment, run, ofRun).catch((error: unknown) => {
      if (!(error instanceof RerunUnavailable) || error.obstacle === 'passing') throw error
      obstacle ??= error
    })
  }
  if (obstacle) throw obstacle
}
