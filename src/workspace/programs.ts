import type { ShellCall } from '../domain/observation.ts'
import type { Reason } from '../domain/reasons/reason.ts'

/** The one way in which programs start: the session's sandbox in the host, a plain child process in the binary. */
export interface Programs {
  /** Runs a program without a shell. Rejects only if it could not be started. */
  exec(argv: readonly string[], options: ExecOptions): Promise<ProgramResult<Buffer>>
  /** Runs a command line in the shell. Rejects only if the shell could not be started. */
  shell(command: string, options: ShellOptions): Promise<ProgramResult<string>>
  /** The language of `shell`. Default: bash. */
  dialect?(): ShellCall['dialect']
  /** Hears that git ran, or why it cannot be used. Callers go on without git, which must not happen unseen. */
  onGit?(problem?: Reason): void
}

export interface ShellOptions {
  cwd: string
  timeoutMs: number
  /** For each stream. Past it, `truncated` is set and the output is incomplete. */
  maxOutputBytes: number
  signal?: AbortSignal
  /** The folder that a sandbox lets the command write, in place of the workspace. */
  sandboxRoot?: string
}

export interface ExecOptions extends ShellOptions {
  /** Added to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>
  stdin?: string
}

export interface ProgramResult<Output> {
  /** Null after a signal. */
  exitCode: number | null
  stdout: Output
  stderr: string
  timedOut: boolean
  aborted: boolean
  truncated: boolean
  /** A read-only sandbox refused a write, or a command with a `sandboxRoot` of its own. */
  denied?: boolean
}

/** Node's tools each have a .ps1 and a .cmd. PowerShell prefers the first, which a default Windows refuses to run. */
export const PREFER_CMD_SHIMS =
  "foreach ($tool in 'npm', 'npx', 'pnpm', 'yarn') { if (Get-Command \"$tool.cmd\" -ErrorAction Ignore) { Set-Alias $tool \"$tool.cmd\" } }"
