import { setImmediate as breathe } from 'node:timers/promises'
import { LedgerError, messageOf } from '../../domain/errors.ts'
import { inEnglish, reason } from '../../domain/reasons/reason.ts'
import type { SessionCursor } from '../../domain/session-cursor.ts'
import { runStatusSchema, type RunStatus } from '../../domain/verification-run.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import { zeroCounts } from '../../export/past-task.ts'
import { scrub } from '../../export/scrub.ts'
import { attach } from '../../persistence/attachments.ts'
import type { Transaction } from '../../persistence/store.ts'
import type { Ledger } from '../ledger.ts'
import { newestOfSession } from '../find-task.ts'
import { rebuildTask, surveyWorkspace, type RebuiltTask, type Workspace } from './rebuild-task.ts'
import type { Watch } from './scan.ts'
import { sessionArchives, type PastSession } from './session-archive.ts'
import { storeThumbs } from './thumbs.ts'

export interface Backfill {
  added: number
  verdicts: Record<RunStatus, number>
  /** Sessions that the ledger already knows, or in which no person wrote. */
  skipped: number
  unreadable: { sessionId: string; reason: string }[]
}

type Rebuilt = RebuiltTask & { sessions: Omit<PastSession, 'observations'>[] }

/** The json route rewrites its whole file at each commit. */
const TASKS_PER_WRITE = 50

/** A cursor without a log version is dsh-outcome-loop's, which opened no task by itself. */
const isKnown = ({ sql, sidecar }: Transaction, sessionId: string): boolean =>
  sidecar.tables.get('session_cursors', sessionId)?.logVersion !== undefined ||
  newestOfSession(sidecar, sessionId) !== undefined ||
  sql.get('SELECT 1 FROM outcome_deleted WHERE session_id = ?', sessionId) !== undefined

/** With its cursors, so that resuming the session counts nothing twice. */
function storeTask(transaction: Transaction, { contract, evidence, attachments, run, sessions }: Rebuilt): void {
  const { sidecar } = transaction
  sidecar.putContract(contract, 0)
  for (const attachment of attachments) attach(transaction.sql, contract.id, attachment)
  for (const row of evidence) sidecar.addEvidence(row)
  sidecar.addRun(run)
  for (const { facts, lastSeq, thumbs } of sessions) {
    sidecar.tables.put('session_cursors', facts.id, {
      lastSeq,
      updatedAt: Date.now(),
      logVersion: facts.logVersion,
    } satisfies SessionCursor)
    if (thumbs.length > 0) storeThumbs(transaction, facts, thumbs)
  }
}

/** Builds a task from each stored session that the ledger has not seen. It holds one session's log at a time. */
export async function backfill(ledger: Ledger, { signal, progress }: Watch = {}): Promise<Backfill> {
  const archive = await sessionArchives.get(ledger)?.()
  if (!archive)
    throw new LedgerError(
      'invalid-input',
      'only the host can read its session logs. Run: dsh --profile headless "/outcome backfill"',
    )
  const trees = await archive.trees()
  const unknown = await ledger.store.read((transaction) => trees.filter(([root]) => !isKnown(transaction, root)))
  const result = { added: 0, verdicts: zeroCounts(runStatusSchema.options), unreadable: [] as Backfill['unreadable'] }
  const pending: Rebuilt[] = []
  let workspace: Workspace | undefined

  async function commit(): Promise<void> {
    const tasks = pending.splice(0)
    const stored =
      tasks.length === 0
        ? []
        : await ledger.store.write((transaction) => {
            const fresh = tasks.filter(({ contract }) => !isKnown(transaction, contract.sessionId))
            for (const task of fresh) storeTask(transaction, task)
            return fresh
          })
    result.added += stored.length
    for (const { run } of stored) result.verdicts[run.status]++
  }

  for (const [index, ids] of unknown.entries()) {
    if (signal?.aborted) break
    const reading = reason('reading-session', { nth: index + 1, of: unknown.length })
    progress?.(inEnglish(reading), reading)
    try {
      // Without one subagent's log a write could go unseen, so the tree is read whole or not at all.
      const tree = await Promise.all(ids.map((id) => archive.read(id)))
      const cwd = tree[0]?.cwd ?? ''
      if (workspace?.root !== cwd) workspace = await surveyWorkspace(ledger, archive.placeAt(cwd))
      const task = await rebuildTask(ledger, archive, workspace, tree)
      if (task) pending.push({ ...task, sessions: tree.map(({ observations: _log, ...session }) => session) })
    } catch (error) {
      result.unreadable.push({ sessionId: ids[0], reason: oneLine(scrub(messageOf(error), '').text, 200) })
    }
    await (pending.length >= TASKS_PER_WRITE ? commit() : breathe())
  }
  await commit()
  if (signal?.aborted)
    throw new LedgerError(
      'turn-aborted',
      `it was interrupted after adding ${plural(result.added, 'task')}. Run it again for the rest.`,
    )
  const skipped = trees.length - result.added - result.unreadable.length
  for (const { sessionId, version } of (await archive.tooNew?.()) ?? [])
    result.unreadable.push({ sessionId, reason: inEnglish(reason('host-log-too-new', { version })) })
  return { ...result, skipped }
}
