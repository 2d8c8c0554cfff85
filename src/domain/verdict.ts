import { changedTests, withoutProse, type Change } from './change.ts'
import { problemOfBaseline, problemOfCriteria, type Contract } from './contract.ts'
import { reasonOfResult, warningsOfResult, type CriterionResult } from './criterion-result.ts'
import { decidesVerdict, isTestIntegrity, type Criterion } from './criterion.ts'
import { RUN_LIMITS } from './limits.ts'
import { storedNote, type Note } from './notes.ts'
import { advised, inEnglish, reason, type Reason } from './reasons/reason.ts'
import type { Verdict } from './verification-run.ts'

export interface TaskFacts {
  /** Why there is nothing to judge, if so. */
  idle?: Reason | undefined
  /** Undefined where it is not known. */
  change?: Change | undefined
  /** What is to be said beside the criteria, such as a failing test that is part of no check. */
  warnings?: readonly Reason[]
  notes?: readonly Note[]
}

interface Judged {
  criterion: Criterion
  result: CriterionResult
}

const reasonsOf = (judged: readonly Judged[]): Reason[] => judged.flatMap(({ result }) => reasonOfResult(result) ?? [])

/** Tests can also lie inside a source file, as in Rust. */
const SHOWS_CHANGED_TESTS = new Set(['tests-in-source', 'fails-without-change', 'passes-without-change'])

/** `passed` must never read as "solved", so the verdict says whether the task touched any test. */
function notesOnChange(change: Change | undefined, others: readonly { code: string }[]): Note[] {
  if (!change) return []
  if (change.length === 0) return [{ code: 'no-file-changed', reason: reason('no-file-changed') }]
  const showsTests = others.some(({ code }) => SHOWS_CHANGED_TESTS.has(code))
  const changesCodeOnly = !showsTests && changedTests(change).length === 0 && withoutProse(change).length > 0
  return changesCodeOnly ? [{ code: 'no-test-changed', reason: reason('no-test-changed') }] : []
}

function decide(
  contract: Parameters<typeof aggregate>[0],
  deciding: readonly Judged[],
  idle: Reason | undefined,
): [Verdict['status'], Reason[]] {
  const having = (status: CriterionResult['status']): Judged[] =>
    deciding.filter(({ result }) => result.status === status)
  // A weakened check comes before a missing run, because running it again would not help.
  const unknown = having('unknown').toSorted(
    (a, b) => Number(isTestIntegrity(b.criterion)) - Number(isTestIntegrity(a.criterion)),
  )
  const mistake = problemOfCriteria(contract)
  const problem = mistake ? [advised(mistake, reason('step-correct'))] : []
  const unreadable = problemOfBaseline(contract)
  const passes = having('pass').filter(({ criterion }) => !isTestIntegrity(criterion))

  if (idle) return ['not-run', [idle, ...problem]]
  if (having('fail').length > 0) return ['failed', [...reasonsOf(having('fail')), ...reasonsOf(unknown), ...problem]]
  if (unknown.length > 0 || mistake) return ['inconclusive', [...problem, ...reasonsOf(unknown)]]
  if (contract.criteria.length === 0 && unreadable)
    return ['inconclusive', [reason('no-check-findable', { cause: unreadable })]]
  if (passes.length === 0) return ['inconclusive', [advised(reason('no-check'), reason('step-add-check'))]]
  return ['passed', reasonsOf(passes)]
}

export const withReasons = (reasons: Reason[]): Pick<Verdict, 'reasons' | 'reasonData'> => ({
  reasons: reasons.map((each) => inEnglish(each)),
  reasonData: reasons,
})

/** `results` holds one for each criterion, in the same order. */
export function aggregate(
  contract: Pick<Contract, 'criteria' | 'criteriaProblem' | 'criteriaProblemData' | 'baseline'>,
  results: CriterionResult[],
  { idle, change, warnings = [], notes = [] }: TaskFacts = {},
): Verdict {
  const judged = results.map((result, index) => ({ result, criterion: contract.criteria[index] as Criterion }))
  const deciding = judged.filter(({ criterion }) => decidesVerdict(criterion))
  const [status, reasons] = decide(contract, deciding, idle)
  const changes = change?.slice(0, RUN_LIMITS.changedFilesKept)
  if (idle) return { status, labelStrength: 'unknown', results, ...withReasons(reasons), changes }

  const passes = deciding.filter(({ criterion, result }) => result.status === 'pass' && !isTestIntegrity(criterion))
  const weakest = (['weak', 'medium', 'strong'] as const).find((level) =>
    passes.some(({ result }) => result.strength === level),
  )
  const unmet = judged.filter(
    ({ criterion, result }) => !decidesVerdict(criterion) && (result.status === 'fail' || result.status === 'unknown'),
  )
  const allNotes = [...results.flatMap((result) => result.notes ?? []), ...notes.map(storedNote)]
  const allWarnings = [...reasonsOf(unmet), ...results.flatMap(warningsOfResult), ...warnings]
  return {
    status,
    labelStrength: weakest ?? 'unknown',
    results,
    ...withReasons([...reasons, ...allWarnings.map((what) => reason('warning', { what }))]),
    changes,
    notes: [...notesOnChange(change, allNotes).map(storedNote), ...allNotes],
  }
}

/** 0 passed, or only prose changed and there is nothing to test; 1 failed; 2 undecided. */
export function exitCodeOf({
  status,
  reasons = [],
}: {
  status: Verdict['status']
  reasons?: readonly Reason[]
}): number {
  const isOnlyProse = reasons.length === 1 && reasons[0]?.code === 'only-prose-changed'
  return isOnlyProse ? 0 : { passed: 0, failed: 1, inconclusive: 2, 'not-run': 2 }[status]
}
