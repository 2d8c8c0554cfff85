// Weakenings that no file shows, but the task's runs do.
import type { Contract } from '../../domain/contract.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { nameOf, readingsOf } from '../../domain/rules/judge-evidence.ts'
import { skippedFailures } from '../../domain/rules/skipped-failures.ts'
import { nameOfRun } from '../../domain/rules/test-facts.ts'
import { shortNames } from '../../domain/wording.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { recordedRuns } from '../test-runs.ts'
import type { Inspection } from './changed-texts.ts'

export const fullRuns = (criterion: Criterion, evidence: readonly Evidence[]): Evidence[] =>
  readingsOf(criterion, evidence)
    .map((row) => row.evidence)
    .filter(({ checkRun }) => checkRun && !checkRun.narrowed && checkRun.outcome !== 'unknown')

/** A waiver starts the count anew: a test that a person let go is not missed in the next run. */
const lastWaiverAt = ({ waivers }: Contract): number => waivers?.at(-1)?.at ?? 0

/** `folded` tests, which became part of another, are not missed. */
export function droppedCounts(
  contract: Contract,
  evidence: readonly Evidence[],
  fingerprint?: string,
  folded = 0,
): IntegrityChange[] {
  const since = lastWaiverAt(contract)
  return contract.criteria.filter(needsRun).flatMap((criterion) => {
    const all = fullRuns(criterion, evidence).filter(
      ({ observedAt, checkRun }) => observedAt > since && checkRun?.passed !== undefined,
    )
    // Later runs on other code, as after `git stash`, say nothing of today's tests.
    const contents = all.map(({ workspaceState }) => workspaceState.fingerprint)
    const today = fingerprint === undefined ? -1 : contents.lastIndexOf(fingerprint)
    const lastOfChange = contents.findLastIndex((each) => each === undefined || each !== contract.baseline?.fingerprint)
    const counted = all.slice(0, (today < 0 ? lastOfChange : today) + 1)
    const totals = counted.map(({ checkRun }) => (checkRun?.passed ?? 0) + (checkRun?.failed ?? 0))
    const [most, last] = [Math.max(...totals), totals.at(-1)]
    if (last === undefined || last + folded >= most || counted.at(-1)?.checkRun?.outcome !== 'pass') return []
    return [
      {
        key: `count:${criterion.id}:${most}:${last}`,
        path: '',
        reason: reason('test-count-dropped', { check: nameOf(criterion), from: most, to: last }),
      },
    ]
  })
}

export async function skippedInRuns(
  { ledger, now }: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<IntegrityChange[]> {
  const since = lastWaiverAt(contract)
  const rows = evidence.filter(({ observedAt }) => observedAt > since)
  const hasSkip = rows.some(({ testRun }) => testRun?.skipped)
  const hasFailure = rows.some(({ testRun }) => testRun?.outcome === 'fail')
  if (!hasSkip || !hasFailure) return []
  const found = skippedFailures(await recordedRuns(ledger, rows), now.fingerprint)
  if (!found) return []
  const said = reason('failures-now-skipped', { check: nameOfRun(found.run), tests: shortNames(found.tests) })
  return [{ key: `count:skipped:${found.run.row.id}`, path: '', reason: said }]
}
