import { invalidInput } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { plural } from '../../domain/wording.ts'
import {
  approveContribution,
  CONSENT_TERMS,
  previewContribution,
  requireEmptyFolder,
} from '../../service/history/contribution.ts'
import { findDataset, revokeDataset } from '../../service/history/revoke.ts'
import { told } from '../told.ts'
import { commandName, type Arguments, type Call, type Reply } from '../verb.ts'
import { askApproval, previewReply, requireConfirmation, type Proposal } from './approval.ts'
import { inputPath, outPath, selectionOf, selectionWords } from './selection.ts'

/** Takes `revoke FOLDER`, and dsh-outcome-loop's `revoke ID --out FOLDER`. */
async function revoke(args: Arguments, call: Call, words: readonly string[]): Promise<Reply> {
  const [typed, id, ...more] = [...args.values('out'), ...words]
  if (typed === undefined || more.length > 0)
    throw invalidInput('name the one folder to revoke: contribute revoke FOLDER.')
  call.requirePerson('contribute revoke')
  const dataset = await findDataset(call.ledger, await inputPath(call, typed))
  const {
    folder: { label },
    manifest: { contract_id: first, record_count: records, preview_digest: digest },
  } = dataset
  if (id !== undefined && !first.startsWith(id) && !first.startsWith(`olc-${id}`))
    throw invalidInput(`${label} is the contribution of ${first}, not of that task.`)
  await requireConfirmation(
    call,
    args.flag('yes'),
    `Delete the contribution in ${label}?`,
    `It covers ${plural(records, 'task')}. The ledger keeps them.`,
    'Delete',
  )
  const others = await revokeDataset(call.ledger, dataset)
  return told([reason('contribution-revoked', { file: label, isKept: others > 0 })], { digest, records })
}

export async function runContribute(args: Arguments, call: Call): Promise<Reply> {
  const { ledger, place, signal, progress } = call
  const [action = 'preview', ...words] = args.words
  if (action === 'revoke') return revoke(args, call, words)
  if (action !== 'preview' && action !== 'approve')
    throw invalidInput('contribute takes preview, approve or revoke first.')

  const digestWord = action === 'approve' ? words.find((word) => /^[0-9a-f]{64}$/i.test(word)) : undefined
  const [typed, approved] = [args.value('out'), args.value('approve') ?? digestWord]
  const selection = await selectionOf(
    args,
    call,
    words.filter((word) => word !== digestWord),
  )
  const options = { summaryOnly: args.flag('summary-only'), show: args.count('show'), signal, progress }
  const propose = async (): Promise<Proposal> => ({
    preview: await previewContribution(ledger, place, selection, options),
    isSummary: options.summaryOnly,
    terms: [
      'The manifest records your consent on these terms:',
      ...Object.entries(CONSENT_TERMS).map(([name, term]) => `  ${name}: ${term}`),
    ],
  })

  if (action === 'preview') {
    if (typed !== undefined || approved !== undefined)
      throw invalidInput('a preview writes nothing. --out and --approve go with `contribute approve`.')
    const proposal = await propose()
    const rest = `${selectionWords(args, selection)}${options.summaryOnly ? ' --summary-only' : ''}`
    return previewReply(
      proposal,
      `${commandName('outcome', call.surface)} contribute approve ${proposal.preview.digest} ${rest} --out FOLDER`,
    )
  }

  if (typed === undefined) throw invalidInput('contribute approve needs --out FOLDER.')
  call.requirePerson('contribute approve')
  const folder = await outPath(call, typed)
  await requireEmptyFolder(folder)
  const consented = approved ?? (await askApproval(call, await propose(), folder.label))
  const { contentDigest: digest, recordCount: records } = await approveContribution(
    ledger,
    selection,
    consented,
    folder,
    options,
  )
  const written = reason('contribution-written', { count: records, file: folder.label, isSummary: options.summaryOnly })
  return told([written, reason('export-digest', { digest })], { digest, records })
}
