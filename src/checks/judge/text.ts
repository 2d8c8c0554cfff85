import { stripVTControlCharacters } from 'node:util'
import { CHECK_LIMITS } from '../../domain/limits.ts'

/** What pnpm, turbo and lerna put before each line of a package's output. */
const PACKAGE_PREFIX = /^([\w@./-]+[ :](?:test|lint|check|typecheck)(?:[:-][\w-]+)*):(?: |$)/

/** The JSON report of Jest, Vitest or RSpec, which is one line. */
const JSON_REPORT = /^\{"(?:num(?:Failed|Total)TestSuites|version)":/

/** Both ends of a line that is too long for a pattern to search. */
export function bounded(line: string): string {
  const half = CHECK_LIMITS.outputLineChars / 2
  return line.length > 2 * half ? line.slice(0, half) + line.slice(-half) : line
}

function clean(line: string): string {
  const kept = JSON_REPORT.test(line) ? line : bounded(line)
  return (kept.includes('\u001B') ? stripVTControlCharacters(kept) : kept).trimEnd()
}

/** Lines as readers want them. */
export const linesOf = (text: string): string[] =>
  text === ''
    ? []
    : text
        .replace(/^\uFEFF/, '')
        .replace(/\r{1,2}\n?/g, '\n')
        .split('\n')
        .map(clean)

/** Lines as `head` and `tail` count them. */
export function lineCount(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** Puts the interleaved lines of each package together, without their prefix. */
export function byPackage(lines: string[]): string[] {
  if (!lines.some((line) => PACKAGE_PREFIX.test(line))) return lines
  return [...Map.groupBy(lines, (line) => PACKAGE_PREFIX.exec(line)?.[1] ?? '')].flatMap(([name, group]) =>
    name ? group.map((line) => line.slice(name.length + 2)) : group,
  )
}
