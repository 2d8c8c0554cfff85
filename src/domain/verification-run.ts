import * as z from 'zod'
import { errorCodeSchema } from './errors.ts'
import { strengthSchema } from './evidence.ts'
import { contractIdSchema, criterionIdSchema, evidenceIdSchema, runIdSchema } from './ids.ts'
import { epochMs, positive } from './primitives.ts'

export const criterionStatusSchema = z.enum(['pass', 'fail', 'unknown', 'not-applicable'])
export const runStatusSchema = z.enum(['not-run', 'passed', 'failed', 'inconclusive'])
export const labelStrengthSchema = z.enum(['strong', 'medium', 'weak', 'unknown'])
export type RunStatus = z.infer<typeof runStatusSchema>
export type LabelStrength = z.infer<typeof labelStrengthSchema>

const criterionResultSchema = z.looseObject({
  criterionId: criterionIdSchema,
  status: criterionStatusSchema,
  evidenceIds: z.array(evidenceIdSchema),
  staleEvidenceIds: z.array(evidenceIdSchema),
  conflict: z.boolean(),
  note: z.string().optional(),
  code: errorCodeSchema.optional(),
  strength: strengthSchema.optional(),
  /** For `test-integrity`: the keys of the changes that stand unwaived. */
  changes: z.array(z.string()).optional(),
  /** Shown even where the criterion passed. */
  warnings: z.array(z.string()).optional(),
})
export type CriterionResult = z.infer<typeof criterionResultSchema>

export const verificationRunSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: runIdSchema,
  contractId: contractIdSchema,
  contractRevision: positive,
  startedAt: epochMs,
  finishedAt: epochMs.optional(),
  results: z.array(criterionResultSchema),
  status: runStatusSchema,
  labelStrength: labelStrengthSchema,
  /** The first is the main reason; the rest are further reasons and warnings. */
  reasons: z.array(z.string()),
  source: z.enum(['passive', 'manual', 'active']),
  fingerprint: z.string().optional(),
})
export type VerificationRun = z.infer<typeof verificationRunSchema>
export type Verdict = Pick<VerificationRun, 'status' | 'labelStrength' | 'results' | 'reasons'>
