import * as z from 'zod/mini'
import type { Criterion } from './criterion.ts'
import { errorCodeSchema } from './errors.ts'
import { strengthSchema } from './evidence.ts'
import { criterionIdSchema, evidenceIdSchema } from './ids.ts'
import { RUN_LIMITS } from './limits.ts'
import { flag, optionalFlag, optionalNat, optionalText, text, texts } from './primitives.ts'
import { storedNote, storedNoteSchema, type Note } from './notes.ts'
import { inEnglish, type Reason } from './reasons/reason.ts'
import { reasonSchema, storedReason } from './reasons/stored.ts'

export const criterionStatusSchema = z.enum(['pass', 'fail', 'unknown', 'not-applicable'])

const failingTestSchema = z.looseObject({
  test: text,
  since: z.enum(['new', 'old', 'unknown']),
  file: optionalText,
  cause: optionalText,
  /** The run in which it failed. */
  evidenceId: evidenceIdSchema,
  /** It also passed on the same code. */
  flaky: optionalFlag,
  /** For an old failure: the request asks for it to be fixed; a person has excused it. */
  requested: optionalFlag,
  known: optionalFlag,
  /** For an old failure: the output hid its cause, then or now, so only its name was compared. */
  byNameOnly: optionalFlag,
})
export type FailingTest = z.infer<typeof failingTestSchema>

/** How much of a check passed. `related` has its size: `passed` tests in `files` of its `of` test files. */
const testedSchema = z.looseObject({
  extent: z.enum(['whole', 'related']),
  passed: optionalNat,
  files: optionalNat,
  of: optionalNat,
})
export type Tested = z.infer<typeof testedSchema>

export const criterionResultSchema = z.looseObject({
  criterionId: criterionIdSchema,
  status: criterionStatusSchema,
  evidenceIds: z.array(evidenceIdSchema),
  staleEvidenceIds: z.array(evidenceIdSchema),
  conflict: flag,
  /** Why it has this status. */
  note: optionalText,
  noteData: z.optional(reasonSchema),
  code: z.optional(errorCodeSchema),
  strength: z.optional(strengthSchema),
  /** For `test-integrity`: the keys of the changes that stand unwaived. */
  changes: z.optional(texts),
  /** Shown even where the criterion passed. */
  warnings: z.optional(texts),
  warningData: z.optional(z.array(reasonSchema)),
  /** They join the notes of the task. */
  notes: z.optional(z.array(storedNoteSchema)),
  /** The tests that fail on today's code, the new ones first. */
  failures: z.optional(z.array(failingTestSchema)),
  /** Old failures that nobody has excused are all that keeps it from passing. */
  onlyOldFailures: optionalFlag,
  /** It is undecided, or failed, with the names of failing tests cut off: now, or on the starting code. */
  failuresUnnamed: optionalFlag,
  tested: z.optional(testedSchema),
  /** The command that runs the related tests that lack a result. */
  missing: optionalText,
})
export type CriterionResult = z.infer<typeof criterionResultSchema>

export interface ResultDetails extends Partial<
  Pick<
    CriterionResult,
    | 'evidenceIds'
    | 'staleEvidenceIds'
    | 'conflict'
    | 'code'
    | 'strength'
    | 'changes'
    | 'failures'
    | 'tested'
    | 'missing'
  >
> {
  warnings?: readonly Reason[]
  notes?: readonly Note[]
}

export function criterionResult(
  criterion: Pick<Criterion, 'id'>,
  status: CriterionResult['status'],
  why: Reason,
  { warnings = [], notes = [], failures = [], ...details }: ResultDetails = {},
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
    ...remarks({ notes, failures }),
  }
}

/** Notes and failing tests as a result holds them. */
export function remarks({ notes = [], failures = [] }: ResultDetails): Pick<CriterionResult, 'notes' | 'failures'> {
  return {
    ...(notes.length > 0 && { notes: notes.map(storedNote) }),
    ...(failures.length > 0 && { failures: failures.slice(0, RUN_LIMITS.failuresKept) }),
  }
}

export const reasonOfResult = ({ note, noteData }: CriterionResult): Reason | undefined =>
  note === undefined ? undefined : storedReason(noteData, note)

export const warningsOfResult = ({ warnings = [], warningData }: CriterionResult): Reason[] =>
  warnings.map((words, index) => storedReason(warningData?.[index], words))
