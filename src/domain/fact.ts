import * as z from 'zod'
import { dispositionStatusSchema } from './disposition.ts'
import { logRefSchema, nat } from './primitives.ts'
import { reasonSchema } from './reasons/stored.ts'

export const outcomeSchema = z.enum(['pass', 'fail', 'unknown'])
export type Outcome = z.infer<typeof outcomeSchema>

/** What a fact came from: a message, a sub-call or a run of ours. Call ids repeat, so they cannot serve. */
const originSchema = z.looseObject({
  sessionId: z.string(),
  key: z.string(),
  /** Which of a call's test runs it is. */
  run: nat.optional(),
})
export type Origin = z.infer<typeof originSchema>
const origin = originSchema.optional()

export const decisionFields = {
  source: z.string(),
  decisionId: z.string(),
  strategy: z.enum(['reuse', 'adapt', 'dependency', 'rewrite']),
  candidateRef: z.string().optional(),
  predictedMatch: z.number().min(0).max(1).optional(),
  predictedEffort: z.looseObject({ files: nat, lines: z.string() }).optional(),
  policyDigest: z.string().optional(),
}

export const factSchema = z.discriminatedUnion('kind', [
  z.looseObject({
    kind: z.literal('command'),
    argvDigest: z.string(),
    commandLabel: z.string(),
    exitCode: z.int(),
    cwd: z.string().optional(),
    durationMs: nat.optional(),
    outputBytes: nat.optional(),
    outputTruncated: z.boolean().optional(),
    errorCode: z.string().optional(),
    origin,
  }),
  z.looseObject({
    kind: z.literal('test-report'),
    framework: z.string(),
    passed: nat,
    failed: nat,
    skipped: nat.optional(),
    sourceLabel: z.string(),
    origin,
  }),
  z.looseObject({
    kind: z.literal('file-state'),
    path: z.string(),
    exists: z.boolean(),
    sizeBytes: nat.optional(),
    // dsh-outcome-loop stores it with a fraction.
    mtimeMs: z.number().nonnegative().optional(),
    digest: z.string().optional(),
    origin,
  }),
  z.looseObject({
    kind: z.literal('git-scope'),
    headDigest: z.string().optional(),
    changedPaths: z.array(z.string()),
    violations: z.array(z.string()),
    origin,
  }),
  z.looseObject({ kind: z.literal('diagnostic-count'), toolLabel: z.string(), errors: nat, warnings: nat, origin }),
  z.looseObject({
    kind: z.literal('user-confirmation'),
    disposition: dispositionStatusSchema,
    noteRef: logRefSchema.optional(),
    origin,
  }),
  z.looseObject({
    kind: z.literal('verifier'),
    providerId: z.string(),
    verdict: outcomeSchema,
    detail: z.string(),
    detailData: reasonSchema.optional(),
    origin,
  }),
  z.looseObject({ kind: z.literal('turn'), turn: nat, reasonKind: z.string(), durationMs: nat.optional(), origin }),
  z.looseObject({
    kind: z.literal('usage'),
    provider: z.string().optional(),
    model: z.string().optional(),
    /** Without cached tokens, as v1 has it; `totalTokens` includes them. */
    inputTokens: nat.optional(),
    outputTokens: nat.optional(),
    totalTokens: nat.optional(),
    usageKind: z.enum(['exact', 'estimate', 'unknown']),
    origin,
  }),
  z.looseObject({
    kind: z.literal('feedback'),
    textDigest: z.string(),
    seq: nat,
    messageId: z.string().optional(),
    rating: z.enum(['positive', 'negative']).optional(),
    origin,
  }),
  z.looseObject({
    kind: z.literal('tool-outcome'),
    toolName: z.string(),
    callId: z.string(),
    isError: z.boolean(),
    errorCode: z.string().optional(),
    durationMs: nat.optional(),
    outputBytes: nat.optional(),
    origin,
  }),
  z.looseObject({ kind: z.literal('decision'), ...decisionFields, origin }),
])
export type Fact = z.infer<typeof factSchema>
export type FactOf<Kind extends Fact['kind']> = Extract<Fact, { kind: Kind }>
