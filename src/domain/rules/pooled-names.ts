// Agents look at a red run in pieces: its count through `tail`, then its failures through `grep`. Together they say all.
import { isOnSameCode } from '../evidence.ts'
import type { RecordedRun, TestResult } from '../test-run.ts'
import { wasCutShort } from '../wording.ts'
import { countOfFailures, failingTests, isSameCommand, namesItsOwnFailures } from './standing-failures.ts'

/** Each once, and with its cause where any run shows that. A filter may have cut its message, so that has no digest. */
function failuresNamedBy(runs: readonly RecordedRun[]): TestResult[] {
  const byId = Map.groupBy(runs.flatMap(failingTests), ({ id }) => id)
  return Array.from(byId.values(), (alike) => {
    const fullest = alike.findLast(({ cause }) => cause !== undefined) ?? alike[0]!
    return { ...fullest, digest: undefined }
  })
}

function completed(run: RecordedRun, all: readonly RecordedRun[]): RecordedRun {
  // Two long commands may differ only in the part that was not stored.
  if (!run.lacksOnlyNames || wasCutShort(run.command)) return run
  const repeats = all.filter((other) => isSameCommand(other, run) && isOnSameCode(other.row, run.row))
  const agrees = ({ outcome, failed }: RecordedRun): boolean =>
    outcome !== 'pass' && (failed ?? run.failed) === run.failed
  if (!repeats.every(agrees)) return run
  const failures = failuresNamedBy(repeats.filter(namesItsOwnFailures))
  if (countOfFailures(failures) !== run.failed) return run
  const others = run.results.filter(({ status }) => status !== 'failed')
  return { ...run, results: [...failures, ...others], failuresComplete: true }
}

/** Gives a run whose failures were only counted the names that the same command showed on the same code. */
export const withNamesPooled = (runs: readonly RecordedRun[]): RecordedRun[] => runs.map((run) => completed(run, runs))
