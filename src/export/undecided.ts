import { decidesVerdict, isTestIntegrity, needsRun } from '../domain/criterion.ts'
import type { PastTask } from './past-task.ts'

/** The causes of `inconclusive`, with how a report words them. */
export const CAUSES = {
  'tests-weakened': 'Tests were removed, disabled or deselected',
  stale: 'The code changed after the check ran',
  conflict: 'A check both passed and failed on the same code',
  'never-ran': 'A check was never run',
  'ran-in-part': 'Only part of a check was run',
  'result-unclear': "A check's result could not be read",
  'did-not-finish': 'A check could not start or finish',
  'awaits-person': "A criterion awaits a person's decision",
  'no-check': 'The task had no check',
  'project-file': 'The project file has a mistake',
  other: 'Something else lacked evidence',
} as const
export type Cause = keyof typeof CAUSES

/** The main cause of an inconclusive verdict, in the order in which the verdict gives its reasons. */
export function causeOf({ contract, evidence, verdict }: PastTask): Cause {
  if (contract.criteriaProblem) return 'project-file'
  const unknown = contract.criteria.filter(decidesVerdict).flatMap((criterion) => {
    const result = verdict.results.find(({ criterionId }) => criterionId === criterion.id)
    return result?.status === 'unknown' ? { criterion, result } : []
  })
  if (unknown.some(({ criterion, result }) => isTestIntegrity(criterion) && result.changes?.length))
    return 'tests-weakened'
  if (!unknown[0]) return 'no-check'
  const { criterion, result } = unknown[0]
  if (result.conflict) return 'conflict'
  // Other writers give no code.
  if (result.code ? result.code === 'evidence-stale' : result.staleEvidenceIds.length > 0) return 'stale'
  if (result.code?.startsWith('verification-')) return 'did-not-finish'
  if (criterion.kind === 'manual') return 'awaits-person'
  if (!needsRun(criterion)) return 'other'
  const last = evidence.findLast(({ criterionId }) => criterionId === criterion.id)
  if (!last) return 'never-ran'
  return last.checkRun?.narrowed ? 'ran-in-part' : 'result-unclear'
}
