import * as z from 'zod'
import type { Gate } from './config.ts'
import { criterionSchema, type Criterion } from './criterion.ts'
import { contractIdSchema, criterionIdSchema } from './ids.ts'
import { epochMs, logRefSchema, positive } from './primitives.ts'
import type { Reason } from './reasons/reason.ts'
import { reasonSchema, storedReason } from './reasons/stored.ts'

export const eligibilitySchema = z.enum(['private-only', 'exportable', 'contribution-approved'])
export const constraintSchema = z.looseObject({ id: z.string(), description: z.string() })

export const verificationPolicySchema = z.looseObject({
  autoRun: z.boolean(),
  commandTimeoutMs: positive,
  maxCommandOutputBytes: positive,
  allowedVerifierIds: z.array(z.string()),
})

export const privacyPolicySchema = z.looseObject({
  dataEligibility: eligibilitySchema,
  exportAllowed: z.boolean(),
  contentIncluded: z.boolean(),
})

/** `changes` holds the keys of exactly what the person saw, so that a further change is not covered. */
const waiverSchema = z.looseObject({
  criterionId: criterionIdSchema,
  changes: z.array(z.string()),
  summary: z.string(),
  summaryData: reasonSchema.optional(),
  reason: z.string(),
  at: epochMs,
})
export type Waiver = z.infer<typeof waiverSchema>

const baselineSchema = z.looseObject({
  head: z.string().optional(),
  /** Absent where the workspace could not be read; `problem` says why. */
  fingerprint: z.string().optional(),
  problem: z.string().optional(),
  problemData: reasonSchema.optional(),
  /** The task starts from the commit `head`, and all its work was done before it opened. */
  fromCommit: z.boolean().optional(),
  /** The content whose tests `test-integrity` compares against, where that is not `fingerprint`. */
  testsFrom: z.string().optional(),
  /** A digest of the project file's content; absent without one. */
  projectFile: z.string().optional(),
  /** Weakenings from earlier tasks of the workspace that nobody has settled. */
  carried: z.array(z.looseObject({ contractId: contractIdSchema, key: z.string(), path: z.string() })).optional(),
})
export type Baseline = z.infer<typeof baselineSchema>

export const contractSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: contractIdSchema,
  revision: positive,
  sessionId: z.string(),
  goal: z.discriminatedUnion('kind', [
    z.looseObject({ kind: z.literal('reference'), ref: logRefSchema }),
    z.looseObject({ kind: z.literal('explicit'), text: z.string() }),
  ]),
  externalKey: z.string().optional(),
  scope: z.looseObject({
    workspaceRoot: z.string(),
    pathPrefixes: z.array(z.string()),
    allowActiveVerification: z.boolean(),
    ignore: z.array(z.string()).optional(),
    project: z.string().optional(),
  }),
  constraints: z.array(constraintSchema),
  criteria: z.array(criterionSchema),
  verificationPolicy: verificationPolicySchema,
  privacyPolicy: privacyPolicySchema,
  createdAt: epochMs,
  updatedAt: epochMs,
  /** Absent on the contracts of other writers, which the ledger never treats as open. */
  baseline: baselineSchema.optional(),
  closedAt: epochMs.optional(),
  /** Opened outside a conversation: the workspace's next session takes it over. */
  awaitingSession: z.boolean().optional(),
  /** Read from a contract file, which never permits running a command. */
  imported: z.boolean().optional(),
  /** Built afterwards from a session log, so never judged against the workspace. */
  backfilled: z.boolean().optional(),
  /** The host that opened it. */
  dshVersion: z.string().optional(),
  /** Why the project file gave no criteria. */
  criteriaProblem: z.string().optional(),
  criteriaProblemData: reasonSchema.optional(),
  waivers: z.array(waiverSchema).optional(),
  /** When a person made old failures known. Those hold for the project, so this is only the record of it. */
  oldFailureWaivers: z.array(waiverSchema.omit({ criterionId: true, changes: true })).optional(),
  /** The other checkouts in which the agent ran something, from the workspace, the latest last. */
  checkouts: z.array(z.string()).optional(),
  /** Criteria that a person took off the task. */
  removedCriteria: z.array(z.looseObject({ description: z.string(), at: epochMs })).optional(),
  findings: z
    .looseObject({
      recalled: z.array(z.string()),
      recorded: z.array(z.string()),
      /** When each came up in a turn, by its id. */
      recalledAt: z.record(z.string(), epochMs).optional(),
      recordedAt: z.record(z.string(), epochMs).optional(),
    })
    .optional(),
})
export type Contract = z.infer<typeof contractSchema>

export const isOpen = (contract: Contract): boolean =>
  contract.baseline !== undefined && contract.closedAt === undefined

/** What a task takes over from a gate that was not there when it opened. An imported one still needs a person's consent. */
export function gatePolicy(gate: Gate, { imported, scope, verificationPolicy }: Contract): Partial<Contract> {
  if (imported || gate === 'observe') return {}
  return {
    scope: { ...scope, allowActiveVerification: true },
    verificationPolicy: { ...verificationPolicy, autoRun: true },
  }
}

/** Whether the ledger may run this criterion. An empty list allows all; otherwise it must name its kind or its verifier. */
export function isAllowed({ verificationPolicy }: Contract, { specification }: Criterion): boolean {
  const allowed = verificationPolicy.allowedVerifierIds
  const names = specification.kind === 'custom' ? [specification.kind, specification.providerId] : [specification.kind]
  return allowed.length === 0 || names.some((name) => allowed.includes(name))
}

export const problemOfBaseline = ({ baseline }: Pick<Contract, 'baseline'>): Reason | undefined =>
  baseline?.problem ? storedReason(baseline.problemData, baseline.problem) : undefined

export const problemOfCriteria = (
  contract: Pick<Contract, 'criteriaProblem' | 'criteriaProblemData'>,
): Reason | undefined =>
  contract.criteriaProblem ? storedReason(contract.criteriaProblemData, contract.criteriaProblem) : undefined
