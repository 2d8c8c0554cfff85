import * as z from 'zod'
import type { Criterion } from './criterion.ts'
import { errorCodeSchema } from './errors.ts'
import { strengthSchema } from './evidence.ts'
import { criterionIdSchema, evidenceIdSchema } from './ids.ts'
import { storedNote, storedNoteSchema, type Note } from './notes.ts'
import { inEnglish, type Reason } from './reasons/reason.ts'
import { reasonSchema, storedReason } from './reasons/stored.ts'

export const criterionStatusSchema = z.enum(['pass', 'fail', 'unknown', 'not-applicable'])

export const criterionResultSchema = z.looseObject({
  criterionId: criterionIdSchema,
  status: criterionStatusSchema,
  evidenceIds: z.array(evidenceIdSchema),
  staleEvidenceIds: z.array(evidenceIdSchema),
  conflict: z.boolean(),
  /** Why it has this status. */
  note: z.string().optional(),
  noteData: reasonSchema.optional(),
  code: errorCodeSchema.optional(),
  strength: strengthSchema.optional(),
  /** For `test-integrity`: the keys of the changes that stand unwaived. */
  changes: z.array(z.string()).optional(),
  /** Shown even where the criterion passed. */
  warnings: z.array(z.string()).optional(),
  warningData: z.array(reasonSchema).optional(),
  /** They join the notes of the task. */
  notes: z.array(storedNoteSchema).optional(),
})
export type CriterionResult = z.infer<typeof criterionResultSchema>

export interface ResultDetails extends Partial<
  Pick<CriterionResult, 'evidenceIds' | 'staleEvidenceIds' | 'conflict' | 'code' | 'strength' | 'changes'>
> {
  warnings?: readonly Reason[]
  notes?: readonly Note[]
}

export function criterionResult(
  criterion: Pick<Criterion, 'id'>,
  status: CriterionResult['status'],
  why: Reason,
  { warnings = [], notes = [], ...details }: ResultDetails = {},
): CriterionResult {
  return {
    criterionId: criterion.id,
    status,
    evidenceIds: [],
    staleEvidenceIds: [],
    conflict: false,
    note: inEnglish(why),
    noteData: why,
    ...details,
    ...(warnings.length > 0 && { warnings: warnings.map((each) => inEnglish(each)), warningData: [...warnings] }),
    ...(notes.length > 0 && { notes: notes.map(storedNote) }),
  }
}

export const reasonOfResult = ({ note, noteData }: CriterionResult): Reason | undefined =>
  note === undefined ? undefined : storedReason(noteData, note)

export const warningsOfResult = ({ warnings = [], warningData }: CriterionResult): Reason[] =>
  warnings.map((words, index) => storedReason(warningData?.[index], words))
