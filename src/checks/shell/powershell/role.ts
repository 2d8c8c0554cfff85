import type { Step } from '../flow.ts'

/** How a step of a PowerShell line bears on `$?` and `$LASTEXITCODE`. */
export type Role =
  | ProgramRole
  /** It sets only `$?`, and fails only with an error record. `silent`: that record may not be shown. */
  | { kind: 'cmdlet'; silent: boolean; name?: string }
  /** It may leave anything in both. */
  | { kind: 'unknown'; mayExit: boolean }
  /** The test of an `if`. Without a condition, it may go either way. */
  | { kind: 'test'; condition?: Condition | undefined }
  | KeepRole
  /** The first step of a branch. An `if` leaves `$?` as it found it. */
  | { kind: 'branch' }
  /** The persistent tool reports `$LASTEXITCODE` if a program has set it, and else `$?`. */
  | { kind: 'report' }

export interface ProgramRole {
  kind: 'program'
  /** The name under which its shell keeps `$LASTEXITCODE`. */
  slot: number
  /** It is one of Node's .ps1 shims on Windows, by this name. */
  shim?: string | undefined
  /** No error record would show that it did not start. */
  silent: boolean
  /** `Select-Object -First` may end it, and then nothing records a failure. */
  cutAt: Cut | undefined
  /**
   * Windows PowerShell 5.1 turns redirected stderr into error records, which make `$?` false.
   * `unseen`: the output need not show that it did.
   */
  stderrRecords: 'none' | 'seen' | 'unseen'
  /** `Start-Process` runs it, so its status is kept under this name and sets neither variable. */
  keptAs?: string
}

/** How many lines are shown by the time that a program is stopped. */
export interface Cut {
  lines: number
  /** Blank lines are not among them. */
  onlyText: boolean
}

/** What is asked of statuses, by the names that their marks have. */
export type Condition =
  /** Whether it holds for a zero, and for any other status. Undefined where it may go either way. */
  | { source: string; whenZero: boolean | undefined; otherwise?: boolean | undefined }
  | { joined: 'and' | 'or'; parts: Condition[] }

/** An assignment of an exit code, or of whether a condition holds. `silent`: it may have been skipped unseen. */
export interface KeepRole {
  kind: 'keep'
  name: string
  of: string | Condition
  silent: boolean
}

/** What the output shows of PowerShell's own errors, and how long it is. */
export interface ErrorRecords {
  /** Undefined unless all of it was seen. */
  lineCount?: { all: number; withText: number } | undefined
  fromShell: boolean
  fromStderr: boolean
}

/** The name that was typed, of a step that stands for a cmdlet. */
export const cmdletOf = ({ powershell }: Step): string | undefined =>
  powershell?.kind === 'cmdlet' ? powershell.name : undefined

/** After it, `$?` may be either. */
export const UNSETTLED: Role = { kind: 'cmdlet', silent: true }
/** After it, `$?` and `$LASTEXITCODE` may be anything. */
export const UNFOLLOWED: Role = { kind: 'unknown', mayExit: false }
