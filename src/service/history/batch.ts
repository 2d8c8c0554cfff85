import { createHash } from 'node:crypto'
import { eligibilitySchema, type Contract } from '../../domain/contract.ts'
import { LedgerError } from '../../domain/errors.ts'
import { sensitivitySchema, type Sensitivity } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { zeroCounts } from '../../export/past-task.ts'
import { exportRecord, type Removal } from '../../export/record.ts'
import type { ExportRecord } from '../../export/schema.ts'
import type { Ledger } from '../ledger.ts'
import { scanTasks, type TaskSelection, type Watch } from './scan.ts'

type License = Contract['privacyPolicy']['dataEligibility']

const NEWEST_KEPT = 200

/** What one pass over the selected tasks found. Plain data, of a bounded size. */
export interface Batch {
  /** The SHA-256 of the exact bytes. */
  digest: string
  recordCount: number
  byteCount: number
  /** The first lines, exactly as they are written, less the line end. */
  lines: string[]
  /** The ids of the first records. */
  ids: ContractId[]
  /** The ids of the last ones, among which are those whose workspace may have moved on. */
  newestIds: ContractId[]
  /** The evidence rows behind the records, by class. The rows themselves stay in the ledger. */
  sensitivity: Record<Sensitivity, number>
  redactionCount: number
  /** The first of them. */
  redactions: Removal[]
  /** Selected tasks that were left out because their policy forbids export. */
  withheld: number
  /** The strictest among the records. */
  license: License
}

export interface BatchOptions extends Watch {
  /** How many lines to keep for showing. */
  show?: number
  /** Instead of each task's own. */
  license?: License
  inspect?(record: ExportRecord, removals: readonly Removal[]): void
  write?(text: string): Promise<void>
}

export function requireExportable({ id, privacyPolicy }: Contract): void {
  if (!privacyPolicy.exportAllowed)
    throw new LedgerError('policy-denied', `the privacy policy of ${id} forbids export.`)
}

/** Renders the records once, holding one page at a time. */
export async function renderBatch(ledger: Ledger, selection: TaskSelection, options: BatchOptions): Promise<Batch> {
  const { show = EXPORT_LIMITS.recordsShown, license, inspect, write } = options
  const hash = createHash('sha256')
  const licenses = new Set<License>()
  const batch: Omit<Batch, 'digest' | 'license'> = {
    recordCount: 0,
    byteCount: 0,
    lines: [],
    ids: [],
    newestIds: [],
    sensitivity: zeroCounts(sensitivitySchema.options),
    redactionCount: 0,
    redactions: [],
    withheld: 0,
  }

  for await (const page of scanTasks(ledger, selection, options)) {
    let text = ''
    for (const task of page) {
      if (selection.ids) requireExportable(task.contract)
      if (!task.contract.privacyPolicy.exportAllowed) {
        batch.withheld++
        continue
      }
      const { record, removals } = exportRecord(task, license)
      inspect?.(record, removals)
      const line = JSON.stringify(record)
      text += `${line}\n`
      licenses.add(record.privacy.license)
      if (batch.recordCount < show) batch.lines.push(line)
      if (batch.recordCount++ < EXPORT_LIMITS.idsInManifest) batch.ids.push(task.contract.id)
      if (batch.newestIds.push(task.contract.id) > NEWEST_KEPT) batch.newestIds.shift()
      for (const { sensitivity } of task.evidence) batch.sensitivity[sensitivity]++
      for (const removal of removals)
        if (batch.redactionCount++ < EXPORT_LIMITS.redactionsShown) batch.redactions.push(removal)
    }
    hash.update(text)
    batch.byteCount += Buffer.byteLength(text)
    await write?.(text)
  }
  return {
    digest: hash.digest('hex'),
    ...batch,
    license: eligibilitySchema.options.find((each) => licenses.has(each)) ?? 'private-only',
  }
}
