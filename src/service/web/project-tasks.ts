import { setImmediate as breathe } from 'node:timers/promises'
import { isOpen, type Contract } from '../../domain/contract.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { ContractId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { reasonsOfVerdict, type RunStatus, type Verdict } from '../../domain/verification-run.ts'
import { projectOf } from '../projects/project-of.ts'
import { newestOfWorkspace } from '../find-task.ts'
import { judgeTask, keptVerdict } from '../verdict/judge.ts'
import { readTask, type Task } from '../verdict/task.ts'
import { titleOf } from './titles.ts'
import type { Reader } from './task-page.ts'

/** How many tasks of the workspace, and of the project, have been passed. */
export type Position = [number, number]

export interface TaskRow {
  contractId: ContractId
  sessionId: string
  createdAt: number
  status: RunStatus
  disposition: DispositionStatus
  goal?: string
  reason?: Reason
}

export interface TaskList {
  items: TaskRow[]
  /** Where the next page starts; null on the last. */
  next: Position | null
}

export interface VerdictPoint {
  at: number
  status: RunStatus
}

const BATCH = 50

/** The project's tasks with their verdicts, newest first. The host has its turn between two batches. */
async function* projectTasks(
  { ledger, place }: Reader,
  from: Position,
  signal?: AbortSignal,
): AsyncGenerator<{ task: Task; verdict: Verdict; position: Position }> {
  const project = (await projectOf(ledger, place)).key
  for (let [here, inProject] = from; !signal?.aborted; await breathe()) {
    const batch = await ledger.store.read(({ sidecar }) => {
      // By workspace too, as `list` does: other writers' tasks have no project, and a project's key can change.
      const merged = [
        ...sidecar
          .contracts({ where: ['workspace_root', place.cwd], offset: here, limit: BATCH })
          .map((contract) => ({ contract, list: 0 })),
        ...sidecar
          .contracts({ where: ['project', project], offset: inProject, limit: BATCH })
          .map((contract) => ({ contract, list: 1 })),
      ]
        .sort((a, b) => b.contract.createdAt - a.contract.createdAt)
        .slice(0, BATCH)
      const roots = new Set(merged.map(({ contract }) => contract.scope.workspaceRoot))
      const newest = new Set([...roots].map((root) => newestOfWorkspace(sidecar, root)?.id))

      // Evidence is most of a task, and a kept verdict needs it only for a manual criterion.
      const taskOf = (contract: Contract): Task => {
        const { id, criteria, sessionId } = contract
        const needsEvidence =
          newest.has(id) ||
          (isOpen(contract) && sessionId === place.sessionId) ||
          criteria.some(({ kind }) => kind === 'manual')
        return needsEvidence
          ? readTask(sidecar, id, place.sessionId)
          : {
              contract,
              evidence: [],
              disposition: sidecar.disposition(id),
              lastRun: sidecar.latestRun(id),
              isLive: false,
              epoch: 0,
            }
      }
      return merged.map(({ contract, list }) => ({
        list,
        task: list === 0 && contract.scope.project === project ? undefined : taskOf(contract),
      }))
    })
    for (const { list, task } of batch) {
      if (task)
        yield {
          task,
          verdict: task.isLive ? (await judgeTask(ledger, task, place)).verdict : keptVerdict(task),
          position: [here, inProject],
        }
      if (list === 0) here++
      else inProject++
    }
    if (batch.length < BATCH) return
  }
}

export interface TaskFilter {
  status?: RunStatus
  /** Each word must be in the goal, the id, a criterion or a reason. */
  query?: string
  from?: Position
}

export async function pageOfTasks(
  reader: Reader,
  { status, query = '', from = [0, 0] }: TaskFilter,
  signal?: AbortSignal,
): Promise<TaskList> {
  const folded = (text: string): string => text.normalize('NFKC').toLowerCase()
  const words = folded(query).split(/\s+/).filter(Boolean)
  const items: TaskRow[] = []
  for await (const {
    task: { contract, disposition },
    verdict,
    position,
  } of projectTasks(reader, from, signal)) {
    if (status !== undefined && verdict.status !== status) continue
    const goal = await titleOf(reader.ledger, contract)
    const text =
      words.length > 0
        ? folded(
            [goal, contract.id, ...verdict.reasons, ...contract.criteria.map(({ description }) => description)].join(
              '\n',
            ),
          )
        : ''
    if (!words.every((word) => text.includes(word))) continue
    if (items.length === WEB_LIMITS.tasksPerPage) return { items, next: position }
    const { id: contractId, sessionId, createdAt } = contract
    items.push({
      contractId,
      sessionId,
      createdAt,
      goal,
      status: verdict.status,
      disposition: disposition?.status ?? 'none',
      reason: reasonsOfVerdict(verdict)[0],
    })
  }
  return { items, next: null }
}

/** The latest tasks' verdicts, oldest first. */
export async function verdictTrend(reader: Reader, signal?: AbortSignal): Promise<VerdictPoint[]> {
  const points: VerdictPoint[] = []
  for await (const { task, verdict } of projectTasks(reader, [0, 0], signal)) {
    if (points.unshift({ at: task.contract.createdAt, status: verdict.status }) === WEB_LIMITS.tasksCharted) break
  }
  return points
}
