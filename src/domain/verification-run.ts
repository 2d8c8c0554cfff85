import * as z from 'zod'
import { criterionResultSchema } from './criterion-result.ts'
import { contractIdSchema, runIdSchema } from './ids.ts'
import { epochMs, positive } from './primitives.ts'

export { criterionStatusSchema, type CriterionResult } from './criterion-result.ts'

export const runStatusSchema = z.enum(['not-run', 'passed', 'failed', 'inconclusive'])
export const labelStrengthSchema = z.enum(['strong', 'medium', 'weak', 'unknown'])
export type RunStatus = z.infer<typeof runStatusSchema>
export type LabelStrength = z.infer<typeof labelStrengthSchema>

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
