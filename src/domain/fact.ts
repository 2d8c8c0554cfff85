import * as z from 'zod/mini'
import { dispositionStatusSchema } from './disposition.ts'
import { flag, logRefSchema, nat, optionalFlag, optionalNat, optionalText, text, texts } from './primitives.ts'
import { reasonSchema } from './reasons/stored.ts'

export const outcomeSchema = z.enum(['pass', 'fail', 'unknown'])
export type Outcome = z.infer<typeof outcomeSchema>

/** What a fact came from: a message, a sub-call or a run of ours. Call ids repeat, so they cannot serve. */
const originSchema = z.looseObject({
  sessionId: text,
  key: text,
  /** Which of a call's test runs it is. */
  run: optionalNat,
})
export type Origin = z.infer<typeof originSchema>
const origin = z.optional(originSchema)

export const effortFields = { files: nat, lines: text }
export const decisionFields = {
  source: text,
  decisionId: text,
  strategy: z.enum(['reuse', 'adapt', 'dependency', 'rewrite']),
  candidateRef: optionalText,
  predictedMatch: z.optional(z.number().check(z.gte(0), z.lte(1))),
  predictedEffort: z.optional(z.looseObject(effortFields)),
  policyDigest: optionalText,
}

export const factSchema = z.discriminatedUnion('kind', [
  z.looseObject({
    kind: z.literal('command'),
    argvDigest: text,
    commandLabel: text,
    exitCode: z.int(),
    cwd: optionalText,
    durationMs: optionalNat,
    outputBytes: optionalNat,
    outputTruncated: optionalFlag,
    errorCode: optionalText,
    origin,
  }),
  z.looseObject({
    kind: z.literal('test-report'),
    framework: text,
    passed: nat,
    failed: nat,
    skipped: optionalNat,
    sourceLabel: text,
    origin,
  }),
  z.looseObject({
    kind: z.literal('file-state'),
    path: text,
    exists: flag,
    sizeBytes: optionalNat,
    // dsh-outcome-loop stores it with a fraction.
    mtimeMs: z.optional(z.number().check(z.nonnegative())),
    digest: optionalText,
    origin,
  }),
  z.looseObject({
    kind: z.literal('git-scope'),
    headDigest: optionalText,
    changedPaths: texts,
    violations: texts,
    origin,
  }),
  z.looseObject({ kind: z.literal('diagnostic-count'), toolLabel: text, errors: nat, warnings: nat, origin }),
  z.looseObject({
    kind: z.literal('user-confirmation'),
    disposition: dispositionStatusSchema,
    noteRef: z.optional(logRefSchema),
    origin,
  }),
  z.looseObject({
    kind: z.literal('verifier'),
    providerId: text,
    verdict: outcomeSchema,
    detail: text,
    detailData: z.optional(reasonSchema),
    origin,
  }),
  z.looseObject({ kind: z.literal('turn'), turn: nat, reasonKind: text, durationMs: optionalNat, origin }),
  z.looseObject({
    kind: z.literal('usage'),
    provider: optionalText,
    model: optionalText,
    /** Without cached tokens, as v1 has it; `totalTokens` includes them. */
    inputTokens: optionalNat,
    outputTokens: optionalNat,
    totalTokens: optionalNat,
    usageKind: z.enum(['exact', 'estimate', 'unknown']),
    origin,
  }),
  z.looseObject({
    kind: z.literal('feedback'),
    textDigest: text,
    seq: nat,
    messageId: optionalText,
    rating: z.optional(z.enum(['positive', 'negative'])),
    origin,
  }),
  z.looseObject({
    kind: z.literal('tool-outcome'),
    toolName: text,
    callId: text,
    isError: flag,
    errorCode: optionalText,
    durationMs: optionalNat,
    outputBytes: optionalNat,
    origin,
  }),
  z.looseObject({ kind: z.literal('decision'), ...decisionFields, origin }),
])
export type Fact = z.infer<typeof factSchema>
export type FactOf<Kind extends Fact['kind']> = Extract<Fact, { kind: Kind }>
