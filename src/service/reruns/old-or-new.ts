// Starting source, starting tests: which of today's failures were there before. A new one must never be called old.
import { reason } from '../../domain/reasons/reason.ts'
import { storedName } from '../../domain/redaction.ts'
import { isSameCause } from '../../domain/rules/old-failures.ts'
import { statusIn } from '../../domain/rules/standing-failures.ts'
import type { TestResult, TestRun } from '../../domain/test-run.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { withSomeCommand, type Experiment } from './experiment.ts'
import { changedDependencies, startingCode } from './sides.ts'
import { failuresIn, isReadable, type Trial } from './trial.ts'

/** A test that fails today, and the run in which it did. */
export interface Failing {
  run: TestRun
  test: TestResult
}

const passedIn = ({ runs }: Trial, test: TestResult): boolean => runs.some((run) => statusIn(run, test) === 'passed')

const failureOf = (trial: Trial, { id }: TestResult): TestResult | undefined =>
  failuresIn(trial).find((each) => storedName(each.id) === id)

/** A run that says this much about the starting code, and nothing of any other test. */
function saying(like: TestRun, results: TestResult[]): TestRun {
  const selection = { whole: false, files: [], partOf: [] }
  const counts = { passed: undefined, failed: undefined, skipped: undefined }
  return { ...like, ...counts, outcome: 'unknown', selection, results, failuresComplete: false, trustworthy: true }
}

async function compareWithStart(experiment: Experiment, tests: readonly TestResult[], control: Trial): Promise<void> {
  const { trials, controls, sides, found } = experiment
  const variant = startingCode(sides)
  const start = await trials.run(variant, control.command, reason('rerunning-start'))
  const [like] = start.runs
  if (!like || !isReadable(start))
    throw new RerunUnavailable(reason('start-does-not-run', { command: control.command }), 'command')

  // Another result than today's can only come from the copy's own files.
  const passed = tests.filter((test) => passedIn(start, test))
  const asPassed = passed.map(({ id, file }): TestResult => ({ id, file, status: 'passed' }))
  if (passed.length > 0) found.onStart.push(saying(like, asPassed))

  const alike = tests.flatMap((test) => {
    const [then, today] = [failureOf(start, test), failureOf(control, test)]
    return then && today && isSameCause(then.cause, today.cause) ? [then] : []
  })
  if (alike.length > 0) {
    const path = changedDependencies(sides.edits)
    if (path) throw new RerunUnavailable(reason('dependencies-changed', { path }))
    await controls.requireOwnSource(variant, start)
    found.onStart.push(saying(like, alike))
  }
  const otherwise = tests.find((test) => !passed.includes(test) && !alike.some(({ id }) => storedName(id) === test.id))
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
    if (recurring.length > 0) await compareWithStart(experiment, recurring, control)
    const unexplained = vanished.find(({ test }) => !found.flaky.includes(test.id))
    if (unexplained) throw new RerunUnavailable(reason('copy-differs', { test: unexplained.test.id }), 'command')
  })
}

export async function tellOldFromNew(experiment: Experiment, failing: readonly Failing[]): Promise<void> {
  for (const [run, ofRun] of Map.groupBy(failing, (each) => each.run)) await tellForRun(experiment, run, ofRun)
}
