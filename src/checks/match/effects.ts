import { isInside } from '../shell/context.ts'
import { type Flow, leavesOf, type Step, stepsOf } from '../shell/flow.ts'
import { filesWrittenBy, isReadOnly } from '../shell/programs.ts'

/** What the rest of a line may do to the workspace. */
export interface Effects {
  writesBefore: boolean
  writesAfter: boolean
  /** Whatever else may write is a check or a package script. */
  onlyCheckNeighbours: boolean
  /** Where the line saves the check's output, as absolute paths. */
  outputFiles: string[]
}

const LOG_FILE = /\.(?:log|txt|out|err|tap|xml)$|(?:report|results?|out(?:put)?)[\w.-]*\.jsonl?$|[\\/](?:log|out|output)$/i

/** The commands that may change the workspace, apart from the checks in `targets` and the saving of their output. */
export function writersOf(line: Flow, targets: readonly Flow[], root: string): { writers: Step[], outputFiles: string[] } {
  const own = new Set(targets.flatMap(stepsOf))
  const pipelines = new Set([...own].map(step => step.pipeline).filter(Boolean))
  const outputFiles = new Set<string>()
  const writers = stepsOf(line).filter(step => {
    const written = filesWrittenBy(step).filter(path => path === undefined || isInside(root, path))
    const carriesOutput = own.has(step) || pipelines.has(step.pipeline) || stepsOf(step).some(inner => own.has(inner))
    const logs = written.filter((path): path is string => carriesOutput && path !== undefined && LOG_FILE.test(path))
    for (const path of logs) outputFiles.add(path)
    return written.some(path => !outputFiles.has(path!)) || (!own.has(step) && !step.body && !isReadOnly(step))
  })
  return { writers, outputFiles: [...outputFiles] }
}

export function effectsAround(line: Flow, targets: readonly Flow[], allChecks: readonly Flow[], root: string): Effects {
  const { writers, outputFiles } = writersOf(line, targets, root)
  const own = targets.flatMap(leavesOf)
  const [first, last] = [Math.min(...own.map(step => step.index)), Math.max(...own.map(step => step.index))]
  const alongside = (writer: Step): boolean =>
    own.some(step => step === writer || (step.pipeline !== undefined && step.pipeline === writer.pipeline)) || stepsOf(writer).some(step => own.includes(step))
  const scripted = new Set([...allChecks, ...stepsOf(line).filter(step => step.task === 'package' || step.reader)].flatMap(stepsOf))
  return {
    writesBefore: writers.some(step => step.index < last || alongside(step) || own.some(({ background }) => background)),
    writesAfter: writers.some(step => step.index > first || alongside(step) || step.background),
    onlyCheckNeighbours: writers.every(step => scripted.has(step) && step.opens.length === 0),
    outputFiles,
  }
}
