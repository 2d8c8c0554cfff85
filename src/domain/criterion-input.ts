import * as z from 'zod'
import { criterionKindSchema, severitySchema } from './criterion.ts'
import { INPUT_LIMITS } from './limits.ts'
import { givenText } from './given-text.ts'
import { nat, positive } from './primitives.ts'
import { redactSecrets } from './redaction.ts'

/** A web page or a Chinese keyboard supplies these, and a shell takes them for part of a word. */
const hasOddSpace = (line: string): boolean => /[\u00a0\u3000]/.test(line.replaceAll(/"[^"]*"|'[^']*'/g, ''))

const command = z
  .string()
  .trim()
  .min(1, 'the command is empty')
  .max(INPUT_LIMITS.commandCharacters)
  .refine((line) => !hasOddSpace(line), 'the command has a no-break or wide space; type a plain one, or quote it')

const leavesWorkspace = (path: string): boolean => /^(?:\/|~\/|[a-z]:\/)|(?:^|\/)\.\.(?:\/|$)/i.test(path)
const path = givenText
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
      minPassed: z._default(nat, 1),
      maxFailed: z._default(nat, 0),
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
      maxErrors: z._default(nat, 0),
      maxWarnings: z._default(nat, 0),
    }),
    z.strictObject({ kind: z.literal('manual'), prompt: givenText }),
    z.strictObject({ kind: z.literal('custom'), providerId: givenText, params: json.default({}) }),
  ],
  { error: `expected one of ${criterionKindSchema.options.join(', ')}` },
)

/** A criterion as a person or a plugin states it. Unknown keys are refused: a mistyped limit must not pass for no limit. */
export const criterionInputSchema = z.strictObject({
  description: givenText.optional(),
  /** The specification's own kind wins, as in contract files. */
  kind: z.optional(criterionKindSchema),
  required: z.boolean().default(true),
  severity: z._default(severitySchema, 'blocking'),
  specification: specificationInputSchema,
  freshness: z
    .strictObject({ maxAgeMs: z.optional(positive), invalidateOnWorkspaceChange: z.boolean().default(true) })
    .prefault({}),
})
export type CriterionInput = z.input<typeof criterionInputSchema>
export type StatedCriterion = z.output<typeof criterionInputSchema>
