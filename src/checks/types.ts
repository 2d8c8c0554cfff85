import type { Outcome } from '../domain/fact.ts'
import type { Reason } from '../domain/reasons/reason.ts'

/** What a finished command line left behind. */
export interface RunOutput {
  stdout: string
  stderr: string
  /** Of the whole line. Null after a signal, or where it is not known. */
  exitCode: number | null
  timedOut?: boolean
  aborted?: boolean
  /** The beginning of a stream was dropped. */
  truncated?: boolean
  /** The streams are merged in `stdout`, and `exitCode` was read from that text, which the line could have printed. */
  textOnly?: boolean
  /** Only the exit code is known, as for a background job. */
  outputUnseen?: boolean
}

export interface Assessment {
  outcome: Outcome
  /** A short clause, such as "2 of 20 tests failed". It may name tests and programs, and holds no other output. */
  reason: string
  passed?: number
  failed?: number
  skipped?: number
  errors?: number
  warnings?: number
  /** The ids of the failing tests, where the output names any. */
  failures?: string[]
}

/** The project as it stands, for resolving scripts and targets. */
export interface ProjectFiles {
  /** The text of a small file, by absolute path. */
  read(path: string): string | undefined
  /** The names of the folders in a folder. */
  folders?(path: string): readonly string[]
  /** With symbolic links resolved, as far as the path exists. */
  realPath?(path: string): string
  /** Every known test file, relative to the workspace root, with `/`. */
  testFiles(): readonly string[]
  /** Every other code file, in the same form, for tests that live inside sources. */
  sourceFiles?(): readonly string[]
}

export interface RunAssessment extends Omit<Assessment, 'reason'> {
  reason: Reason
  /** Why a pass would not be the check's. */
  narrowed?: Reason | undefined
  /** It ended before any test ran, because this module could not be found. */
  missingModule?: string | undefined
  /** It is `unknown` only because a task cache replayed the pass, or may have. */
  replayed?: Reason | undefined
  /** `strong` where the exit status is the check's own. */
  strength: 'strong' | 'medium'
  /** False if the check surely never ran. */
  executed: boolean
  /** It is `unknown` only because the output does not show the result, so a report file may. */
  resultUnseen?: boolean
  ownExitCode?: number
  tool?: string
  /** The counts cover the whole check. */
  complete: boolean
  /** The counted failures or diagnostics explain the whole failure: nothing crashed, and no threshold was missed. */
  failedOnlyByCounts: boolean
  errorCode?: 'verification-command-failed' | 'verification-timeout' | 'verification-output-limit'
}
