import * as z from 'zod'
import { errorCodeSchema } from './errors.ts'
import { factSchema, outcomeSchema } from './fact.ts'
import { contractIdSchema, criterionIdSchema, evidenceIdSchema } from './ids.ts'
import { epochMs, logRefSchema, nat, positive } from './primitives.ts'
import { reasonSchema } from './reasons/stored.ts'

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
  unboundData: reasonSchema.optional(),
  /** For such a run, the content when it was recorded: its failure stands until that changes. */
  recordedOn: z.string().optional(),
  /** A digest of how the line set `TERM` and the colour variables, if it did. */
  terminal: z.string().optional(),
  /** Files that the check itself wrote, each with the hash that it left. */
  ownOutputs: z.record(z.string(), z.string()).optional(),
})
export type WorkspaceState = z.infer<typeof workspaceStateSchema>

const runFields = {
  outcome: outcomeSchema,
  reason: z.string(),
  reasonData: reasonSchema.optional(),
  passed: nat.optional(),
  failed: nat.optional(),
  skipped: nat.optional(),
  durationMs: nat.optional(),
  /** A background job is judged when it ends, and again when the agent has read its output. The later row replaces the earlier. */
  job: z.string().optional(),
  startedBy: z.enum(['agent', 'gate', 'person']),
}

/** What one run of a check showed for one criterion. */
const checkRunSchema = z.looseObject({
  ...runFields,
  commandLabel: z.string(),
  commandDigest: z.string(),
  errorCode: errorCodeSchema.optional(),
  narrowed: z.boolean().optional(),
  /** Failing tests are all that failed it: nothing crashed, and no threshold was missed. */
  onlyTestsFailed: z.boolean().optional(),
})
export type CheckRun = z.infer<typeof checkRunSchema>

/** A linter or type checker that belongs to a check, run on its own. */
const toolRunSchema = z.looseObject({
  tool: z.string(),
  outcome: z.enum(['pass', 'fail']),
  stashed: z.boolean().optional(),
})
export type ToolRun = z.infer<typeof toolRunSchema>

/** A `TestRun` less its selection and results, which are too large for a row. They are in the attachment `details`. */
const testRunSchema = z.looseObject({
  ...runFields,
  runner: z.string(),
  language: z.string().optional(),
  command: z.string(),
  launcher: z.string().optional(),
  folder: z.string(),
  details: z.string(),
  /** The first few. */
  failures: z.array(z.looseObject({ test: z.string(), cause: z.string().optional() })),
  failuresComplete: z.boolean(),
  lacksOnlyNames: z.boolean().optional(),
  stoppedAtFailure: z.boolean().optional(),
  trustworthy: z.boolean(),
  lacksOnlySummary: z.boolean().optional(),
  doubtData: reasonSchema.optional(),
  build: z.enum(['current', 'unneeded', 'missing']).optional(),
  scratch: z.boolean().optional(),
  /** Present if it ran on the task's starting code: the test files and leftovers that the task had added beside that. */
  onStartWith: z.array(z.string()).optional(),
})
export type StoredTestRun = z.infer<typeof testRunSchema>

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
  testRun: testRunSchema.optional(),
  /** The scripts, probes and builds of a call. */
  ran: z.array(z.string()).optional(),
  /** What those of them showed that belong to a check. */
  toolRuns: z.array(toolRunSchema).optional(),
  /** On a call's first row: its builds that tests depend on, each with the content that it was made `from` if it succeeded. */
  builds: z.array(z.looseObject({ key: z.string(), from: z.string().optional() })).optional(),
})
export type Evidence = z.infer<typeof evidenceSchema>

export const isSameCall = ({ fact: a }: Evidence, { fact: b }: Evidence): boolean =>
  a.origin !== undefined && a.origin.key === b.origin?.key && a.origin.sessionId === b.origin.sessionId

/** On the same content, and with nothing in between that may have changed the machine. */
export function isOnSameCode({ workspaceState: a }: Evidence, { workspaceState: b }: Evidence): boolean {
  return (
    a.fingerprint !== undefined && a.fingerprint === b.fingerprint && a.epoch === b.epoch && a.terminal === b.terminal
  )
}
