import * as z from 'zod/mini'
import { criterionIdSchema, sha256 } from './ids.ts'
import { flag, nat, optionalText, positive, text, texts } from './primitives.ts'
import { redactSecretsIn } from './redaction.ts'

/** Present where redaction changed `command`: the SHA-256 of the command as it was given. */
const commandDigest = optionalText

const specificationSchema = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.literal('command-exit'), command: text, expectExitCode: z.int(), commandDigest }),
  z.looseObject({
    kind: z.literal('test-report'),
    framework: z.enum(['tap', 'junit', 'any']),
    // dsh-outcome-loop stores null for a limit that it could not parse.
    minPassed: z.nullable(nat),
    maxFailed: z.nullable(nat),
    command: optionalText,
    reportPath: optionalText,
    commandDigest,
  }),
  z.looseObject({ kind: z.literal('file-exists'), path: text }),
  z.looseObject({ kind: z.literal('file-absent'), path: text }),
  z.looseObject({
    kind: z.literal('file-digest'),
    path: text,
    algorithm: z.literal('sha256'),
    digest: text,
  }),
  z.looseObject({ kind: z.literal('json-schema'), path: text, schema: z.unknown() }),
  z.looseObject({
    kind: z.literal('git-scope'),
    allowedPrefixes: texts,
    forbiddenPrefixes: texts,
  }),
  z.looseObject({
    kind: z.literal('diagnostic-count'),
    command: text,
    maxErrors: nat,
    maxWarnings: nat,
    commandDigest,
  }),
  z.looseObject({ kind: z.literal('manual'), prompt: text }),
  z.looseObject({ kind: z.literal('custom'), providerId: text, params: z.optional(z.unknown()) }),
])
export type Specification = z.infer<typeof specificationSchema>

/** Without its secrets. A command that held one keeps its digest, by which it is found again. */
export function storedSpecification(specification: Specification): Specification {
  const safe = redactSecretsIn(specification)
  // A schema describes values, and would no longer match them once redacted.
  if (specification.kind === 'json-schema') return { ...safe, schema: specification.schema }
  const { command: given } = specification
  if (typeof given !== 'string' || safe.command === given) return safe
  return { ...safe, commandDigest: specification.commandDigest ?? sha256(given) } as Specification
}

export const criterionKindSchema = z.enum([
  'command-exit',
  'test-report',
  'file-exists',
  'file-absent',
  'file-digest',
  'json-schema',
  'git-scope',
  'diagnostic-count',
  'manual',
  'custom',
])
export const severitySchema = z.enum(['blocking', 'warning'])

export const criterionSchema = z.looseObject({
  id: criterionIdSchema,
  description: text,
  kind: criterionKindSchema,
  required: flag,
  severity: severitySchema,
  specification: specificationSchema,
  freshness: z.looseObject({ maxAgeMs: z.optional(positive), invalidateOnWorkspaceChange: flag }),
  /** `agent` is a check that was detected only after the agent had set the project up. */
  addedBy: z.optional(z.enum(['person', 'project-file', 'detection', 'agent', 'ledger'])),
  /**
   * What a detected check tests: the files of these languages below this folder, which is empty for the root. Without
   * `languages`, as for a Make target that could run anything, it is taken to test them all.
   */
  covers: z.optional(z.looseObject({ languages: z.optional(texts), folder: text })),
})
export type Criterion = z.infer<typeof criterionSchema>

export const TEST_INTEGRITY = 'test-integrity'

export const isTestIntegrity = ({ specification }: Criterion): boolean =>
  specification.kind === 'custom' && specification.providerId === TEST_INTEGRITY

export const decidesVerdict = (criterion: Criterion): boolean => criterion.required && criterion.severity === 'blocking'

export type CommandSpecification = Extract<Specification, { kind: 'command-exit' | 'test-report' | 'diagnostic-count' }>
export type CommandCriterion = Criterion & { specification: CommandSpecification }

/** Whether only a run of a command can decide it. */
export const needsRun = (criterion: Criterion): criterion is CommandCriterion =>
  ['command-exit', 'test-report', 'diagnostic-count'].includes(criterion.specification.kind)

/** Only our guess at how the project is tested, where a declared check is what a person or the project file demands. */
export const isDetected = (criterion: Criterion): boolean =>
  (criterion.addedBy === 'detection' || (criterion.addedBy === 'agent' && criterion.covers !== undefined)) &&
  needsRun(criterion)
