import { statSync } from 'node:fs'
import { hostGaps } from '../care/host-reports.ts'
import type { Ledger } from '../ledger.ts'
import { isSnapshot, captureTask } from '../snapshots.ts'
import { currentTask } from '../find-task.ts'
import type { SessionState } from './protocol.ts'
import { changesByItself, taskPage, type Reader } from './task-page.ts'

/** Differs after any write, by this process or another. It reads no row. */
export function ledgerVersion({ store }: Ledger): Promise<string> {
  return store.read(({ sql, route }) => {
    const counts = sql.get<{ others: number; own: number }>(
      'SELECT data_version AS others, total_changes() AS own FROM pragma_data_version',
    )
    const file = route === 'json' ? statSync(store.files.json, { throwIfNoEntry: false }) : undefined
    return [sql.file === store.files.database, counts?.others, counts?.own, file?.ino, file?.mtimeMs, file?.size].join(
      ' ',
    )
  })
}

/** What a session's pages show. It gives `last` itself if neither the ledger nor the workspace has changed since. */
export async function sessionState(reader: Reader, last?: SessionState): Promise<SessionState> {
  const { ledger, place } = reader
  const version = await ledgerVersion(ledger)
  const unwritten = last?.ledgerVersion === version
  if (unwritten && !last.task?.live) return last

  const { contract, taskCount } = await ledger.store.read(({ sidecar }) => ({
    contract: currentTask(sidecar, place),
    taskCount: sidecar.tables.count('contracts'),
  }))
  const capture = unwritten && contract ? await captureTask(ledger, contract, place.programs) : undefined
  if (
    unwritten &&
    contract &&
    isSnapshot(capture) &&
    capture.fingerprint === last.task?.fingerprint &&
    !changesByItself(contract)
  )
    return last
  const task = contract && (await taskPage(reader, contract.id, capture))
  const gaps = hostGaps(ledger)
  return {
    task,
    taskCount,
    ledgerVersion: version,
    findingsEnabled: ledger.config.findings.enabled,
    hostGaps: gaps.length > 0 ? gaps : undefined,
  }
}
