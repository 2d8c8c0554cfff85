import type { Criterion } from './criterion.ts'
import type { ErrorCode } from './errors.ts'
import type { Evidence } from './evidence.ts'
import { impliedOutcome, type Reading } from './implied-outcome.ts'
import type { CriterionResult } from './verification-run.ts'
import { listed, oneLine, sentence } from './wording.ts'

export interface WorkspaceNow {
  now: number
  /** The files that differ between that content and today's: none if it is the same, undefined if it differs in ways unknown. */
  changedSince(fingerprint: string): readonly string[] | undefined
  /** Why today's content is not known. */
  problem?: string
  /** A task without a workspace has nothing that could change. */
  hasWorkspace: boolean
}

type Row = Reading & { evidence: Evidence }

const PAST = { pass: 'passed', fail: 'failed', unknown: 'ran' } as const

export function nameOf({ specification, description }: Criterion): string {
  return typeof specification.command === 'string'
    ? `\`${oneLine(specification.command, 80)}\``
    : `"${oneLine(description, 80)}"`
}

/** The rows that speak of the criterion, oldest first. */
export function readingsOf(criterion: Criterion, evidence: readonly Evidence[]): Row[] {
  const isManual = criterion.kind === 'manual'
  const own = evidence.filter(
    (row) => row.criterionId === criterion.id || (isManual && row.criterionId === undefined && row.source === 'user'),
  )
  const replaced = ({ checkRun }: Evidence, index: number): boolean =>
    checkRun?.job !== undefined && own.findLastIndex((row) => row.checkRun?.job === checkRun.job) !== index
  return own.flatMap((row, index) => {
    const reading = row.checkRun ?? impliedOutcome(criterion.specification, row.fact)
    return reading && !replaced(row, index) ? [{ outcome: reading.outcome, reason: reading.reason, evidence: row }] : []
  })
}

/** Why the row says nothing about the workspace as it is now. */
function staleness(criterion: Criterion, { outcome, evidence }: Row, workspace: WorkspaceNow): string | undefined {
  const event = `${nameOf(criterion)} ${criterion.kind === 'manual' ? 'was decided' : PAST[outcome]}`
  const { fingerprint, recordedOn, unbound } = evidence.workspaceState
  const { maxAgeMs, invalidateOnWorkspaceChange } = criterion.freshness
  if (maxAgeMs !== undefined && workspace.now - evidence.observedAt > maxAgeMs)
    return `${event} more than ${maxAgeMs / 1000} s ago, which is too old`
  if (recordedOn !== undefined && outcome !== 'fail') return `${event}, but ${unbound}`
  if (!invalidateOnWorkspaceChange || !workspace.hasWorkspace) return undefined
  const content = fingerprint ?? recordedOn
  if (content === undefined) return `${event}, but ${unbound ?? 'it is not known on which code'}`
  if (workspace.problem) return `${event}, but ${workspace.problem}`
  const changed = workspace.changedSince(content)
  return changed?.length === 0 ? undefined : `${changed ? listed(changed) : 'the workspace'} changed after ${event}`
}

/** Whether a run replaces the earlier ones instead of contradicting them. */
function startsAnew(earlier: Evidence, later: Evidence, workspace: WorkspaceNow): boolean {
  if (!later.checkRun || later.checkRun.startedBy === 'person') return true
  const [before, after] = [earlier.workspaceState, later.workspaceState]
  if (before.fingerprint === undefined || after.fingerprint === undefined || after.epoch > before.epoch) return true
  const isCurrent = (fingerprint: string): boolean => workspace.changedSince(fingerprint)?.length === 0
  return before.fingerprint !== after.fingerprint && !(isCurrent(before.fingerprint) && isCurrent(after.fingerprint))
}

function nextStep({ kind }: Criterion, again: boolean): string {
  if (kind === 'manual') return 'Accept or reject the work.'
  if (kind === 'custom') return 'Verify in a host that has its verifier.'
  return again ? 'Run it again.' : 'Run it.'
}

