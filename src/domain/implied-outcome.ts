import type { Specification } from './criterion.ts'
import type { Fact, FactOf, Outcome } from './fact.ts'
import { reason, type Reason } from './reasons/reason.ts'
import { storedReason } from './reasons/stored.ts'

export interface Reading {
  outcome: Outcome
  reason: Reason
}

const verdict = (holds: boolean, why: Reason): Reading => ({ outcome: holds ? 'pass' : 'fail', reason: why })
const unknown = (why: Reason): Reading => ({ outcome: 'unknown', reason: why })

function ofCommand(specification: Specification, { exitCode, errorCode }: FactOf<'command'>): Reading | undefined {
  if (specification.kind !== 'command-exit' && specification.kind !== 'custom') return undefined
  if (exitCode < 0 || errorCode) return unknown(reason('fact-unfinished'))
  const expected = specification.kind === 'custom' ? 0 : specification.expectExitCode
  return verdict(exitCode === expected, reason('fact-exit-code', { code: exitCode }))
}

function ofTestReport(specification: Specification, { passed, failed }: FactOf<'test-report'>): Reading | undefined {
  if (specification.kind !== 'test-report' && specification.kind !== 'custom') return undefined
  const { minPassed, maxFailed } = specification.kind === 'custom' ? { minPassed: 1, maxFailed: 0 } : specification
  const least = minPassed ?? 1
  if (failed > (maxFailed ?? 0)) return verdict(false, reason('fact-tests', { passed, failed }))
  if (passed < least) return unknown(reason('fact-tests', { passed, failed, least }))
  return verdict(true, reason('fact-tests', { passed, failed }))
}

function ofDiagnostics(
  specification: Specification,
  { errors, warnings }: FactOf<'diagnostic-count'>,
): Reading | undefined {
  if (specification.kind !== 'diagnostic-count' && specification.kind !== 'custom') return undefined
  const { maxErrors, maxWarnings } = specification.kind === 'custom' ? { maxErrors: 0, maxWarnings: 0 } : specification
  return verdict(errors <= maxErrors && warnings <= maxWarnings, reason('fact-diagnostics', { errors, warnings }))
}

function ofFile(specification: Specification, { path, exists, digest }: FactOf<'file-state'>): Reading | undefined {
  const presence = reason('fact-file', { path, exists })
  if (specification.kind === 'file-exists') return verdict(exists, presence)
  if (specification.kind === 'file-absent') return verdict(!exists, presence)
  if (specification.kind !== 'file-digest') return undefined
  if (!exists) return verdict(false, presence)
  if (digest === undefined) return unknown(reason('fact-no-digest', { path }))
  const same = digest.toLowerCase() === specification.digest.toLowerCase()
  return verdict(same, reason('fact-digest', { path, same }))
}

function ofScope({ kind }: Specification, { violations }: FactOf<'git-scope'>): Reading | undefined {
  if (kind !== 'git-scope' && kind !== 'custom') return undefined
  if (violations.length === 0) return verdict(true, reason('fact-in-scope'))
  return verdict(false, reason('fact-out-of-scope', { files: violations }))
}

function ofDecision({ kind }: Specification, { disposition }: FactOf<'user-confirmation'>): Reading | undefined {
  if (kind !== 'manual') return undefined
  if (disposition === 'none' || disposition === 'abandoned') return unknown(reason('fact-undecided'))
  return verdict(disposition === 'accepted', reason('fact-decided', { decision: disposition }))
}

/** What a fact says about a criterion by the rules of v1; undefined if it says nothing. */
export function impliedOutcome(specification: Specification, fact: Fact): Reading | undefined {
  switch (fact.kind) {
    case 'verifier':
      return { outcome: fact.verdict, reason: storedReason(fact.detailData, fact.detail) }
    case 'command':
      return ofCommand(specification, fact)
    case 'test-report':
      return ofTestReport(specification, fact)
    case 'diagnostic-count':
      return ofDiagnostics(specification, fact)
    case 'file-state':
      return ofFile(specification, fact)
    case 'git-scope':
      return ofScope(specification, fact)
    case 'user-confirmation':
      return ofDecision(specification, fact)
    default:
      return undefined
  }
}
