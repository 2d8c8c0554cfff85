import { LedgerError } from '../../domain/errors.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
import type { Preview } from '../../service/history/export.ts'
import { told } from '../told.ts'
import type { Call, Reply } from '../verb.ts'

function previewLines({ preview, isSummary, terms = [] }: Proposal): string[] {
  const { recordCount, lines, fields, sensitivity, redactions, redactionCount, warnings, digest } = preview
  const unshown = isSummary ? 0 : recordCount - lines.length
  const classes = Object.entries(sensitivity).map(([name, rows]) => `${rows} ${name}`)
  return [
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
    ...terms,
  ]
}

/** An export or a contribution that awaits a person's yes. */
export interface Proposal {
  preview: Preview
  isSummary?: boolean
  /** Further lines of what the person agrees to. */
  terms?: string[]
}

const headline = ({ preview, isSummary = false }: Proposal): Reason =>
  reason('export-previewed', { count: preview.recordCount, bytes: preview.byteCount, isSummary })

const proposalText = (proposal: Proposal): string =>
  [inEnglish(headline(proposal)), ...previewLines(proposal)].join('\n')

export function previewReply(proposal: Proposal, approveCommand: string): Reply {
  const { digest, recordCount: records, warnings } = proposal.preview
  if (records === 0) return told([reason('export-empty')], { digest, records }, warnings)
  return told([headline(proposal)], { digest, records }, [...previewLines(proposal), `To write it: ${approveCommand}`])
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
