import type { Contract } from '../../domain/contract.ts'
import { buildCriterion } from '../../domain/build-criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import { digestOf } from '../../domain/ids.ts'
import { INPUT_LIMITS, WEB_LIMITS } from '../../domain/limits.ts'
import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { oneLine } from '../../domain/wording.ts'
import { requireRevision } from '../../persistence/sidecar.ts'
import { approveExportContent, previewExport } from '../../service/history/export.ts'
import type { TaskSelection } from '../../service/history/scan.ts'
import { projectKeyOf } from '../../service/project-memory.ts'
import { captureTask, isSnapshot } from '../../service/snapshots.ts'
import { setDisposition } from '../../service/tasks/dispose.ts'
import { openOrNewTask } from '../../service/tasks/new-task.ts'
import { dropProjectCheck, keepProjectCheck } from '../../service/tasks/project-checks.ts'
import { chooseGate } from '../../service/tasks/project-gate.ts'
import { waive } from '../../service/tasks/waive.ts'
import { addCriterion, findCriterion, removeCriterion, requireCheckable } from '../../service/tasks/revise-task.ts'
import { waiveOldFailures } from '../../service/tasks/waive-old-failures.ts'
import { verifyTask } from '../../service/verify/verify.ts'
import { fileDiff } from '../../service/web/file-diff.ts'
import { keptReply } from '../../service/web/kept-replies.ts'
import { pageOfTasks, verdictTrend } from '../../service/web/project-tasks.ts'
import type { ParsedRequest } from '../../service/web/protocol.ts'
import { taskPage } from '../../service/web/task-page.ts'
import { taskReview } from '../../service/web/task-review.ts'
import { turnFindings } from '../../service/web/turn-findings.ts'
import { FieldError } from './failure.ts'
import { checkFilled, criterionOfForm } from './forms.ts'
import type { Handlers, PageCall } from './page-call.ts'

/** The task, unless another page or the binary has changed its criteria or its disposition since the person saw it. */
const asSeen = (
  { ledger }: PageCall,
  { contractId, revision, dispositionRevision }: ParsedRequest<'dispose'>['task'],
): Promise<Contract> =>
  ledger.store.read(({ sidecar }) => {
    const contract = sidecar.contract(contractId)
    requireRevision(`task ${contractId}`, contract.revision, revision)
    requireRevision(
      `the disposition of ${contractId}`,
      sidecar.disposition(contractId)?.revision ?? 0,
      dispositionRevision,
    )
    return contract
  })

/** An acceptance or a waiver covers the code as it stands, which must be what the person saw. */
async function requireSameCode(
  { ledger, place }: PageCall,
  contract: Contract,
  seen: string | undefined,
): Promise<void> {
  const now = await captureTask(ledger, contract, place.programs)
  if ((isSnapshot(now) ? now.fingerprint : undefined) !== seen)
    throw new LedgerError('contract-revision-conflict', 'the workspace was changed meanwhile')
}

/** An export holds the last recorded verdict, so one that a person has just changed is recorded at once. */
const recordVerdict = ({ ledger, place }: PageCall, { id }: Contract): Promise<unknown> =>
  verifyTask(ledger, place, id, { run: 'none' })

const selectionOf = (contractId: string | undefined): TaskSelection =>
  contractId === undefined ? {} : { ids: [contractId] }

export const taskReads: Handlers<
  | 'poll'
  | 'task'
  | 'review'
  | 'fileDiff'
  | 'tasks'
  | 'trend'
  | 'callAt'
  | 'turnFindings'
  | 'command'
  | 'previewExport'
  | 'stopChecks'
