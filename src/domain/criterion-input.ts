import * as z from 'zod'
import {
  criterionKindSchema,
  severitySchema,
  storedSpecification,
  TEST_INTEGRITY,
  type Criterion,
  type Specification,
} from './criterion.ts'
import { criterionIdOf } from './ids.ts'
import { INPUT_LIMITS } from './limits.ts'
import { SELDOM_PARSED, nat, positive } from './primitives.ts'
import { redactSecrets } from './redaction.ts'
import { listed, oneLine } from './wording.ts'

/** A web page or a Chinese keyboard supplies these, and a shell takes them for part of a word. */
const hasOddSpace = (line: string): boolean => /[\u00a0\u3000]/.test(line.replaceAll(/"[^"]*"|'[^']*'/g, ''))

const command = z
  .string()
  .trim()
  .min(1, 'the command is empty')
  .max(INPUT_LIMITS.commandCharacters)
  .refine((line) => !hasOddSpace(line), 'the command has a no-break or wide space; type a plain one, or quote it')
export const textSchema = z.string().trim().min(1, 'it is empty').max(INPUT_LIMITS.textCharacters)

const leavesWorkspace = (path: string): boolean => /^(?:\/|~\/|[a-z]:\/)|(?:^|\/)\.\.(?:\/|$)/i.test(path)
const path = textSchema
  .overwrite((typed) => typed.replaceAll('\\', '/').replace(/^(?:\.\/)+(?=.)/, ''))
  .refine((typed) => !leavesWorkspace(typed), 'the path must be relative, and stay inside the workspace')
  // Redacted, it would name another file, which is always absent.
  .refine((typed) => redactSecrets(typed) === typed, 'the path looks like a secret, which the ledger does not store')

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth < INPUT_LIMITS.jsonDepth && Object.values(value).every((member) => isShallow(member, depth + 1))
}
const json = z
  .unknown()
  .refine(isShallow, { error: `it is nested more than ${INPUT_LIMITS.jsonDepth} deep`, abort: true })
  .pipe(z.json())

const specificationInputSchema = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({ kind: z.literal('command-exit'), command, expectExitCode: z.int().min(0).max(255).default(0) }),
    z.strictObject({
      kind: z.literal('test-report'),
      framework: z.enum(['tap', 'junit', 'any']).default('any'),
      minPassed: nat.default(1),
      maxFailed: nat.default(0),
      command: command.optional(),
      reportPath: path.optional(),
    }),
    z.strictObject({ kind: z.literal('file-exists'), path }),
    z.strictObject({ kind: z.literal('file-absent'), path }),
    z.strictObject({
      kind: z.literal('file-digest'),
      path,
      algorithm: z.literal('sha256').default('sha256'),
      digest: z
        .string()
        .toLowerCase()
        .regex(/^[0-9a-f]{64}$/, 'expected the 64 hex digits of a SHA-256'),
    }),
    z.strictObject({
      kind: z.literal('json-schema'),
      path,
      schema: json.refine((value) => typeof value !== 'string' && typeof value !== 'number', 'expected a JSON Schema'),
    }),
    z.strictObject({
      kind: z.literal('git-scope'),
      allowedPrefixes: z.array(path).default([]),
      forbiddenPrefixes: z.array(path).default([]),
    }),
    z.strictObject({
      kind: z.literal('diagnostic-count'),
      command,
      maxErrors: nat.default(0),
      maxWarnings: nat.default(0),
    }),
    z.strictObject({ kind: z.literal('manual'), prompt: textSchema }),
    z.strictObject({ kind: z.literal('custom'), providerId: textSchema, params: json.default({}) }),
  ],
  { error: `expected one of ${criterionKindSchema.options.join(', ')}` },
)

/** A criterion as a person or a plugin states it. Unknown keys are refused: a mistyped limit must not pass for no limit. */
export const criterionInputSchema = z.strictObject({
  description: textSchema.optional(),
  /** The specification's own kind wins, as in contract files. */
  kind: criterionKindSchema.optional(),
  required: z.boolean().default(true),
  severity: severitySchema.default('blocking'),
  specification: specificationInputSchema,
  freshness: z
    .strictObject({ maxAgeMs: positive.optional(), invalidateOnWorkspaceChange: z.boolean().default(true) })
    .prefault({}),
})
export type CriterionInput = z.input<typeof criterionInputSchema>
export type StatedCriterion = z.output<typeof criterionInputSchema>

export function describeSpecification(specification: Specification): string {
  switch (specification.kind) {
    case 'command-exit':
      return specification.expectExitCode === 0
        ? specification.command
        : `${specification.command} exits with ${specification.expectExitCode}`
    case 'test-report':
      return `${specification.command ?? 'the tests'}: at least ${specification.minPassed} pass, at most ${specification.maxFailed} fail`
    case 'diagnostic-count':
      return `${specification.command}: at most ${specification.maxErrors} errors and ${specification.maxWarnings} warnings`
    case 'file-exists':
      return `${specification.path} exists`
    case 'file-absent':
      return `${specification.path} is absent`
    case 'file-digest':
      return `${specification.path} has the expected content`
    case 'json-schema':
      return `${specification.path} matches its schema`
    case 'manual':
      return specification.prompt
    case 'custom':
      return specification.providerId
    case 'git-scope': {
      const { allowedPrefixes: allowed, forbiddenPrefixes: forbidden } = specification
      return [
        'changes stay',
        allowed.length > 0 ? `in ${listed(allowed)}` : 'in the workspace',
        forbidden.length > 0 ? `and out of ${listed(forbidden)}` : '',
      ].join(' ')
    }
  }
}

/** The id comes from what the criterion demands, so it survives a new description, position or revision. */
export function buildCriterion(
  { description, required, severity, specification, freshness }: StatedCriterion,
  addedBy: Criterion['addedBy'],
): Criterion {
  const stored = storedSpecification(specification)
  return {
    id: criterionIdOf({ specification, required, severity, freshness }),
    description: oneLine(description ? redactSecrets(description) : describeSpecification(stored)),
    kind: specification.kind,
    required,
    severity,
    specification: stored,
    freshness,
    addedBy,
  }
}

export const commandCheck = (line: string): StatedCriterion =>
  criterionInputSchema.parse({ specification: { kind: 'command-exit', command: line } }, SELDOM_PARSED)

export const testIntegrityCriterion = (): Criterion =>
  buildCriterion(
    criterionInputSchema.parse({ specification: { kind: 'custom', providerId: TEST_INTEGRITY } }, SELDOM_PARSED),
    'ledger',
  )
