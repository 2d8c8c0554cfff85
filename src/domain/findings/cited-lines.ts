// Recognises cited lines again after a file was edited.
import { sha256 } from '../ids.ts'
import type { CitedLines, Source } from './records.ts'

/** Line ends and trailing spaces differ between checkouts, so they are no part of a line. */
export const linesOf = (text: string): string[] =>
  text
    .replace(/\r?\n$/, '')
    .split('\n')
    .map((line) => line.trimEnd())

export const hashOfLines = (lines: readonly string[]): string => sha256(lines.join('\n'))

/** Splits `PATH`, `PATH:12`, `PATH:12-20`, `PATH:12:5` (with a column) or `PATH#L12-L20`. */
export function parsePlace(ref: string): { path: string; first?: number; last?: number } {
  const [, path, first, last = first] = /^(.+?)(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9})|:\d+)?$/.exec(ref) ?? []
  return path === undefined ? { path: ref } : { path, first: Number(first), last: Number(last) }
}

export const describeLines = (first: number, count: number): string =>
  count === 1 ? `${first}` : `${first}-${first + count - 1}`

/** A source as people write it: with its lines, where it has any. Other locators name a session or a task. */
export const placeOf = ({ sourceRef, locator }: Pick<Source, 'sourceRef' | 'locator'>): string =>
  /^\d+(?:-\d+)?$/.test(locator ?? '') ? `${sourceRef}:${locator}` : sourceRef

/** The line numbers at which the text begins. Only a stretch of the right length is hashed. */
function occurrencesOf(
  lines: readonly string[],
  { count, characters }: Pick<CitedLines, 'count' | 'characters'>,
  hash: string,
): number[] {
  const found: number[] = []
  let length = 0
  for (const [index, line] of lines.entries()) {
    length += line.length - (lines[index - count]?.length ?? 0)
    const start = index + 1 - count
    if (start >= 0 && length === characters && hashOfLines(lines.slice(start, index + 1)) === hash)
      found.push(start + 1)
  }
  return found
}

export function citeLines(lines: readonly string[], first: number, last: number): { cited: CitedLines; hash: string } {
  const chosen = lines.slice(first - 1, last)
  const size = { count: chosen.length, characters: chosen.join('').length }
  const hash = hashOfLines(chosen)
  return { cited: { first, ...size, occurrences: occurrencesOf(lines, size, hash).length }, hash }
}

/** Where the lines are now. A twin that was always there does not stand in for a line that changed. */
export function findLines(lines: readonly string[], cited: CitedLines, hash: string): number | undefined {
  if (hashOfLines(lines.slice(cited.first - 1, cited.first - 1 + cited.count)) === hash) return cited.first
  const found = occurrencesOf(lines, cited, hash)
  return found.length < cited.occurrences
    ? undefined
    : found.sort((a, b) => Math.abs(a - cited.first) - Math.abs(b - cited.first))[0]
}
