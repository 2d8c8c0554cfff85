import type { Evidence } from './evidence.ts'
import type { Outcome } from './fact.ts'
import type { Reason } from './reasons/reason.ts'

export interface TestResult {
  /** The same for one test in every run, with every reporter, and from every working folder. */
  id: string
  status: 'passed' | 'failed' | 'skipped'
  /** The test's file, relative to the workspace root, where it is known. */
  file?: string
  /** Why it failed, in one line such as the assertion's. It is the same whenever the test fails in the same way. */
  cause?: string
  /** The lines of its own file at which it failed. */
  lines?: number[]
  /** All of its message, with the compared values. It is never stored. */
  message?: string
  /** Stands for the message, less what changes from run to run. A runner's options bear on it. */
  digest?: string
  /** It is no test, but a file or package that did not load or build, so that none of its tests ran. */
  didNotLoad?: boolean
  /** The id of the test that it is a part of. */
  subtestOf?: string
}

/** Which tests a run was asked for. Paths are relative to the workspace root. */
export interface Selection {
  /** Every test that the runner finds from its folder. */
  whole: boolean
  /** Test files that ran in full; for a whole run, all that are the runner's. For tests inside sources, those sources. */
  files: string[]
  /** Test files of which only some tests ran, or may have: chosen by name, by a filter, or until the first failure. */
  partOf: string[]
  /** `files` ran in full but for `count` tests, whose ids begin with one of the `prefixes`. */
  deselected?: { prefixes: string[]; count: number; files: string[] }
}

/** One execution of a test runner within a call, whether or not it resembles a check. */
export interface TestRun {
  /** The name of its reader. */
  runner: string
  /** The language whose tests that runner runs, as `languageOf` names it. */
  language?: string
  /** Its own words without the rest of the line, such as `python tests/runtests.py forms_tests`. */
  command: string
  /** A line that starts this runner in the same way from the workspace root, with no test selected. */
  launcher?: string
  /** Where it ran, relative to the workspace root; empty for the root itself. */
  folder: string
  selection: Selection
  outcome: Outcome
  reason: Reason
  /** `strong` where the exit status is the runner's own. */
  strength: 'strong' | 'medium'
  passed?: number
  failed?: number
  skipped?: number
  /** Every failing test that the output names, and the others where it names them too. */
  results: TestResult[]
  /** `results` explains the whole failure: each failing test is named, the run reached its end, and nothing else broke. */
  failuresComplete: boolean
  /** It would be complete, had the output not lost the names of some failures, as behind `tail`. */
  lacksOnlyNames?: boolean
  /** It names every test that failed, but stopped there, as with `-x`. Of the later tests it says nothing. */
  stoppedAtFailure?: boolean
  /**
   * Had no test failed, it would have been a pass: the output is the runner's own, and no option or variable bent it.
   * Only then do the other tests of a failed run count as passed, and only then does a pass prove anything.
   */
  trustworthy: boolean
  /** It is not, but only for want of its summary, as behind `grep FAILED`. Unless there is a `doubt`, the failures that it names are the runner's. */
  lacksOnlySummary?: boolean
  /** Why it is not, where that is known. */
  doubt?: Reason
  /** The build that it depends on was made from this code, has no part in what it tested, or may be an old one. */
  build?: 'current' | 'unneeded' | 'missing'
  /**
   * The files that decide what it prints, where that is not an installed runner's doing: a driver, a wrapper script that
   * is not seen to start a known runner, a program on a `PATH` that the line set. Relative to the workspace root where
   * they lie inside it, else absolute. If the task wrote or changed one, the run proves no pass.
   */
  drivers: string[]
  /** It ended before any test ran because this module could not be found. Whose fault that is depends on the change. */
  missingModule?: string
  /** It ran between a `git stash` and its `pop` in the same line; `all` if untracked files were stashed too. */
  stashed?: 'tracked' | 'all'
  /** It is `unknown` only because a task cache replayed the pass, or may have. */
  replayed?: Reason
  /** Its tests lie outside the workspace, or in the line itself. They are a probe, and decide nothing. */
  scratch?: boolean
}

/** A test run as the ledger holds it. */
export interface RecordedRun extends TestRun {
  row: Evidence
  /** Present if it ran on the task's starting code: the test files and leftovers that the task had added beside that. */
  onStartWith?: string[]
}
