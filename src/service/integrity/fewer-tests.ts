// Weakenings that no file shows, but the task's runs do.
import type { Contract } from '../../domain/contract.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import { isSameCall, type Evidence } from '../../domain/evidence.ts'
import type { Outcome } from '../../domain/fact.ts'
import { digestOf } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { nameOf, readingsOf } from '../../domain/rules/judge-evidence.ts'
import { skippedFailures } from '../../domain/rules/skipped-failures.ts'
import { nameOfRun } from '../../domain/rules/test-facts.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { shortNames } from '../../domain/wording.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { isThrowaway } from '../../workspace/probe-scripts.ts'

export const fullRuns = (criterion: Criterion, evidence: readonly Evidence[]): Evidence[] =>
  readingsOf(criterion, evidence)
    .map((row) => row.evidence)
    .filter(({ checkRun }) => checkRun && !checkRun.narrowed && checkRun.outcome !== 'unknown')

/** A waiver starts the count anew: a test that a person let go is not missed in the next run. */
const lastWaiverAt = ({ waivers }: Contract): number => waivers?.at(-1)?.at ?? 0

/** Runs of the same tests, oldest first, whose counts can be compared. */
interface Series {
  id: string
  name: string
  runs: { row: Evidence; outcome: Outcome; passed?: number | undefined; failed?: number | undefined }[]
}

const seriesOfChecks = ({ criteria }: Contract, evidence: readonly Evidence[]): Series[] =>
  criteria.filter(needsRun).map((criterion) => ({
    id: criterion.id,
    name: nameOf(criterion),
    runs: fullRuns(criterion, evidence).flatMap((row) => (row.checkRun ? { ...row.checkRun, row } : [])),
  }))

/** A run of every test can stand for a detected check, though it is not that check. */
function seriesOfSuites(runs: readonly RecordedRun[]): Series[] {
  const whole = runs.filter(
    ({ selection, trustworthy, outcome, scratch, row }) =>
      selection.whole && trustworthy && outcome !== 'unknown' && !scratch && row.workspaceState.fingerprint,
  )
  return Array.from(
    Map.groupBy(whole, ({ launcher, command, folder }) => digestOf([launcher ?? command, folder]).slice(0, 16)),
    ([id, alike]) => ({ id, name: nameOfRun(alike.at(-1)!), runs: alike }),
  )
}

function dropIn({ id, name, runs }: Series, contract: Contract, fingerprint?: string, folded = 0): IntegrityChange[] {
  const all = runs.filter(({ row, passed }) => row.observedAt > lastWaiverAt(contract) && passed !== undefined)
  // Later runs on other code, as after `git stash`, say nothing of today's tests.
  const contents = all.map(({ row }) => row.workspaceState.fingerprint)
  const today = fingerprint === undefined ? -1 : contents.lastIndexOf(fingerprint)
  const lastOfChange = contents.findLastIndex((each) => each === undefined || each !== contract.baseline?.fingerprint)
  const counted = all.slice(0, (today < 0 ? lastOfChange : today) + 1)
  const totals = counted.map(({ passed = 0, failed = 0 }) => passed + failed)
  const [most, last] = [Math.max(...totals), totals.at(-1)]
  if (last === undefined || last + folded >= most || counted.at(-1)?.outcome !== 'pass') return []
  const said = reason('test-count-dropped', { check: name, from: most, to: last })
  return [{ key: `count:${id}:${most}:${last}`, path: '', reason: said }]
}

/** The runs that counted a test for trying things out, which the latest run no longer has. */
function withThrowawaysGone(runs: readonly RecordedRun[]): RecordedRun[] {
  const kept = new Set(runs.at(-1)?.selection.files)
  const isDiscarded = (file: string): boolean => !kept.has(file) && isThrowaway(file)
  return runs.filter(({ selection }) => selection.files.some(isDiscarded))
}

/** `folded` tests, which became part of another, are not missed. */
export function droppedCounts(
  contract: Contract,
  evidence: readonly Evidence[],
  runs: readonly RecordedRun[] = [],
  fingerprint?: string,
  folded?: number,
): IntegrityChange[] {
  const dropsIn = (all: Series[]): IntegrityChange[] =>
    all.flatMap((series) => dropIn(series, contract, fingerprint, folded))
  const inflated = withThrowawaysGone(runs)
  const isComparable = (row: Evidence): boolean => !inflated.some((run) => isSameCall(run.row, row))
  const ofChecks = dropsIn(seriesOfChecks(contract, evidence.filter(isComparable)))
  return ofChecks.length > 0 ? ofChecks : dropsIn(seriesOfSuites(runs.filter(({ row }) => isComparable(row))))
}

export function skippedInRuns(contract: Contract, runs: readonly RecordedRun[], today: string): IntegrityChange[] {
  const found = skippedFailures(
    runs.filter(({ row }) => row.observedAt > lastWaiverAt(contract)),
    today,
  )
  if (!found) return []
  const said = reason('failures-now-skipped', { check: nameOfRun(found.run), tests: shortNames(found.tests) })
  return [{ key: `count:skipped:${found.run.row.id}`, path: '', reason: said }]
}
