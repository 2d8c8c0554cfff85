import * as z from 'zod/mini'
import { criterionResultSchema } from './criterion-result.ts'
import { contractIdSchema, runIdSchema } from './ids.ts'
import { changedFileSchema } from './change.ts'
import { storedNoteSchema } from './notes.ts'
import { epochMs, optionalNat, optionalText, positive, texts } from './primitives.ts'
import type { Reason } from './reasons/reason.ts'
import { reasonSchema, storedReason } from './reasons/stored.ts'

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
  finishedAt: z.optional(epochMs),
  results: z.array(criterionResultSchema),
  status: runStatusSchema,
  labelStrength: labelStrengthSchema,
  /** The first is the main reason; the rest are further reasons and warnings. */
  reasons: texts,
  reasonData: z.optional(z.array(reasonSchema)),
  /** What the task had changed by then. */
  changes: z.optional(z.array(changedFileSchema)),
  notes: z.optional(z.array(storedNoteSchema)),
  branch: optionalText,
  /** The turn whose end occasioned it. */
  turn: optionalNat,
  source: z.enum(['passive', 'manual', 'active']),
  fingerprint: optionalText,
})
export type VerificationRun = z.infer<typeof verificationRunSchema>
export type Verdict = Pick<
  VerificationRun,
  'status' | 'labelStrength' | 'results' | 'reasons' | 'reasonData' | 'changes' | 'notes'
>

export const reasonsOfVerdict = ({ reasons, reasonData }: Pick<Verdict, 'reasons' | 'reasonData'>): Reason[] =>
  reasons.map((words, index) => storedReason(reasonData?.[index], words))
