import type { Contract } from '../../domain/contract.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { CheckRun, Evidence, Strength } from '../../domain/evidence.ts'
import { digestOf } from '../../domain/ids.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import type { RunStatus, VerificationRun } from '../../domain/verification-run.ts'
import type { Ledger } from '../ledger.ts'
import { isSnapshot, storedSnapshot, type Capture } from '../snapshots.ts'
import { removedCriterionName } from '../tasks/criterion-name.ts'
import { compareWorkspace } from '../verdict/workspace-now.ts'

export type TimelineEntry =
  | { kind: 'opened'; at: number }
  | ({ kind: 'run'; at: number; strength: Strength } & Pick<
      CheckRun,
      'commandLabel' | 'outcome' | 'narrowed' | 'startedBy'
    >)
  /** It made the run before it stale. The ledger knows what changed, but not when. No `files`: it does not know which. */
  | { kind: 'edit'; at?: undefined; files: string[]; fileCount: number }
  | { kind: 'verdict'; at: number; status: RunStatus }
  | { kind: 'waiver'; at: number; reason: string }
  | { kind: 'known'; at: number; summary: Reason }
  | { kind: 'removal'; at: number; name: Reason }
  | { kind: 'disposition'; at: number; status: DispositionStatus }

interface Step {
  entry: TimelineEntry & { at: number }
  /** The workspace's fingerprint then. */
  content?: string
  run?: Evidence
}

function stepsOf(contract: Contract, evidence: readonly Evidence[], verdicts: readonly VerificationRun[]): Step[] {
  const steps = new Map<string, Step>()
  for (const row of evidence) {
    const {
      fact,
      checkRun,
      observedAt: at,
      strength,
      workspaceState: { fingerprint, recordedOn },
    } = row
    const content = fingerprint ?? recordedOn
    if (fact.kind === 'user-confirmation')
      steps.set(row.id, { entry: { kind: 'disposition', at, status: fact.disposition }, content })
    if (!checkRun) continue
    const { commandLabel, outcome, reason, narrowed, startedBy, job } = checkRun
    // One run has a row for each criterion that it serves, and a job a second one once its output is read.
    steps.set(digestOf([job ?? fact.origin ?? row.id, commandLabel, job ? '' : reason]), {
      entry: {
        kind: 'run',
        at,
        commandLabel,
        outcome,
        narrowed,
        startedBy,
        strength,
      },
      content,
      run: row,
    })
  }
  const changes = verdicts.filter(({ status }, index) => status !== (verdicts[index - 1]?.status ?? 'not-run'))
  const later: Step[] = [
    ...steps.values(),
    ...changes.map(({ startedAt, finishedAt, status, fingerprint }): Step => ({
      entry: { kind: 'verdict', at: finishedAt ?? startedAt, status },
      content: fingerprint,
    })),
    ...(contract.waivers ?? []).map(({ at, reason }): Step => ({
      entry: { kind: 'waiver', at, reason },
    })),
    ...(contract.oldFailureWaivers ?? []).map(({ at, summary, summaryData }): Step => ({
      entry: { kind: 'known', at, summary: storedReason(summaryData, summary) },
    })),
    ...(contract.removedCriteria ?? []).map(({ at, description }): Step => ({
      entry: { kind: 'removal', at, name: removedCriterionName(description) },
    })),
  ]
  return [{ entry: { kind: 'opened', at: contract.createdAt } }, ...later.sort((a, b) => a.entry.at - b.entry.at)]
}

const REMEMBERED = 500
/** Two contents always differ in the same files, and decoding them is the costly part of a timeline. */
const compared = new Map<string, readonly string[] | undefined>()

async function filesBetween(
  ledger: Ledger,
  contract: Contract,
  from: Step,
  to: Pick<Step, 'content' | 'run'>,
  now: Capture | undefined,
): Promise<readonly string[] | undefined> {
  const key = `${contract.id} ${from.content} ${to.content}`
  if (compared.has(key)) return compared.get(key)
  const later =
    isSnapshot(now) && now.fingerprint === to.content ? now : await storedSnapshot(ledger, contract.id, to.content)
  if (!later) return undefined
  const files = (
    await compareWorkspace(
      ledger,
      contract,
      [to.run, from.run].filter((row) => row !== undefined),
      later,
    )
  ).strict.changedSince(from.content ?? '')
  if (compared.size >= REMEMBERED) compared.clear()
  compared.set(key, files)
  return files
}

/** What happened in a task, oldest first. `now` is the workspace, for a task that is still judged against it. */
export async function timelineOf(
  ledger: Ledger,
  contract: Contract,
  evidence: readonly Evidence[],
  verdicts: readonly VerificationRun[],
  now?: Capture,
): Promise<TimelineEntry[]> {
  const steps = stepsOf(contract, evidence, verdicts)
  const runs = steps.filter(({ run, content }) => run && content !== undefined).slice(-WEB_LIMITS.runsCompared)
  const end = isSnapshot(now)
    ? { content: now.fingerprint }
    : (steps.findLast(({ content }) => content !== undefined) ?? {})
  const editsBefore = new Map<Step | undefined, TimelineEntry>()

  for (const [index, run] of runs.entries()) {
    const next = runs[index + 1] ?? end
    if (next.content === run.content) continue
    const files = await filesBetween(ledger, contract, run, next, now)
    if (files?.length === 0) continue
    const firstToSeeIt = steps
      .slice(steps.indexOf(run))
      .find(({ content }) => content !== undefined && content !== run.content)
    editsBefore.set(firstToSeeIt, {
      kind: 'edit',
      files: files?.slice(0, WEB_LIMITS.filesNamed) ?? [],
      fileCount: files?.length ?? 0,
    })
  }
  return [...steps, undefined]
    .flatMap((step) => [editsBefore.get(step), step?.entry])
    .filter((entry) => entry !== undefined)
}
