import { join } from 'node:path'
import { minitestTask } from '../readers/minitest.ts'
import { type Project, readText, type TaskResolver } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { defaultTask, type HelperTask, soleHelperTask } from './rakefile.ts'

const rakefileOf = ({ cwd }: Step): string => join(cwd, 'Rakefile')

const isOption = (word: string): boolean => word.startsWith('-')

/** Undefined unless all that the step asks of Rake is to start a runner once. */
export function helperTaskOf(step: Step, project: Project): HelperTask | undefined {
  const [, name = '', ...rest] = step.argv
  const namesMoreTasks = rest.some((word) => !isOption(word) && !word.includes('='))
  return namesMoreTasks ? undefined : soleHelperTask(readText(project, rakefileOf(step)) ?? '', name)
}

/** Rake stops at a run that fails, so of a task that starts several, the later ones never ran. */
export const mayStartSeveralRuns = (step: Step, project: Project): boolean =>
  programOf(step) === 'rake' && helperTaskOf(step, project) === undefined

export const resolveRake: TaskResolver = (step, { project, define }) => {
  const rakefile = programOf(step) === 'rake' ? readText(project, rakefileOf(step)) : undefined
  if (rakefile === undefined) return false
  const meant = step.argv.length === 1 ? defaultTask(rakefile) : undefined
  if (meant) {
    step.argv = ['rake', meant]
    return true
  }
  if (helperTaskOf(step, project)?.helper.endsWith('TestTask')) step.reader = minitestTask
  // An option may name another Rakefile.
  else if (step.argv.some(isOption)) return false
  else step.task = 'target'
  // Any line of it may decide what a task runs.
  define(rakefileOf(step), 'the script', rakefile)
  return true
}
