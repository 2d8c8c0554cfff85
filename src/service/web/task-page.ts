import { isOpen, type Contract } from '../../domain/contract.ts'
import { decidesVerdict, isTestIntegrity, needsRun } from '../../domain/criterion.ts'
import { closesTask } from '../../domain/disposition.ts'
import type { ContractId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import { oneLine } from '../../domain/wording.ts'
import { describeFindings } from '../finding-journal/describe.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, type Capture } from '../snapshots.ts'
import { viewOf, type CriterionView, type TaskView } from '../tasks/views.ts'
import { judgeTask, readTask } from '../verdict/judge.ts'
import { isProbe } from '../verdict/probe-criteria.ts'
import { timelineOf, type TimelineEntry } from './timeline.ts'

/** A page's request, as the host places it. */
export interface Reader {
  readonly ledger: Ledger
  readonly place: Place
  /** The text of the message that opened a task, where the host has it at hand. */
  messageOf(contract: Contract): string | undefined
}

export interface CriterionRow extends CriterionView {
  isIntegrity: boolean
  canWaive: boolean
}

export interface TaskPage extends Omit<TaskView, 'criteria'> {
  criteria: CriterionRow[]
  /** Undecided only because its evidence is out of date. */
  stale: boolean
  /** It did nothing, and nothing is wrong. */
  quiet: boolean
  closed: boolean
  /** Judged against the workspace as it is now, which has this fingerprint. */
  live: boolean
  fingerprint?: string
  lacksCheck: boolean
  canRun: boolean
  /** The latest entries, and how many came before them. */
  timeline: TimelineEntry[]
  earlierEntries: number
  findings: Record<'recalled' | 'recorded', { id: string; statement: string }[]>
}

export function goalOf({ messageOf }: Reader, contract: Contract): string | undefined {
  const goal = contract.goal.kind === 'explicit' ? contract.goal.text : messageOf(contract)
  return goal ? oneLine(goal.slice(0, WEB_LIMITS.goalCharacters * 10), WEB_LIMITS.goalCharacters) : undefined
}

/** Whether the verdict can change while the ledger and the fingerprint do not: with time, or with a file that git ignores. */
export const changesByItself = ({ criteria }: Contract): boolean =>
  criteria.some((criterion) => isProbe(criterion) || criterion.freshness.maxAgeMs !== undefined)

/** A task as the web UI shows it. `taken` is a capture of its workspace that the caller has just taken. */
export async function taskPage(reader: Reader, id: ContractId, taken?: Capture): Promise<TaskPage> {
  const { ledger, place } = reader
  const { task, verdicts, findings } = await ledger.store.read((transaction) => {
    const read = readTask(transaction.sidecar, id, place.sessionId)
    const describe = (list: 'recalled' | 'recorded'): TaskPage['findings']['recalled'] =>
      describeFindings(transaction, read.contract.findings?.[list] ?? [])
    return {
      task: read,
      verdicts: transaction.sidecar.runs(id),
      findings: { recalled: describe('recalled'), recorded: describe('recorded') },
    }
  })
  const { contract, evidence, isLive } = task
  const capture = isLive ? (taken ?? (await captureTask(ledger, contract, place.programs))) : undefined
  const { verdict } = await judgeTask(ledger, task, place, { capture })
  const view = viewOf(task, verdict)
  const timeline = await timelineOf(ledger, contract, evidence, verdicts, capture)

  const deciding = contract.criteria.filter(decidesVerdict)
  const undecided = view.criteria.filter(
    ({ id: criterionId, status }) => status === 'unknown' && deciding.some((each) => each.id === criterionId),
  )
  const integrityId = contract.criteria.find(isTestIntegrity)?.id
  const isWeakened = verdict.results.some(({ changes }) => changes?.length)
  return {
    ...view,
    goal: goalOf(reader, contract),
    criteria: view.criteria.map((each) => ({
      ...each,
      isIntegrity: each.id === integrityId,
      canWaive: each.id === integrityId && isLive && isWeakened,
    })),
    stale:
      view.status === 'inconclusive' &&
      undecided.length > 0 &&
      undecided.every(({ code }) => code === 'evidence-stale'),
    quiet: view.status === 'not-run' && view.reasons.length <= 1,
    closed: closesTask(view.disposition) || (contract.baseline !== undefined && !isOpen(contract)),
    live: isLive,
    fingerprint: isSnapshot(capture) ? capture.fingerprint : undefined,
    lacksCheck: deciding.every(isTestIntegrity),
    canRun:
      isLive &&
      contract.scope.workspaceRoot === place.cwd &&
      contract.criteria.some((each) => needsRun(each) || (each.kind === 'custom' && !isTestIntegrity(each))),
    timeline: timeline.slice(-WEB_LIMITS.timelineEntries),
    earlierEntries: Math.max(0, timeline.length - WEB_LIMITS.timelineEntries),
    findings,
  }
}