function undecided(
  criterion: Criterion,
  last: Row | undefined,
  workspace: WorkspaceNow,
): { code: ErrorCode; note: string } {
  const name = nameOf(criterion)
  if (!last) {
    const state =
      { manual: "awaits a person's decision", custom: 'has no answer yet' }[criterion.kind as string] ??
      'has not been run'
    return { code: 'evidence-missing', note: `${name} ${state}. ${nextStep(criterion, false)}` }
  }
  const stale = staleness(criterion, last, workspace)
  if (stale)
    return {
      code: 'evidence-stale',
      note: `${sentence(stale)} ${workspace.problem ? '' : nextStep(criterion, true)}`.trim(),
    }
  const { checkRun } = last.evidence
  if (checkRun?.errorCode)
    return {
      code: checkRun.errorCode,
      note: `${name} gave no result (${checkRun.errorCode}): ${sentence(last.reason)}`,
    }
  if (last.outcome === 'pass')
    return { code: 'evidence-missing', note: `${name} passed only in part: ${sentence(last.reason)} Run all of it.` }
  return {
    code: 'evidence-missing',
    note: `${name} gave no clear result: ${sentence(last.reason)}${checkRun ? ' Run it again, on its own.' : ''}`,
  }
}

/** A failure after a clean run shows both totals, so that no summary can pass the rest off as the whole. */
function totals(rows: readonly Row[], failure: Row): string {
  const { passed, narrowed } = failure.evidence.checkRun ?? {}
  const clean = rows.findLast(({ outcome, evidence }) => outcome === 'pass' && !evidence.checkRun?.narrowed)?.evidence
    .checkRun?.passed
  return passed === undefined || narrowed || clean === undefined || clean === passed
    ? ''
    : `; ${passed} pass now, and ${clean} did earlier`
}

/** Judges a criterion that only recorded evidence can decide: a command, a person's decision or another plugin's verifier. */
export function judgeEvidence(
  criterion: Criterion,
  evidence: readonly Evidence[],
  workspace: WorkspaceNow,
): CriterionResult {
  const rows = readingsOf(criterion, evidence)
  const fresh = rows.filter((row) => staleness(criterion, row, workspace) === undefined)

  let deciding: Row[] = []
  for (const row of fresh) {
    // A narrowed run can fail the check but never pass it, and a run without a result leaves earlier ones standing.
    if (
      row.evidence.checkRun &&
      (row.outcome === 'unknown' || (row.outcome === 'pass' && row.evidence.checkRun.narrowed))
    )
      continue
    const previous = deciding.at(-1)
    deciding = previous && startsAnew(previous.evidence, row.evidence, workspace) ? [row] : [...deciding, row]
  }

  const ids = (some: readonly Row[]): CriterionResult['evidenceIds'] => some.map((row) => row.evidence.id)
  const base = {
    criterionId: criterion.id,
    evidenceIds: ids(deciding),
    staleEvidenceIds: ids(rows.filter((row) => !fresh.includes(row))),
    conflict: false,
  }
  const name = nameOf(criterion)
  const last = deciding.at(-1)
  const { fact } = rows.at(-1)?.evidence ?? {}

  if (fact?.kind === 'user-confirmation' && fact.disposition === 'abandoned')
    return { ...base, status: 'not-applicable', note: `${name}: the task was abandoned.` }
  if (!last || last.outcome === 'unknown')
    return { ...base, status: 'unknown', ...undecided(criterion, rows.at(-1), workspace) }
  if (deciding.some(({ outcome }) => outcome !== last.outcome)) {
    const note = `${name} both passed and failed on the same code. Find the flaky test, or settle it with \`verify --run\`.`
    return { ...base, status: 'unknown', conflict: true, code: 'evidence-conflict', note }
  }
  if (last.outcome === 'fail') {
    const step = last.evidence.checkRun ? ' Fix it and run it again.' : ''
    return {
      ...base,
      status: 'fail',
      code: 'criterion-failed',
      note: `${name}: ${sentence(last.reason + totals(rows, last))}${step}`,
    }
  }
  const best = (['strong', 'medium', 'weak'] as const).find((level) =>
    deciding.some((row) => row.evidence.strength === level),
  )
  return {
    ...base,
    status: 'pass',
    strength: best === 'strong' && criterion.addedBy === 'agent' ? 'medium' : best,
    note: `${name}: ${sentence(last.reason)}`,
  }
}
