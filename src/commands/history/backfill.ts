import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { plural } from '../../domain/wording.ts'
import { headline } from '../../export/report-tables.ts'
import { backfill } from '../../service/history/backfill.ts'
import type { Call, Reply } from '../verb.ts'

export async function runBackfill(call: Call): Promise<Reply> {
  const result = await backfill(call.ledger, call)
  const { added, verdicts, skipped, unreadable } = result
  const lines = [
    `${added > 0 ? `Added ${headline({ tasks: added, verdicts })}` : 'Added no task'}.${unreadable.length > 0 ? ` ${plural(unreadable.length, 'session')} could not be read.` : ''}`,
    ...unreadable.slice(0, EXPORT_LIMITS.recordsShown).map(({ sessionId, reason }) => `  ${sessionId}: ${reason}`),
    unreadable.length > EXPORT_LIMITS.recordsShown && '  --json lists them all.',
    added + skipped + unreadable.length === 0 && 'This home has no stored session.',
    skipped > 0 && `Skipped, as already known or without a message: ${plural(skipped, 'session')}.`,
    verdicts.passed > 0 && 'These passes are weak: a log does not show which code was tested.',
  ]
  return { text: lines.filter(Boolean).join('\n'), json: result, card: { kind: 'backfill', result } }
}
