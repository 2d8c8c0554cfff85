import { type Reason, reason } from '../../domain/reasons/reason.ts'
import type { PrintedResult } from './results/result.ts'

export interface Counts {
  passed?: number
  failed?: number
  skipped?: number
  errors?: number
  warnings?: number
}

/** One closing summary. */
export interface Summary extends Counts {
  /** A failure that the counts leave out. */
  broke?: Reason | undefined
  /** Some of its lines are missing, so it can only show a failure. */
  partial?: boolean
  /** The lines that tell it from a test's output are missing, so it counts only where a filter may have dropped them. */
  needsFilter?: boolean
  /** A failure may be in none of its counts, and be reported only in the lines `before` it, or `after` it too. */
  omits?: 'before' | 'after' | undefined
}

/** What a tool's output says. Tests can print anything, so a reader reports and does not judge. */
export interface Reading {
  summaries: Summary[]
  /** One name for each failure that is reported outside a summary. */
  failures: string[]
  /** The tests that the output names, with `id` and `file` as the runner printed them. */
  results: PrintedResult[]
  /** It ended before any test ran, because this module could not be found. */
  missingModule?: string | undefined
  /** Another kind of failure that is reported outside a summary. */
  broke?: Reason | undefined
  /** Why the tool had nothing to examine. */
  idle?: Reason | undefined
  /** Something that may have failed the run although its summary is green. */
  suspect?: Reason | undefined
  /** Any failure would be repeated in its last line. */
  repeatsFailure?: boolean
  /** It began something that it did not finish. */
  unfinished?: boolean
  /** It gave up after a failure, so that some tests did not run. */
  stoppedEarly?: boolean
  /** The tests did not run now: the tool took their result from its cache. */
  replayed?: boolean
  /** It has no summary, but shows that it ran to the end. */
  finished?: boolean
}

/** What a reader returns. Without `failures`, the failing `results` are named. */
export type PartialReading = Pick<Reading, 'summaries'> & Partial<Reading>

/** Options are matched whole, as `--name` or `--name=value`. One that is in no list is taken to narrow the run. */
interface Options {
  /** Names that take the next word as their value. */
  valued?: RegExp
  /** They change neither what runs nor what passes. */
  neutral?: RegExp
  /** They choose tests by name, and have another meaning for other runners. */
  filters?: RegExp
  /** They can only turn a pass into a failure. */
  stricter?: RegExp
  /** They replace the usual summary. */
  quiet?: RegExp
  /** With one of them, the tool examines nothing. */
  idle?: RegExp
  /** With one of them, the lines that a filter drops may say that no test ran. */
  mayRunNone?: RegExp
}

/** What can fail a run that has a green summary. */
interface Threshold {
  /** Where the project is not known, an option that may turn it on. */
  option: RegExp
  /** Or a line of output that shows that it may be on. */
  sign?: RegExp
  /** An option that turns it off. */
  off?: RegExp
  /** Where it is known, this is matched against the arguments and the text of `files` together. */
  setting?: RegExp
  files?: string[]
  /** Where a miss is reported, if not before the summary. */
  reported?: 'last' | 'never'
  /** A line that says that it was met. */
  met?: RegExp
  /** A sample of the line that says that it was not. Without the project, a filter must keep it. */
  missed?: string
}

