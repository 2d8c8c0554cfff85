import * as z from 'zod/mini'
import english from 'zod/v4/locales/en.js'

// The full zod does this by itself. The setting is shared with the host's copy, so one that is there stays.
if (!z.config().localeError) z.config(english())

export const errorCodeSchema = z.enum([
  'criterion-failed',
  'evidence-missing',
  'evidence-stale',
  'evidence-conflict',
  'verification-command-failed',
  'verification-timeout',
  'verification-output-limit',
  'policy-denied',
  'permission-denied',
  'tool-error',
  'model-error',
  'max-tokens',
  'turn-aborted',
  'task-blocked',
  'storage-error',
  'schema-version-unsupported',
  'dsh-version-unsupported',
  'plugin-disposed',
  'unknown',
  'contract-not-found',
  'contract-revision-conflict',
  'criterion-not-found',
  'invalid-input',
  'export-approval-invalid',
])
export type ErrorCode = z.infer<typeof errorCodeSchema>

export class LedgerError extends Error {
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export const invalidInput = (message: string): LedgerError => new LedgerError('invalid-input', message)

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function toLedgerError(error: unknown): LedgerError {
  return error instanceof LedgerError ? error : new LedgerError('unknown', messageOf(error), { cause: error })
}

/** Trouble of the ledger itself, as opposed to a request that it declines. */
export function isInfrastructureFault(error: LedgerError): boolean {
  return ['storage-error', 'schema-version-unsupported', 'dsh-version-unsupported', 'plugin-disposed'].includes(
    error.code,
  )
}

export function describeIssues(error: z.core.$ZodError): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ')
}

/** Parses what a person, a model or another plugin handed in. */
export function parseInput<Schema extends z.core.$ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
): z.output<Schema> {
  const parsed = z.safeParse(schema, value)
  if (!parsed.success) throw new LedgerError('invalid-input', `${what}: ${describeIssues(parsed.error)}`)
  return parsed.data
}
