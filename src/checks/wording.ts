import { CHECK_LIMITS } from '../domain/limits.ts'

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

export function listNames(names: readonly string[]): string {
  const distinct = [...new Set(names.filter(Boolean))]
  const shown = distinct.slice(0, CHECK_LIMITS.namedTests).map((name) => name.slice(0, CHECK_LIMITS.testNameChars))
  return shown.length === 0 ? '' : ` (${shown.join(', ')}${distinct.length > shown.length ? ', …' : ''})`
}

export function describeCounts(
  { passed = 0, failed = 0, skipped = 0 }: { passed?: number; failed?: number; skipped?: number },
  names: readonly string[],
): string {
  if (failed > 0) return `${failed} of ${plural(passed + failed + skipped, 'test')} failed${listNames(names)}`
  return `${plural(passed, 'test')} passed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}
