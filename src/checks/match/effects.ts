import { isInside, ownName, type Project } from '../shell/context.ts'
import { type Flow, leavesOf, programOf, type Step, stepsOf } from '../shell/flow.ts'
import { filesWrittenBy, isBuildTool, isReadOnly } from '../shell/programs.ts'
import { coveredFolder, leavesCodeAlone } from './harmless.ts'

/** What the rest of a line may do to the workspace. */
export interface Effects {
  writesBefore: boolean
  writesAfter: boolean
  /** Something may change what lies around the code, such as a cache or a folder in /tmp. */
  actsBefore: boolean
  actsAfter: boolean
  /** Whatever else may write is a check, a build tool, a package script or a target. */
  onlyCheckNeighbours: boolean
  /** Where the line saves the check's output, as absolute paths. */
  outputFiles: string[]
}

const LOG_FILE =
  /\.(?:log|txt|out|err|tap|xml)$|(?:report|results?|out(?:put)?)[\w.-]*\.jsonl?$|[\\/](?:log|out|output)$/i

/** Even from within a script, these can swap the code for the length of a run. */
export const mayEditCode = (step: Step): boolean => /^(?:git|patch|sed)$/.test(programOf(step))

/** The commands that may change the workspace, apart from the checks in `targets` and the saving of their output. */
export function writersOf(
  line: Flow,
  targets: readonly Flow[],
  project: Project,
): { writers: Step[]; redirecting: Set<Step>; logs: Set<string>; top: string } {
  const top = coveredFolder(project)
  const own = new Set(targets.flatMap(stepsOf))
  const pipelines = new Set([...own].map((step) => step.pipeline).filter(Boolean))
  const logs = new Set<string>()
  const redirecting = new Set(
    stepsOf(line).filter((step) => {
      const written = filesWrittenBy(step).filter((path) => path === undefined || isInside(top, ownName(project, path)))
      const carriesOutput =
        own.has(step) || pipelines.has(step.pipeline) || stepsOf(step).some((inner) => own.has(inner))
      for (const path of written) if (carriesOutput && path !== undefined && LOG_FILE.test(path)) logs.add(path)
      return written.some((path) => !logs.has(path!))
    }),
  )
  return {
    writers: stepsOf(line).filter(
      (step) => redirecting.has(step) || (!own.has(step) && !step.body && !isReadOnly(step)),
    ),
    redirecting,
    logs,
    top,
  }
}

export function effectsAround(
  line: Flow,
  targets: readonly Flow[],
  allChecks: readonly Flow[],
  project: Project,
): Effects {
  const { writers: all, redirecting, logs, top } = writersOf(line, targets, project)
  // Another check's runner is trusted as far as this one's is.
  const runners = new Set(allChecks.flatMap(leavesOf).filter((step) => step.reader?.kind === 'tests'))
  const writers = all.filter(
    (step) => redirecting.has(step) || !(runners.has(step) || leavesCodeAlone(step, project, top, logs)),
  )
  const own = targets.flatMap(leavesOf)
  const [first, last] = [Math.min(...own.map((step) => step.index)), Math.max(...own.map((step) => step.index))]
  const alongside = (writer: Step): boolean =>
    own.some((step) => step === writer || (step.pipeline !== undefined && step.pipeline === writer.pipeline)) ||
    stepsOf(writer).some((step) => own.includes(step))
  const isBefore = (step: Step): boolean =>
    step.index < last || alongside(step) || own.some(({ background }) => background)
  const isAfter = (step: Step): boolean => step.index > first || alongside(step) || step.background
  const isScripted = (step: Step): boolean =>
    step.task === 'package' || step.task === 'target' || step.reader !== undefined || isBuildTool(step)
  const scripted = new Set([...allChecks, ...stepsOf(line).filter(isScripted)].flatMap(stepsOf))
  return {
    writesBefore: writers.some(isBefore),
    writesAfter: writers.some(isAfter),
    actsBefore: all.some(isBefore),
    actsAfter: all.some(isAfter),
    onlyCheckNeighbours: writers.every((step) => scripted.has(step) && !redirecting.has(step) && !mayEditCode(step)),
    outputFiles: [...logs],
  }
}
