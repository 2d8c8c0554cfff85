import type { Contract } from './contract.ts'
import { decidesVerdict, isTestIntegrity, type Criterion } from './criterion.ts'
import type { CriterionResult, Verdict } from './verification-run.ts'

const NOT_RUN_REASON = 'nothing has changed, and no check has run.'

/** `results` holds one for each criterion, in the same order. `idle`: the task changed nothing and ran no check. */
export function aggregate(
  contract: Pick<Contract, 'criteria' | 'criteriaProblem' | 'baseline'>,
  results: CriterionResult[],
  idle: boolean,
): Verdict {
  const judged = results.map((result, index) => ({ result, criterion: contract.criteria[index] as Criterion }))
  const deciding = judged.filter(({ criterion }) => decidesVerdict(criterion))
  const having = (status: CriterionResult['status']): typeof deciding =>
    deciding.filter(({ result }) => result.status === status)
  const notes = (some: typeof judged): string[] => some.flatMap(({ result }) => result.note ?? [])
  const passes = having('pass').filter(({ criterion }) => !isTestIntegrity(criterion))

  const labelStrength =
    (['weak', 'medium', 'strong'] as const).find((level) => passes.some(({ result }) => result.strength === level)) ??
    'unknown'
  const warnings = [
    ...notes(
      judged.filter(
        ({ criterion, result }) =>
          !decidesVerdict(criterion) && (result.status === 'fail' || result.status === 'unknown'),
      ),
    ),
    ...results.flatMap((result) => result.warnings ?? []),
  ].map((warning) => `warning: ${warning}`)
  const verdict = (status: Verdict['status'], reasons: string[]): Verdict => ({
    status,
    labelStrength,
    results,
    reasons: [...reasons, ...warnings],
  })

  // A weakened check comes before a missing run, because running it again would not help.
  const unknowns = notes(
    having('unknown').toSorted((a, b) => Number(isTestIntegrity(b.criterion)) - Number(isTestIntegrity(a.criterion))),
  )
  const problem = contract.criteriaProblem ? [`${contract.criteriaProblem}. Correct it.`] : []
  if (idle) return { status: 'not-run', labelStrength: 'unknown', results, reasons: [NOT_RUN_REASON, ...problem] }
  if (having('fail').length > 0) return verdict('failed', [...notes(having('fail')), ...unknowns, ...problem])
  if (having('unknown').length > 0 || problem.length > 0) return verdict('inconclusive', [...problem, ...unknowns])
  if (results.length === 0 && contract.baseline?.problem)
    return verdict('inconclusive', [
      `the workspace cannot be read, so no check was found: ${contract.baseline.problem}.`,
    ])
  if (passes.length === 0)
    return verdict('inconclusive', [
      'no check decides this task. Add one with `check COMMAND`, or in .dsh/outcome.yml.',
    ])
  return verdict('passed', notes(passes))
}

/** 0 passed, 1 failed, 2 undecided. */
export const exitCodeOf = (status: Verdict['status']): number =>
  ({ passed: 0, failed: 1, inconclusive: 2, 'not-run': 2 })[status]
