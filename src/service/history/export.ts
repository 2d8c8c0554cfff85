import { randomUUID } from 'node:crypto'
import { LedgerError } from '../../domain/errors.ts'
import type { ExportManifest } from '../../domain/export-manifest.ts'
import { exportIdOf, shortId, type ContractId } from '../../domain/ids.ts'
import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { VERSION } from '../../domain/version.ts'
import { fillFile, publish, requireFree, withDraft, type OutFile } from '../../persistence/out-file.ts'
import { EXPORT_FORMAT, FIELD_MANIFEST } from '../../export/schema.ts'
import type { Transaction } from '../../persistence/store.ts'
import type { Ledger, Place } from '../ledger.ts'
import { judgeTask } from '../verdict/judge.ts'
import { readTask } from '../verdict/task.ts'
import { renderBatch, type Batch, type BatchOptions } from './batch.ts'
import { pastTask, type TaskSelection, type Watch } from './scan.ts'

export interface Preview extends Batch {
  fields: readonly string[]
  warnings: string[]
  warningData: Reason[]
}

/** A record holds the last recorded verdict. Where the workspace has moved on since, the person should know before approving. */
async function outdatedVerdicts(ledger: Ledger, place: Place, ids: readonly ContractId[]): Promise<Reason[]> {
  const live = await ledger.store.read(({ sidecar }) =>
    ids
      .filter((id) => sidecar.tables.get('contracts', id))
      .map((id) => readTask(sidecar, id, place.sessionId))
      .filter(({ isLive }) => isLive)
      .slice(-EXPORT_LIMITS.recordsShown)
      .map((task) => ({ task, recorded: pastTask(sidecar, task.contract).verdict.status })),
  )
  const warnings: Reason[] = []
  for (const { task, recorded } of live) {
    const { status } = (await judgeTask(ledger, task, place)).verdict
    if (status !== recorded)
      warnings.push(reason('export-outdated', { id: shortId(task.contract.id), recorded, now: status }))
  }
  return warnings
}

export async function previewOf(ledger: Ledger, place: Place, batch: Batch): Promise<Preview> {
  const withheld = batch.withheld > 0 ? [reason('export-withheld', { count: batch.withheld })] : []
  const warningData = [...withheld, ...(await outdatedVerdicts(ledger, place, batch.newestIds))]
  return { ...batch, fields: FIELD_MANIFEST, warnings: warningData.map((each) => inEnglish(each)), warningData }
}

/** What an export of these tasks would hold. It writes nothing. */
export const previewExport = async (
  ledger: Ledger,
  place: Place,
  selection: TaskSelection,
  options: Watch & Pick<BatchOptions, 'show'> = {},
): Promise<Preview> => previewOf(ledger, place, await renderBatch(ledger, selection, options))

/** The manifest of a batch, if `approved` is its digest. */
export function approvedManifest(ledger: Ledger, batch: Batch, approved: string): ExportManifest {
  if (approved.trim().toLowerCase() !== batch.digest) {
    throw new LedgerError(
      'export-approval-invalid',
      'the approved digest is not that of what would be written now, so nothing was. Preview it again, with the same options.',
    )
  }
  const [contractId] = batch.ids
  if (!contractId) throw new LedgerError('invalid-input', 'no task is selected, so there is nothing to write.')
  return {
    id: exportIdOf(contractId, randomUUID()),
    contractId,
    createdAt: Date.now(),
    recordCount: batch.recordCount,
    contentDigest: batch.digest,
    fieldManifest: [...FIELD_MANIFEST],
    sensitivityHits: batch.sensitivity,
    redactionChanges: batch.redactionCount,
    license: batch.license,
    schemaVersion: EXPORT_FORMAT,
    outcomeLoopVersion: VERSION,
    dshVersion: ledger.hostVersion,
    contractIds: batch.recordCount > 1 && batch.recordCount === batch.ids.length ? batch.ids : undefined,
  }
}

/** `release` runs inside the transaction: nothing leaves a ledger that cannot record it, and what fails to leave is not recorded. */
export const recordManifest = (
  ledger: Ledger,
  manifest: ExportManifest,
  release?: (transaction: Transaction) => void,
): Promise<ExportManifest> =>
  ledger.store.write((transaction) => {
    transaction.sidecar.tables.put('exports', manifest.id, manifest)
    release?.(transaction)
    return manifest
  })

/** Writes the export, if its bytes have the digest that a person approved. The digest is taken of the very bytes written. */
export async function approveExport(
  ledger: Ledger,
  selection: TaskSelection,
  digest: string,
  out: OutFile,
  watch: Watch = {},
): Promise<ExportManifest> {
  await requireFree(out)
  return withDraft(out, async (draft) => {
    const batch = await fillFile(draft, (write) => renderBatch(ledger, selection, { ...watch, show: 0, write }))
    return recordManifest(ledger, approvedManifest(ledger, batch, digest), () => publish(draft, out))
  })
}

/** The same for a caller that delivers the content itself. It is held in memory. */
export async function approveExportContent(
  ledger: Ledger,
  selection: TaskSelection,
  digest: string,
): Promise<{ manifest: ExportManifest; content: string }> {
  let content = ''
  const batch = await renderBatch(ledger, selection, {
    show: 0,
    write: async (text) => {
      content += text
    },
  })
  return { manifest: await recordManifest(ledger, approvedManifest(ledger, batch, digest)), content }
}

/** Newest first; with an id, those known to hold that task. */
export const listExports = (ledger: Ledger, id?: ContractId): Promise<ExportManifest[]> =>
  ledger.store.read(({ sidecar }) =>
    sidecar.tables
      .select('exports', { newestFirst: true })
      .map(([, row]) => row)
      .filter(({ contractId, contractIds }) => id === undefined || contractId === id || contractIds?.includes(id)),
  )