/** It reports summaries and failures, and never decides, because tests can print anything. */
export interface Reader {
  name: string
  kind: 'tests' | 'diagnostics'
  /** Matches the words that start the tool, after wrappers are taken off. */
  command: RegExp
  /**
   * The tool is started by a script of the project, which is the word of the command that matches `script`.
   * Other projects give their own scripts the same name, so its text must match `source`, or its output `clue`.
   */
  driver?: { script: RegExp; source: RegExp }
  options: Options
  /**
   * How operands select: as a part of a path, as a folder or file, as a file only, as a Go package, as a Python module,
   * or as a Django label, which is a module that starts from the driver's folder. Otherwise they are names.
   */
  operands?: 'substring' | 'folder' | 'file' | 'package' | 'module' | 'label'
  /** What it examines when it has no operand, if that is a path. */
  defaultOperand?: string
  /** Which of a project's test files are its own. */
  testFiles?: RegExp
  /** Where a script cannot be resolved, output that holds this is offered to the reader. */
  clue?: RegExp | undefined
  summaryOn: 'stdout' | 'stderr'
  /** It reports in pieces, so that no part of its output speaks for the rest. */
  piecewise?: boolean
  /** Its TAP and JSON reporters show every failure that its own report does. */
  fullReporters?: boolean
  /** It prints nothing when all is well. */
  silent?: boolean
  /** Nothing can fail the run after this line. Most runners have none, as a test's code may outlive their summary. */
  lastLine?: RegExp
  /** The lines after the place where it reports a missed threshold or the like. Without the project, cut output must begin earlier. */
  closingLines?: RegExp
  /** A sample of each line that may be the only sign of a failure. A filter must keep them all. */
  failureLines: string[]
  threshold?: Threshold
  /** Lines have no colour codes, no trailing space and a bounded length. */
  read(lines: readonly string[]): PartialReading
  /** Reads its JSON reporter. */
  readJson?(lines: readonly string[]): Summary[]
  /** The tests in its JSON report, whose line is not bounded. */
  jsonResults?(lines: readonly string[]): PrintedResult[]
}

export const THRESHOLD_MISSED = reason('coverage-missed')
export const NO_TESTS = reason('no-test-ran')

/** The sum of the numbers that stand before these words, as in "2 failed, 6 passed". */
export function countOf(text: string, words: string): number {
  return [...text.matchAll(new RegExp(`(?<!\\d)(\\d+) (?:${words})\\b`, 'g'))].reduce(
    (sum, match) => sum + Number(match[1]),
    0,
  )
}

/** The first group of each line that matches. */
export function captures(lines: readonly string[], pattern: RegExp): string[] {
  const found: string[] = []
  for (const line of lines) {
    const match = pattern.exec(line)
    if (match) found.push(match[1] ?? '')
  }
  return found
}

export const reasonIf = (lines: readonly string[], pattern: RegExp, found: Reason): Reason | undefined =>
  lines.some((line) => pattern.test(line)) ? found : undefined

/** Reads a summary at each line that matches. `near(-1)` is the line before, skipping blank ones. */
export function summariesAt(
  lines: readonly string[],
  pattern: RegExp,
  read: (match: RegExpExecArray, near: (offset: number) => string) => Summary | undefined,
): Summary[] {
  const near = (at: number, offset: number): string => {
    for (let left = Math.abs(offset); left > 0; left -= lines[at] === '' ? 0 : 1) at += Math.sign(offset)
    return lines[at] ?? ''
  }
  const found: Summary[] = []
  lines.forEach((line, at) => {
    const match = pattern.exec(line)
    const summary = match && read(match, (offset) => near(at, offset))
    if (summary) found.push(summary)
  })
  return found
}

export interface Section {
  heading: RegExpExecArray
  body: string[]
}

/** Each line that matches `start`, with the lines up to the next such line, or to one that matches `end`. */
export function sectionsOf(lines: readonly string[], start: RegExp, end?: RegExp): Section[] {
  const sections: Section[] = []
  let body: string[] | undefined
  for (const line of lines) {
    const heading = start.exec(line)
    if (heading) {
      body = []
      sections.push({ heading, body })
    } else if (end?.test(line)) body = undefined
    else body?.push(line)
  }
  return sections
}

/** The lines before the first that matches, or all of them. */
export function linesBefore(lines: readonly string[], pattern: RegExp): string[] {
  const at = lines.findIndex((line) => pattern.test(line))
  return lines.slice(0, at < 0 ? undefined : at)
}

export function sumOf(summaries: readonly Counts[]): Counts {
  const sum: Counts = {}
  for (const key of ['passed', 'failed', 'skipped', 'errors', 'warnings'] as const) {
    if (summaries.length > 0 && summaries.every((summary) => summary[key] !== undefined))
      sum[key] = summaries.reduce((total, summary) => total + summary[key]!, 0)
  }
  return sum
}
