import { setImmediate as breathe } from 'node:timers/promises'
import type { Contract } from '../../domain/contract.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { RunStatus } from '../../domain/verification-run.ts'
import { plural } from '../../domain/wording.ts'
import { isTrainingCandidate, type PastTask } from '../../export/past-task.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import { keptVerdict } from '../judge.ts'
import type { Ledger } from '../ledger.ts'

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
  progress?(text: string): void
}

const PAGE_TASKS = 100

export function pastTask(sidecar: Sidecar, contract: Contract): PastTask {
  const rows = { contract, evidence: sidecar.evidence(contract.id), disposition: sidecar.disposition(contract.id), lastRun: sidecar.latestRun(contract.id) }
  const verdict = keptVerdict({ ...rows, isLive: false, epoch: 0 })
  return { ...rows, verdict: rows.lastRun || verdict.status !== 'not-run' ? verdict : { ...verdict, results: [] } }
}

function isSelected({ contract, verdict, disposition }: PastTask, { statuses, dispositions, since = 0, before = Infinity, trainingCandidates }: TaskSelection): boolean {
  return contract.createdAt >= since && contract.createdAt < before
    && (statuses?.includes(verdict.status) ?? true)
    && (dispositions?.includes(disposition?.status ?? 'none') ?? true)
    && (!trainingCandidates || isTrainingCandidate(verdict))
}

/** A page starts at the time at which the last one ended, so that tasks added or deleted meanwhile shift nothing. */
interface PageStart { since: number; offset: number }

function readPage(sidecar: Sidecar, { ids, before = Infinity }: TaskSelection, start: PageStart): { contracts: Contract[]; next?: PageStart } {
  if (ids) return { contracts: [...new Set(ids)].sort().map((id) => sidecar.contract(id)).sort((a, b) => a.createdAt - b.createdAt) }
  const contracts = sidecar.tables.select('contracts', { ...start, limit: PAGE_TASKS }).map(([, row]) => row)
  const since = contracts[PAGE_TASKS - 1]?.createdAt ?? Infinity
  const offset = (since === start.since ? start.offset : 0) + contracts.filter(({ createdAt }) => createdAt === since).length
  return { contracts, next: since < before ? { since, offset } : undefined }
}

/** The selected tasks, oldest first, a page at a time. Each page is one transaction, and the host gets a turn between them. */
export async function* scanTasks(ledger: Ledger, selection: TaskSelection, { signal, progress }: Watch = {}): AsyncGenerator<PastTask[]> {
  const total = await ledger.store.read(({ sidecar }) => sidecar.tables.count('contracts'))
  let start: PageStart | undefined = { since: selection.since ?? 0, offset: 0 }
  for (let seen = 0; start; seen += PAGE_TASKS) {
    if (signal?.aborted) throw new LedgerError('turn-aborted', 'it was interrupted.')
    if (seen >= 10 * PAGE_TASKS) progress?.(`Read ${seen.toLocaleString('en-US')} of ${plural(total, 'task')}`)
    const from: PageStart = start
    const { tasks, next } = await ledger.store.read(({ sidecar }) => {
      const page = readPage(sidecar, selection, from)
      return { tasks: page.contracts.map((contract) => pastTask(sidecar, contract)), next: page.next }
    })
    yield tasks.filter((task) => isSelected(task, selection))
    start = next
    await breathe()
  }
}
