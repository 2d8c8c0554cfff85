import * as z from 'zod'
import { errorCodeSchema } from './errors.ts'
import { factSchema, outcomeSchema } from './fact.ts'
import { contractIdSchema, criterionIdSchema, evidenceIdSchema } from './ids.ts'
import { epochMs, logRefSchema, nat, positive } from './primitives.ts'

export const strengthSchema = z.enum(['strong', 'medium', 'weak'])
export type Strength = z.infer<typeof strengthSchema>

export const sensitivitySchema = z.enum([
  'public',
  'internal',
  'confidential',
  'secret',
  'personal-data',
  'unknown-sensitive',
])
export type Sensitivity = z.infer<typeof sensitivitySchema>

export const evidenceSourceSchema = z.enum(['session-event', 'user', 'verifier', 'feedback', 'token-meter', 'import'])

const workspaceStateSchema = z.looseObject({
  /** How many commands that may write the task had seen; it tells whether one ran between two rows. */
  epoch: nat,
  gitHeadDigest: z.string().optional(),
  changedPathsDigest: z.string().optional(),
  /** The content that the row speaks of. */
  fingerprint: z.string().optional(),
  /** Why a run is bound to no content. */
  unbound: z.string().optional(),
  /** For such a run, the content when it was recorded: its failure stands until that changes. */
  recordedOn: z.string().optional(),
  /** Files that the check itself wrote, each with the hash that it left. */
  ownOutputs: z.record(z.string(), z.string()).optional(),
})
export type WorkspaceState = z.infer<typeof workspaceStateSchema>

/** What one run of a check showed for one criterion. */
const checkRunSchema = z.looseObject({
  commandLabel: z.string(),
  commandDigest: z.string(),
  outcome: outcomeSchema,
  reason: z.string(),
  errorCode: errorCodeSchema.optional(),
  passed: nat.optional(),
  failed: nat.optional(),
  skipped: nat.optional(),
  narrowed: z.boolean().optional(),
  /** A background job is judged when it ends, and again when the agent has read its output. The later row replaces the earlier. */
  job: z.string().optional(),
  startedBy: z.enum(['agent', 'gate', 'person']),
})
export type CheckRun = z.infer<typeof checkRunSchema>

export const evidenceSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: evidenceIdSchema,
  contractId: contractIdSchema,
  criterionId: criterionIdSchema.optional(),
  source: evidenceSourceSchema,
  sourceRef: logRefSchema.optional(),
  observedAt: epochMs,
  workspaceState: workspaceStateSchema,
  fact: factSchema,
  strength: strengthSchema,
  sensitivity: sensitivitySchema,
  digest: z.string().optional(),
  contractRevision: positive,
  verifierVersion: z.string(),
  checkRun: checkRunSchema.optional(),
})
export type Evidence = z.infer<typeof evidenceSchema>
