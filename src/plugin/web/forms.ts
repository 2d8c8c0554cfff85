// What a person typed into a form, checked field by field, so that a refusal can stand beside its field.
import { criterionInputSchema, type StatedCriterion } from '../../domain/criterion-input.ts'
import { newFindingSchema, tagsSchema } from '../../domain/findings/requests.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { reason, type Reason, type ReasonCode } from '../../domain/reasons/reason.ts'
import { FieldError } from './failure.ts'

export function checkLength(field: string, typed: string | undefined, most: number): void {
  if (Array.from(typed?.trim() ?? '').length > most) throw new FieldError(field, reason('field-too-long', { most }))
}

export function checkFilled(field: string, typed: string, most: number): void {
  if (typed.trim() === '') throw new FieldError(field, reason('field-empty'))
  checkLength(field, typed, most)
}

export function checkClaim(claim: { statement: string; details?: string; tags?: string[] }): void {
  const { statementCharacters, detailsCharacters, tags: count, labelCharacters: most } = FINDING_LIMITS
  checkFilled('statement', claim.statement, statementCharacters)
  if (!newFindingSchema.shape.statement.safeParse(claim.statement).success)
    throw new FieldError('statement', reason('field-no-claim'))
  checkLength('details', claim.details, detailsCharacters)
  if (!tagsSchema.safeParse(claim.tags ?? []).success)
    throw new FieldError('tags', reason('field-no-tags', { count, most }))
}

/** The form has one field of text, whatever the kind. */
export function criterionOfForm(typed: unknown): StatedCriterion {
  const { data, error } = criterionInputSchema.safeParse(typed)
  if (data) return data
  const [issue] = error.issues
  if (issue?.code === 'too_big')
    throw new FieldError('value', reason('field-too-long', { most: Number(issue.maximum) }))
  throw new FieldError('value', reason(issue?.code === 'custom' ? 'field-no-path' : 'field-empty'))
}

const ON_CITED_LINES = new Set<ReasonCode>(['finding-cannot-cite', 'finding-lines-lost'])

/** Rethrows a refusal that is about cited lines as one of the field that cites them. */
export function blameFileField(error: unknown): never {
  if (!(error instanceof ExplainedError)) throw error
  const { code } = (error.reason.params?.clause as Reason | undefined) ?? error.reason
  throw ON_CITED_LINES.has(code) ? new FieldError('file', error.reason) : error
}
