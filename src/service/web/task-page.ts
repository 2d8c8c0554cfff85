import { withoutProse } from '../../domain/change.ts'
import type { Gate } from '../../domain/config.ts'
import { isOpen, type Contract } from '../../domain/contract.ts'
import { reasonOfResult } from '../../domain/criterion-result.ts'
import { decidesVerdict, isTestIntegrity, needsRun, type Criterion } from '../../domain/criterion.ts'
import { closesTask } from '../../domain/disposition.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { turnsOf, type Turn } from '../../domain/turns.ts'
import type { Verdict } from '../../domain/verification-run.ts'
import { wasCutShort } from '../../domain/wording.ts'
import type { Ledger, Place } from '../ledger.ts'
import { gateIn, projectKeyOf } from '../project-memory.ts'
import { isSnapshot, captureTask, type Capture } from '../snapshots.ts'
import { criterionName } from '../tasks/criterion-name.ts'
import { projectChecks } from '../tasks/project-checks.ts'
import { storyOf, type CriterionView, type TaskStory, type TaskView } from '../tasks/views.ts'
import { judgeTask } from '../verdict/judge.ts'
import { isProbe } from '../verdict/probe-criteria.ts'
import { readTask, type Task } from '../verdict/task.ts'
import { timelineOf, type TimelineEntry } from './timeline.ts'

export type FindingIds = Record<'recalled' | 'recorded', string[]>

/** A page's request, as the host places it. */
export interface Reader {
  readonly ledger: Ledger
  readonly place: Place
}

export interface CriterionRow extends CriterionView {
  name: Reason
  why?: Reason
  canWaive: boolean
  /** How many tests fail it, other than those that failed before the change. */
  failingTests: number
  /** A person made it a check for every task of the project. */
  isKept: boolean
}

/** What a person may do with a task here. */
interface Offers {
  lacksCheck: boolean
  /** Commands that the agent ran, and that could be the check that it lacks. */
  candidates: string[]
  canRun: boolean
  canRunDeep: boolean
  /** It may be opened again by asking for changes. */
  canRevise: boolean
  /** The project's gate, where a person can choose it. */
  gate?: Gate
}

export interface TaskPage extends Omit<TaskView, 'criteria'>, Omit<TaskStory, 'view' | 'criterionNames'>, Offers {
  criteria: CriterionRow[]
  /** Undecided only because its evidence is out of date. */
  stale: boolean
  /** It did nothing, and nothing is wrong. */
  quiet: boolean
  closed: boolean
  /** Judged against the workspace as it is now, which has this fingerprint. */
  live: boolean
  fingerprint?: string
  turns: Turn[]
  /** The latest entries, and how many came before them. */
  timeline: TimelineEntry[]
  earlierEntries: number
  findings: FindingIds
}

const CANDIDATES = 3

/** Whether the verdict can change while the ledger and the fingerprint do not: with time, or with a file that git ignores. */
export const changesByItself = ({ criteria }: Contract): boolean =>
  criteria.some((criterion) => isProbe(criterion) || criterion.freshness.maxAgeMs !== undefined)

/** Test runs before other programs, the latest first. A label that was cut, or stands for inline code, cannot be run. */
function candidatesIn(evidence: readonly Evidence[]): string[] {
  const rows = evidence.toReversed()
  const tests = rows.flatMap(({ testRun }) =>
    testRun && !testRun.scratch ? (testRun.launcher ?? testRun.command) : [],
  )
  const others = rows.flatMap(({ ran = [] }) => ran).filter((label) => !/ -\S*$/.test(label))
  const runnable = [...tests, ...others].filter((command) => !wasRedacted(command) && !wasCutShort(command))
  return [...new Set(runnable)].slice(0, CANDIDATES)
}

