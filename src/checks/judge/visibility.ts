import { reason } from '../../domain/reasons/reason.ts'
import type { Reader } from '../readers/reader.ts'
import { leavesOf, programOf, type Step, stepsOf } from '../shell/flow.ts'
import { imitatesResult, isReadOnly, printsNoReport } from '../shell/programs.ts'
import { type Filter, onlyPassesOn, type View, viewOf } from '../shell/view.ts'
import type { RunOutput } from '../types.ts'
import { type Attempt, printAlike } from './attempt.ts'
import { showsPlainFiles } from './bystanders.ts'
import { lineCount } from './text.ts'

/** How much of what a program printed can be seen. */
export interface Visibility {
  /** The stream that holds its summary is not shown. */
  hidden: boolean
  /** The filters that may have dropped or changed lines of that stream. */
  filters: Filter[]
  /** Its other stream is shown, or goes the same way. */
  bothStreams: boolean
  viaFile: boolean
  carriers: Step[]
}

/** Whatever it printed last, on either stream, is seen. */
export const showsLastWords = ({ hidden, viaFile, bothStreams, filters }: Visibility): boolean =>
  !hidden && !viaFile && bothStreams && filters.every(({ kind }) => kind === 'tail')

/** What else in the line adds to the output. */
export interface Neighbours {
  /** It could have printed a green summary. */
  printer?: Step | undefined
  /** Some other command could have printed anything but a summary, such as a status. */
  hasBystander: boolean
  /** It could well have printed a failure. */
  rival?: Step | undefined
  /** The text of each `echo` or `printf` that looks like a result. */
  imitations: string[]
}

function effectiveFilters({ stream, filters }: View, output: RunOutput): Filter[] {
  const shown = output.textOnly ? output.stdout : output[stream ?? 'stdout']
  const count = filters.length > 0 ? lineCount(shown) : 0
  // Fewer lines came out than `head` or `tail` would let through, so they cut nothing.
  const cutting = filters.findLastIndex(
    (filter) => !('lines' in filter) || filter.lines === undefined || count >= filter.lines,
  )
  return [
    ...filters.slice(0, cutting + 1),
    ...(output.truncated ? [{ by: reason('output-limit'), kind: 'tail', lines: undefined } as const] : []),
  ]
}

export function visibilityOf(
  { line }: Attempt,
  worker: Step,
  reader: Reader | undefined,
  output: RunOutput,
): Visibility {
  const steps = leavesOf(line)
  const [out, err] = [viewOf(worker, worker.out, steps), viewOf(worker, worker.err, steps)]
  const [main, other] = reader?.summaryOn === 'stderr' ? [err, out] : [out, err]
  return {
    hidden: Boolean(output.outputUnseen) || main.stream === undefined,
    filters: effectiveFilters(main, output),
    bothStreams:
      other.stream !== undefined &&
      (worker.out === worker.err || effectiveFilters(other, output).every(({ by }) => by.code === 'output-limit')),
    viaFile: main.viaFile,
    carriers: main.carriers,
  }
}

/** The output of the steps in `apart` has been taken out. */
export function neighboursOf(attempt: Attempt, readers: readonly Reader[], apart: readonly Step[]): Neighbours {
  const { line, targets, workers, preparations = [], lookAlikes = [] } = attempt
  const steps = leavesOf(line)
  const own = new Set([...targets.flatMap(stepsOf), ...preparations, ...apart])
  const carriers = new Set(
    [...workers, ...apart].flatMap((worker) =>
      [worker.out, worker.err].flatMap((sink) => viewOf(worker, sink, steps).carriers),
    ),
  )
  const isHeard = (step: Step): boolean =>
    viewOf(step, step.out, steps).stream !== undefined ||
    (!isReadOnly(step) && viewOf(step, step.err, steps).stream !== undefined)
  const isOtherTool = ({ reader }: Step): boolean =>
    reader !== undefined && !readers.some((each) => printAlike(each, reader)) && readers.length > 0
  const heard = steps.filter(
    (step) =>
      !own.has(step) &&
      !carriers.has(step) &&
      !onlyPassesOn(step) &&
      !printsNoReport(step) &&
      !isOtherTool(step) &&
      isHeard(step),
  )
  const others = heard.filter((step) => !showsPlainFiles(step, attempt, readers))
  const imitators = steps.filter(
    (step) => !own.has(step) && imitatesResult(step) && (isHeard(step) || step.out.kind !== 'file'),
  )
  return {
    printer: others[0] ?? imitators[0],
    hasBystander: heard.length > others.length || apart.some((step) => programOf(step) === 'git'),
    rival: others.find(
      (step) =>
        step.reader ||
        lookAlikes.includes(step) ||
        (step.task && /test|spec/.test(step.argv.join(' '))) ||
        (/^(?:cat|tail|head)$/.test(programOf(step)) && step.argv.some((arg) => /\.(?:log|out|txt|tap)$/.test(arg))),
    ),
    imitations: imitators.map((step) =>
      step.argv
        .slice(1)
        .filter((arg) => !/^-[neE]+$/.test(arg))
        .join(' ')
        .replaceAll('\\n', '\n')
        .replaceAll('\\t', '\t'),
    ),
  }
}
