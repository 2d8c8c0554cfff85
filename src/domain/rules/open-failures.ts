// Tests that failed earlier in the task and have not run since. An edit makes their failure stale, but does not clear it.
import { criterionResult, type CriterionResult } from '../criterion-result.ts'
import { RUN_LIMITS } from '../limits.ts'
import { advised, reason } from '../reasons/reason.ts'
import type { RecordedRun } from '../test-run.ts'
import { sinceWhen } from './old-failures.ts'
import { isConclusive, retests, type Failure } from './standing-failures.ts'
import { failuresAmong, freshRuns, nameOfRun, staleness, type TestFacts } from './test-facts.ts'

/** An old failure is among them only if fixing it was the task. */
export function openFailures(
  facts: TestFacts,
  believed: readonly RecordedRun[] = freshRuns(facts).filter(isConclusive),
): Failure<RecordedRun>[] {
  const isOpen = (failure: Failure<RecordedRun>): boolean =>
    !failure.conflict && staleness(facts, failure.run) !== undefined && !believed.some((run) => retests(run, failure))
  const isRequested = ({ test }: Failure): boolean => test !== undefined && facts.isRequested(test)
  const isBlamed = ({ test, run }: Failure): boolean => !test || sinceWhen(test, facts, run) !== 'old'
  const among = (onStart: boolean): Failure<RecordedRun>[] =>
    failuresAmong(
      facts,
      facts.runs.filter(({ onStartWith }) => Boolean(onStartWith) === onStart),
    )
  return [
    ...among(true).filter(isRequested),
    ...among(false).filter((failure) => isBlamed(failure) || isRequested(failure)),
  ].filter(isOpen)
}

/** A pass of the check does not clear the failure of a test that it does not run. */
export function withFailuresBeyond(
  facts: TestFacts,
  result: CriterionResult,
  isBeyondCheck: (file: string) => boolean,
): CriterionResult {
  const open = openFailures(facts).filter(({ test }) => test?.file !== undefined && isBeyondCheck(test.file))
  const run = open.at(-1)?.run
  if (!run) return result
  const tests = [...new Set(open.flatMap(({ test }) => test?.id ?? []))]
  const what = reason('failures-not-rerun', {
    check: nameOfRun(run),
    tests: tests.slice(0, RUN_LIMITS.failuresInRow),
    count: tests.length,
  })
  return criterionResult(facts.criterion, 'unknown', advised(what, reason('step-run-again')), {
    code: 'evidence-stale',
    evidenceIds: result.evidenceIds,
    staleEvidenceIds: [...new Set([...result.staleEvidenceIds, run.row.id])],
  })
}
