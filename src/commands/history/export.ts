import { invalidInput } from '../../domain/errors.ts'
import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { requireFree } from '../../persistence/out-file.ts'
import { approveExport, listExports, previewExport } from '../../service/history/export.ts'
import { taskById } from '../../service/find-task.ts'
import { told } from '../told.ts'
import { commandName, type Arguments, type Call, type Reply } from '../verb.ts'
import { askApproval, previewReply, type Proposal } from './approval.ts'
import { outPath, selectionOf, selectionWords } from './selection.ts'
import { textTable } from './table.ts'
import { figure } from '../../domain/wording.ts'

export async function runExport(args: Arguments, call: Call): Promise<Reply> {
  const { ledger, place, signal, progress } = call
  const [typed, approved] = [args.value('out'), args.value('approve')]
  const selection = await selectionOf(args, call, args.words)
  const propose = async (): Promise<Proposal> => ({
    preview: await previewExport(ledger, place, selection, { show: args.count('show'), signal, progress }),
  })

  if (typed === undefined) {
    if (approved !== undefined) throw invalidInput('--approve needs --out FILE.')
    const proposal = await propose()
    return previewReply(
      proposal,
      `${commandName('outcome', call.surface)} export ${selectionWords(args, selection)} --approve ${proposal.preview.digest} --out FILE`,
    )
  }

  call.requirePerson('export --out')
  const out = { ...(await outPath(call, typed)), overwrite: args.flag('overwrite') }
  await requireFree(out)
  const { contentDigest: digest, recordCount: records } = await approveExport(
    ledger,
    selection,
    approved ?? (await askApproval(call, await propose(), out.label)),
    out,
    call,
  )
  return told([reason('export-written', { count: records, file: out.label }), reason('export-digest', { digest })], {
    digest,
    records,
  })
}

export async function runExports({ words: [typed] }: Arguments, { ledger }: Call): Promise<Reply> {
  const id = typed === undefined ? undefined : await ledger.store.read(({ sidecar }) => taskById(sidecar, typed).id)
  const manifests = await listExports(ledger, id)
  const rows = manifests.map(({ createdAt, contribution, revokedAt, contractId, recordCount, contentDigest }) => [
    `${new Date(createdAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    `${contribution ? `contribution of ${contribution}` : 'export'}${revokedAt ? ', revoked' : ''}`,
    `${shortId(contractId)}${recordCount > 1 ? ` and ${figure(recordCount - 1)} more` : ''}`,
    contentDigest,
  ])
  const table = rows.length > 0 ? [textTable([['When', 'What', 'Tasks', 'Digest'], ...rows], 4)] : []
  return told([reason('exports-listed', { count: rows.length })], manifests, table)
}
