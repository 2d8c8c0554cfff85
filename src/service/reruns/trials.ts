// Runs test commands on variants of the code, in one scratch copy and within one time budget.
import { homedir } from 'node:os'
import { testRunsOf } from '../../checks/assess.ts'
import { planLine } from '../../checks/line.ts'
import { checkInPowershell } from '../../checks/shell/powershell/own-run.ts'
import type { Contract } from '../../domain/contract.ts'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import type { ProgramResult, Programs, ShellOptions } from '../../workspace/programs.ts'
import { ScratchCopy, type Variant } from '../../workspace/scratch/scratch-copy.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { snapshotFiles } from '../../workspace/snapshot-files.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { captureTask, isSnapshot } from '../snapshots.ts'
import { CANARY_SONG } from './garble.ts'
import type { Trial } from './trial.ts'

export interface Setting {
  ledger: Ledger
  programs: Programs
  contract: Contract
  /** The workspace as it is. */
  now: Snapshot
  signal?: AbortSignal
  progress?: (text: string, said: Reason) => void
}

export const TODAY: Variant = new Map()

/** What no build makes from the project's code. */
const NO_BUILD_OUTPUT =
  /(^|\/)(__pycache__|[^/]+\.egg-info|\.hypothesis|coverage|htmlcov|\.idea|\.vscode)\/|(^|\/)(\.[^/]+|_?version\.py|[^/]+\.(log|lock|swp))$/
/** Settings that git ignores, which the task may have changed unseen. */
const DOTENV = /(^|\/)\.env(\.[\w.]+)?$/

const cancelled = (): LedgerError => new LedgerError('turn-aborted', 'the rerun was cancelled')

export class Trials {
  readonly setting: Setting
  readonly #controls = new Map<string, Trial>()
  #copy: ScratchCopy | undefined
  #budgetMs = 0
  #deadline = 0

  constructor(setting: Setting) {
    this.setting = setting
  }

  /** From now on, all runs together have this many times the time limit of one check. */
  allowTime(limits: number): void {
    this.#budgetMs = limits * this.setting.contract.verificationPolicy.commandTimeoutMs
    this.#deadline = Date.now() + this.#budgetMs
  }

  get timeLeftMs(): number {
    return this.#deadline - Date.now()
  }

  async close(): Promise<void> {
    await this.#copy?.remove()
  }

  /** The command on today's files, in the copy. */
  async control(command: string): Promise<Trial> {
    const trial = this.#controls.get(command) ?? (await this.run(TODAY, command, reason('rerunning-control')))
    this.#controls.set(command, trial)
    return trial
  }

  /** `purpose` is shown as progress. Only with a `patienceMs` of its own is a command that does not end a result. */
  async run(variant: Variant, command: string, purpose: Reason, patienceMs?: number): Promise<Trial> {
    const copy = await this.#theCopy()
    await copy.become(variant)
    const startedAt = Date.now()
    const { programs, contract } = this.setting
    const result = await this.#execute((options) => copy.run(programs, command, options), purpose, patienceMs)
    const workBeganAt = contract.baseline?.fromCommit ? 0 : contract.createdAt
    const built = (from: number, until: number): string[] =>
      copy
        .ignoredFilesWritten(from, until)
        .filter((path) => !NO_BUILD_OUTPUT.test(path) || (from > 0 && DOTENV.test(path)))
    const [leftovers, rebuilt] = [built(workBeganAt, startedAt), built(startedAt, Infinity).length > 0]
    return { ...this.#read(command, result, startedAt), leftovers, rebuilt }
  }

  /** Like a check, in the workspace itself. */
  async runInWorkspace(command: string, purpose: Reason): Promise<Trial> {
    const { programs, contract } = this.setting
    const startedAt = Date.now()
    const cwd = contract.scope.workspaceRoot
    const line = this.#lineFor(command)
    const result = await this.#execute((options) => programs.shell(line, { ...options, cwd }), purpose)
    return this.#read(command, result, startedAt)
  }

  /** Throws if the files are no longer those that the reruns are about. */
  async requireSameFiles(): Promise<void> {
    const { ledger, contract, programs, now } = this.setting
    const capture = await captureTask(ledger, contract, programs)
    if (!isSnapshot(capture) || capture.fingerprint !== now.fingerprint)
      throw new RerunUnavailable(reason('files-changed-meanwhile'), 'passing')
  }

  async #theCopy(): Promise<ScratchCopy> {
    if (this.#copy) return this.#copy
    const { ledger, contract, now, signal } = this.setting
    const root = contract.scope.workspaceRoot
    const copy = await ScratchCopy.of({ root, snapshot: now, withIgnored: true, exclude: [ledger.home], signal })
    await this.requireSameFiles().catch(async (error: unknown) => {
      await copy.remove()
      throw error
    })
    return (this.#copy = copy)
  }

  async #execute(
    start: (options: Omit<ShellOptions, 'cwd'>) => Promise<ProgramResult<string>>,
    purpose: Reason,
    patienceMs = Infinity,
  ): Promise<ProgramResult<string>> {
    const { contract, signal, progress } = this.setting
    const { commandTimeoutMs, maxCommandOutputBytes } = contract.verificationPolicy
    const timeoutMs = Math.round(Math.min(commandTimeoutMs, this.timeLeftMs, patienceMs))
    const outOfTime = (limitMs: number): Error =>
      new RerunUnavailable(reason('rerun-out-of-time', { seconds: Math.round(limitMs / 1000) }))
    if (signal?.aborted) throw cancelled()
    if (timeoutMs <= 0) throw outOfTime(this.#budgetMs)

    const startedAt = Date.now()
    const tick = (): void => {
      const said = reason('rerunning', { purpose, seconds: Math.round((Date.now() - startedAt) / 1000) })
      progress?.(inEnglish(said), said)
    }
    tick()
    const timer = setInterval(tick, 1000)
    const result = await start({ timeoutMs, maxOutputBytes: maxCommandOutputBytes, signal })
      .catch((error: unknown) => {
        throw new RerunUnavailable(reason('rerun-broke', { message: messageOf(error) }))
      })
      .finally(() => clearInterval(timer))
    if (result.aborted) throw cancelled()
    if (result.denied && result.exitCode === null) throw new RerunUnavailable(reason('session-read-only'), 'passing')
    if (result.timedOut && timeoutMs < patienceMs) throw outOfTime(this.timeLeftMs > 0 ? timeoutMs : this.#budgetMs)
    return result
  }

  /** As the shell is given it. */
  #lineFor(command: string): string {
    return this.setting.programs.dialect?.() === 'powershell' ? checkInPowershell(command) : command
  }

  #read(command: string, result: ProgramResult<string>, startedAt: number): Trial {
    const durationMs = Date.now() - startedAt
    const { contract, now, programs } = this.setting
    const root = contract.scope.workspaceRoot
    const { tests } = planLine({
      command: this.#lineFor(command),
      dialect: programs.dialect?.() ?? 'bash',
      root,
      workdir: root,
      checks: [],
      files: snapshotFiles(() => now),
      home: homedir(),
    })
    const { exitCode, timedOut, stdout, stderr } = result
    const runs = tests.flatMap((planned) => testRunsOf(planned, result))
    const sang = `${stdout}${stderr}`.includes(CANARY_SONG)
    return { command, runs, exitCode, timedOut, durationMs, sang, leftovers: [], rebuilt: false }
  }
}
