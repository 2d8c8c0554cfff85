import { existsSync } from 'node:fs'
import { isOpen } from '../../domain/contract.ts'
import { needsRun } from '../../domain/criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { CriterionResult, VerificationRun } from '../../domain/verification-run.ts'
import type { Ledger, Place } from '../ledger.ts'
import { runChecks, type RunRequest } from '../proof/run-checks.ts'
import { adoptNewChecks, lacksCriteria } from '../tasks/revise-task.ts'
import { askVerifiers } from './ask-verifiers.ts'
import { judgeTask, loadTask, type Judgement, type Task } from './judge.ts'
import { recordRun } from './record-run.ts'

/** The user's gate and the contract must both allow it. */
export const gateMayRun = ({ config }: Ledger, { contract }: Task): boolean =>
  config.gate !== 'observe' && contract.verificationPolicy.autoRun && contract.scope.allowActiveVerification

/** The task, with the checks of a project that has only just got some. */
export async function loadTaskWithChecks(ledger: Ledger, id: ContractId, place: Place): Promise<Task> {
  const task = await loadTask(ledger, id, place)
  if (!task.isLive || !isOpen(task.contract) || !lacksCriteria(task.contract)) return task
  return { ...task, contract: await adoptNewChecks(ledger, task.contract, place) }
}

/** Runs the checks that lack fresh evidence. What the gate has tried on this very content, it does not try again. */
export async function runLackingChecks(
  ledger: Ledger,
  place: Place,
  task: Task,
  signal?: AbortSignal,
): Promise<Judgement> {
  const judgement = await judgeTask(ledger, task, place)
  const {
    verdict: { status, results },
    fingerprint,
  } = judgement
  const tried = (id: string): boolean => {
    const last = task.evidence.findLast(({ criterionId }) => criterionId === id)
    const expired = last?.checkRun?.outcome !== 'unknown'
    return (
      last?.checkRun?.startedBy === 'gate' &&
      !expired &&
      last.workspaceState.fingerprint === fingerprint &&
      last.workspaceState.epoch >= task.epoch
    )
  }
  const lacking = task.contract.criteria.filter(
    (criterion, index) =>
      needsRun(criterion) && results[index]?.status === 'unknown' && !results[index].conflict && !tried(criterion.id),
  )
  if (status === 'not-run' || fingerprint === undefined || lacking.length === 0) return judgement
  await runChecks(ledger, place, task, lacking, { startedBy: 'gate', signal })
  return judgeTask(ledger, await loadTask(ledger, task.contract.id, place), place)
}

/** Work in a workspace that went before any verdict has no last run to keep, and must not pass for a quiet turn. */
function withoutWorkspace({ contract, evidence, lastRun, epoch }: Task): Judgement | undefined {
  const root = contract.scope.workspaceRoot
  const worked = epoch > 0 || evidence.some(({ checkRun }) => checkRun)
  if (!root || !worked || (lastRun?.status ?? 'not-run') !== 'not-run' || existsSync(root)) return undefined
  const note = 'the workspace folder no longer exists.'
  const results = contract.criteria.map(({ id }): CriterionResult => ({
    criterionId: id,
    status: 'unknown',
    evidenceIds: [],
    staleEvidenceIds: [],
    conflict: false,
    code: 'evidence-missing',
    note,
  }))
  return { verdict: { status: 'inconclusive', labelStrength: 'unknown', results, reasons: [note] }, probes: [] }
}

export interface VerifyRequest extends Omit<RunRequest, 'startedBy'> {
  /** `all`: a person consents to every check, this one time. `lacking`: as far as the gate allows. */
  run: 'all' | 'lacking' | 'none'
  /** The key of the turn's end that occasions it; otherwise someone asked. */
  turnEnd?: string
}

/** Judges the task and records that as one verification run. */
export async function verifyTask(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  { run, turnEnd, signal, progress }: VerifyRequest,
): Promise<VerificationRun> {
  const startedAt = Date.now()
  let task = await loadTaskWithChecks(ledger, id, place)
  if (run === 'all' && !task.isLive) {
    throw new LedgerError(
      'invalid-input',
      `${id} is not the newest task of an existing workspace, so today's code says nothing about it. Leave out --run, or open a task with \`new\`.`,
    )
  }
  const runs = run === 'all' || (run === 'lacking' && task.isLive && gateMayRun(ledger, task))
  if (run === 'all')
    await runChecks(ledger, place, task, task.contract.criteria, { startedBy: 'person', signal, progress })
  else if (runs) await runLackingChecks(ledger, place, task, signal)
  if (task.isLive) await askVerifiers(ledger, place, task.contract, runs, signal)

  task = await loadTask(ledger, id, place)
  const judgement =
    (turnEnd === undefined ? undefined : withoutWorkspace(task)) ??
    (await judgeTask(ledger, task, place, { asked: turnEnd === undefined }))
  const source = turnEnd !== undefined ? 'passive' : run === 'all' ? 'active' : 'manual'
  return ledger.store.write((transaction) =>
    recordRun(transaction, task.contract, judgement, { source, startedAt, key: turnEnd }),
  )
}
