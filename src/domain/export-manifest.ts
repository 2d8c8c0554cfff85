import * as z from 'zod/mini'
import { eligibilitySchema } from './contract.ts'
import { sensitivitySchema } from './evidence.ts'
import { contractIdSchema, exportIdSchema } from './ids.ts'
import { epochMs, nat, optionalText, text, texts } from './primitives.ts'

export const exportManifestSchema = z.lazy(() =>
  z.looseObject({
    id: exportIdSchema,
    contractId: contractIdSchema,
    createdAt: epochMs,
    recordCount: nat,
    contentDigest: text,
    fieldManifest: texts,
    sensitivityHits: z.record(sensitivitySchema, nat),
    redactionChanges: nat,
    license: eligibilitySchema,
    schemaVersion: z.literal('outcome-loop.export.v1'),
    outcomeLoopVersion: text,
    dshVersion: optionalText,
    /** For several records, unless they are too many to list. `contractId` is the first. */
    contractIds: z.optional(z.array(contractIdSchema)),
    /** What a contribution held; absent for an export. */
    contribution: z.optional(z.enum(['records', 'summary'])),
    revokedAt: z.optional(epochMs),
  }),
)
export type ExportManifest = z.infer<typeof exportManifestSchema>
