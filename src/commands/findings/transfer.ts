import { readFile, stat } from 'node:fs/promises'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { plural } from '../../domain/wording.ts'
import { writeOutFile } from '../../persistence/out-file.ts'
import { exportFindings, exportText, importFindings } from '../../service/findings/index.ts'
import type { Call, Verb } from '../verb.ts'
import { callerOf } from './options.ts'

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
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file))
  } catch (error) {
    throw aboutFile(typed, error instanceof TypeError ? new Error('it is not UTF-8 text. Save it as UTF-8') : error)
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
        return { text: `Exported ${plural(exported, 'finding')} to ${typed}.`, json: { exported } }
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
    usage: 'FILE',
    summary: 'Read findings into this project. Duplicates are skipped.',
    details:
      'FILE is what export writes, or JSON Lines of {"statement", "claim_kind", "details"?, "tags"?, "scope"?, "retrieval_policy"?}.',
    words: [1, 1],
    personOnly: true,
    async run(args, call) {
      const text = await readText(call, args.words[0] ?? '')
      const counts = await importFindings(callerOf(call), text, { progress: call.progress, signal: call.signal })
      if (counts.imported + counts.skipped === 0)
        return { text: `${args.words[0]} is empty, so nothing was imported.`, json: counts }
      return {
        text: `Imported ${plural(counts.imported, 'finding')}${counts.skipped > 0 ? `, and skipped ${plural(counts.skipped, 'duplicate')}` : ''}.`,
        json: counts,
      }
    },
  },
]
