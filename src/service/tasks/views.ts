import { basename } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { costOf, type Cost } from '../../domain/cost.ts'
import type { CriterionResult, FailingTest, Tested } from '../../domain/criterion-result.ts'
import type { Criterion } from '../../domain/criterion.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { ErrorCode } from '../../domain/errors.ts'
import type { Evidence, StoredTestRun, Strength } from '../../domain/evidence.ts'
import type { ContractId, EvidenceId } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { reviewOf, type Review } from '../../domain/review.ts'
import { oneLine } from '../../domain/wording.ts'
import type { LabelStrength, RunStatus, Verdict } from '../../domain/verification-run.ts'
import type { Ledger, Place } from '../ledger.ts'
import { projectOf } from '../projects/project-of.ts'
import { openingRequest } from '../requests.ts'
import { judgeTask, type Judgement } from '../verdict/judge.ts'
import { loadTask, readTask, type Task } from '../verdict/task.ts'
import { criterionName, removedCriterionName } from './criterion-name.ts'
import { newestAround } from '../find-task.ts'

export interface CriterionView extends Pick<Criterion, 'id' | 'kind' | 'description' | 'required' | 'severity'> {
  status: CriterionResult['status']
  reason: string
  code?: ErrorCode
  strength?: Strength
}

/** What `status --json` gives. */
export interface TaskView {
  contractId: ContractId
  sessionId: string
  status: RunStatus
  labelStrength: LabelStrength
  disposition: DispositionStatus
  reasons: string[]
  criteria: CriterionView[]
  cost: Cost
  /** Only where a person stated one: a message is referred to, never copied. */
  goal?: string
  /** The name of the workspace's folder. */
  workspace: string
  createdAt: number
  revision: number
  dispositionRevision: number
  /** Why the person decided so. */
  dispositionReason?: string
  /** The branch at its latest recorded verdict. */
  branch?: string
  /** Where tests passed: the whole suite, or those related to the change. */
  extent?: Tested['extent']
  changedFiles: string[]
  failures: Pick<FailingTest, 'test' | 'since' | 'flaky'>[]
  notes: { code: string; text: string }[]
}

/** A test run as a view lists it. */
export interface RunView extends Pick<
  StoredTestRun,
  'command' | 'outcome' | 'startedBy' | 'passed' | 'failed' | 'skipped'
> {
  evidenceId: EvidenceId
  reason: Reason
  /** The code that it ran on. */
  code: 'now' | 'start' | 'other'
}

/** A task as people read it. `view` is its part for programs. */
export interface TaskStory {
  view: TaskView
  review: Review
  /** In the order of the criteria. */
  criterionNames: Reason[]
  /** The names of those that a person took off the task, and has not put back. */
  removedCriteria: Reason[]
  /** By failing test, the command that shows it again. Only where one task is looked at. */
  reproduce?: Record<string, string>
  /** The first words of the request, where its session's log is there to read. */
  request?: string
  /** Oldest first. */
  testRuns: RunView[]
  /** Scripts, probes and builds that the agent ran. They decide nothing. */
  otherPrograms: string[]
}

function viewOf({ contract, evidence, disposition, lastRun }: Task, verdict: Verdict): TaskView {
  const { status, labelStrength, reasons, results, notes = [] } = verdict
  const { tested, changes, failures } = reviewOf(verdict)
  return {
    contractId: contract.id,
    sessionId: contract.sessionId,
    status,
    labelStrength,
    disposition: disposition?.status ?? 'none',
    reasons,
    criteria: contract.criteria.map(({ id, kind, description, required, severity }) => {
      const result = results.find(({ criterionId }) => criterionId === id)
      return {
        id,
        kind,
        description,
        status: result?.status ?? 'unknown',
        reason: result?.note ?? '',
        code: result?.code,
        strength: result?.strength,
        required,
        severity,
      }
    }),
    cost: costOf(evidence),
    goal: contract.goal.kind === 'explicit' ? contract.goal.text : undefined,
    workspace: basename(contract.scope.workspaceRoot),
    createdAt: contract.createdAt,
    revision: contract.revision,
    dispositionRevision: disposition?.revision ?? 0,
    dispositionReason: disposition?.reason,
    branch: lastRun?.branch,
    extent: tested?.extent,
    changedFiles: changes.map(({ path }) => path),
    failures: failures.map(({ test, since, flaky }) => ({ test, since, ...(flaky && { flaky }) })),
    notes: notes.map(({ code, text }) => ({ code, text })),
  }
}

