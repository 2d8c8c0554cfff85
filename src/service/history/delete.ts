import type { Contract } from '../../domain/contract.ts'
import type { ContractId } from '../../domain/ids.ts'
import { zeroCounts, type PastTask } from '../../export/past-task.ts'
import { removeAttachments } from '../../persistence/attachments.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import { removeStartFiles } from '../../persistence/start-files.ts'
import type { Transaction } from '../../persistence/store.ts'
import type { Ledger } from '../ledger.ts'
import { newestOfWorkspace } from '../find-task.ts'
import { pastTask, scanTasks, type Watch } from './scan.ts'

const COUNTED = ['contracts', 'evidence', 'runs', 'dispositions', 'cursors', 'exports'] as const
/** `cursors` is always 0: a session's cursor stays, so that its events are not counted again. */
export type Deleted = Record<(typeof COUNTED)[number], number>

const DAY_MS = 86_400_000
const TASKS_PER_WRITE = 200

/** Marks the task's stretch of its session, up to the next task, so that no reading of the log brings it back. */
function bury({ sql, sidecar }: Transaction, { id, sessionId, createdAt }: Contract): void {
  const next = sidecar.tables.select('contracts', {
    where: ['session_id', sessionId],
    since: createdAt + 1,
    limit: 1,
  })[0]?.[1]
  sql.run(
    'INSERT OR REPLACE INTO outcome_deleted VALUES (?, ?, ?, ?)',
    id,
    sessionId,
    createdAt,
    next ? next.createdAt - 1 : Math.max(Date.now(), createdAt),
  )
}

function remove(transaction: Transaction, contracts: readonly Contract[]): Deleted {
  const { tables } = transaction.sidecar
  const rowsOf = <T extends 'evidence' | 'verification_runs' | 'exports'>(
    table: T,
  ): ReturnType<typeof tables.select<T>> =>
    contracts.flatMap(({ id }) => tables.select(table, { where: ['contract_id', id] }))
  const drop = (table: Parameters<typeof tables.delete>[0], keys: readonly string[]): number =>
    keys.filter((key) => tables.delete(table, key)).length
  const ids = contracts.map(({ id }) => id)
  // The manifest of a batch also records the approval for other tasks.
  const [evidence, runs, exports] = [
    rowsOf('evidence'),
    rowsOf('verification_runs'),
    rowsOf('exports').filter(([, { recordCount }]) => recordCount <= 1),
  ].map((rows) => rows.map(([key]) => key)) as [string[], string[], string[]]
  for (const contract of contracts) {
    bury(transaction, contract)
    removeAttachments(transaction.sql, contract.id)
  }
  return {
    contracts: drop('contracts', ids),
    evidence: drop('evidence', evidence),
    runs: drop('verification_runs', runs),
    dispositions: drop('dispositions', ids),
    cursors: 0,
    exports: drop('exports', exports),
  }
}

/** Deletes tasks with all their rows. It touches no session log. `still` is asked again inside the transaction. */
export async function deleteTasks(
  ledger: Ledger,
  ids: readonly ContractId[],
  still?: (sidecar: Sidecar, contract: Contract) => boolean,
): Promise<Deleted> {
  const total = zeroCounts(COUNTED)
  for (let start = 0; start < ids.length; start += TASKS_PER_WRITE) {
    const deleted = await ledger.store.write((transaction) =>
      remove(
        transaction,
        ids
          .slice(start, start + TASKS_PER_WRITE)
          .flatMap((id) => transaction.sidecar.tables.get('contracts', id) ?? [])
          .filter((contract) => still?.(transaction.sidecar, contract) ?? true),
      ),
    )
    for (const key of COUNTED) total[key] += deleted[key]
  }
  const gone = await ledger.store.read(({ sidecar }) => ids.filter((id) => !sidecar.tables.get('contracts', id)))
  await removeStartFiles(ledger.home, gone)
  // The write-ahead log still holds the rows until it is emptied. A reader in another process can put that off.
  if (total.contracts > 0) await ledger.store.maintain((sql) => sql.get('PRAGMA wal_checkpoint(TRUNCATE)'))
  return total
}

const lastActive = ({ contract, evidence, disposition }: PastTask): number =>
  Math.max(contract.updatedAt, contract.closedAt ?? 0, evidence.at(-1)?.observedAt ?? 0, disposition?.updatedAt ?? 0)

/** A weakened test that nobody has settled carries into later tasks only while the task that found it exists. */
function holdsWeakening(sidecar: Sidecar, { contract, verdict, disposition }: PastTask): boolean {
  const newest = newestOfWorkspace(sidecar, contract.scope.workspaceRoot)
  if (disposition?.status === 'accepted') return false
  if (newest?.id === contract.id) return verdict.results.some(({ changes }) => changes?.length)
  return newest?.baseline?.carried?.some(({ contractId }) => contractId === contract.id) ?? false
}

/** Deletes the tasks in which nothing has happened for `retention.maxAgeDays`. */
export async function applyRetention(ledger: Ledger, watch: Watch = {}): Promise<Deleted> {
  const before = Date.now() - (ledger.config.retention.maxAgeDays ?? Infinity) * DAY_MS
  const ids: ContractId[] = []
  for await (const page of before > 0 ? scanTasks(ledger, { before }, watch) : []) {
    ids.push(...page.filter((task) => lastActive(task) < before).map(({ contract }) => contract.id))
  }
  return deleteTasks(ledger, ids, (sidecar, contract) => {
    const task = pastTask(sidecar, contract)
    return lastActive(task) < before && !holdsWeakening(sidecar, task)
  })
}
