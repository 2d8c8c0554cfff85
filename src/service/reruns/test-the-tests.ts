// Whether the changed tests notice the change, and whether the original ones still pass.
import { CHECK_LIMITS } from '../../domain/limits.ts'
import type { Note } from '../../domain/notes.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { filesAskedFor } from '../../domain/rules/standing-failures.ts'
import type { TestResult } from '../../domain/test-run.ts'
import type { Variant } from '../../workspace/scratch/scratch-copy.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { onlyAddsTests, onlyAddsWholeTests } from './additions.ts'
import { withSomeCommand, type Experiment } from './experiment.ts'
import { changedDependencies, textOf, without, type Part } from './sides.ts'
import type { TestGroup } from './suite.ts'
import { countIn, failuresBeyond, failuresIn, isWorse, type Trial } from './trial.ts'

/** A table's rows are told with their test. */
function named(failures: readonly TestResult[]): { tests: string[]; count: number } {
  const ids = [...new Set(failures.filter(({ didNotLoad }) => !didNotLoad).map(({ id, subtestOf }) => subtestOf ?? id))]
  return { tests: ids.slice(0, CHECK_LIMITS.namedTests), count: ids.length }
}

function failsWithoutChange(trial: Trial, control: Trial): Note {
  const failures = failuresBeyond(trial, control)
  const names = named(failures)
  const code = 'fails-without-change'
  if (names.count > 0) return { code, reason: reason('fails-without-change', names) }
  const crashed = failures.length === 0 && trial.runs.some(({ passed, failed }) => passed || failed)
  return { code, reason: reason(crashed ? 'breaks-without-change' : 'does-not-load-without-change') }
}

/** A new test that is skipped shows in the count. An edit within a skipped one does not. */
const mayAddToSkippedTest = ({ status, role, before, after }: Part): boolean =>
  status === 'modified' && (role === 'test-support' || !onlyAddsWholeTests(textOf(before), textOf(after)))

/** "They pass without the change" blames the work, so every other explanation is ruled out first. */
async function requireTruePass(
  experiment: Experiment,
  { files }: TestGroup,
  variant: Variant,
  [control, trial]: [Trial, Trial],
): Promise<void> {
  const { trials, controls, sides, suite } = experiment
  const { command } = control
  const path = changedDependencies(sides.edits)
  if (path) throw new RerunUnavailable(reason('dependencies-changed', { path }))
  const stranger = failuresIn(control).find((test) => suite.statusToday(test) !== 'failed')
  if (stranger) throw new RerunUnavailable(reason('copy-differs', { test: stranger.id }), 'command')
  if (countIn(trial, 'passed') !== countIn(control, 'passed')) throw new RerunUnavailable(reason('tests-inseparable'))

  const notRun = (obstacle?: 'command'): Error => new RerunUnavailable(reason('changed-tests-not-run'), obstacle)
  const asked = control.runs.flatMap(filesAskedFor)
  if (asked.length > 0 && files.some((file) => !asked.includes(file))) throw notRun('command')
  // The changed tests may be the very ones that fail anyway, or that are skipped.
  const mayBeChanged = ({ file }: TestResult): boolean =>
    file === undefined || files.length === 0 || files.includes(file)
  if (failuresIn(control).some(mayBeChanged)) throw notRun()
  const skipped = countIn(control, 'skipped')
  if (skipped > 0 && sides.tests.some(mayAddToSkippedTest)) throw notRun()
  await controls.requireOwnSource(variant, trial)
  if (skipped === 0) return
  const original = await trials.run(originalTests(experiment), command, reason('rerunning-original-tests'))
  if (skipped > countIn(original, 'skipped')) throw notRun()
}

/** A file that the task added is emptied, not removed, since the command names it. */
function originalTests({ sides }: Experiment): Variant {
  const added = sides.tests.filter(({ status, role }) => status === 'added' && role === 'test')
  const emptied = added.map(({ path }) => [path, { bytes: new Uint8Array() }] as const)
  return new Map([...without(sides.tests.filter(({ status }) => status !== 'added')), ...emptied])
}

/** The note, if the tests fail without the change. */
async function tryWithout(experiment: Experiment, group: TestGroup, control: Trial): Promise<Note | undefined> {
  const { trials, sides } = experiment
  const run = (variant: Variant): Promise<Trial> =>
    trials.run(variant, control.command, reason('rerunning-without-change'))
  let variant = without(sides.source)
  let trial = await run(variant)
  if (!isWorse(trial, control) && sides.settings.length > 0) {
    variant = without([...sides.source, ...sides.settings])
    trial = await run(variant)
  }
  const passed = countIn(control, 'passed')
  const isBesideTests = passed > 0 && countIn(trial, 'passed') === passed && failuresBeyond(trial, control).length === 0
  // A coverage threshold or a linter is no test of the change.
  if (isWorse(trial, control) && isBesideTests)
    throw new RerunUnavailable(reason('fails-beside-tests', { command: control.command }), 'command')
  if (isWorse(trial, control)) return failsWithoutChange(trial, control)
  await requireTruePass(experiment, group, variant, [control, trial])
  return undefined
}

/** Starting source, today's tests. One failure is proof enough. */
export async function proveTheFix(experiment: Experiment): Promise<void> {
  const { suite, found } = experiment
  let obstacle: RerunUnavailable | undefined
  for (const group of await suite.changedTests()) {
    try {
      const note = await withSomeCommand(experiment, group.commands, (control) =>
        tryWithout(experiment, group, control),
      )
      if (note) return void found.notes.push(note)
    } catch (error) {
      if (!(error instanceof RerunUnavailable)) throw error
      obstacle ??= error
    }
  }
  if (obstacle) throw obstacle
  found.notes.push({ code: 'passes-without-change', reason: reason('passes-without-change') })
}

export function mayChangeExpectations({ path, status, role, before, after }: Part): boolean {
  if (status === 'deleted') return role === 'test'
  const isData = role === 'test-support' && !path.endsWith('.snap')
  return status === 'modified' && (isData || !onlyAddsTests(textOf(before), textOf(after)))
}

/** Today's source, starting tests. It needs no canary, since it reports only another result than today's. */
export async function compareExpectations(experiment: Experiment): Promise<void> {
  const { trials, sides, suite, found } = experiment
  const variant = without(sides.tests.filter(({ status }) => status !== 'added'))
  const added = new Set(sides.tests.filter(({ status }) => status === 'added').map(({ path }) => path))
  const failures: TestResult[] = []
  let broke = false
  const isEdited = sides.tests.some((part) => part.status === 'modified' && mayChangeExpectations(part))
  for (const { commands } of [...(isEdited ? await suite.changedTests() : []), ...suite.deletedTests()]) {
    await withSomeCommand(experiment, commands, async (control) => {
      const trial = await trials.run(variant, control.command, reason('rerunning-original-tests'))
      // A new test that needs a new helper or snapshot is none of the original ones.
      const beyond = failuresBeyond(trial, control)
      const original = beyond.filter(({ file }) => !added.has(file ?? ''))
      failures.push(...original)
      broke ||= isWorse(trial, control) && (beyond.length === 0 || original.length > 0)
    })
  }
  if (!broke) return
  const names = named(failures)
  const said = names.count > 0 ? reason('original-tests-fail', names) : reason('original-tests-do-not-run')
  found.notes.push({ code: 'expectations-changed', reason: said })
}
