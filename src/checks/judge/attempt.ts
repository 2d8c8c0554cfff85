import { join } from 'node:path'
import { argumentsOf } from '../arguments.ts'
import type { Fit } from '../match/fit.ts'
import type { Reader } from '../readers/reader.ts'
import { type Project, readText } from '../shell/context.ts'
import { type Flow, leavesOf, type Step } from '../shell/flow.ts'
import { isHousekeeping } from '../shell/programs.ts'
import { onlyPassesOn } from '../shell/view.ts'

/** All that is known of a check's run before it has output. */
export interface Attempt {
  line: Flow
  targets: Flow[]
  fit: Fit
  /** The programs that do the check's work, in order. */
  workers: Step[]
  /** Those that can fail with a green summary. */
  thresholds: Set<Step>
  /** There is no project to say what a script runs. */
  alone: boolean
  project: Project | undefined
  /** Of a program that is known only by its output, just this tool's report is judged. */
  only?: Reader
  /** Other such programs in the line, which may print the same report. */
  lookAlikes?: readonly Step[]
  /** What the project's script runs before the runner, and is trusted as far as the script is. */
  preparations?: readonly Step[]
}

export const hasOption = ({ argv, reader }: Step, pattern: RegExp | undefined): boolean =>
  reader !== undefined && argumentsOf(argv, reader).options.some((option) => pattern?.test(option))

export function hasThreshold(step: Step, project: Project | undefined): boolean {
  const { option, off, setting, files = [] } = step.reader?.threshold ?? {}
  if (hasOption(step, off)) return false
  if (!project || !setting) return hasOption(step, option)
  return setting.test([...step.argv, ...files.map((file) => readText(project, join(step.cwd, file)))].join('\n'))
}

/** Django's driver reports as unittest does. */
export const printAlike = (one: Reader, other: Reader): boolean =>
  one === other || (one.clue !== undefined && one.clue === other.clue)

/** The attempt's one test runner, and the line's other steps that print the same kind of report. */
export function peersOf({ line, workers, only, lookAlikes = [] }: Attempt): { reader?: Reader; peers: Step[] } {
  const [reader, ...more] = only ? [only] : new Set(workers.flatMap((step) => step.reader ?? []))
  if (reader?.kind !== 'tests' || more.some(({ kind }) => kind === 'tests')) return { peers: [] }
  const known = leavesOf(line).filter(
    (step) => !workers.includes(step) && step.reader && printAlike(step.reader, reader),
  )
  return { reader, peers: [...known, ...lookAlikes] }
}

export function attemptOf(line: Flow, targets: Flow[], fit: Fit, project: Project | undefined): Attempt {
  const workers = targets
    .flatMap(leavesOf)
    .filter((step) => !isHousekeeping(step) && !onlyPassesOn(step) && !/^(?:false|:)$/.test(step.argv[0] ?? ''))
  const thresholds = new Set(workers.filter((step) => hasThreshold(step, project)))
  return { line, targets, fit, workers, thresholds, alone: !project, project }
}
