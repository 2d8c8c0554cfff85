import { readFile, stat } from 'node:fs/promises'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { shortId } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import { writeOutFile } from '../../persistence/out-file.ts'
import {
  exportFindings,
  exportText,
  importFindings,
  type Imported,
  type WideRow,
} from '../../service/findings/index.ts'
import { decodeText, isUndecodable } from '../../workspace/text.ts'
import { told } from '../told.ts'
import type { Call, Reply, Verb } from '../verb.ts'
import { callerOf, commandOf } from './options.ts'

const aboutFile = (typed: string, error: unknown): LedgerError =>
  error instanceof LedgerError
    ? error
    : new LedgerError('invalid-input', `${typed}: ${messageOf(error).replace(/^E[A-Z]+: ([^,]*).*/s, '$1')}.`)

async function readText(call: Call, typed: string): Promise<string> {
  try {
    const file = await call.resolvePath(typed)
    const stats = await stat(file)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > FINDING_LIMITS.importBytes)
      throw new Error(`it is larger than ${FINDING_LIMITS.importBytes / 2 ** 20} MiB`)
    return decodeText(await readFile(file), { fatal: true })
  } catch (error) {
    throw aboutFile(typed, isUndecodable(error) ? new Error('it is not UTF-8 text. Save it as UTF-8') : error)
  }
}

async function writeExport(call: Call, typed: string, overwrite: boolean): Promise<number> {
  let count = 0
  async function* lines(): AsyncGenerator<string> {
    for await (const line of exportFindings(callerOf(call))) {
      if (call.signal.aborted) throw new LedgerError('turn-aborted', 'the export was cancelled.')
      if (++count % FINDING_LIMITS.batchRows === 0) call.progress(`Wrote ${plural(count, 'finding')}`)
      yield line
    }
  }
  await writeOutFile({ path: await call.resolvePath(typed), label: typed, overwrite }, lines())
  return count
}

function wideLine({ statement, always, global }: WideRow): string {
  const reach = [always && 'recall with every task', global && 'share with every project']
    .filter(Boolean)
    .join(', and ')
  return `${reach}: ${oneLine(statement)}`
}

function importedReply(call: Call, file: string, counts: Imported): Reply {
  const { imported, skipped, updated = 0, heldBack = [] } = counts
  if (imported + skipped === 0) return told([reason('findings-file-empty', { file })], counts)
  const done = reason('findings-imported', { count: imported, updated, skipped: skipped - updated })
  const held = [
    'The file would have these recalled always, as a standing rule, or global. That was left out:',
    ...heldBack.map(({ id, statement }) => `  ${shortId(id)}  ${oneLine(statement)}`),
    `To allow it: ${commandOf(call, `import ${file} --trust`)}.`,
  ]
  return told([done], counts, heldBack.length > 0 ? held : [])
}

export const transferVerbs: Verb[] = [
  {
    name: 'export',
    usage: '[--out] FILE [--overwrite]',
    summary: 'Write the findings of this project, with their history, as JSON Lines.',
    details: 'In a terminal, without FILE they go to standard output.',
    options: { out: 'value', overwrite: 'flag' },
    words: [0, 1],
    personOnly: true,
    async run(args, call) {
      const typed = args.value('out') ?? args.words[0]
      if (typed !== undefined) {
        const exported = await writeExport(call, typed, args.flag('overwrite'))
        return told([reason('findings-exported', { count: exported, file: typed })], { exported })
      }
      if (call.surface !== 'binary')
        throw new LedgerError('invalid-input', 'name the file to write, such as findings.jsonl.')
      // JSON leaves these control characters bare, and they would be dropped on the way to a terminal.
      const text = (await exportText(callerOf(call)))
        .trimEnd()
        .replaceAll(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)
      return {
        text,
        json: args.flag('json')
          ? text
              .split('\n')
              .filter(Boolean)
              .map((line) => JSON.parse(line))
          : null,
      }
    },
  },
  {
    name: 'import',
    usage: 'FILE [--trust]',
    summary: 'Read findings into this project, and merge the news of those that it has.',
    details: `FILE is what export writes, or JSON Lines of {"statement", "claim_kind", "details"?, "tags"?, "scope"?, "retrieval_policy"?}.
What the file makes global or recalls always comes in as an ordinary finding, unless you agree or add --trust.`,
    options: { trust: 'flag' },
    words: [1, 1],
    personOnly: true,
    async run(args, call) {
      const file = args.words[0] ?? ''
      const ask = (rows: WideRow[]): Promise<boolean> =>
        call.confirm(`Let ${file} do this?`, rows.map(wideLine).join('\n'), 'Allow')
      const options = { progress: call.progress, signal: call.signal, trust: args.flag('trust') || ask }
      const counts = await importFindings(callerOf(call), await readText(call, file), options)
      return importedReply(call, file, counts)
    },
  },
]
