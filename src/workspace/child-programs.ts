import { type ChildProcess, spawn } from 'node:child_process'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { withInstalledProgram } from './installed-program.ts'
import { type ExecOptions, PREFER_CMD_SHIMS, type ProgramResult, type Programs } from './programs.ts'

const WINDOWS = process.platform === 'win32'
const PRINT_UTF8 = '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)'

const systemProgram = (path: string): string => join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', path)

/** Plain child processes, for the binary. */
export const childPrograms: Programs = {
  dialect: () => (WINDOWS ? 'powershell' : 'bash'),

  exec: async (argv, options) => run(withInstalledProgram(argv), options, 'head'),

  async shell(command, options) {
    const result = await run(shellArgv(command), { ...options, env: { NO_COLOR: '1', FORCE_COLOR: undefined } }, 'tail')
    return { ...result, stdout: new TextDecoder().decode(result.stdout) }
  },
}

function shellArgv(command: string): string[] {
  if (!WINDOWS) return ['bash', '-c', command]
  return [
    systemProgram('WindowsPowerShell/v1.0/powershell.exe'),
    '-NoLogo',
    '-NoProfile',
    '-NonInteractive',
    '-Command',
    `${PRINT_UTF8}; ${PREFER_CMD_SHIMS}\n${command}`,
  ]
}

type Keep = 'head' | 'tail'

function run(
  [program = '', ...args]: readonly string[],
  options: ExecOptions,
  keep: Keep,
): Promise<ProgramResult<Buffer>> {
  const { cwd, signal } = options
  if (signal?.aborted)
    return Promise.resolve({
      exitCode: null,
      stdout: Buffer.alloc(0),
      stderr: '',
      timedOut: false,
      aborted: true,
      truncated: false,
    })

  return new Promise((resolve, reject) => {
    const stdio = [
      options.stdin === undefined ? ('ignore' as const) : ('pipe' as const),
      'pipe' as const,
      'pipe' as const,
    ]
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...options.env },
      stdio,
      detached: !WINDOWS,
      windowsHide: true,
    })
    const stdout = collect(child.stdout, options.maxOutputBytes, keep)
    const stderr = collect(child.stderr, options.maxOutputBytes, keep)
    let stoppedBy: 'time' | 'abort' | undefined
    let grace: NodeJS.Timeout | undefined

    const stop = (cause: 'time' | 'abort'): void => {
      if (stoppedBy || grace) return
      stoppedBy = cause
      signalGroup(child, 'SIGTERM')
      finishSoon()
    }
    const onAbort = (): void => stop('abort')
    const timer = setTimeout(stop, Math.min(options.timeoutMs, 2 ** 31 - 1), 'time')
    // The immediate lets output that is already in the pipes arrive, even after a stalled event loop.
    const finishSoon = (): void => {
      grace ??= setTimeout(() => setImmediate(finish, true), WORKSPACE_LIMITS.programGraceMs)
    }
    let settled = false
    const settle = (): void => {
      settled = true
      clearTimeout(timer)
      clearTimeout(grace)
      signal?.removeEventListener('abort', onAbort)
      for (const stream of child.stdio ?? []) stream?.destroy()
    }
    const finish = (pipesHeldOpen: boolean): void => {
      if (settled) return
      if (stoppedBy || pipesHeldOpen) signalGroup(child, 'SIGKILL')
      settle()
      resolve({
        exitCode: stoppedBy ? null : child.exitCode,
        stdout: stdout.bytes(),
        stderr: new TextDecoder().decode(stderr.bytes()),
        timedOut: stoppedBy === 'time',
        aborted: stoppedBy === 'abort',
        truncated: stdout.truncated() || stderr.truncated(),
      })
    }

    signal?.addEventListener('abort', onAbort)
    child.on('error', (error) => {
      settle()
      reject(error)
    })
    child.on('exit', () => {
      if (!settled) finishSoon()
    })
    child.on('close', () => finish(false))
    // A program may end without reading its input.
    child.stdin?.on('error', () => {}).end(options.stdin)
  })
}

function collect(stream: Readable | null, limit: number, keep: Keep): { bytes(): Buffer; truncated(): boolean } {
  const chunks: Buffer[] = []
  let seen = 0
  let held = 0
  stream?.on('data', (chunk: Buffer) => {
    seen += chunk.length
    if (keep === 'head' && held >= limit) return
    chunks.push(chunk)
    held += chunk.length
    if (keep === 'head') return
    while (chunks[0] && held - chunks[0].length >= limit) held -= chunks.shift()?.length ?? 0
  })
  return {
    bytes: () =>
      keep === 'head'
        ? Buffer.concat(chunks).subarray(0, limit)
        : Buffer.concat(chunks).subarray(Math.max(0, held - limit)),
    truncated: () => seen > limit,
  }
}

function signalGroup({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  if (WINDOWS) {
    // The id of a process that has ended may already be another's.
    if (exitCode === null)
      spawn(systemProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], {
        stdio: 'ignore',
        windowsHide: true,
      }).on('error', () => {})
    return
  }
  try {
    process.kill(-pid, signal)
  } catch {
    // The group has already ended.
  }
}
