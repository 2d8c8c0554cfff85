// Which part of the project each detected check speaks for.
import { isWithin, withoutProse, type Change } from '../change.ts'
import { isDetected, type Criterion } from '../criterion.ts'
import { isSameCall, type Evidence } from '../evidence.ts'
import type { RecordedRun } from '../test-run.ts'
import { filesAskedFor } from './standing-failures.ts'

/** A file without a language, such as data, may be read by any. */
export function covers({ covers: part }: Criterion, path: string, language: string | undefined): boolean {
  if (!part) return true
  return isWithin(part.folder, path) && (language === undefined || (part.languages?.includes(language) ?? true))
}

/** The part of the change that a detected check must answer for. What no check covers is every check's. */
export function changeFor(criterion: Criterion, criteria: readonly Criterion[], change: Change): Change {
  const detected = criteria.filter(isDetected)
  return withoutProse(change).filter(
    ({ path, language }) =>
      covers(criterion, path, language) || !detected.some((other) => covers(other, path, language)),
  )
}

function coversRun(criterion: Criterion, run: RecordedRun): boolean {
  const files = filesAskedFor(run)
  return (files.length > 0 ? files : [run.folder]).some((path) => covers(criterion, path, run.language))
}

/** The runs that bear on a check. A run that no detected check covers goes to the first, so that its failures are not lost. */
export function runsFor(
  criterion: Criterion,
  criteria: readonly Criterion[],
  evidence: readonly Evidence[],
  runs: readonly RecordedRun[],
): RecordedRun[] {
  const checksOf = (run: RecordedRun): Criterion['id'][] =>
    evidence.flatMap((row) => (row.checkRun && isSameCall(row, run.row) ? (row.criterionId ?? []) : []))
  if (!isDetected(criterion)) return runs.filter((run) => checksOf(run).includes(criterion.id))
  const detected = criteria.filter(isDetected)
  return runs.filter((run) => {
    const covering = detected.filter((each) => coversRun(each, run))
    if (covering.length > 0) return covering.includes(criterion)
    return (detected.find(({ id }) => checksOf(run).includes(id)) ?? detected[0]) === criterion
  })
}
