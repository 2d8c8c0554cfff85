import { criterionResult, type CriterionResult, type ResultDetails } from '../criterion-result.ts'
import type { Criterion } from '../criterion.ts'
import type { ErrorCode } from '../errors.ts'
import type { Evidence, Strength } from '../evidence.ts'
import { impliedOutcome, type Reading } from '../implied-outcome.ts'
import { advised, reason, sentenceOf, type Reason } from '../reasons/reason.ts'
import { storedReason } from '../reasons/stored.ts'
import { startsAnew, whyStale, type WorkspaceNow } from './freshness.ts'
import { oneLine } from '../wording.ts'

type Row = Reading & { evidence: Evidence }

export function nameOf({ specification, description }: Criterion): string {
  return typeof specification.command === 'string'
    ? `\`${oneLine(specification.command, 80)}\``
    : `"${oneLine(description, 80)}"`
}

function readingOf({ specification }: Criterion, { checkRun, fact }: Evidence): Reading | undefined {
  if (!checkRun) return impliedOutcome(specification, fact)
  return { outcome: checkRun.outcome, reason: storedReason(checkRun.reasonData, checkRun.reason) }
}

/** The rows that speak of the criterion, oldest first. */
export function readingsOf(criterion: Criterion, evidence: readonly Evidence[]): Row[] {
  const isManual = criterion.kind === 'manual'
  const own = evidence.filter(
    (row) => row.criterionId === criterion.id || (isManual && row.criterionId === undefined && row.source === 'user'),
  )
  const isReplaced = ({ checkRun }: Evidence, index: number): boolean =>
    checkRun?.job !== undefined && own.findLastIndex((row) => row.checkRun?.job === checkRun.job) !== index
  return own.flatMap((row, index) => {
    const reading = readingOf(criterion, row)
    return reading && !isReplaced(row, index) ? [{ ...reading, evidence: row }] : []
  })
}

function staleness(criterion: Criterion, { outcome, evidence }: Row, workspace: WorkspaceNow): Reason | undefined {
  const report = { check: nameOf(criterion), event: criterion.kind === 'manual' ? ('decided' as const) : outcome }
  return whyStale(evidence, report, criterion.freshness, workspace)
}

function nextStep({ kind }: Criterion, again: boolean): Reason {
  if (kind === 'manual') return reason('step-decide')
  if (kind === 'custom') return reason('step-verify-in-host')
  return reason(again ? 'step-run-again' : 'step-run')
}

function awaited(criterion: Criterion): Reason {
  const check = nameOf(criterion)
  if (criterion.kind === 'manual') return reason('check-awaits-person', { check })
  return reason(criterion.kind === 'custom' ? 'check-awaits-verifier' : 'check-not-run', { check })
}

function whyUndecided(criterion: Criterion, last: Row | undefined, workspace: WorkspaceNow): [ErrorCode, Reason] {
  if (!last) return ['evidence-missing', advised(awaited(criterion), nextStep(criterion, false))]
  const stale = staleness(criterion, last, workspace)
  if (stale)
    return ['evidence-stale', workspace.problem ? sentenceOf(stale) : advised(stale, nextStep(criterion, true))]

  const { checkRun } = last.evidence
  const params = { check: nameOf(criterion), cause: last.reason }
  if (checkRun?.errorCode)
    return [checkRun.errorCode, reason('check-without-result', { ...params, code: checkRun.errorCode })]
  if (last.outcome === 'pass')
    return ['evidence-missing', advised(reason('check-passed-in-part', params), reason('step-run-all'))]
  const unclear = reason('check-unclear', params)
  return ['evidence-missing', checkRun ? advised(unclear, reason('step-run-alone')) : unclear]
}

/** A failure after a clean run shows both totals, so that no summary can pass the rest off as the whole. */
function withTotals(failure: Row, rows: readonly Row[]): Reason {
  const { passed: now, narrowed } = failure.evidence.checkRun ?? {}
  const clean = rows.findLast(({ outcome, evidence }) => outcome === 'pass' && !evidence.checkRun?.narrowed)
  const earlier = clean?.evidence.checkRun?.passed
  if (now === undefined || narrowed || earlier === undefined || earlier === now) return failure.reason
  return reason('fewer-pass-now', { result: failure.reason, now, earlier })
}

/** The latest fresh rows that nothing has replaced. More than one means that the check was repeated as it was. */
function decidingRows(fresh: readonly Row[], workspace: WorkspaceNow): Row[] {
  let deciding: Row[] = []
  for (const row of fresh) {
    const { checkRun } = row.evidence
    // A narrowed run can fail the check but never pass it, and a run without a result leaves earlier ones standing.
    if (checkRun && (row.outcome === 'unknown' || (row.outcome === 'pass' && checkRun.narrowed))) continue
    const previous = deciding.at(-1)
    deciding = previous && startsAnew(previous.evidence, row.evidence, workspace) ? [row] : [...deciding, row]
  }
  return deciding
}

/** A check that the agent set up itself is never strong evidence. */
export const strengthFor = ({ addedBy }: Criterion, strength: Strength): Strength =>
  strength === 'strong' && addedBy === 'agent' ? 'medium' : strength

export const conflictResult = (criterion: Criterion, check: string, details: ResultDetails): CriterionResult =>
  criterionResult(criterion, 'unknown', advised(reason('check-conflict', { check }), reason('step-settle')), {
    ...details,
    conflict: true,
    code: 'evidence-conflict',
  })

/** Judges a criterion that only recorded evidence can decide: a command, a person's decision or another plugin's verifier. */
export function judgeEvidence(
  criterion: Criterion,
  evidence: readonly Evidence[],
  workspace: WorkspaceNow,
): CriterionResult {
  const rows = readingsOf(criterion, evidence)
  const fresh = rows.filter((row) => staleness(criterion, row, workspace) === undefined)
  const deciding = decidingRows(fresh, workspace)
  const idsOf = (some: readonly Row[]): CriterionResult['evidenceIds'] => some.map((row) => row.evidence.id)
  const details = { evidenceIds: idsOf(deciding), staleEvidenceIds: idsOf(rows.filter((row) => !fresh.includes(row))) }
  const check = nameOf(criterion)
  const last = deciding.at(-1)
  const fact = rows.at(-1)?.evidence.fact

  if (fact?.kind === 'user-confirmation' && fact.disposition === 'abandoned')
    return criterionResult(criterion, 'not-applicable', reason('check-abandoned', { check }), details)
  if (!last || last.outcome === 'unknown') {
    const [code, why] = whyUndecided(criterion, rows.at(-1), workspace)
    return criterionResult(criterion, 'unknown', why, { ...details, code })
  }
  if (deciding.some(({ outcome }) => outcome !== last.outcome)) return conflictResult(criterion, check, details)
  if (last.outcome === 'fail') {
    const failure = reason('check-result', { check, result: withTotals(last, rows) })
    const why = last.evidence.checkRun ? advised(failure, reason('step-fix')) : failure
    return criterionResult(criterion, 'fail', why, { ...details, code: 'criterion-failed' })
  }
  const best = (['strong', 'medium'] as const).find((level) => deciding.some((row) => row.evidence.strength === level))
  const strength = strengthFor(criterion, best ?? 'weak')
  return criterionResult(criterion, 'pass', reason('check-result', { check, result: last.reason }), {
    ...details,
    strength,
  })
}
