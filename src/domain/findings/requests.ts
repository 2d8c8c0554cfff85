// What a person, a model or another plugin may hand in. Text is limited first, and then redacted.
import { stripVTControlCharacters } from 'node:util'
import * as z from 'zod'
import { FINDING_LIMITS as LIMITS } from '../limits.ts'
import { redactSecrets, redactSecretsIn } from '../redaction.ts'
import {
  bearingSchema,
  claimKindSchema,
  epistemicStateSchema,
  lifecycleStateSchema,
  methodSchema,
  retrievalPolicySchema,
} from './records.ts'
import { TRIGGERS } from './scope.ts'
import { figure } from '../wording.ts'

const limited = (most: number): z.ZodString =>
  z
    .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') })
    .trim()
    .refine((text) => text.length <= most || (text.length <= most * 2 && [...text].length <= most), {
      error: `has more than ${figure(most)} characters`,
      abort: true,
    })
const cleaned = (text: string): string =>
  redactSecrets(stripVTControlCharacters(text).toWellFormed().replaceAll(/\r\n?/g, '\n').replaceAll('\0', ''))
const required = (most: number): z.ZodType<string, string> =>
  limited(most)
    .transform(cleaned)
    .refine((text) => text !== '', 'is empty')
const optional = (most: number): z.ZodOptional<z.ZodType<string | undefined, string | null>> =>
  limited(most)
    .nullable()
    .transform((text) => (text ? cleaned(text) : undefined))
    .optional()

/** Text that was accepted once. Redaction may have made it longer than the limit. */
export const storedText = (most: number): z.ZodType<string, string> => required(most * 2)

const LIST_ITEM = /^\s*(?:[-*•]\s|\d{1,2}(?:[.)]\s|、))/gm

const statementSchema = required(LIMITS.statementCharacters)
  .refine((text) => text === '' || /[\p{L}\p{N}]/u.test(text), 'has no words')
  .refine(
    (text) => (text.match(LIST_ITEM) ?? []).length < 2,
    'is a list; record one claim at a time, and put steps in the details',
  )

export const reasonSchema = required(LIMITS.reasonCharacters)
export const optionalReasonSchema = optional(LIMITS.reasonCharacters)
export const labelSchema = required(LIMITS.labelCharacters)
export const tagsSchema = z
  .array(labelSchema)
  .max(LIMITS.tags)
  .transform((tags) => [...new Set(tags)])

export const pairsSchema = z
  .record(
    labelSchema,
    z.preprocess(
      (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
      labelSchema,
    ),
  )
  .refine((pairs) => Object.keys(pairs).length <= LIMITS.scopeKeys, `has more than ${LIMITS.scopeKeys} keys`)
  .transform(redactSecretsIn)

export const scopeRequestSchema = z.strictObject({
  match: pairsSchema.optional(),
  context: pairsSchema.optional(),
  revalidate_on: z
    .array(z.enum(TRIGGERS))
    .transform((triggers) => [...new Set(triggers)])
    .optional(),
})
export type ScopeRequest = z.input<typeof scopeRequestSchema>

const pointerKindSchema = z.enum([
  'file',
  'command',
  'user',
  'commit',
  'url',
  'other',
  'log',
  'document',
  'screenshot',
  'remote_path',
  'experiment_run',
  'session_message',
  'evidence',
])

/** Points at evidence. `ref` is still unredacted, because it has to match what really ran or was said. */
const pointerSchema = z
  .strictObject({
    kind: pointerKindSchema,
    ref: limited(LIMITS.referenceCharacters).min(1, 'is empty'),
    relation: bearingSchema.optional(),
    method: methodSchema.optional(),
    note: optionalReasonSchema,
  })
  .refine(
    ({ kind, method }) => method === undefined || (kind === 'user') === (method === 'user_assertion'),
    "a user's statement has the method user_assertion, and nothing else has",
  )
export type Pointer = z.output<typeof pointerSchema>
export const pointersSchema = z.array(pointerSchema).max(LIMITS.citationsPerCall).default([])
export type PointerRequest = z.input<typeof pointerSchema>

export const newFindingSchema = z.strictObject({
  statement: statementSchema,
  claimKind: claimKindSchema,
  details: optional(LIMITS.detailsCharacters),
  tags: tagsSchema.nullish(),
  scope: scopeRequestSchema.optional(),
  retrievalPolicy: retrievalPolicySchema.optional(),
  evidence: pointersSchema,
})
export type NewFinding = z.output<typeof newFindingSchema>
export type FindingRequest = z.input<typeof newFindingSchema>

const filterSchema = z.strictObject({
  claimKind: claimKindSchema.optional(),
  epistemicState: epistemicStateSchema.optional(),
  lifecycleState: z.enum([...lifecycleStateSchema.options, 'any']).default('current'),
  retrievalPolicies: z.array(retrievalPolicySchema).optional(),
  tag: z.string().optional(),
  /** True for global findings alone, false for the project's own. */
  global: z.boolean().optional(),
  /** Those with a promotion that awaits a person. */
  promotionPending: z.boolean().optional(),
})
export type Filter = z.output<typeof filterSchema>

export const pageRequestSchema = filterSchema.extend({
  applicability: z.enum(['applicable', 'incompatible', 'needs_revalidation', 'unknown']).optional(),
  limit: z.int().min(1).max(LIMITS.pageSize).default(20),
  offset: z.int().min(0).default(0),
})
export type PageRequest = z.input<typeof pageRequestSchema>
