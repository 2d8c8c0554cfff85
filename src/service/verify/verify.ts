import { existsSync } from 'node:fs'
import { isOpen } from '../../domain/contract.ts'
import { criterionResult } from '../../domain/criterion-result.ts'
import { LedgerError } from '../../domain/errors.ts'
import { shortId, type ContractId } from '../../domain/ids.ts'
import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { withReasons } from '../../domain/verdict.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import type { Ledger, Place } from '../ledger.ts'
import { gateOf } from '../project-memory.ts'
import { adoptNewChecks, lacksCriteria } from '../tasks/adopt-checks.ts'
import { askVerifiers } from './ask-verifiers.ts'
import { judgeTask, type Judgement } from '../verdict/judge.ts'
import { recordRun } from '../verdict/record-run.ts'
import type { Request } from './run-for-verdict.ts'
import { loadTask, type Task } from '../verdict/task.ts'

/** The user's gate and the contract must both allow it. */
export const gateMayRun = async (ledger: Ledger, { contract }: Task): Promise<boolean> =>
  contract.verificationPolicy.autoRun &&
  contract.scope.allowActiveVerification &&
  (await gateOf(ledger, contract)) !== 'observe'

/** The task, with the checks of a project that has only just got some. */
export async function loadTaskWithChecks(ledger: Ledger, id: ContractId, place: Place): Promise<Task> {
  const task = await loadTask(ledger, id, place)
  if (!task.isLive || !isOpen(task.contract) || !lacksCriteria(task.contract)) return task
  return { ...task, contract: await adoptNewChecks(ledger, task.contract, place) }
}

/** Work in a workspace that went before any verdict has no last run to keep, and must not pass for a quiet turn. */
function withoutWorkspace({ contract, evidence, lastRun, epoch }: Task): Judgement | undefined {
  const root = contract.scope.workspaceRoot
  const worked = epoch > 0 || evidence.some(({ checkRun }) => checkRun)
  if (!root || !worked || (lastRun?.status ?? 'not-run') !== 'not-run' || existsSync(root)) return undefined
  const why = reason('workspace-gone')
  const results = contract.criteria.map((criterion) =>
    criterionResult(criterion, 'unknown', why, { code: 'evidence-missing' }),
  )
  return { verdict: { status: 'inconclusive', labelStrength: 'unknown', results, ...withReasons([why]) }, probes: [] }
}

/** Since its last verdict, in a task whose workspace and project are known. */
const hasNewTestRuns = ({ isLive, contract, evidence, lastRun }: Task): boolean =>
  isLive &&
  contract.scope.project !== undefined &&
  evidence.some(({ testRun, observedAt }) => testRun && observedAt >= (lastRun?.startedAt ?? 0))

export interface VerifyRequest extends Request {
  /** `all`: a person consents to every check, this one time. `lacking`: as far as the gate allows. */
  run: 'all' | 'lacking' | 'none'
  /** The turn's end that occasions it; otherwise someone asked. */
  turnEnd?: { key: string; turn: number }
}

/** Judges the task and records that as one verification run. */
export async function verifyTask(
  ledger: Ledger,
  place: Place,
  id: ContractId,
  { run, turnEnd, signal, progress, deep }: VerifyRequest,
): Promise<VerificationRun> {
  const startedAt = Date.now()
  let task = await loadTaskWithChecks(ledger, id, place)
  if (run === 'all' && task.isAccepted)
    throw new ExplainedError('invalid-input', reason('verdict-was-accepted', { id: shortId(id) }))
  if (run === 'all' && !task.isLive) {
    throw new LedgerError(
      'invalid-input',
      `${id} is not the newest task of an existing workspace, so today's code says nothing about it. Leave out --run, or open a task with \`new\`.`,
    )
  }
  const runs = run === 'all' || (run === 'lacking' && task.isLive && (await gateMayRun(ledger, task)))
  if (runs) {
    const { runAllChecks, runLackingChecks } = await import('./run-for-verdict.ts')
    await (run === 'all' ? runAllChecks : runLackingChecks)(ledger, place, task, { signal, progress, deep })
  }
  if (task.isLive) await askVerifiers(ledger, place, task.contract, runs, signal)

  task = await loadTask(ledger, id, place)
  const judgement =
    (turnEnd === undefined ? undefined : withoutWorkspace(task)) ??
    (await judgeTask(ledger, task, place, { asked: turnEnd === undefined }))
  const onRequest = run === 'all' ? 'active' : 'manual'
  const source = turnEnd === undefined ? onRequest : 'passive'
  const recorded = await ledger.store.write((transaction) =>
    recordRun(transaction, task.contract, judgement, { source, startedAt, ...turnEnd }),
  )
  if (ledger.config.findings.enabled && hasNewTestRuns(task))
    await (await import('../findings/lessons.ts')).learnFromTask(ledger, place, task, recorded)
  return recorded
}
