// What a task did to one file, read at the moment it is shown. It belongs in no row, export or slash-command reply.
import { join } from 'node:path'
import type { ContractId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { printable } from '../../domain/wording.ts'
import { realPathOf } from '../../workspace/paths.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { isNamedLikeSecret, startTexts } from '../start-store.ts'
import { judgeTask } from '../verdict/judge.ts'
import { loadTask } from '../verdict/task.ts'
import type { Reader } from './task-page.ts'

export interface DiffLine {
  /** `@` stands between two hunks. */
  sign: ' ' | '+' | '-' | '@'
  /** In today's file, or for a removed line in the earlier one. */
  number?: number
  text: string
}

export type FileDiff = { lines: DiffLine[]; omitted: number } | { withheld: 'secret' | 'unreadable' }

const DIFF_TIMEOUT_MS = 1_000
const LINE_CHARACTERS = 300

/** Undefined where the texts are too different to compare quickly. */
async function linesBetween(before: string, after: string): Promise<DiffLine[] | undefined> {
  const { structuredPatch } = await import('diff')
  const options = { context: 3, stripTrailingCr: true, timeout: DIFF_TIMEOUT_MS }
  return structuredPatch('', '', before, after, '', '', options)?.hunks.flatMap((hunk, index) => {
    let [old, now] = [hunk.oldStart, hunk.newStart]
    const lines: DiffLine[] = index > 0 ? [{ sign: '@', text: '' }] : []
    for (const line of hunk.lines) {
      const [sign, text] = [line[0], printable(line.slice(1, LINE_CHARACTERS)).toWellFormed()]
      if (sign === '-') lines.push({ sign, number: old++, text })
      else if (sign === '+' || sign === ' ') lines.push({ sign, number: now++, text })
      if (sign === ' ') old++
    }
    return lines
  })
}

/** A link's target is no part of the change, and may lie anywhere. */
async function textNow(root: string, path: string): Promise<string | undefined> {
  const file = join(await realPathOf(root), path)
  return (await realPathOf(file)) === file ? readSmallText(file) : undefined
}

const isText = (text: string | undefined): text is string => text !== undefined && !text.includes('\0')

/** Only for a file that the task changed, and while the task is judged against the workspace. */
export async function fileDiff({ ledger, place }: Reader, id: ContractId, path: string): Promise<FileDiff> {
  const { verdict, contract } = await judgeTask(ledger, await loadTask(ledger, id, place), place)
  const status = verdict.changes?.find((file) => file.path === path)?.status
  if (!contract || !status) return { withheld: 'unreadable' }
  const root = contract.scope.workspaceRoot
  if (isNamedLikeSecret(join(root, path), root)) return { withheld: 'secret' }

  const before = status === 'added' ? '' : (await startTexts(ledger, contract, place.programs, [path])).get(path)
  const after = status === 'deleted' ? '' : await textNow(root, path)
  // Redacted whole, since a key may span more lines than a hunk.
  const lines = isText(before) && isText(after) && (await linesBetween(redactSecrets(before), redactSecrets(after)))
  if (!lines) return { withheld: 'unreadable' }
  return { lines: lines.slice(0, WEB_LIMITS.diffLines), omitted: Math.max(0, lines.length - WEB_LIMITS.diffLines) }
}