function runViews(evidence: readonly Evidence[], { fingerprint, isCurrent }: Judgement): RunView[] {
  return evidence.flatMap(({ id, testRun, workspaceState }) => {
    if (!testRun) return []
    const { command, outcome, startedBy, passed, failed, skipped, reason, reasonData, onStartWith } = testRun
    const ranOn = workspaceState.fingerprint
    const isNow = ranOn !== undefined && (isCurrent?.(ranOn) ?? ranOn === fingerprint)
    const earlier = onStartWith ? 'start' : 'other'
    return {
      evidenceId: id,
      command,
      outcome,
      startedBy,
      passed,
      failed,
      skipped,
      reason: storedReason(reasonData, reason),
      code: isNow ? 'now' : earlier,
    }
  })
}

/** A slash command's reply is written to the session log, so a secret in the request must not be in it. */
export const firstWords = (request: string): string =>
  oneLine(redactSecrets(request.slice(0, WEB_LIMITS.goalCharacters * 10)), WEB_LIMITS.goalCharacters)

const removedFrom = ({ criteria, removedCriteria = [] }: Contract): Reason[] =>
  [...new Set(removedCriteria.map(({ description }) => description))]
    .filter((description) => !criteria.some((each) => each.description === description))
    .map(removedCriterionName)

export async function storyOf(ledger: Ledger, task: Task, judgement: Judgement): Promise<TaskStory> {
  const opening = await openingRequest(ledger, task.contract)
  return {
    view: viewOf(task, judgement.verdict),
    review: reviewOf(judgement.verdict),
    criterionNames: task.contract.criteria.map(criterionName),
    removedCriteria: removedFrom(task.contract),
    request: opening ? firstWords(opening) : undefined,
    testRuns: runViews(task.evidence, judgement),
    otherPrograms: [...new Set(task.evidence.flatMap(({ ran = [] }) => ran))],
  }
}

const judgedStory = async (ledger: Ledger, place: Place, task: Task): Promise<TaskStory> =>
  storyOf(ledger, task, await judgeTask(ledger, task, place))

export async function storyInFull(ledger: Ledger, place: Place, task: Task): Promise<TaskStory> {
  const story = await judgedStory(ledger, place, task)
  const { failures } = story.review
  if (failures.length === 0) return story
  const { commandsToReproduce } = await import('./reproduce.ts')
  return { ...story, reproduce: await commandsToReproduce(ledger, task, failures) }
}

export const storyOfTask = async (ledger: Ledger, place: Place, id: ContractId): Promise<TaskStory> =>
  storyInFull(ledger, place, await loadTask(ledger, id, place))

export async function viewTask(ledger: Ledger, place: Place, id: ContractId): Promise<TaskView> {
  const task = await loadTask(ledger, id, place)
  return viewOf(task, (await judgeTask(ledger, task, place)).verdict)
}

export interface Listing {
  /** Every project, not only the one at hand. */
  all?: boolean
  limit?: number
  offset?: number
}

/** Newest first. */
export async function listTasks(
  ledger: Ledger,
  place: Place,
  { all, limit, offset = 0 }: Listing,
): Promise<TaskStory[]> {
  const project = all ? undefined : (await projectOf(ledger, place)).key
  const ids = await ledger.store.read(({ sidecar }) => {
    if (project === undefined) return sidecar.contracts({ limit, offset }).map(({ id }) => id)
    // By workspace too: other writers' tasks have no project, and a project's key changes when it gets a remote.
    const root = newestAround(sidecar, place.cwd)?.scope.workspaceRoot ?? place.cwd
    const end = limit === undefined ? undefined : offset + limit
    const found: Contract[] = [
      ...sidecar.contracts({ where: ['workspace_root', root], limit: end }),
      ...sidecar.contracts({ where: ['project', project], limit: end }),
    ]
    return [...new Set(found.sort((a, b) => b.createdAt - a.createdAt).map(({ id }) => id))].slice(offset, end)
  })
  const stories: TaskStory[] = []
  for (const id of ids) {
    const task = await ledger.store.read(
      ({ sidecar }) => sidecar.tables.get('contracts', id) && readTask(sidecar, id, place.sessionId),
    )
    if (task) stories.push(await judgedStory(ledger, place, task))
  }
  return stories
}
