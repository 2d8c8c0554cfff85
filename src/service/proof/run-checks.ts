import { randomUUID } from 'node:crypto'
import type { RunOutput } from '../../checks/types.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import type { ProgramResult } from '../../workspace/programs.ts'
import type { Ledger, Place } from '../ledger.ts'
import { storeProof } from '../rows.ts'
import { captureTask } from '../snapshots.ts'
import type { Task } from '../verdict/judge.ts'
import { checksOf } from './check-commands.ts'
import { proveLine, type Ending } from './prove-line.ts'
import { lookAfter, lookBefore, planTaskLine } from './watch-line.ts'

export interface RunRequest {
  startedBy: 'gate' | 'person'
  signal?: AbortSignal
  progress?: (text: string) => void
}

/** An empty list allows all; otherwise it must name the criterion's kind or its verifier. */
export function isAllowed(
  { verificationPolicy: { allowedVerifierIds: allowed } }: Contract,
  { specification }: Criterion,
): boolean {
  return (
    allowed.length === 0 ||
    allowed.includes(specification.kind) ||
    (specification.kind === 'custom' && allowed.includes(specification.providerId))
  )
}

async function execute(
  contract: Contract,
  command: string,
  place: Place,
  signal: AbortSignal | undefined,
): Promise<Pick<Ending, 'output' | 'fault' | 'denied'>> {
  const { commandTimeoutMs: timeoutMs, maxCommandOutputBytes: maxOutputBytes } = contract.verificationPolicy
  let result: ProgramResult<string>
  try {
    result = await place.programs.shell(command, {
      cwd: contract.scope.workspaceRoot,
      timeoutMs,
      maxOutputBytes,
      signal,
    })
  } catch (error) {
    const output: RunOutput = { stdout: '', stderr: '', exitCode: null }
    return {
      output,
      fault: { errorCode: 'verification-command-failed', reason: `it could not be started: ${messageOf(error)}` },
    }
  }
  if (result.aborted) throw new LedgerError('turn-aborted', 'the check was cancelled, and nothing was recorded for it')
  // The host also cuts stderr at a small size of its own, which is not this limit.
  const overLimit =
    result.truncated && [result.stdout, result.stderr].some((text) => Buffer.byteLength(text) >= maxOutputBytes * 0.9)
  if (overLimit) {
    return {
      output: result,
      fault: {
        errorCode: 'verification-output-limit',
        reason: `it printed more than ${maxOutputBytes} bytes (verification.maxCommandOutputBytes)`,
      },
    }
  }
  const reason = `it did not end within ${timeoutMs / 1000} s (verification.commandTimeoutMs)`
  return {
    output: result,
    denied: result.denied,
    fault: result.timedOut ? { errorCode: 'verification-timeout', reason } : undefined,
  }
}

/** Runs each of these criteria's commands once, and records what it shows for every criterion of the task. */
export async function runChecks(
  ledger: Ledger,
  place: Place,
  { contract, epoch }: Task,
  criteria: readonly Criterion[],
  request: RunRequest,
): Promise<void> {
  const { startedBy, signal, progress } = request
  const root = contract.scope.workspaceRoot
  const checks = root
    ? await checksOf(
        criteria.filter((criterion) => isAllowed(contract, criterion)),
        root,
      )
    : []
  const shown = new Map(
    checks.flatMap(({ command, criterion }) =>
      command === undefined ? [] : [[command, criterion.specification.command] as const],
    ),
  )

  for (const [index, [command, name]] of [...shown].entries()) {
    const capture = await captureTask(ledger, contract, place.programs)
    const line = await planTaskLine(
      ledger,
      contract,
      root,
      { command, dialect: process.platform === 'win32' ? 'powershell' : 'bash' },
      undefined,
      capture,
    )
    const before = await lookBefore(line, capture)
    const startedAt = Date.now()
    const tick = (): void =>
      progress?.(
        `Running \`${name}\` (${index + 1} of ${shown.size}, ${Math.round((Date.now() - startedAt) / 1000)} s)`,
      )
    tick()
    const timer = setInterval(tick, 1000)
    const ended = await execute(contract, command, place, signal).finally(() => clearInterval(timer))
    const observedAt = Date.now()
    const aftermath = await lookAfter(ledger, place, line, before, false)
    const draft = await proveLine(line, aftermath, {
      ...ended,
      observedAt,
      durationMs: observedAt - startedAt,
      epoch,
      startedBy,
    })
    const proof = draft({ sessionId: contract.sessionId, key: `run:${randomUUID()}` })
    await ledger.store.write((transaction) => storeProof(transaction, transaction.sidecar.contract(contract.id), proof))
  }
}
