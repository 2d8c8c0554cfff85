import { isInfrastructureFault, LedgerError, toLedgerError } from '../../domain/errors.ts'
import { ExplainedError } from '../../domain/reasons/explained-error.ts'
import { withTexts, type Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import type { Failure } from '../../service/web/cards.ts'

/** A refusal that belongs beside one field of a form. */
export class FieldError extends ExplainedError {
  readonly field: string

  constructor(field: string, why: Reason) {
    super('invalid-input', why)
    this.field = field
  }
}

/** Nobody can tell a person from an agent's shell while one runs, so the page asks again until none does. */
export class MustWait extends LedgerError {}

export function failureOf(caught: unknown): Failure {
  const error = toLedgerError(caught)
  return {
    code: error.code,
    message: redactSecrets(error.message),
    reason: error instanceof ExplainedError ? withTexts(error.reason, redactSecrets) : undefined,
    field: error instanceof FieldError ? error.field : undefined,
    waits: error instanceof MustWait || undefined,
    off: isInfrastructureFault(error) || undefined,
  }
}
