import { setImmediate as breathe } from 'node:timers/promises'
import type { Contract } from '../../domain/contract.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { RunStatus } from '../../domain/verification-run.ts'
import { figure, plural } from '../../domain/wording.ts'
import { isTrainingCandidate, type PastTask } from '../../export/past-task.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import type { Ledger } from '../ledger.ts'
import { keptVerdict } from '../verdict/judge.ts'

/** Which tasks. Plain data; every part that is given must hold. */
export interface TaskSelection {
  /** Whole ids. Absent means every task of every project. */
  ids?: readonly string[]
  statuses?: readonly RunStatus[]
  dispositions?: readonly DispositionStatus[]
  /** Opened at this time or later. */
  since?: number
  /** Opened before this time. */
  before?: number
  trainingCandidates?: boolean
}

export interface Watch {
  signal?: AbortSignal
  progress?(text: string, data?: Reason): void
}

const PAGE_TASKS = 100

export function pastTask(sidecar: Sidecar, contract: Contract): PastTask {
  const rows = {
    contract,
    evidence: sidecar.evidence(contract.id),
    disposition: sidecar.disposition(contract.id),
    lastRun: sidecar.latestRun(contract.id),
  }
  const verdict = keptVerdict({ ...rows, isLive: false, epoch: 0 })
  return { ...rows, verdict: rows.lastRun || verdict.status !== 'not-run' ? verdict : { ...verdict, results: [] } }
}

function isSelected(
  { contract, verdict, disposition }: PastTask,
  { statuses, dispositions, since = 0, before = Infinity, trainingCandidates }: TaskSelection,
): boolean {
  return (
    contract.createdAt >= since &&
    contract.createdAt < before &&
    (statuses?.includes(verdict.status) ?? true) &&
    (dispositions?.includes(disposition?.status ?? 'none') ?? true) &&
    (!trainingCandidates || isTrainingCandidate(verdict))
  )
}

/** A page starts at the time at which the last one ended, so that tasks added or deleted meanwhile shift nothing. */
interface PageStart {
  since: number
  /** The tasks of exactly that time that have been read. */
  read: Set<string>
}

function readPage(sidecar: Sidecar, { ids }: TaskSelection, { since, read }: PageStart): Contract[] {
  if (ids)
    return [...new Set(ids)]
      .sort()
      .map((id) => sidecar.contract(id))
      .sort((a, b) => a.createdAt - b.createdAt)
  const overlap = Math.min(read.size, PAGE_TASKS)
  return sidecar.tables
    .select('contracts', { since, offset: read.size - overlap, limit: overlap + PAGE_TASKS })
    .flatMap(([id, row]) => (read.has(id) ? [] : [row]))
}

/** The selected tasks, oldest first, a page at a time. Each page is one transaction, and the host gets a turn between them. */
export async function* scanTasks(
  ledger: Ledger,
  selection: TaskSelection,
  { signal, progress }: Watch = {},
): AsyncGenerator<PastTask[]> {
  const total = await ledger.store.read(({ sidecar }) => sidecar.tables.count('contracts'))
  let start: PageStart = { since: selection.since ?? 0, read: new Set() }
  for (let count = 0; start.since < (selection.before ?? Infinity); count += PAGE_TASKS) {
    if (signal?.aborted) throw new LedgerError('turn-aborted', 'it was interrupted.')
    if (count >= 10 * PAGE_TASKS) progress?.(`Read ${figure(count)} of ${plural(total, 'task')}`)
    const tasks = await ledger.store.read(({ sidecar }) =>
      readPage(sidecar, selection, start).map((contract) => pastTask(sidecar, contract)),
    )
    yield tasks.filter((task) => isSelected(task, selection))
    if (selection.ids || tasks.length < PAGE_TASKS) return
    for (const {
      contract: { id, createdAt },
    } of tasks) {
      if (createdAt !== start.since) start = { since: createdAt, read: new Set() }
      start.read.add(id)
    }
    await breathe()
  }
}
