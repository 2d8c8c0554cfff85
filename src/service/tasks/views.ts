import { basename } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { costOf, type Cost } from '../../domain/cost.ts'
import type { Criterion } from '../../domain/criterion.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { ErrorCode } from '../../domain/errors.ts'
import type { Strength } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { CriterionResult, LabelStrength, RunStatus, Verdict } from '../../domain/verification-run.ts'
import type { Ledger, Place } from '../ledger.ts'
import { projectOf } from '../projects/project-of.ts'
import { judgeTask, loadTask, readTask, type Task } from '../verdict/judge.ts'
import { newestAround } from './find-task.ts'

export interface CriterionView extends Pick<Criterion, 'id' | 'kind' | 'description' | 'required' | 'severity'> {
  status: CriterionResult['status']
  reason: string
  code?: ErrorCode
  strength?: Strength
}

/** What `status --json` gives. */
export interface TaskView {
  contractId: ContractId
  sessionId: string
  status: RunStatus
  labelStrength: LabelStrength
  disposition: DispositionStatus
  reasons: string[]
  criteria: CriterionView[]
  cost: Cost
  /** Only where a person stated one: a message is referred to, never copied. */
  goal?: string
  /** The name of the workspace's folder. */
  workspace: string
  createdAt: number
  revision: number
  dispositionRevision: number
}

export function viewOf(
  { contract, evidence, disposition }: Task,
  { status, labelStrength, reasons, results }: Verdict,
): TaskView {
  return {
    contractId: contract.id,
    sessionId: contract.sessionId,
    status,
    labelStrength,
    disposition: disposition?.status ?? 'none',
    reasons,
    criteria: contract.criteria.map(({ id, kind, description, required, severity }) => {
      const result = results.find(({ criterionId }) => criterionId === id)
      return {
        id,
        kind,
        description,
        status: result?.status ?? 'unknown',
        reason: result?.note ?? '',
        code: result?.code,
        strength: result?.strength,
        required,
        severity,
      }
    }),
    cost: costOf(evidence),
    goal: contract.goal.kind === 'explicit' ? contract.goal.text : undefined,
    workspace: basename(contract.scope.workspaceRoot),
    createdAt: contract.createdAt,
    revision: contract.revision,
    dispositionRevision: disposition?.revision ?? 0,
  }
}

const judgedView = async (ledger: Ledger, place: Place, task: Task): Promise<TaskView> =>
  viewOf(task, (await judgeTask(ledger, task, place)).verdict)

export const viewTask = async (ledger: Ledger, place: Place, id: ContractId): Promise<TaskView> =>
  judgedView(ledger, place, await loadTask(ledger, id, place))

export interface Listing {
  /** Every project, not only the one at hand. */
  all?: boolean
  limit?: number
  offset?: number
}

/** Newest first. */
export async function listTasks(
  ledger: Ledger,
  place: Place,
  { all, limit, offset = 0 }: Listing,
): Promise<TaskView[]> {
  const project = all ? undefined : (await projectOf(ledger, place)).key
  const ids = await ledger.store.read(({ sidecar }) => {
    if (project === undefined) return sidecar.contracts({ limit, offset }).map(({ id }) => id)
    // By workspace too: other writers' tasks have no project, and a project's key changes when it gets a remote.
    const root = newestAround(sidecar, place.cwd)?.scope.workspaceRoot ?? place.cwd
    const end = limit === undefined ? undefined : offset + limit
    const found: Contract[] = [
      ...sidecar.contracts({ where: ['workspace_root', root], limit: end }),
      ...sidecar.contracts({ where: ['project', project], limit: end }),
    ]
    return [...new Set(found.sort((a, b) => b.createdAt - a.createdAt).map(({ id }) => id))].slice(offset, end)
  })
  const views: TaskView[] = []
  for (const id of ids) {
    const task = await ledger.store.read(
      ({ sidecar }) => sidecar.tables.get('contracts', id) && readTask(sidecar, id, place.sessionId),
    )
    if (task) views.push(await judgedView(ledger, place, task))
  }
  return views
}
