import { LedgerError, messageOf, type ErrorCode } from '../errors.ts'
import { inEnglish, verbatim, type Reason } from './reason.ts'

/** An error whose cause may end up in a verdict, and so is data. */
export class ExplainedError extends LedgerError {
  readonly reason: Reason

  constructor(code: ErrorCode, reason: Reason) {
    super(code, inEnglish(reason))
    this.reason = reason
  }
}

export const reasonOf = (error: unknown): Reason =>
  error instanceof ExplainedError ? error.reason : verbatim(messageOf(error))
