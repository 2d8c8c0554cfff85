import type { ErrorCode } from '../errors.ts'
import { ExplainedError } from '../reasons/explained-error.ts'
import { sentenceOf, type Reason } from '../reasons/reason.ts'

/** Declines a request, for a reason that a page can put into its reader's language. */
export const refusal = (why: Reason, code: ErrorCode = 'invalid-input'): ExplainedError =>
  new ExplainedError(code, sentenceOf(why))
