import * as z from 'zod/mini'
import { errorCodeSchema } from './errors.ts'
import { factSchema, outcomeSchema } from './fact.ts'
import { contractIdSchema, criterionIdSchema, evidenceIdSchema } from './ids.ts'
import {
  epochMs,
  flag,
  logRefSchema,
  nat,
  optionalFlag,
  optionalNat,
  optionalText,
  positive,
  text,
  texts,
} from './primitives.ts'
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
  gitHeadDigest: optionalText,
  changedPathsDigest: optionalText,
  /** The content that the row speaks of. */
  fingerprint: optionalText,
  /** Why a run is bound to no content. */
  unbound: optionalText,
  unboundData: z.optional(reasonSchema),
  /** For such a run, the content when it was recorded: its failure stands until that changes. */
  recordedOn: optionalText,
  /** A digest of how the line set `TERM` and the colour variables, if it did. */
  terminal: optionalText,
  /** Files that the check itself wrote, each with the hash that it left. */
  ownOutputs: z.optional(z.record(text, text)),
})
export type WorkspaceState = z.infer<typeof workspaceStateSchema>

const runFields = {
  outcome: outcomeSchema,
  reason: text,
  reasonData: z.optional(reasonSchema),
  passed: optionalNat,
  failed: optionalNat,
  skipped: optionalNat,
  durationMs: optionalNat,
  /** A background job is judged when it ends, and again when the agent has read its output. The later row replaces the earlier. */
  job: optionalText,
  startedBy: z.enum(['agent', 'gate', 'person']),
}

/** What one run of a check showed for one criterion. */
const checkRunSchema = z.looseObject({
  ...runFields,
  commandLabel: text,
  commandDigest: text,
  errorCode: z.optional(errorCodeSchema),
  narrowed: optionalFlag,
  /** Failing tests are all that failed it: nothing crashed, and no threshold was missed. */
  onlyTestsFailed: optionalFlag,
})
export type CheckRun = z.infer<typeof checkRunSchema>

/** A linter or type checker that belongs to a check, run on its own. */
const toolRunSchema = z.looseObject({
  tool: text,
  outcome: z.enum(['pass', 'fail']),
  stashed: optionalFlag,
})
export type ToolRun = z.infer<typeof toolRunSchema>

/** A `TestRun` less its selection and results, which are too large for a row. They are in the attachment `details`. */
const testRunSchema = z.looseObject({
  ...runFields,
  runner: text,
  language: optionalText,
  command: text,
  launcher: optionalText,
  folder: text,
  details: text,
  /** The first few. */
  failures: z.array(z.looseObject({ test: text, cause: optionalText })),
  failuresComplete: flag,
  lacksOnlyNames: optionalFlag,
  stoppedAtFailure: optionalFlag,
  trustworthy: flag,
  lacksOnlySummary: optionalFlag,
  doubtData: z.optional(reasonSchema),
  build: z.optional(z.enum(['current', 'unneeded', 'missing'])),
  scratch: optionalFlag,
  /** Present if it ran on the task's starting code: the test files and leftovers that the task had added beside that. */
  onStartWith: z.optional(texts),
})
export type StoredTestRun = z.infer<typeof testRunSchema>

export const evidenceSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: evidenceIdSchema,
  contractId: contractIdSchema,
  criterionId: z.optional(criterionIdSchema),
  source: evidenceSourceSchema,
  sourceRef: z.optional(logRefSchema),
  observedAt: epochMs,
  workspaceState: workspaceStateSchema,
  fact: factSchema,
  strength: strengthSchema,
  sensitivity: sensitivitySchema,
  digest: optionalText,
  contractRevision: positive,
  verifierVersion: text,
  checkRun: z.optional(checkRunSchema),
  testRun: z.optional(testRunSchema),
  /** The scripts, probes and builds of a call. */
  ran: z.optional(texts),
  /** What those of them showed that belong to a check. */
  toolRuns: z.optional(z.array(toolRunSchema)),
  /** On a call's first row: its builds that tests depend on, each with the content that it was made `from` if it succeeded. */
  builds: z.optional(z.array(z.looseObject({ key: text, from: optionalText }))),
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
