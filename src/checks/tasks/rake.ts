import { join } from 'node:path'
import { minitestTask } from '../readers/minitest.ts'
import { type Project, readText, type TaskResolver } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { defaultTask, type HelperTask, soleHelperTask } from './rakefile.ts'

const rakefileOf = ({ cwd }: Step): string => join(cwd, 'Rakefile')

/** Undefined unless all that the step asks of Rake is to start a runner once. */
export function helperTaskOf(step: Step, project: Project): HelperTask | undefined {
  const [name = '', ...others] = step.argv.slice(1).filter((arg) => !arg.includes('='))
  return others.length > 0 ? undefined : soleHelperTask(readText(project, rakefileOf(step)) ?? '', name)
}

/** Rake stops at a run that fails, so of a task that starts several, the later ones never ran. */
export const mayStartSeveralRuns = (step: Step, project: Project): boolean =>
  programOf(step) === 'rake' && helperTaskOf(step, project) === undefined

/** Only Rake's own helper takes `TEST=FILES`. Any other setting may do anything. */
function startsMinitest(step: Step, project: Project): boolean {
  const { helper } = helperTaskOf(step, project) ?? {}
  const [setting, ...more] = step.argv.slice(2)
  if (helper === 'Minitest::TestTask') return setting === undefined
  return helper === 'Rake::TestTask' && more.length === 0 && (setting?.startsWith('TEST=') ?? true)
}

export const resolveRake: TaskResolver = (step, { project, define }) => {
  // An option may name another Rakefile.
  if (programOf(step) !== 'rake' || step.argv.some((arg) => arg.startsWith('-'))) return false
  const rakefile = readText(project, rakefileOf(step))
  if (rakefile === undefined) return false
  const meant = step.argv.length === 1 ? defaultTask(rakefile) : undefined
  if (meant) {
    step.argv = ['rake', meant]
    return true
  }
  // Any line of it may decide what a task runs.
  define(rakefileOf(step), 'the script', rakefile)
  if (startsMinitest(step, project)) step.reader = minitestTask
  else step.task = 'target'
  return true
}
