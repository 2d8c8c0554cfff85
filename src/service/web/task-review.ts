// What a reviewer reads beside the verdict. It costs more than a poll should, and none of it is stored.
import type { FailingTest } from '../../domain/criterion-result.ts'
import type { ContractId } from '../../domain/ids.ts'
import { reviewOf } from '../../domain/review.ts'
import { keptOutput } from '../calls/own-output.ts'
import { shownBends, type ShownBend } from '../integrity/shown-bends.ts'
import { contentKey, recordsOf } from '../reruns/stored.ts'
import { captureTask, isSnapshot } from '../snapshots.ts'
import { commandsToReproduce } from '../tasks/reproduce.ts'
import { judgeTask } from '../verdict/judge.ts'
import { loadTask } from '../verdict/task.ts'
import type { Reader } from './task-page.ts'

interface RunSource {
  /** Where the agent's call is in the log of the task's session. */
  callSeq?: number
  /** The end of what it printed, if the ledger ran it since the host started. */
  output?: string
}

export interface TaskReview {
  /** Of the workspace that `bends` describes. A waiver is refused once that has changed. */
  fingerprint?: string
  bends: ShownBend[]
  /** A deep check of this very change ran to its end, and the tests noticed every hunk. */
  isDeeplyTested: boolean
  /** By test. */
  reproduce: Record<FailingTest['test'], string>
  /** By evidence id. */
  sources: Record<string, RunSource | undefined>
  /** By criterion id: the output of a check that did not pass, where no failing test explains that. */
  outputs: Record<string, string | undefined>
}

export async function taskReview({ ledger, place }: Reader, id: ContractId): Promise<TaskReview> {
  const task = await loadTask(ledger, id, place)
  const { contract, evidence } = task
  const capture = task.isLive ? await captureTask(ledger, contract, place.programs) : undefined
  const { verdict } = await judgeTask(ledger, task, place, { capture })
  const { failures } = reviewOf(verdict)

  const cited = new Set<string>(failures.map(({ evidenceId }) => evidenceId))
  const sources = evidence
    .filter((row) => row.testRun || cited.has(row.id))
    .map((row): [string, RunSource] => {
      const callSeq = row.sourceRef?.sessionId === place.sessionId ? row.sourceRef?.seq : undefined
      return [row.id, { callSeq, output: cited.has(row.id) ? keptOutput(row) : undefined }]
    })
  const outputs = verdict.results
    .filter(({ status, failures: named = [] }) => (status === 'fail' || status === 'unknown') && named.length === 0)
    .map(({ criterionId, evidenceIds }) => {
      const row = evidence.findLast((each) => each.checkRun && evidenceIds.includes(each.id))
      return [criterionId, row && keptOutput(row)]
    })
  const deepChecks = await recordsOf(ledger, contract, 'hunks', contentKey(verdict.changes ?? []))
  return {
    isDeeplyTested: deepChecks.at(-1)?.notes.length === 0,
    fingerprint: isSnapshot(capture) ? capture.fingerprint : undefined,
    bends: await shownBends(ledger, place, task),
    reproduce: await commandsToReproduce(ledger, task, failures),
    sources: Object.fromEntries(sources),
    outputs: Object.fromEntries(outputs),
  }
}
