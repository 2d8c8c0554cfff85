import type { Readable } from 'node:stream'
import { LedgerError } from '../../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../../domain/limits.ts'
import { withInstalledProgram } from '../../workspace/installed-program.ts'
import {
  type ExecOptions,
  PREFER_CMD_SHIMS,
  type ProgramResult,
  type Programs,
  type ShellOptions,
} from '../../workspace/programs.ts'
import type { Context, Session } from './shapes.ts'

interface Policy {
  mode: string
  workspaceRoot: string
}
interface Stream {
  text: string
  truncated: boolean
}

/** Also the live value of the host's shell tool. */
export interface ShellResult {
  exitCode: number | null
  timedOut: boolean
  aborted: boolean
  /** Why somebody killed its job. On Windows that leaves the exit code 1. */
  stopped?: string
  stdout: Stream
  stderr: Stream
  sandbox?: { mode: string; denied: boolean; runnerFailed?: boolean }
}

interface Shell {
  pwshPath?: string
  resolve(request: object): unknown
  run?(spec: unknown): Promise<ShellResult>
  execute?(spec: unknown): Promise<{ result(): Promise<ShellResult> | ShellResult }>
}

interface Sandbox {
  confine(argv: readonly string[], policy: Policy): { argv: string[] } | Promise<{ argv: string[] }>
}

interface Subprocess {
  spawn(spec: object): {
    stdout: Readable
    collected: { stderr: { readFrom(byte: number): { text: string } } }
    done: Promise<{ exitCode: number | null }>
  }
}

const STDERR_BYTES = 64_000
const REFUSED = {
  exitCode: null,
  stdout: '',
  stderr: '',
  timedOut: false,
  aborted: false,
  truncated: false,
  denied: true,
}

export function programResultOf({
  exitCode,
  timedOut,
  aborted,
  stopped,
  stdout,
  stderr,
  sandbox,
}: ShellResult): ProgramResult<string> {
  return {
    exitCode: sandbox?.runnerFailed ? null : exitCode,
    stdout: stdout.text,
    stderr: stderr.text,
    timedOut,
    aborted: aborted || stopped !== undefined,
    truncated: stdout.truncated || stderr.truncated,
    // Elsewhere the host's guess from stderr is too often an ordinary failure.
    denied: sandbox?.denied === true && sandbox.mode === 'read-only',
  }
}

function serviceOf<Service>(ctx: Context, name: string): Service {
  const service = ctx.get<Service>(name)
  if (!service) throw new LedgerError('verification-command-failed', `this profile has no ${name} service`)
  return service
}

/** Starts programs under the session's sandbox policy; without a session, under the host's default one for `root`. */
export function hostPrograms(ctx: Context, root: string, session?: Session): Programs {
  function policy(): Policy | undefined {
    const resolved = ctx.get<{ resolve(request: object): Policy }>('sandboxPolicy')?.resolve({ session })
    return resolved && !session ? { ...resolved, workspaceRoot: root } : resolved
  }

  async function confined(argv: readonly string[]): Promise<readonly string[]> {
    const current = policy()
    if (!current || current.mode === 'danger-full-access') return argv
    return (await serviceOf<Sandbox>(ctx, 'sandbox').confine(argv, current)).argv
  }

  async function exec(
    argv: readonly string[],
    { cwd, env, stdin, timeoutMs, maxOutputBytes, signal }: ExecOptions,
  ): Promise<ProgramResult<Buffer>> {
    const stop = new AbortController()
    const child = serviceOf<Subprocess>(ctx, 'subprocess').spawn({
      argv: await confined(withInstalledProgram(argv)),
      cwd,
      env,
      stdio: {
        stdin: stdin === undefined ? 'ignore' : { data: stdin },
        stdout: 'pipe',
        stderr: { maxBytes: STDERR_BYTES },
      },
      graceMs: WORKSPACE_LIMITS.programGraceMs,
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
    })
    const timer = setTimeout(() => {
      stop.abort()
      child.stdout.destroy()
    }, timeoutMs)
    const chunks: Buffer[] = []
    let size = 0
    const drained = new Promise((resolve) =>
      child.stdout
        .on('error', resolve)
        .on('close', resolve)
        .on('data', (chunk: Buffer) => {
          if ((size += chunk.length) <= maxOutputBytes) chunks.push(chunk)
        }),
    )
    const [{ exitCode }] = await Promise.all([child.done, drained]).finally(() => clearTimeout(timer))
    const stderr = child.collected.stderr.readFrom(0).text
    return {
      exitCode,
      stdout: Buffer.concat(chunks),
      stderr,
      timedOut: stop.signal.aborted,
      aborted: signal?.aborted ?? false,
      truncated: size > maxOutputBytes,
    }
  }

  const dialect = (): 'bash' | 'powershell' => (ctx.get<Shell>('shell')?.pwshPath ? 'powershell' : 'bash')

  async function shell(
    command: string,
    { cwd, timeoutMs, maxOutputBytes, signal, sandboxRoot }: ShellOptions,
  ): Promise<ProgramResult<string>> {
    const service = serviceOf<Shell>(ctx, 'shell')
    const current = policy()
    if (sandboxRoot && current?.mode === 'read-only') return REFUSED
    const spec = service.resolve({
      command: dialect() === 'powershell' ? `${PREFER_CMD_SHIMS}\n${command}` : command,
      workdir: cwd,
      sandboxPolicy: current && sandboxRoot ? { ...current, workspaceRoot: sandboxRoot } : current,
      timeoutMs,
      stdoutMaxBytes: maxOutputBytes,
      signal,
    })
    const result = await (service.run ? service.run(spec) : (await service.execute?.(spec))?.result())
    if (!result)
      throw new LedgerError('dsh-version-unsupported', "this host's shell service can neither run nor execute")
    return programResultOf(result)
  }

  return { exec, shell, dialect }
}
