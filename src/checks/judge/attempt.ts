import { join } from 'node:path'
import { argumentsOf } from '../arguments.ts'
import type { Fit } from '../match/fit.ts'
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
}

export const hasOption = ({ argv, reader }: Step, pattern: RegExp | undefined): boolean =>
  reader !== undefined && argumentsOf(argv, reader).options.some((option) => pattern?.test(option))

export function attemptOf(line: Flow, targets: Flow[], fit: Fit, project: Project | undefined): Attempt {
  const workers = targets
    .flatMap(leavesOf)
    .filter((step) => !isHousekeeping(step) && !onlyPassesOn(step) && !/^(?:false|:)$/.test(step.argv[0] ?? ''))
  const thresholds = new Set(
    workers.filter((step) => {
      const { option, setting, files = [] } = step.reader?.threshold ?? {}
      if (!project || !setting) return hasOption(step, option)
      return setting.test([...step.argv, ...files.map((file) => readText(project, join(step.cwd, file)))].join('\n'))
    }),
  )
  return { line, targets, fit, workers, thresholds, alone: !project }
}
