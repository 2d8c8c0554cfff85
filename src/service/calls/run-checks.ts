import { randomUUID } from 'node:crypto'
import { checkInPowershell } from '../../checks/shell/powershell/own-run.ts'
import type { RunOutput } from '../../checks/types.ts'
import { isAllowed, type Contract } from '../../domain/contract.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import type { ProgramResult } from '../../workspace/programs.ts'
import { checksOf } from '../check-commands.ts'
import type { Ledger, Place } from '../ledger.ts'
import { storeProof } from '../rows.ts'
import type { Ending } from './call.ts'
import { evidenceOf } from './evidence.ts'
import { keepOutput } from './own-output.ts'
import { watchCall } from './watch-call.ts'

export interface RunRequest {
  startedBy: 'gate' | 'person'
  signal?: AbortSignal
  /** `data` is the same text as a reason, for a page in another language. */
  progress?: (text: string, data?: Reason) => void
}

type Result = Pick<Ending, 'output' | 'fault' | 'denied'>

async function execute(
  contract: Contract,
  command: string,
  place: Place,
  signal: AbortSignal | undefined,
): Promise<Result> {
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
    const why = reason('check-not-started', { cause: messageOf(error) })
    return { output, fault: { errorCode: 'verification-command-failed', reason: why } }
  }
  if (result.aborted) throw new LedgerError('turn-aborted', 'the check was cancelled, and nothing was recorded for it')
  // The host also cuts stderr at a small size of its own, which is not this limit.
  const isLong = (text: string): boolean => Buffer.byteLength(text) >= maxOutputBytes * 0.9
  if (result.truncated && [result.stdout, result.stderr].some(isLong)) {
    const why = reason('check-over-output-limit', { bytes: maxOutputBytes })
    return { output: result, fault: { errorCode: 'verification-output-limit', reason: why } }
  }
  if (result.timedOut) {
    const why = reason('check-over-time-limit', { seconds: timeoutMs / 1000 })
    return { output: result, fault: { errorCode: 'verification-timeout', reason: why } }
  }
  return { output: result, denied: result.denied }
}

/** The commands of the criteria that the task allows the ledger to run. */
export async function commandsOf(contract: Contract, criteria: readonly Criterion[]): Promise<string[]> {
  const root = contract.scope.workspaceRoot
  const allowed = criteria.filter((criterion) => isAllowed(contract, criterion))
  return root ? (await checksOf(allowed, root)).flatMap(({ command }) => command ?? []) : []
}

/** Runs each command once, watched as a call of the agent's would be, and records what it shows for the whole task. */
export async function runCommands(
  ledger: Ledger,
  place: Place,
  { contract, epoch }: { contract: Contract; epoch: number },
  commands: readonly string[],
  { startedBy, signal, progress }: RunRequest,
): Promise<void> {
  const distinct = [...new Set(commands)]
  const atRoot = { ...place, cwd: contract.scope.workspaceRoot }
  const dialect = place.programs.dialect?.() ?? 'bash'
  for (const [index, command] of distinct.entries()) {
    const line = dialect === 'powershell' ? checkInPowershell(command) : command
    const watch = await watchCall(ledger, atRoot, { contract, call: { command: line, dialect } })
    const startedAt = Date.now()
    const tick = (): void => {
      const seconds = Math.round((Date.now() - startedAt) / 1000)
      const running = reason('check-running', {
        command: redactSecrets(command),
        nth: index + 1,
        of: distinct.length,
        seconds,
      })
      progress?.(inEnglish(running), running)
    }
    tick()
    const timer = setInterval(tick, 1000)
    const result = await execute(contract, line, place, signal).finally(() => clearInterval(timer))
    const observedAt = Date.now()
    const ending = { ...result, observedAt, durationMs: observedAt - startedAt, epoch, startedBy }
    const pending = await evidenceOf(ledger, place.programs, { ...(await watch.finish(false)), ...ending, command })
    const key = `run:${randomUUID()}`
    keepOutput(key, result.output)
    const proof = pending?.({ sessionId: contract.sessionId, key })
    if (proof)
      await ledger.store.write((transaction) =>
        storeProof(transaction, transaction.sidecar.contract(contract.id), proof),
      )
  }
}
