// What one command showed on one variant of the code.
import { failingTests, isConclusive } from '../../domain/rules/standing-failures.ts'
import type { TestResult, TestRun } from '../../domain/test-run.ts'

export interface Trial {
  command: string
  runs: TestRun[]
  exitCode: number | null
  timedOut: boolean
  durationMs: number
  /** A canary was executed. */
  sang: boolean
  /** Ignored files that may have been built from other code, and that this command did not rebuild. */
  leftovers: string[]
  /** It wrote such files. */
  rebuilt: boolean
}

export const failuresIn = ({ runs }: Trial): TestResult[] => runs.flatMap(failingTests)

export const countIn = ({ runs }: Trial, what: 'passed' | 'skipped'): number =>
  runs.reduce((sum, run) => sum + (run[what] ?? 0), 0)

/** Tests ran, and whatever went wrong is a failure with a name. */
export function isReadable(trial: Trial): boolean {
  const failures = failuresIn(trial)
  const isExplained = trial.exitCode === 0 || failures.length > 0
  const withTests = trial.runs.filter(({ outcome, passed }) => outcome !== 'unknown' || passed)
  return !trial.timedOut && isExplained && withTests.length > 0 && withTests.every(isConclusive)
}

export function failuresBeyond(trial: Trial, control: Trial): TestResult[] {
  const known = new Set(failuresIn(control).map(({ id }) => id))
  return failuresIn(trial).filter(({ id }) => !known.has(id))
}

/** It went worse than the control, by a failing test, a crash, or a build that broke. */
export const isWorse = (trial: Trial, control: Trial): boolean =>
  failuresBeyond(trial, control).length > 0 || (!isReadable(trial) && trial.exitCode !== 0)

/** The causes of the `unsteady` tests differ from run to run. */
export function isSameResult(a: Trial, b: Trial, unsteady: ReadonlySet<string>): boolean {
  const shown = (trial: Trial): string =>
    JSON.stringify([
      isReadable(trial),
      countIn(trial, 'passed'),
      failuresIn(trial)
        .map(({ id, cause }) => (unsteady.has(id) ? id : `${id} ${cause}`))
        .sort(),
    ])
  return shown(a) === shown(b)
}
