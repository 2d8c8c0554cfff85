import type { Contract } from '../../domain/contract.ts'
import { buildCriterion } from '../../domain/criterion-input.ts'
import { LedgerError } from '../../domain/errors.ts'
import { digestOf } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'
import { requireRevision } from '../../persistence/sidecar.ts'
import { approveExportContent, previewExport } from '../../service/history/export.ts'
import type { TaskSelection } from '../../service/history/scan.ts'
import { setDisposition } from '../../service/tasks/dispose.ts'
import { openOrNewTask } from '../../service/tasks/new-task.ts'
import { addCriterion, removeCriterion, requireCheckable, waive } from '../../service/tasks/revise-task.ts'
import { verifyTask } from '../../service/verdict/verify.ts'
import { pageOfTasks, verdictTrend } from '../../service/web/project-tasks.ts'
import type { ParsedRequest } from '../../service/web/protocol.ts'
import { taskPage } from '../../service/web/task-page.ts'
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

const selectionOf = (contractId: string | undefined): TaskSelection =>
  contractId === undefined ? {} : { ids: [contractId] }

export const taskReads: Handlers<'poll' | 'task' | 'tasks' | 'trend' | 'command' | 'previewExport' | 'stopChecks'> = {
  async poll({ tag: known }, call) {
    const { state, digest, pending } = await call.watches.read(call)
    if (!state) return { pending: true }
    const checking = call.jobs.shownIn(call.place.sessionId, state.task?.contractId)
    const command = call.commands.underWay(call.place.sessionId)
    const tag = digestOf([digest, checking, command]).slice(0, 16)
    return { tag, state: tag === known ? undefined : { ...state, checking, command }, pending: pending || undefined }
  },
  task: ({ contractId }, call) => taskPage(call, contractId),
  tasks: (filter, call) => pageOfTasks(call, filter, call.signal),
  trend: (_, call) => verdictTrend(call, call.signal),
  command: async ({ commandId }, { commands, place }) => commands.find(place.sessionId, commandId),
  previewExport: ({ contractId }, { ledger, place, signal }) =>
    previewExport(ledger, place, selectionOf(contractId), { show: WEB_LIMITS.exportRecordsShown, signal }),
  // It records nothing, and a person's actions are refused for as long as a check runs.
  stopChecks: async ({ contractId }, { jobs }) => jobs.stop(contractId),
}

export const taskActions: Handlers<
  'dispose' | 'runChecks' | 'addCriterion' | 'removeCriterion' | 'waive' | 'approveExport'
> = {
  async dispose({ task, status }, call) {
    const { id } = await asSeen(call, task)
    await setDisposition(call.ledger, call.place, id, { status, expectedRevision: task.dispositionRevision })
  },

  async runChecks({ task }, call) {
    const { ledger, place, jobs, watches } = call
    const { id, scope } = await asSeen(call, task)
    if (!call.inSandbox || scope.workspaceRoot !== place.cwd)
      throw new ExplainedError('policy-denied', reason('checks-need-session'))
    jobs.start(place.sessionId, id, (signal, progress) =>
      verifyTask(ledger, place, id, { run: 'all', signal, progress }).finally(() => watches.expire()),
    )
  },

  async addCriterion({ task, criterion: stated }, call) {
    const { ledger, place } = call
    const criterion = buildCriterion(stated, 'person')
    // Before a task opens for it, so that a refused check stores nothing.
    if (!task) await requireCheckable([criterion], place.cwd)
    const contract = await (task
      ? asSeen(call, task)
      : openOrNewTask(ledger, place, `Meet: ${oneLine(criterion.description, 200)}`))
    await addCriterion(ledger, contract, criterion, task?.revision)
  },

  async removeCriterion({ task, criterionId }, call) {
    await removeCriterion(call.ledger, (await asSeen(call, task)).id, criterionId, task.revision)
  },

  async waive({ task, criterionId, reason: why, fingerprint }, call) {
    const { id } = await asSeen(call, task)
    // A waiver covers what stands now, which must be what the person saw.
    if ((await taskPage(call, id)).fingerprint !== fingerprint)
      throw new LedgerError('contract-revision-conflict', 'the workspace was changed meanwhile')
    await waive(call.ledger, call.place, id, criterionId, why, task.revision)
  },

  async approveExport({ contractId, digest }, { ledger }) {
    const { content, manifest } = await approveExportContent(ledger, selectionOf(contractId), digest)
    return { content, records: manifest.recordCount }
  },
}
