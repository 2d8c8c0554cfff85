// Tells what became of cited lines that were edited, and perhaps moved too. Where it is not plain, it gives no answer.
import { sha256 } from '../ids.ts'
import { FINDING_LIMITS } from '../limits.ts'
import type { CitedLines } from './records.ts'

/** Shares of tokens in common, from 0 to 1. */
const LIKENESS = { least: 0.6, underAnotherName: 0.8, lead: 0.15 }
const REMEMBERED_LOOKALIKES = 20

const tokensOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_]+|\S/gu))
const weightOf = (tokens: Iterable<string>): number =>
  [...tokens].reduce((total, token) => total + (/[\p{L}\p{N}]/u.test(token) ? 1 : 0.5), 0)

/** What a line sets or declares: the words before its first `:`, `=` or `(`. */
const nameOf = (text: string): string | undefined => /^([^:=(\n]*\w[^:=(\n]*)[:=(]/.exec(text)?.[1]?.trim()

interface Candidate {
  first: number
  likeness: number
  hash: string
}

/** The stretches of `count` lines that resemble the excerpt, best first. */
function candidatesFor(excerpt: string, lines: readonly string[], count: number): Candidate[] {
  const [wanted, name] = [tokensOf(excerpt), nameOf(excerpt)]
  const wantedWeight = weightOf(wanted)
  const found: Candidate[] = []
  for (let start = 0; start + count <= lines.length; start++) {
    const text = openingOf(lines, start, count)
    const tokens = tokensOf(text)
    const shared = (2 * weightOf([...tokens].filter((token) => wanted.has(token)))) / (wantedWeight + weightOf(tokens))
    const keepsName = name !== undefined && nameOf(text) === name
    const likeness = keepsName && count === 1 ? Math.max(shared, LIKENESS.least) : shared
    const needed = name === undefined || keepsName ? LIKENESS.least : LIKENESS.underAnotherName
    if (likeness >= needed) found.push({ first: start + 1, likeness, hash: sha256(text).slice(0, 6) })
  }
  return found.sort((a, b) => b.likeness - a.likeness)
}

/** As much of a stretch as an excerpt holds. */
function openingOf(lines: readonly string[], start: number, count: number): string {
  let text = ''
  for (let at = start; at < start + count && text.length < FINDING_LIMITS.excerptCharacters; at++)
    text += `${lines[at]}\n`
  return text.trim().slice(0, FINDING_LIMITS.excerptCharacters)
}

const overlap = (one: number, other: number, count: number): boolean => Math.abs(one - other) < count

/** Taken when lines are cited, so that what resembled them even then is never mistaken for what they became. */
export function lookalikesOf(
  lines: readonly string[],
  cited: CitedLines,
  excerpt: string | null,
): string[] | undefined {
  const others = candidatesFor(excerpt ?? '', lines, cited.count).filter(
    ({ first }) => !overlap(first, cited.first, cited.count),
  )
  const hashes = [...new Set(others.map(({ hash }) => hash))].slice(0, REMEMBERED_LOOKALIKES)
  return hashes.length > 0 ? hashes : undefined
}

/** The number of the line at which the edited lines now begin. */
export function followLines(lines: readonly string[], cited: CitedLines, excerpt: string | null): number | undefined {
  const [best, ...rest] = candidatesFor(excerpt ?? '', lines, cited.count).filter(
    ({ hash }) => !cited.lookalikes?.includes(hash),
  )
  if (!best) return undefined
  const rival = rest.find(({ first }) => !overlap(first, best.first, cited.count))
  return rival && best.likeness - rival.likeness < LIKENESS.lead ? undefined : best.first
}
