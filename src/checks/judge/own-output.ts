// Where a line runs one tool several times, this finds the part of the output that belongs to one of those runs.
import { isDeepStrictEqual } from 'node:util'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import type { Reader, Summary } from '../readers/reader.ts'
import { leavesOf, programOf, type Step } from '../shell/flow.ts'
import { isKnown } from '../shell/scope.ts'
import { stashActionOf } from '../shell/stash.ts'
import { viewOf } from '../shell/view.ts'
import type { Attempt } from './attempt.ts'
import { followsSuccessOf } from './exit-status.ts'
import { isFailing, type Lines } from './report.ts'

/** A run whose output reaches a stream. */
interface Writer {
  step: Step
  /** The index of the step that prints it, which for a log comes later than the run. */
  printedAt: number
  /** Its summary goes to this stream. */
  sumsUp: boolean
}

interface Stream {
  name: keyof Lines
  lines: string[]
  writers: Writer[]
  reader: Reader
  attempt: Attempt
  /** It holds both streams, in an order that is not known. */
  merged: boolean
}

const STASH_LINE = { push: /^Saved working directory |^No local changes to save$/, pop: /^Dropped (?:refs\/)?stash@/ }

const wholeSummaries = (reader: Reader, lines: readonly string[]): Summary[] =>
  reader.read(lines).summaries.filter(({ partial }) => !partial)

/** Recognises the one line that a step is known to print. */
function landmarkOf(step: Step): ((line: string) => boolean) | undefined {
  const stash = stashActionOf(step)
  if (stash) return (line) => STASH_LINE[stash.does].test(line)
  const words = programOf(step) === 'echo' ? step.argv.slice(1).filter((word) => word !== '-e') : []
  const text = words.join(' ').replaceAll('\\n', '').trim()
  return text !== '' && isKnown(text) ? (line) => line.trim() === text : undefined
}

function cutAtLandmark({ name, lines, writers, attempt, merged }: Stream, next: number): number | undefined {
  const [from, to] = [writers[next - 1]!.printedAt, writers[next]!.printedAt]
  for (const step of merged ? [] : leavesOf(attempt.line)) {
    const isBetween = step.index > from && step.index < to && step.out.kind === 'shown' && step.out.stream === name
    const isLandmark = isBetween ? landmarkOf(step) : undefined
    const at = isLandmark ? lines.findIndex(isLandmark) : -1
    if (isLandmark && at >= 0 && at === lines.findLastIndex(isLandmark)) return at
  }
  return undefined
}

/** The length of the shortest beginning of `lines` that satisfies `holds`, which all of them do. */
function shortestBeginning(lines: readonly string[], holds: (beginning: string[]) => boolean): number {
  let [low, high] = [0, lines.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (holds(lines.slice(0, middle))) high = middle
    else low = middle + 1
  }
  return high
}

/** Each run printed one summary, or the last one that did failed and so kept the others from starting. */
function eachSummedUp(runs: readonly Step[], summaries: readonly Summary[], { line }: Attempt): boolean {
  if (summaries.length >= runs.length) return summaries.length === runs.length
  const last = summaries.at(-1)
  const waitsForTheRest = (run: Step, at: number): boolean => at === 0 || followsSuccessOf(line, run, runs.slice(0, at))
  return last !== undefined && isFailing(last) && runs.every((run, at) => run.reader && waitsForTheRest(run, at))
}

function cutAtSummary({ lines, writers, reader, attempt }: Stream, next: number): number | undefined {
  if (reader.piecewise || writers.some(({ sumsUp }) => !sumsUp)) return undefined
  const summaries = wholeSummaries(reader, lines)
  const runs = writers.map(({ step }) => step)
  if (!eachSummedUp(runs, summaries, attempt)) return undefined
  if (next >= summaries.length) return lines.length
  const earlier = summaries.slice(0, next)
  const countsOf = ({ passed, failed, skipped }: Summary): unknown => [passed, failed, skipped]
  const end = shortestBeginning(lines, (beginning) =>
    isDeepStrictEqual(wholeSummaries(reader, beginning).slice(0, next).map(countsOf), earlier.map(countsOf)),
  )
  // Some runners list their failures after the summary, where they cannot be told from the next run's.
  const named = reader.read(lines.slice(0, end)).results?.some(({ status }) => status === 'failed')
  const namedLater = reader.read(lines.slice(end)).results?.some(({ status }) => status === 'failed')
  return earlier.some(isFailing) && !named && namedLater ? undefined : end
}

function saysNothing({ reader, lines }: Stream): boolean {
  const { summaries, failures = [], results = [], broke, idle } = reader.read(lines)
  return summaries.length + failures.length + results.length === 0 && !broke && !idle
}

function ownPart(stream: Stream): string[] | undefined {
  const { lines, writers, attempt } = stream
  const isOwn = ({ step }: Writer): boolean => attempt.workers.includes(step)
  const [first, last] = [writers.findIndex(isOwn), writers.findLastIndex(isOwn)]
  if (first < 0) return writers.length === 0 ? lines : []
  if (!writers.slice(first, last).every(isOwn)) return undefined
  const cutBefore = (next: number): number | undefined => cutAtLandmark(stream, next) ?? cutAtSummary(stream, next)
  const start = first === 0 ? 0 : cutBefore(first)
  const end = last === writers.length - 1 ? lines.length : cutBefore(last + 1)
  if (start !== undefined && end !== undefined) return lines.slice(start, end)
  return saysNothing(stream) ? lines : undefined
}

/** The lines of the attempt's own runs of `reader`, apart from those of `peers`. Undefined if they cannot be told apart. */
export function ownOutput(
  attempt: Attempt,
  reader: Reader,
  peers: readonly Step[],
  streams: Lines,
  merged: boolean,
): Lines | undefined {
  const steps = leavesOf(attempt.line)
  const runs = [...attempt.workers.filter((step) => (attempt.only ?? step.reader)?.clue === reader.clue), ...peers]
  if (runs.length > CHECK_LIMITS.runsApart || runs.some(({ background }) => background)) return undefined
  const writersOn = (name: keyof Lines): Writer[] =>
    runs
      .flatMap((step) => {
        const sinks = reader.summaryOn === 'stderr' ? [step.err, step.out] : [step.out, step.err]
        const views = sinks.map((sink) => viewOf(step, sink, steps))
        const at = views.findIndex(({ stream }) => (merged && stream ? 'stdout' : stream) === name)
        return at < 0 ? [] : { step, sumsUp: at === 0, printedAt: (views[at]!.carriers.at(-1) ?? step).index }
      })
      .sort((a, b) => a.printedAt - b.printedAt)
  const [stdout, stderr] = (['stdout', 'stderr'] as const).map((name) =>
    ownPart({ name, lines: streams[name], writers: writersOn(name), reader, attempt, merged }),
  )
  return stdout && stderr && { stdout, stderr }
}
