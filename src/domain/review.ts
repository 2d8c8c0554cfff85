// A verdict as a person reviews it. Every view tells this story, in this order.
import { changedTests, type Change } from './change.ts'
import type { FailingTest, Tested } from './criterion-result.ts'
import { reason, type Reason, type ReasonCode } from './reasons/reason.ts'
import { storedReason } from './reasons/stored.ts'
import { reasonsOfVerdict, type Verdict } from './verification-run.ts'

export interface Review extends Pick<Verdict, 'status' | 'labelStrength'> {
  /** The main reason first, then the others and the warnings. */
  reasons: Reason[]
  /** For a pass, whether the task touched any test. It belongs on the first line, so that `passed` never reads as "solved". */
  caveat?: Reason
  /** Less the one that is the caveat. */
  notes: { code: string; reason: Reason; isFromRerun: boolean }[]
  /** The new ones first. */
  failures: FailingTest[]
  /** What to do about failures of which it is not known whether they are new. */
  rerunOffer?: Reason
  /** Where a test check passed: the least that any did. */
  tested?: Tested
  changes: Change
  /** `test-integrity` objects to something. */
  isWeakened: boolean
}

const CAVEATS = new Set(['no-file-changed', 'no-test-changed', 'tests-in-source'])

const RERUN_NOTES = new Set(['fails-without-change', 'passes-without-change', 'untested-change', 'rerun-unavailable'])
const RERUN_REASONS = new Set<ReasonCode>(['original-tests-fail', 'original-tests-do-not-run'])

export function reviewOf(verdict: Verdict): Review {
  const { status, labelStrength, results, changes = [] } = verdict
  const notes = (verdict.notes ?? []).map(({ code, text, textData }) => {
    const said = storedReason(textData, text)
    return { code, reason: said, isFromRerun: RERUN_NOTES.has(code) || RERUN_REASONS.has(said.code) }
  })
  const count = changedTests(changes).length
  const onTests = count > 0 ? reason('tests-changed', { count }) : notes.find(({ code }) => CAVEATS.has(code))?.reason
  const failures = [
    ...new Map(results.flatMap((result) => result.failures ?? []).map((each) => [each.test, each])).values(),
  ]
  const hidesFailures = results.some((result) => result.status === 'fail' && result.failuresUnnamed)
  const uncompared = failures.filter(({ since, flaky }) => since === 'unknown' && !flaky).length
  const wasRerun = notes.some(({ code }) => code === 'rerun-unavailable')
  const tested = results.flatMap((result) => result.tested ?? [])
  return {
    status,
    labelStrength,
    reasons: reasonsOfVerdict(verdict),
    caveat: status === 'passed' ? onTests : undefined,
    notes: notes.filter(({ code }) => !CAVEATS.has(code)),
    failures,
    rerunOffer:
      (uncompared > 0 || hidesFailures) && !wasRerun
        ? reason('failures-not-compared', { count: uncompared })
        : undefined,
    tested: tested.find(({ extent }) => extent === 'related') ?? tested[0],
    changes,
    isWeakened: results.some((result) => result.changes?.length),
  }
}
