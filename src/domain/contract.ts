import * as z from 'zod/mini'
import type { Gate } from './config.ts'
import { criterionSchema, type Criterion } from './criterion.ts'
import { contractIdSchema, criterionIdSchema } from './ids.ts'
import { epochMs, flag, logRefSchema, optionalFlag, optionalText, positive, text, texts } from './primitives.ts'
import type { Reason } from './reasons/reason.ts'
import { reasonSchema, storedReason } from './reasons/stored.ts'

export const eligibilitySchema = z.enum(['private-only', 'exportable', 'contribution-approved'])
export const constraintSchema = z.looseObject({ id: text, description: text })

export const verificationPolicySchema = z.looseObject({
  autoRun: flag,
  commandTimeoutMs: positive,
  maxCommandOutputBytes: positive,
  allowedVerifierIds: texts,
})

export const privacyPolicySchema = z.looseObject({
  dataEligibility: eligibilitySchema,
  exportAllowed: flag,
  contentIncluded: flag,
})

/** `changes` holds the keys of exactly what the person saw, so that a further change is not covered. */
const waiverSchema = z.looseObject({
  criterionId: criterionIdSchema,
  changes: texts,
  summary: text,
  summaryData: z.optional(reasonSchema),
  reason: text,
  at: epochMs,
})
export type Waiver = z.infer<typeof waiverSchema>

const baselineSchema = z.looseObject({
  head: optionalText,
  /** Absent where the workspace could not be read; `problem` says why. */
  fingerprint: optionalText,
  problem: optionalText,
  problemData: z.optional(reasonSchema),
  /** The task starts from the commit `head`, and all its work was done before it opened. */
  fromCommit: optionalFlag,
  /** The content whose tests `test-integrity` compares against, where that is not `fingerprint`. */
  testsFrom: optionalText,
  /** A digest of the project file's content; absent without one. */
  projectFile: optionalText,
  /** Weakenings from earlier tasks of the workspace that nobody has settled. */
  carried: z.optional(z.array(z.looseObject({ contractId: contractIdSchema, key: text, path: text }))),
})
export type Baseline = z.infer<typeof baselineSchema>

export const contractSchema = z.looseObject({
  schemaVersion: z.literal(1),
  id: contractIdSchema,
  revision: positive,
  sessionId: text,
  goal: z.discriminatedUnion('kind', [
    z.looseObject({ kind: z.literal('reference'), ref: logRefSchema }),
    z.looseObject({ kind: z.literal('explicit'), text }),
  ]),
  externalKey: optionalText,
  scope: z.looseObject({
    workspaceRoot: text,
    pathPrefixes: texts,
    allowActiveVerification: flag,
    ignore: z.optional(texts),
    project: optionalText,
  }),
  constraints: z.array(constraintSchema),
  criteria: z.array(criterionSchema),
  verificationPolicy: verificationPolicySchema,
  privacyPolicy: privacyPolicySchema,
  createdAt: epochMs,
  updatedAt: epochMs,
  /** Absent on the contracts of other writers, which the ledger never treats as open. */
  baseline: z.optional(baselineSchema),
  closedAt: z.optional(epochMs),
  /** Opened outside a conversation: the workspace's next session takes it over. */
  awaitingSession: optionalFlag,
  /** Read from a contract file, which never permits running a command. */
  imported: optionalFlag,
  /** Built afterwards from a session log, so never judged against the workspace. */
  backfilled: optionalFlag,
  /** The host that opened it. */
  dshVersion: optionalText,
  /** Why the project file gave no criteria. */
  criteriaProblem: optionalText,
  criteriaProblemData: z.optional(reasonSchema),
  waivers: z.optional(z.array(waiverSchema)),
  /** When a person made old failures known. Those hold for the project, so this is only the record of it. */
  oldFailureWaivers: z.optional(z.array(z.omit(waiverSchema, { criterionId: true, changes: true }))),
  /** The other checkouts in which the agent ran something, from the workspace, the latest last. */
  checkouts: z.optional(texts),
  /** Criteria that a person took off the task. */
  removedCriteria: z.optional(z.array(z.looseObject({ description: text, at: epochMs }))),
  findings: z.optional(
    z.looseObject({
      recalled: texts,
      recorded: texts,
      /** When each came up in a turn, by its id. */
      recalledAt: z.optional(z.record(text, epochMs)),
      recordedAt: z.optional(z.record(text, epochMs)),
    }),
  ),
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
