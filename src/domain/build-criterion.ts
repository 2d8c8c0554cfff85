import type { StatedCriterion } from './criterion-input.ts'
import { storedSpecification, TEST_INTEGRITY, type Criterion, type Specification } from './criterion.ts'
import { criterionIdOf } from './ids.ts'
import { redactSecrets } from './redaction.ts'
import { listed, oneLine } from './wording.ts'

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

/** The ledger's own criteria need no checking, so a session does not load the schema for those that people state. */
const withDefaults = (specification: StatedCriterion['specification']): StatedCriterion => ({
  required: true,
  severity: 'blocking',
  specification,
  freshness: { invalidateOnWorkspaceChange: true },
})

export const commandCheck = (line: string): StatedCriterion =>
  withDefaults({ kind: 'command-exit', command: line.trim(), expectExitCode: 0 })

export const testIntegrityCriterion = (): Criterion =>
  buildCriterion(withDefaults({ kind: 'custom', providerId: TEST_INTEGRITY, params: {} }), 'ledger')
