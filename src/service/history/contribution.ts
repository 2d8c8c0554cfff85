import { existsSync, readdirSync, rmdirSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { LedgerError } from '../../domain/errors.ts'
import type { ExportManifest } from '../../domain/export-manifest.ts'
import { sha256 } from '../../domain/ids.ts'
import { atPath, fillFile, withDraft, type UserPath } from '../../persistence/out-file.ts'
import type { Removal } from '../../export/record.ts'
import {
  CONSENT_VERSION,
  CONTRIBUTION_FORMAT,
  contributionManifestSchema,
  contributionSummarySchema,
  FIELD_MANIFEST,
  type ContributionManifest,
} from '../../export/schema.ts'
import { Summary } from '../../export/summary.ts'
import { flushPath, moveFile } from '../../persistence/files.ts'
import type { Ledger, Place } from '../ledger.ts'
import { renderBatch, type Batch, type BatchOptions } from './batch.ts'
import { approvedManifest, previewOf, recordManifest, type Preview } from './export.ts'
import type { TaskSelection } from './scan.ts'

export interface ContributionOptions extends Pick<BatchOptions, 'show' | 'signal' | 'progress'> {
  summaryOnly: boolean
}

export const MANIFEST_FILE = 'manifest.json'
export const dataFileOf = (summaryOnly: boolean): string => (summaryOnly ? 'summary.json' : 'records.jsonl')

/** The key in `outcome_meta` that marks a manifest as ours. It outlives the tasks, so that their dataset can still be revoked. */
export const ownershipKey = (manifest: string | Uint8Array): string => `contribution:${sha256(manifest)}`

export const CONSENT_TERMS = {
  recipient: 'user-delivered: nothing is uploaded, and the owner chooses who receives this folder',
  purpose: 'Evaluating and improving coding agents',
  retention: 'Until the owner revokes it',
  compensation: 'None, unless the owner and the recipient agree otherwise',
  withdrawal: 'Revoking deletes this folder. For copies already delivered, the owner asks their recipient',
} as const

const fieldsOf = (summaryOnly: boolean): readonly string[] =>
  summaryOnly ? contributionSummarySchema.keyof().options : FIELD_MANIFEST

function requireEnabled({ config }: Ledger): void {
  if (config.contribution.enabled) return
  throw new LedgerError(
    'policy-denied',
    'contribution is off. To enable it, put "contribution: { enabled: true }" in $DSH_HOME/outcome-ledger/config.yml.',
  )
}

/** Text around whatever had to go may be sensitive too, so redacting is not enough here. */
function requireClean([hit]: readonly Removal[]): void {
  if (hit)
    throw new LedgerError(
      'policy-denied',
      `record ${hit.recordId}, field ${hit.field}, is sensitive (${hit.rule}), which blocks the whole batch. Leave that task out.`,
    )
}

async function renderContribution(
  ledger: Ledger,
  selection: TaskSelection,
  { summaryOnly, write, ...options }: ContributionOptions & Pick<BatchOptions, 'write'>,
): Promise<Batch> {
  requireEnabled(ledger)
  const summary = new Summary()
  const batch = await renderBatch(ledger, selection, {
    ...options,
    license: 'contribution-approved',
    write: summaryOnly ? undefined : write,
    inspect(record, removals) {
      requireClean(removals)
      summary.add(record)
    },
  })
  const [first] = batch.ids
  if (!summaryOnly || !first) return batch
  const text = summary.text({ contract_id: first, record_count: batch.recordCount, sensitivity: batch.sensitivity })
  await write?.(text)
  return {
    ...batch,
    digest: sha256(text),
    byteCount: Buffer.byteLength(text),
    lines: [text.trimEnd()],
    redactionCount: 0,
    redactions: [],
  }
}

/** What a contribution of these tasks would hold. With `summaryOnly`, `lines` is the one summary. */
export async function previewContribution(
  ledger: Ledger,
  place: Place,
  selection: TaskSelection,
  options: ContributionOptions,
): Promise<Preview> {
  return {
    ...(await previewOf(ledger, place, await renderContribution(ledger, selection, options))),
    fields: fieldsOf(options.summaryOnly),
  }
}

function consentRecord(manifest: ExportManifest): string {
  const consent: ContributionManifest = {
    schema_version: CONTRIBUTION_FORMAT,
    consent_version: CONSENT_VERSION,
    created_at: manifest.createdAt,
    contract_id: manifest.contractId,
    record_count: manifest.recordCount,
    summary_only: manifest.contribution === 'summary',
    fields: manifest.fieldManifest,
    license: manifest.license,
    ...CONSENT_TERMS,
    preview_digest: manifest.contentDigest,
    plugin_version: manifest.outcomeLoopVersion,
    dsh_version: manifest.dshVersion,
    sensitivity_counts: manifest.sensitivityHits,
    redaction_changes: manifest.redactionChanges,
  }
  return `${JSON.stringify(contributionManifestSchema.parse(consent), null, 2)}\n`
}

export const requireEmptyFolder = (folder: UserPath): Promise<void> =>
  atPath(folder, () => {
    if (existsSync(folder.path) && readdirSync(folder.path).length > 0)
      throw new LedgerError('invalid-input', `${folder.label} is not empty. A contribution needs a folder of its own.`)
  })

/** Writes the folder in one step, if its data has the digest that a person approved. */
export async function approveContribution(
  ledger: Ledger,
  selection: TaskSelection,
  digest: string,
  folder: UserPath,
  options: ContributionOptions,
): Promise<ExportManifest> {
  const { summaryOnly } = options
  requireEnabled(ledger)
  await requireEmptyFolder(folder)
  return withDraft(folder, async (draft) => {
    await mkdir(draft, { mode: 0o700 })
    const batch = await fillFile(join(draft, dataFileOf(summaryOnly)), (write) =>
      renderContribution(ledger, selection, { ...options, show: 0, write }),
    )
    const manifest: ExportManifest = {
      ...approvedManifest(ledger, batch, digest),
      fieldManifest: [...fieldsOf(summaryOnly)],
      contribution: summaryOnly ? 'summary' : 'records',
    }
    const consent = consentRecord(manifest)
    await fillFile(join(draft, MANIFEST_FILE), (write) => write(consent))
    flushPath(draft)
    return recordManifest(ledger, manifest, ({ sql }) => {
      sql.run('INSERT OR REPLACE INTO outcome_meta VALUES (?, ?)', ownershipKey(consent), manifest.id)
      if (existsSync(folder.path)) rmdirSync(folder.path)
      moveFile(draft, folder.path)
    })
  })
}
