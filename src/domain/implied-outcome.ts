import type { Specification } from './criterion.ts'
import type { Fact, Outcome } from './fact.ts'
import { listed, plural } from './wording.ts'

export interface Reading {
  outcome: Outcome
  reason: string
}

const verdict = (holds: boolean, reason: string): Reading => ({ outcome: holds ? 'pass' : 'fail', reason })

/** What a fact says about a criterion by the rules of v1; undefined if it says nothing. */
export function impliedOutcome(specification: Specification, fact: Fact): Reading | undefined {
  switch (fact.kind) {
    case 'verifier':
      return { outcome: fact.verdict, reason: fact.detail }

    case 'command':
      if (specification.kind !== 'command-exit' && specification.kind !== 'custom') return undefined
      if (fact.exitCode < 0 || fact.errorCode) return { outcome: 'unknown', reason: 'it did not run to its end' }
      return verdict(
        fact.exitCode === (specification.kind === 'custom' ? 0 : specification.expectExitCode),
        `it exited with ${fact.exitCode}`,
      )

    case 'test-report': {
      if (specification.kind !== 'test-report' && specification.kind !== 'custom') return undefined
      const { minPassed, maxFailed } = specification.kind === 'custom' ? { minPassed: 1, maxFailed: 0 } : specification
      const reason = `${plural(fact.passed, 'test')} passed and ${fact.failed} failed`
      if (fact.failed > (maxFailed ?? 0)) return { outcome: 'fail', reason }
      return fact.passed >= (minPassed ?? 1)
        ? { outcome: 'pass', reason }
        : { outcome: 'unknown', reason: `${reason}, but at least ${minPassed ?? 1} must pass` }
    }

    case 'diagnostic-count': {
      if (specification.kind !== 'diagnostic-count' && specification.kind !== 'custom') return undefined
      const { maxErrors, maxWarnings } =
        specification.kind === 'custom' ? { maxErrors: 0, maxWarnings: 0 } : specification
      return verdict(
        fact.errors <= maxErrors && fact.warnings <= maxWarnings,
        `${plural(fact.errors, 'error')} and ${plural(fact.warnings, 'warning')}`,
      )
    }

    case 'file-state': {
      const presence = `${fact.path} ${fact.exists ? 'exists' : 'does not exist'}`
      if (specification.kind === 'file-exists' || specification.kind === 'file-absent')
        return verdict(fact.exists === (specification.kind === 'file-exists'), presence)
      if (specification.kind !== 'file-digest') return undefined
      if (!fact.exists) return verdict(false, presence)
      if (fact.digest === undefined) return { outcome: 'unknown', reason: `${fact.path} has no digest` }
      const same = fact.digest.toLowerCase() === specification.digest.toLowerCase()
      return verdict(same, `${fact.path} ${same ? 'has the expected content' : 'has other content than expected'}`)
    }

    case 'git-scope':
      if (specification.kind !== 'git-scope' && specification.kind !== 'custom') return undefined
      return fact.violations.length > 0
        ? verdict(false, `${listed(fact.violations)} changed, outside the allowed scope`)
        : verdict(true, 'every change is in scope')

    case 'user-confirmation':
      if (specification.kind !== 'manual') return undefined
      return fact.disposition === 'none' || fact.disposition === 'abandoned'
        ? { outcome: 'unknown', reason: 'nobody has decided' }
        : verdict(
            fact.disposition === 'accepted',
            `a person ${fact.disposition === 'revised' ? 'asked for changes to' : fact.disposition} the work`,
          )

    default:
      return undefined
  }
}