> = {
  async poll({ tag: known }, call) {
    const { state, digest, pending } = await call.watches.read(call)
    if (!state) return { pending: true }
    const checking = call.jobs.shownIn(call.place.sessionId, state.task?.contractId)
    const command = call.commands.underWay(call.place.sessionId)
    const tag = digestOf([digest, checking, command]).slice(0, 16)
    return { tag, state: tag === known ? undefined : { ...state, checking, command }, pending: pending || undefined }
  },
  task: ({ contractId }, call) => taskPage(call, contractId),
  review: ({ contractId }, call) => taskReview(call, contractId),
  fileDiff: ({ contractId, path }, call) => fileDiff(call, contractId, path),
  tasks: (filter, call) => pageOfTasks(call, filter, call.signal),
  trend: (_, call) => verdictTrend(call, call.signal),
  turnFindings: (_, call) => turnFindings(call),
  callAt: ({ seq }, call) => call.callIdAt(seq),
  command: async ({ commandId }, call) =>
    call.commands.find(call.place.sessionId, commandId) ?? keptReply(call, commandId ?? ''),
  previewExport: ({ contractId }, { ledger, place, signal }) =>
    previewExport(ledger, place, selectionOf(contractId), { show: WEB_LIMITS.exportRecordsShown, signal }),
  // It records nothing, and a person's actions wait for as long as a check runs.
  stopChecks: async ({ contractId }, { jobs }) => jobs.stop(contractId),
}

export const taskActions: Handlers<
  | 'dispose'
  | 'runChecks'
  | 'alwaysRun'
  | 'addCriterion'
  | 'removeCriterion'
  | 'waive'
  | 'waiveOldFailures'
  | 'recordVerdict'
  | 'approveExport'
> = {
  async dispose({ task, status, fingerprint }, call) {
    const contract = await asSeen(call, task)
    if (status === 'accepted' && fingerprint) await requireSameCode(call, contract, fingerprint)
    await setDisposition(call.ledger, call.place, contract.id, { status, expectedRevision: task.dispositionRevision })
  },

  async runChecks({ task, deep }, call) {
    const { ledger, place, jobs, watches } = call
    const { id, scope } = await asSeen(call, task)
    if (!call.inSandbox || scope.workspaceRoot !== place.cwd)
      throw new ExplainedError('policy-denied', reason('checks-need-session'))
    jobs.start(place.sessionId, { contractId: id, deep }, (signal, progress) =>
      verifyTask(ledger, place, id, { run: 'all', deep, signal, progress }).finally(() => watches.expire()),
    )
  },

  alwaysRun: ({ on }, { ledger, place }) => chooseGate(ledger, place, on ? 'verify' : 'observe'),

  async addCriterion({ task, criterion: typed, keep }, call) {
    const { ledger, place } = call
    const stated = criterionOfForm(typed)
    const { specification } = stated
    const kept = keep && specification.kind === 'command-exit' ? specification.command : undefined
    if (kept && redactSecrets(kept) !== kept) throw new FieldError('value', reason('field-has-secret'))
    const criterion = buildCriterion(stated, 'person')
    // Before a task opens for it, so that a refused check stores nothing.
    if (!task) await requireCheckable([criterion], place.cwd)
    const contract = await (task
      ? asSeen(call, task)
      : openOrNewTask(ledger, place, `Meet: ${oneLine(criterion.description, 200)}`))
    await addCriterion(ledger, contract, criterion, task?.revision)
    if (kept) await ledger.store.write(({ sql }) => keepProjectCheck(sql, projectKeyOf(contract), kept))
  },

  async removeCriterion({ task, criterionId, forget }, call) {
    const contract = await asSeen(call, task)
    const { command } = findCriterion(contract, criterionId).specification
    await removeCriterion(call.ledger, contract.id, criterionId, task.revision)
    if (forget && typeof command === 'string')
      await call.ledger.store.write(({ sql }) => dropProjectCheck(sql, projectKeyOf(contract), command))
  },

  async waive({ task, criterionId, reason: why, fingerprint }, call) {
    checkFilled('reason', why, INPUT_LIMITS.textCharacters)
    const contract = await asSeen(call, task)
    await requireSameCode(call, contract, fingerprint)
    await recordVerdict(call, await waive(call.ledger, call.place, contract.id, criterionId, why, task.revision))
  },

  async waiveOldFailures({ task, reason: why, fingerprint }, call) {
    const contract = await asSeen(call, task)
    await requireSameCode(call, contract, fingerprint)
    await recordVerdict(call, await waiveOldFailures(call.ledger, call.place, contract.id, why, task.revision))
  },

  async recordVerdict({ task }, call) {
    await recordVerdict(call, await asSeen(call, task))
  },

  async approveExport({ contractId, digest }, { ledger }) {
    const { content, manifest } = await approveExportContent(ledger, selectionOf(contractId), digest)
    return { content, records: manifest.recordCount }
  },
}
