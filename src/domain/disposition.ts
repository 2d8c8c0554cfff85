import * as z from 'zod/mini'
import { contractIdSchema } from './ids.ts'
import { epochMs, logRefSchema, optionalText, positive } from './primitives.ts'

export const dispositionStatusSchema = z.enum(['none', 'accepted', 'rejected', 'revised', 'abandoned'])
export type DispositionStatus = z.infer<typeof dispositionStatusSchema>

export const dispositionSchema = z.looseObject({
  contractId: contractIdSchema,
  status: dispositionStatusSchema,
  revision: positive,
  noteRef: z.optional(logRefSchema),
  /** Why, in the person's words. */
  reason: optionalText,
  updatedAt: epochMs,
})
export type Disposition = z.infer<typeof dispositionSchema>

export const closesTask = (status: DispositionStatus): boolean => status !== 'none' && status !== 'revised'
