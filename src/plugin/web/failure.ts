import { isInfrastructureFault, toLedgerError } from '../../domain/errors.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import type { Failure } from '../../service/web/protocol.ts'

export function failureOf(caught: unknown): Failure {
  const error = toLedgerError(caught)
  return { code: error.code, message: redactSecrets(error.message), off: isInfrastructureFault(error) || undefined }
}
