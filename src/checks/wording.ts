import { CHECK_LIMITS } from '../domain/limits.ts'
import { type Reason, reason } from '../domain/reasons/reason.ts'
import { oneLine } from '../domain/wording.ts'

/** `count` is how many tests failed, which a cut output may not all name. */
function firstNames(names: readonly string[], count = 0): { names: string[]; more: boolean } {
  const distinct = [...new Set(names.filter(Boolean))]
  const shown = distinct.slice(0, CHECK_LIMITS.namedTests).map((name) => oneLine(name, CHECK_LIMITS.testNameChars))
  return { names: shown, more: Math.max(distinct.length, count) > shown.length }
}

export const withNames = (failure: Reason, names: readonly string[]): Reason =>
  names.some(Boolean) ? reason('with-test-names', { failure, ...firstNames(names) }) : failure

export function describeCounts(
  { passed = 0, failed = 0, skipped = 0 }: { passed?: number; failed?: number; skipped?: number },
  names: readonly string[],
): Reason {
  return failed > 0
    ? reason('count-failed', { failed, total: passed + failed + skipped, ...firstNames(names, failed) })
    : reason('count-passed', { passed, skipped })
}
