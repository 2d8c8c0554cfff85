import { isOpen, type Contract } from '../../domain/contract.ts'
import { reasonOfResult } from '../../domain/criterion-result.ts'
import { decidesVerdict, isTestIntegrity, needsRun } from '../../domain/criterion.ts'
import { closesTask } from '../../domain/disposition.ts'
import type { ContractId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { describeFindings } from '../finding-journal/describe.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, type Capture } from '../snapshots.ts'
import { criterionName } from '../tasks/criterion-name.ts'
import { storyOf, type CriterionView, type TaskStory, type TaskView } from '../tasks/views.ts'
import { judgeTask, readTask } from '../verdict/judge.ts'
import { isProbe } from '../verdict/probe-criteria.ts'
import { timelineOf, type TimelineEntry } from './timeline.ts'

/** A page's request, as the host places it. */
export interface Reader {
  readonly ledger: Ledger
  readonly place: Place
}

export interface CriterionRow extends CriterionView {
  name: Reason
  why?: Reason
  isIntegrity: boolean
  canWaive: boolean
}

export interface TaskPage extends Omit<TaskView, 'criteria'>, Omit<TaskStory, 'view'> {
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
  const judgement = await judgeTask(ledger, task, place, { capture })
  const { verdict } = judgement
  const { view, ...story } = await storyOf(ledger, task, judgement)
  const timeline = await timelineOf(ledger, contract, evidence, verdicts, capture)

  const deciding = contract.criteria.filter(decidesVerdict)
  const undecided = view.criteria.filter(
    ({ id: criterionId, status }) => status === 'unknown' && deciding.some((each) => each.id === criterionId),
  )
  const integrityId = contract.criteria.find(isTestIntegrity)?.id
  const isWeakened = verdict.results.some(({ changes }) => changes?.length)
  return {
    ...view,
    ...story,
    goal: story.request,
    criteria: view.criteria.map((each, index) => ({
      ...each,
      name: criterionName(contract.criteria[index]!),
      why: verdict.results[index] && reasonOfResult(verdict.results[index]),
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
