// Whether a test fails in the same way on both sides. What differs between two runs of the same code is chance, such as
// a clock or a random value, and only that may differ between the sides.
import { asStored } from '../../domain/redaction.ts'
import { isSameCause } from '../../domain/rules/old-failures.ts'
import type { TestResult } from '../../domain/test-run.ts'
import { lineMover } from './hunks.ts'
import { textOf, type Edit } from './sides.ts'

/** One test's failure in the workspace, and in each run of the copy. */
export interface Samples {
  /** As the ledger holds it. */
  inWorkspace: TestResult
  today: TestResult[]
  atStart: TestResult[]
  /** How the task changed the test's file. */
  edit?: Edit
}

/** A time, a token or a path is one word, however its parts vary. */
const wordsOf = (text: string): string[] => text.match(/[\w+/\\=%.:-]+|\S/g) ?? []
const inAnyOrder = (text: string): string => wordsOf(text).sort().join(' ')
const textsOf = (failures: readonly TestResult[]): string[] =>
  failures.map(({ message, cause }) => message ?? cause ?? '')
const vary = (texts: readonly string[]): boolean => new Set(texts).size > 1

/** The positions of the words in which the texts differ. Undefined where they differ in more than single words. */
function differingWords(texts: readonly string[]): number[] | undefined {
  const [first = [], ...others] = texts.map(wordsOf)
  if (others.some(({ length }) => length !== first.length)) return undefined
  return [...first.keys()].filter((at) => others.some((words) => words[at] !== first[at]))
}

/** Each word in which the texts differ also varies within each of the `series`, or all are one set in changing order. */
function differByChance(texts: readonly string[], series: readonly (readonly string[])[]): boolean {
  if (!vary(texts.map(inAnyOrder)) && series.every(vary)) return true
  const varying = series.map((each) => differingWords(each) ?? [])
  return differingWords(texts)?.every((at) => varying.every((words) => words.includes(at))) ?? false
}

/** A line that the task rewrote has no number on the other side, and leaves the comparison to the message. */
function isSamePlace({ today, atStart, edit }: Samples): boolean {
  const [before, after] = [textOf(edit?.before), textOf(edit?.after)]
  const [forth, back] = [lineMover(before, after), lineMover(after, before)]
  const now = new Set(today.map(({ lines = [] }) => lines.filter(back).join()))
  return atStart.some(({ lines = [] }) => now.has(lines.flatMap((line) => forth(line) ?? []).join()))
}

/** The copy shows the workspace's failure, and not one of its own. */
export function isReproduced({ inWorkspace: { cause }, today }: Samples): boolean {
  const causes = today.map((failure) => asStored(failure).cause)
  if (causes.some((each) => isSameCause(cause, each))) return true
  const shown = causes.filter((each) => each !== undefined)
  return differByChance([cause ?? '', ...shown], [shown])
}

export function failsAlike(samples: Samples): boolean {
  const [today, then] = [textsOf(samples.today), textsOf(samples.atStart)]
  const isSameText = today.some((text) => then.includes(text)) || differByChance([...today, ...then], [today, then])
  return isSameText && isSamePlace(samples)
}

/** Whether further runs may explain a difference. A short set often comes twice in the same order. */
export function mayBeChance(samples: Samples): boolean {
  const [today, then] = [textsOf(samples.today), textsOf(samples.atStart)]
  const all = [...today, ...then]
  return vary(today) || (vary(all) && !vary(all.map(inAnyOrder)))
}
