import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'
import { writeOutFile } from '../../persistence/out-file.ts'
import { exportContract, importContract } from '../../service/history/contract-files.ts'
import { findTask } from '../../service/find-task.ts'
import { viewTask } from '../../service/tasks/views.ts'
import { told } from '../told.ts'
import { commandName, type Arguments, type Call, type Reply } from '../verb.ts'
import { inputPath, outPath } from './selection.ts'

const warningLines = (warnings: readonly string[]): string[] => warnings.map((warning) => `Warning: ${warning}`)

export async function runExportContract(args: Arguments, call: Call): Promise<Reply> {
  const contract = await call.ledger.store.read(({ sidecar }) => findTask(sidecar, call.place, args.words[0]))
  const { text, warnings } = exportContract(contract)
  const typed = args.value('out')
  if (typed === undefined) return { text: text.trimEnd(), json: JSON.parse(text) }
  call.requirePerson('export-contract --out')
  const out = { ...(await outPath(call, typed)), overwrite: args.flag('overwrite') }
  await writeOutFile(out, text)
  const written = reason('contract-written', { id: shortId(contract.id), file: out.label })
  return told([written], { contractId: contract.id, warnings }, warningLines(warnings))
}

export async function runImport({ words: [typed = ''] }: Arguments, call: Call): Promise<Reply> {
  const source = await inputPath(call, typed)
  const { contract, warnings } = await importContract(call.ledger, call.place, source)
  // A description can say anything, so the person also sees the command that they would be consenting to.
  const criteria = contract.criteria.map(
    ({ description, specification: { command } }) =>
      `  ${description}${typeof command === 'string' && command !== description ? `: \`${oneLine(command)}\`` : ''}`,
  )
  const opened = reason('contract-opened', { id: shortId(contract.id), file: source.label })
  const consent = `None of its commands runs by itself. Read them, then run \`${commandName('outcome', call.surface)} verify --run\`.`
  const json = { ...(await viewTask(call.ledger, call.place, contract.id)), warnings }
  return told([opened], json, [...criteria, ...warningLines(warnings), consent])
}
