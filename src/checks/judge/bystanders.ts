// Commands that could print anything, but are seen to have printed no runner's report.
import type { Reader } from '../readers/reader.ts'
import { readText } from '../shell/context.ts'
import { leavesOf, type Step } from '../shell/flow.ts'
import { filesWrittenBy, gitVerb, isReadOnly, printsNoReport } from '../shell/programs.ts'
import { filesReadBy, onlyPassesOn, viewOf } from '../shell/view.ts'
import type { RunOutput } from '../types.ts'
import type { Attempt } from './attempt.ts'
import { linesOf } from './text.ts'

const stepsAfter = ({ line }: Attempt, step: Step): Step[] => leavesOf(line).filter(({ index }) => index > step.index)

function holdsReport(text: string, reader: Reader): boolean {
  const { summaries, failures = [], results = [], broke, finished } = reader.read(linesOf(text))
  return Boolean(
    summaries.length + failures.length + results.length > 0 || broke || finished || reader.clue?.test(text),
  )
}

/** It shows files that are still as it found them, and that hold nothing of these tools' reports. */
export function showsPlainFiles(step: Step, attempt: Attempt, readers: readonly Reader[]): boolean {
  const { project, line } = attempt
  const paths = isReadOnly(step) ? filesReadBy(step) : []
  if (!project || paths.length === 0 || readers.length === 0) return false
  const mayBeChanged =
    leavesOf(line).some(({ background }) => background) ||
    [step, ...stepsAfter(attempt, step)].some((later) => !isReadOnly(later) || filesWrittenBy(later).length > 0)
  const texts = mayBeChanged ? [undefined] : paths.map((path) => path && readText(project, path))
  return !texts.includes(undefined) && !readers.some((reader) => holdsReport(texts.join(''), reader))
}

/** A `git diff` that has the line's last word, and the line of stdout at which it begins. */
export function closingDiff(
  attempt: Attempt,
  stdout: readonly string[],
  output: RunOutput,
): { step: Step; at: number } | undefined {
  const steps = leavesOf(attempt.line)
  const step = steps.findLast((each) => each.argv[0] === 'git' && gitVerb(each)[0] === 'diff' && !printsNoReport(each))
  if (!step || output.textOnly || output.truncated || steps.some(({ background }) => background)) return undefined
  const { stream, filters, viaFile } = viewOf(step, step.out, steps)
  const beginsAsItIs = stream === 'stdout' && !viaFile && filters.every(({ kind }) => kind === 'head')
  const isLast = stepsAfter(attempt, step).every(
    (later) => (isReadOnly(later) && printsNoReport(later)) || onlyPassesOn(later),
  )
  const at = stdout.findIndex((line) => line.startsWith('diff --git '))
  return beginsAsItIs && isLast && at >= 0 ? { step, at } : undefined
}