function offersOf({ ledger, place }: Reader, task: Task, verdict: Verdict, gate: Gate): Offers {
  const { contract, evidence, isLive } = task
  const isRunnable = (each: Criterion): boolean => needsRun(each) || (each.kind === 'custom' && !isTestIntegrity(each))
  const lacksCheck = contract.criteria.filter(decidesVerdict).every(isTestIntegrity)
  const canRun = isLive && contract.scope.workspaceRoot === place.cwd && contract.criteria.some(isRunnable)
  const changesSource = withoutProse(verdict.changes ?? []).some(({ role }) => role === 'source')
  const testsPass = verdict.results.some(({ tested }) => tested !== undefined)
  return {
    lacksCheck,
    candidates: lacksCheck && isLive ? candidatesIn(evidence) : [],
    canRun,
    canRunDeep: canRun && ledger.config.verification.reruns && changesSource && testsPass,
    canRevise: isLive || task.isAccepted === true,
    gate: canRun && !ledger.forcedGate && !contract.imported ? gate : undefined,
  }
}

function isStale({ criteria }: Contract, { status, results }: Verdict): boolean {
  const deciding = new Set(criteria.filter(decidesVerdict).map(({ id }) => id))
  const undecided = results.filter((result) => result.status === 'unknown' && deciding.has(result.criterionId))
  return status === 'inconclusive' && undecided.length > 0 && undecided.every(({ code }) => code === 'evidence-stale')
}

function criterionRows(
  { contract, isLive }: Task,
  view: TaskView,
  verdict: Verdict,
  kept: Criterion[],
): CriterionRow[] {
  return contract.criteria.map((criterion, index) => {
    const result = verdict.results.find(({ criterionId }) => criterionId === criterion.id)
    return {
      ...(view.criteria[index] as CriterionView),
      name: criterionName(criterion),
      why: result && reasonOfResult(result),
      canWaive: isLive && isTestIntegrity(criterion) && (result?.changes ?? []).length > 0,
      failingTests:
        result?.status === 'fail' ? (result.failures ?? []).filter(({ since }) => since !== 'old').length : 0,
      isKept: kept.some(({ id }) => id === criterion.id),
    }
  })
}

/** A task as the web UI shows it. `taken` is a capture of its workspace that the caller has just taken. */
export async function taskPage(reader: Reader, id: ContractId, taken?: Capture): Promise<TaskPage> {
  const { ledger, place } = reader
  const { task, verdicts, gate, kept } = await ledger.store.read(({ sql, sidecar }) => {
    const read = readTask(sidecar, id, place.sessionId)
    const project = projectKeyOf(read.contract)
    return {
      task: read,
      verdicts: sidecar.runs(id),
      gate: gateIn(sql, ledger, project),
      kept: projectChecks(sql, project),
    }
  })
  const { contract, evidence, isLive } = task
  const capture = isLive ? (taken ?? (await captureTask(ledger, contract, place.programs))) : undefined
  const judgement = await judgeTask(ledger, task, place, { capture })
  const { verdict } = judgement
  const { view, criterionNames: _names, ...story } = await storyOf(ledger, task, judgement)
  const timeline = await timelineOf(ledger, contract, evidence, verdicts, capture)
  return {
    ...view,
    ...story,
    ...offersOf(reader, task, verdict, gate),
    goal: story.request,
    criteria: criterionRows(task, view, verdict, kept),
    stale: isStale(contract, verdict),
    quiet: view.status === 'not-run' && view.reasons.length <= 1,
    closed: closesTask(view.disposition) || (contract.baseline !== undefined && !isOpen(contract)),
    live: isLive,
    fingerprint: isSnapshot(capture) ? capture.fingerprint : undefined,
    turns: turnsOf(verdicts).slice(-WEB_LIMITS.timelineEntries),
    timeline: timeline.slice(-WEB_LIMITS.timelineEntries),
    earlierEntries: Math.max(0, timeline.length - WEB_LIMITS.timelineEntries),
    findings: { recalled: contract.findings?.recalled ?? [], recorded: contract.findings?.recorded ?? [] },
  }
}
