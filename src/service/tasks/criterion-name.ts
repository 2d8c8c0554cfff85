import { describeSpecification } from '../../domain/build-criterion.ts'
import { isTestIntegrity, TEST_INTEGRITY, type Criterion, type Specification } from '../../domain/criterion.ts'
import { reason, verbatim, type Reason } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'

function demandOf(specification: Specification): Reason | undefined {
  switch (specification.kind) {
    case 'command-exit': {
      const { command, expectExitCode: code } = specification
      return code === 0 ? undefined : reason('demand-exit-code', { command, code })
    }
    case 'test-report': {
      const { command, minPassed: least, maxFailed: most } = specification
      return reason('demand-test-counts', { command, least: least ?? 0, most: most ?? undefined })
    }
    case 'diagnostic-count': {
      const { command, maxErrors: errors, maxWarnings: warnings } = specification
      return reason('demand-diagnostics', { command, errors, warnings })
    }
    case 'file-exists':
    case 'file-absent':
      return reason('demand-file', { path: specification.path, exists: specification.kind === 'file-exists' })
    case 'file-digest':
      return reason('demand-digest', { path: specification.path })
    case 'json-schema':
      return reason('demand-schema', { path: specification.path })
    case 'git-scope':
      return reason('demand-scope', {
        allowed: specification.allowedPrefixes,
        forbidden: specification.forbiddenPrefixes,
      })
    default:
      return undefined
  }
}

/** A description that someone wrote stays as it is. One that the ledger made is said in the reader's language. */
export function criterionName(criterion: Criterion): Reason {
  const { description, specification } = criterion
  if (isTestIntegrity(criterion)) return reason('demand-tests-intact')
  const isOurs = description === oneLine(describeSpecification(specification))
  return (isOurs ? demandOf(specification) : undefined) ?? verbatim(description)
}

/** Of a criterion that was removed, only the description is kept. */
export const removedCriterionName = (description: string): Reason =>
  description === TEST_INTEGRITY ? reason('demand-tests-intact') : verbatim(description)
