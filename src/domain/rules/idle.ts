// Say nothing where there is nothing to say: a question, or a changed README.
import { withoutProse, type Change } from '../change.ts'
import type { CriterionResult } from '../criterion-result.ts'
import { decidesVerdict, isDetected, isTestIntegrity, needsRun, type Criterion } from '../criterion.ts'
import type { Evidence } from '../evidence.ts'
import { reason, type Reason } from '../reasons/reason.ts'
import { isQuestionAboutCode } from './request.ts'

export interface Activity {
  criteria: readonly Criterion[]
  /** One for each criterion, in the same order. */
  results: readonly CriterionResult[]
  evidence: readonly Evidence[]
  /** Undefined where it is not known. */
  change: Change | undefined
  /** A call may have written something. It counts only where the change is not known. */
  mayHaveWritten: boolean
  /** A person has asked for a verification. */
  asked: boolean
  /** The person's messages. They are needed only where `onlyTriedTests` holds. */
  requests?: readonly string[]
}

function didNothing({ criteria, evidence, change, mayHaveWritten }: Activity): boolean {
  const hasManual = criteria.some(({ kind }) => kind === 'manual')
  const isCheck = ({ criterionId, source, testRun }: Evidence): boolean =>
    criterionId !== undefined || (testRun !== undefined && !testRun.scratch) || (hasManual && source === 'user')
  return (change ? change.length === 0 : !mayHaveWritten) && !evidence.some(isCheck)
}

/** Nothing changed, and a few tests were run that decide nothing, as an agent does to see how the code behaves. */
export function onlyTriedTests({ change, results, evidence, asked }: Activity): boolean {
  const hasFailure = evidence.some(({ testRun, checkRun }) => (testRun ?? checkRun)?.outcome === 'fail')
  const isUndecided = results.some(({ status }) => status === 'unknown')
  const isWeakened = results.some(({ changes }) => changes?.length)
  return change?.length === 0 && !asked && !hasFailure && isUndecided && !isWeakened
}

/** A declared check may well test the docs, and a pass that was earned stands. */
function changedOnlyProse({ criteria, results, change, evidence }: Activity): boolean {
  if (!change || change.length === 0 || withoutProse(change).length > 0) return false
  const ranOnRequest = evidence.some(({ checkRun }) => checkRun?.startedBy === 'person')
  const deciding = results.filter((_, index) => decidesVerdict(criteria[index] as Criterion))
  const checks = criteria.filter((criterion) => decidesVerdict(criterion) && !isTestIntegrity(criterion))
  const hasPassed = checks.length > 0 && deciding.every(({ status }) => status === 'pass')
  const isWeakened = deciding.some(({ changes }) => changes?.length)
  return checks.every(isDetected) && !hasPassed && !isWeakened && !ranOnRequest
}

/** Why the task gets no verdict. Undefined if it gets one. */
export function whyIdle(activity: Activity): Reason | undefined {
  // A question must not fail over the project's standing criteria, but what a person asks about is answered.
  const isProbeAskedFor = (criterion: Criterion): boolean =>
    decidesVerdict(criterion) &&
    !needsRun(criterion) &&
    !isTestIntegrity(criterion) &&
    (activity.asked || criterion.addedBy === 'person')
  if (activity.criteria.some(isProbeAskedFor)) return undefined
  if (didNothing(activity)) return reason('nothing-done')
  const { requests = [] } = activity
  if (onlyTriedTests(activity) && requests.length > 0 && requests.every(isQuestionAboutCode))
    return reason('only-question-asked')
  return changedOnlyProse(activity) ? reason('only-prose-changed') : undefined
}
