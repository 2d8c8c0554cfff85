import type { TestResult } from '../../domain/test-run.ts'
import { argumentsOf } from '../arguments.ts'
import { READERS } from '../readers/index.ts'
import { placeResults } from '../readers/place.ts'
import { type Counts, type Reader, type Summary, sumOf } from '../readers/reader.ts'
import { tap } from '../readers/tap.ts'
import type { Project } from '../shell/context.ts'
import type { Step } from '../shell/flow.ts'
import { isBuildTool, isReadOnly } from '../shell/programs.ts'
import { type Attempt, printAlike } from './attempt.ts'
import { readReporter, type ReporterReading } from './reporters.ts'
import { byPackage } from './text.ts'

export interface Lines {
  stdout: string[]
  stderr: string[]
}

/** What the output says about one of a check's tools. */
export interface Report extends ReporterReading {
  reader: Reader
  workers: Step[]
  /** How many summaries its runs print. Undefined where the tool is known only from the output. */
  expected: number | undefined
  lines: string[]
}

export const isFailing = ({ failed, errors, broke }: Summary): boolean => Boolean(failed || errors || broke)
export const isOpaque = (step: Step): boolean => !step.reader && !isBuildTool(step) && !isReadOnly(step)

/** Tests print before their runner sums up, so the summaries that count are the last whole ones. */
export function closingSummaries({ summaries, expected }: Report): Summary[] {
  const whole = summaries.filter(({ partial }) => !partial)
  return expected === undefined ? whole : whole.slice(-expected)
}

/** The tests that a report names, with ids and files from the workspace root. */
export function resultsOf({ results, workers, reader }: Report, { root, files }: Project): TestResult[] {
  const [step] = workers
  const operands = step?.reader ? argumentsOf(step.argv, reader).operands : []
  return placeResults(results, { root, files, operands, cwd: step?.cwd ?? root })
}

export function countsOf(reports: readonly Report[]): Counts {
  const of = (kind: Reader['kind']): Counts =>
    sumOf(
      reports
        .filter(({ reader }) => reader.kind === kind)
        .flatMap((report) => {
          const closing = closingSummaries(report)
          if (closing.length === 0 && report.idle)
            return kind === 'tests' ? { passed: 0, failed: 0, skipped: 0 } : { errors: 0, warnings: 0 }
          return closing.length > 0
            ? closing
            : report.summaries.slice(-1).filter((summary) => kind === 'diagnostics' || summary.passed !== undefined)
        }),
    )
  return { ...of('tests'), ...of('diagnostics') }
}

/** `isCut` tells whether the first lines of a summary may have been dropped. */
export function reportsOf(
  { workers, only }: Attempt,
  { stdout, stderr }: Lines,
  isCut: (worker: Step, reader: Reader) => boolean,
): Report[] {
  const read = (reader: Reader, own: Step[], expected: number | undefined): Report => {
    const ordered = reader.summaryOn === 'stderr' ? stdout.concat('', stderr) : stderr.concat('', stdout)
    const lines = expected === undefined ? byPackage(ordered) : ordered
    const reading = readReporter(reader, own[0]!, lines)
    // Otherwise a fragment of a summary is a test's own output.
    const keepsFragments = reader.kind === 'diagnostics' || own.some((step) => isCut(step, reader))
    const summaries = reading.summaries
      .filter(({ needsFilter }) => !needsFilter || keepsFragments)
      .filter(
        (summary, at, all) =>
          !summary.partial || !isFailing(summary) || (keepsFragments && (expected !== 1 || at === all.length - 1)),
      )
    return { ...reading, summaries, reader, workers: own, expected, lines }
  }
  const known = Map.groupBy(
    workers.filter((step) => step.reader),
    (step) => step.reader!,
  )
  const reports = [...known].map(([reader, own]) =>
    // A step that is in doubt here is in a script's loop.
    read(reader, own, own.some((step) => step.doubt) ? undefined : reader.piecewise && reader !== tap ? 1 : own.length),
  )
  const opaque = workers.filter(isOpaque)
  if (opaque.length === 0) return reports

  const text = `${stdout.join('\n')}\n${stderr.join('\n')}`
  const found = READERS.filter((reader) => (only ?? reader) === reader && reader.clue?.test(text))
    .filter((reader, at, all) => ![...known.keys(), ...all.slice(0, at)].some((other) => printAlike(other, reader)))
    .map((reader) => read(reader, opaque, undefined))
    .filter(({ summaries, idle, unfinished }) => summaries.length > 0 || idle || unfinished)
  // node:test may print TAP, which must not count twice.
  const hasOwnFormat = [...reports, ...found].some(({ reader }) => reader.kind === 'tests' && reader !== tap)
  return [...reports, ...found.filter(({ reader }) => reader !== tap || !hasOwnFormat)]
}
