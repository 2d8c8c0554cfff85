import * as z from 'zod'
import { eligibilitySchema } from '../domain/contract.ts'
import { criterionKindSchema, severitySchema } from '../domain/criterion.ts'
import { dispositionStatusSchema } from '../domain/disposition.ts'
import { sensitivitySchema } from '../domain/evidence.ts'
import { epochMs, nat } from '../domain/primitives.ts'
import { criterionStatusSchema } from '../domain/criterion-result.ts'
import { labelStrengthSchema, runStatusSchema } from '../domain/verification-run.ts'

export const EXPORT_FORMAT = 'outcome-loop.export.v1'
export const CONTRIBUTION_FORMAT = 'outcome-loop.contribution.v1'
export const CONSENT_VERSION = 'outcome-loop.consent.v1'
export const REDACTION_VERSION = 'outcome-loop.redact.v1'

const id = z.string().min(1)

/** One line of an export. The order of the keys here is their order in the file. */
export const exportRecordSchema = z
  .strictObject({
    schema_version: z.literal(EXPORT_FORMAT),
    record_id: id,
    task: z.strictObject({
      contract_id: id,
      goal_ref: z.strictObject({ session_id: z.string(), seq: nat }).nullable(),
      goal_digest: z.string(),
      criteria: z.array(
        z.strictObject({
          id,
          description: z.string(),
          kind: criterionKindSchema,
          required: z.boolean(),
          severity: severitySchema,
        }),
      ),
    }),
    trajectory: z.strictObject({
      session_id: z.string(),
      seq_start: nat,
      seq_end: nat,
      model_routes: z.array(z.strictObject({ provider: z.string(), model: z.string() })),
    }),
    verification: z.strictObject({
      status: runStatusSchema,
      criteria: z.array(
        z.strictObject({
          criterion_id: id,
          status: criterionStatusSchema,
          evidence_count: nat,
          stale_count: nat,
          conflict: z.boolean(),
          note: z.string().nullable(),
        }),
      ),
      label_strength: labelStrengthSchema,
    }),
    user_disposition: z.strictObject({ status: dispositionStatusSchema, revision: nat, updated_at: epochMs }),
    cost: z.strictObject({
      usage_kind: z.enum(['exact', 'estimate', 'unknown']),
      input_tokens: z.nullable(nat),
      output_tokens: z.nullable(nat),
      total_tokens: z.nullable(nat),
      calls: nat,
    }),
    privacy: z.strictObject({
      content_included: z.literal(false),
      redaction_version: z.string(),
      license: eligibilitySchema,
    }),
    lineage: z.strictObject({
      outcome_loop_version: z.string(),
      dsh_version: z.string().nullable(),
      config_digest: z.string(),
    }),
  })
  .meta({ title: EXPORT_FORMAT, description: 'One line of an export: a task, its verdict and its cost.' })
export type ExportRecord = z.infer<typeof exportRecordSchema>

/** v1 lists three of the groups member by member. */
export const FIELD_MANIFEST: readonly string[] = Object.entries(exportRecordSchema.shape).flatMap(([name, field]) =>
  ['task', 'trajectory', 'verification'].includes(name)
    ? Object.keys((field as z.ZodObject).shape).map((member) => `${name}.${member}`)
    : name,
)

export const exportJsonSchema = (): object => z.toJSONSchema(exportRecordSchema)

const counts = <Key extends z.core.$ZodEnum>(key: Key): z.ZodRecord<Key, typeof nat> => z.record(key, nat)

/** `manifest.json` of a contribution: the record of consent. */
export const contributionManifestSchema = z.strictObject({
  schema_version: z.literal(CONTRIBUTION_FORMAT),
  consent_version: z.literal(CONSENT_VERSION),
  created_at: epochMs,
  contract_id: id,
  record_count: nat,
  summary_only: z.boolean(),
  fields: z.array(z.string()),
  license: eligibilitySchema,
  recipient: z.string().startsWith('user-delivered'),
  purpose: z.string(),
  retention: z.string(),
  compensation: z.string(),
  withdrawal: z.string(),
  preview_digest: z.string(),
  plugin_version: z.string(),
  dsh_version: z.string().optional(),
  sensitivity_counts: counts(sensitivitySchema),
  redaction_changes: nat,
})
export type ContributionManifest = z.infer<typeof contributionManifestSchema>

/** `summary.json` of a contribution: counts and sums, and no text. */
export const contributionSummarySchema = z.strictObject({
  contract_id: id,
  record_count: nat,
  verification: z.strictObject({
    status: z.enum([...runStatusSchema.options, 'mixed']),
    by_status: counts(runStatusSchema),
    by_label_strength: counts(labelStrengthSchema),
    criteria_by_status: counts(criterionStatusSchema),
  }),
  by_disposition: counts(dispositionStatusSchema),
  cost: z.strictObject({ input_tokens: nat, output_tokens: nat, total_tokens: nat, calls: nat }),
  sensitivity: counts(sensitivitySchema),
})
export type ContributionSummary = z.infer<typeof contributionSummarySchema>
