import { invalidInput } from '../../domain/errors.ts'
import { shortId, type ContractId } from '../../domain/ids.ts'
import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import { dayOf } from '../../export/report.ts'
import { deleteTasks } from '../../service/history/delete.ts'
import { scanTasks } from '../../service/history/scan.ts'
import { told } from '../told.ts'
import type { Arguments, Call, Reply } from '../verb.ts'
import { requireConfirmation } from './approval.ts'
import { selectionOf } from './selection.ts'
import { textTable } from './table.ts'

export async function runDelete(args: Arguments, call: Call): Promise<Reply> {
  if (args.words.length === 0 && !args.flag('all'))
    throw invalidInput('name the tasks to delete: ids, or --all with filters. `list` shows the ids.')
  const ids: ContractId[] = []
  const shown: string[][] = []
  for await (const page of scanTasks(call.ledger, await selectionOf(args, call, args.words), call)) {
    for (const {
      contract: { id, createdAt, goal },
      verdict,
    } of page) {
      if (ids.push(id) <= EXPORT_LIMITS.recordsShown)
        shown.push([
          shortId(id),
          dayOf(createdAt),
          verdict.status,
          goal.kind === 'explicit' ? oneLine(goal.text, 60) : '',
        ])
    }
  }
  if (ids.length > 0) {
    const rest = ids.length > shown.length ? `\n… and ${plural(ids.length - shown.length, 'more task')}` : ''
    const detail = `${textTable(shown, 4)}${rest}\nEvidence, verdicts and decisions go too. This cannot be undone.`
    await requireConfirmation(call, args.flag('yes'), `Delete ${plural(ids.length, 'task')}?`, detail, 'Delete')
  }
  const deleted = await deleteTasks(call.ledger, ids)
  const { contracts: count, evidence, runs } = deleted
  return told([reason('tasks-deleted', { count, evidence, runs })], { deleted, sessionLogUntouched: true })
}
