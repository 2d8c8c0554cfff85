import { LedgerError, messageOf } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { reason } from '../domain/reasons/reason.ts'
import type { ProgramResult, Programs } from './programs.ts'

/** Only plumbing that reads. `status`, `diff`, `log` and `show` are absent: they start diff drivers, signature checkers and a git in each submodule. */
type ReadingCommand =
  | 'cat-file'
  | 'check-ignore'
  | 'config'
  | 'diff-tree'
  | 'for-each-ref'
  | 'ls-files'
  | 'ls-tree'
  | 'merge-base'
  | 'rev-list'
  | 'rev-parse'
  | 'symbolic-ref'

export interface GitOptions {
  cwd: string
  /** Overrides `core.worktree`. */
  workTree?: string
  /** Settings as `key=value`. */
  config?: readonly string[]
  stdin?: string
  signal?: AbortSignal
  timeoutMs?: number
  /** Exit codes that are an answer; any other throws. Default: 0. */
  accept?: readonly number[]
  /** The whole text of the repository's own settings. While it stays the same, git is not asked again for their drivers. */
  ownSettings?: string
}

/** Git could not be started, or does not take the folder for a repository that it may open. */
export class GitUnavailable extends LedgerError {}

const SAFE_CONFIG = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.untrackedCache=false',
  'submodule.recurse=false',
]
const SAFE_ENV = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  // For a git too old for the line above. Unlike `protocol.allow`, no repository can override it.
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
  // Without this, git writes to a pipe once for each file.
  GIT_FLUSH: '0',
  LC_ALL: 'C',
}
const INHERITED = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/i
const CONVERTS_CONTENT = /^(-[a-z]*m|--(mod|filters|textconv))/

/** By folder. A git that hung will hang again, and each wait holds up the agent. */
const lastHang = new Map<string, { at: number; error: LedgerError }>()

/** Gives git's whole output, or throws. Runs no program that the repository's configuration names, and takes no lock. */
export async function git(
  programs: Programs,
  args: readonly [ReadingCommand, ...string[]],
  options: GitOptions,
): Promise<Buffer> {
  const { cwd, stdin, signal, timeoutMs = WORKSPACE_LIMITS.gitTimeoutMs, accept = [0] } = options
  const hang = lastHang.get(cwd)
  if (hang && performance.now() - hang.at < WORKSPACE_LIMITS.gitRetryMs) throw hang.error
  const drivers = args.some((arg) => CONVERTS_CONTENT.test(arg)) ? await driversTurnedOff(programs, options) : []
  const config = [...(options.config ?? []), ...SAFE_CONFIG, ...drivers].flatMap((setting) => ['-c', setting])
  const inherited = Object.keys(process.env).filter((name) => /^GIT_/i.test(name) && !INHERITED.test(name))
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...SAFE_ENV,
    GIT_WORK_TREE: options.workTree,
  }

  const result = await programs
    .exec(['git', '--no-pager', ...config, ...args], {
      cwd,
      env,
      stdin,
      signal,
      timeoutMs,
      maxOutputBytes: WORKSPACE_LIMITS.gitOutputBytes,
    })
    .catch((error: unknown) => {
      if (!signal?.aborted) programs.onGit?.(reason('git-not-started', { cause: messageOf(error) }))
      throw new GitUnavailable('tool-error', `git could not be started: ${messageOf(error)}`, { cause: error })
    })

  const label = `git ${args[0]}`
  if (result.aborted) throw new LedgerError('turn-aborted', `${label} was cancelled`)
  if (result.timedOut) {
    const error = new LedgerError('verification-timeout', `${label} did not end within ${timeoutMs / 1000} s`)
    if (options.timeoutMs === undefined) lastHang.set(cwd, { at: performance.now(), error })
    throw error
  }
  if (result.truncated)
    throw new LedgerError(
      'verification-output-limit',
      `${label} printed more than ${WORKSPACE_LIMITS.gitOutputBytes} bytes`,
    )
  return outputOf(result, label, accept, programs)
}

function outputOf(result: ProgramResult<Buffer>, label: string, accept: readonly number[], programs: Programs): Buffer {
  const cause =
    /^fatal: (.*)/m.exec(result.stderr)?.[1] ??
    (result.stderr.trim().split('\n')[0] || `exit status ${result.exitCode}`)
  const unavailable =
    result.exitCode === 127 ||
    (result.exitCode === 128 && /not a git repository|dubious ownership|unsafe repository/.test(cause))
  if (!unavailable) programs.onGit?.()
  else if (!cause.includes('not a git repository')) programs.onGit?.(reason('git-not-started', { cause }))
  if (!unavailable && result.exitCode !== null && accept.includes(result.exitCode)) return result.stdout
  throw new (unavailable ? GitUnavailable : LedgerError)('tool-error', `${label} failed: ${cause}`)
}

/** The settings whose key matches a POSIX pattern, in the order in which git reads them. */
export async function readGitConfig(
  programs: Programs,
  keyPattern: string,
  options: GitOptions,
): Promise<{ key: string; value: string }[]> {
  const output = await git(programs, ['config', '-z', '--get-regexp', keyPattern], {
    ...options,
    stdin: undefined,
    accept: [0, 1],
  })
  return output
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((setting) => {
      const [key = '', ...lines] = setting.split('\n')
      return { key, value: lines.join('\n') }
    })
}

/** By folder. */
const knownDrivers = new Map<string, { ownSettings: string; drivers: string[] }>()

async function driversTurnedOff(programs: Programs, options: GitOptions): Promise<string[]> {
  const { cwd, ownSettings } = options
  const known = knownDrivers.get(cwd)
  if (known && known.ownSettings === ownSettings) return known.drivers
  const drivers = await emptiedDrivers(programs, options)
  if (ownSettings) knownDrivers.set(cwd, { ownSettings, drivers })
  return drivers
}

/** Git has no switch for all drivers, so each is emptied by name. */
async function emptiedDrivers(programs: Programs, options: GitOptions): Promise<string[]> {
  const settings = await readGitConfig(
    programs,
    '^(filter\\..*\\.(clean|smudge|process|required)|diff\\..*\\.textconv)$',
    options,
  )
  return settings.map(({ key }) => {
    if (/[=\uFFFD]/.test(key))
      throw new LedgerError(
        'policy-denied',
        `the git setting ${JSON.stringify(key)} names a program and cannot be turned off`,
      )
    return `${key}=`
  })
}
