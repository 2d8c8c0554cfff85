import { LedgerError } from '../../domain/errors.ts'
import { plural } from '../../domain/wording.ts'
import type { Preview } from '../../service/history/export.ts'
import type { Call, Reply } from '../verb.ts'

function previewText(preview: Preview, isSummary: boolean): string {
  const { recordCount, byteCount, lines, fields, sensitivity, redactions, redactionCount, warnings, digest } = preview
  const unshown = isSummary ? 0 : recordCount - lines.length
  const classes = Object.entries(sensitivity).map(([name, rows]) => `${rows} ${name}`)
  return [
    `${isSummary ? 'A summary of ' : ''}${plural(recordCount, 'record')}, ${plural(byteCount, 'byte')}. Nothing is written until you approve.`,
    '',
    ...lines,
    ...(unshown > 0 ? [`… and ${plural(unshown, 'more record')}. --show ${recordCount} lists all.`] : []),
    '',
    `Fields: ${fields.join(', ')}`,
    `Sensitivity of the evidence, which stays in the ledger: ${classes.join(', ')}`,
    `Redactions: ${redactionCount || 'none'}`,
    ...redactions.map(({ recordId, field, rule }) => `  ${recordId} ${field}: ${rule}`),
    ...(redactionCount > redactions.length ? [`  … and ${redactionCount - redactions.length} more`] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Digest: ${digest}`,
  ].join('\n')
}

/** An export or a contribution that awaits a person's yes. */
export interface Proposal {
  preview: Preview
  isSummary?: boolean
  /** Further lines of what the person agrees to. */
  terms?: string[]
}

const proposalText = ({ preview, isSummary = false, terms = [] }: Proposal): string =>
  [previewText(preview, isSummary), ...terms].join('\n')

export function previewReply(proposal: Proposal, approveCommand: string): Reply {
  const { digest, recordCount: records, warnings } = proposal.preview
  const text =
    records > 0
      ? `${proposalText(proposal)}\nTo write it: ${approveCommand}`
      : ['0 records: no task is selected.', ...warnings].join('\n')
  return { text, json: { digest, records } }
}

/** Shows the proposal, and gives its digest only on an explicit yes. */
export async function askApproval(call: Call, proposal: Proposal, target: string): Promise<string> {
  const { digest, recordCount } = proposal.preview
  if (recordCount === 0) throw new LedgerError('invalid-input', 'no task is selected, so there is nothing to write.')
  const what = proposal.isSummary ? 'this summary' : plural(recordCount, 'record')
  if (await call.confirm(`Write ${what} to ${target}?`, proposalText(proposal), 'Approve')) return digest
  throw new LedgerError(
    'export-approval-invalid',
    'not approved, so nothing was written. Where you cannot be asked, preview without --out, then add --approve DIGEST.',
  )
}

/** For what cannot be undone. */
export async function requireConfirmation(
  call: Call,
  given: boolean,
  question: string,
  detail: string,
  yesLabel: string,
): Promise<void> {
  if (given || (await call.confirm(question, detail, yesLabel))) return
  throw new LedgerError('invalid-input', 'not confirmed, so nothing was deleted. Where you cannot be asked, add --yes.')
}
