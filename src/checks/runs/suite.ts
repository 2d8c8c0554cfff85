// The test runners that a command starts, found without running it.
import { join } from 'node:path'
import { isTaskCache } from '../judge/replay.ts'
import { leavesCodeAlone } from '../match/harmless.ts'
import { type Project, readText } from '../shell/context.ts'
import { type Flow, leavesOf, programOf, type Step } from '../shell/flow.ts'
import { isHousekeeping, isReadOnly } from '../shell/programs.ts'
import { analyseCheck } from '../shell/dialect.ts'
import { readManifest } from '../tasks/workspaces.ts'
import { launcherIn, launcherThroughCache, scriptRunLike } from './launcher.ts'
import { type Execution, executionsInMember, isTestRunner, reachedIn } from './plan.ts'
import type { Request } from './selection/choice.ts'
import { requestOf, select, type Selected } from './selection/index.ts'
import { influencesOn } from './trust.ts'

export interface Runner extends Selected {
  execution: Execution
  request: Request
  bent: boolean
  /** It runs in one of the packages over which a monorepo's script is spread. */
  inMember: boolean
}

function inMembers(execution: Execution): Execution[] {
  const { members = [] } = execution.step
  if (members.length === 0 || !members.every(({ surelyChosen }) => surelyChosen)) return [execution]
  return members.flatMap((member) => executionsInMember(member, execution).flatMap(inMembers))
}

/** Every command of a line, and those of the packages that it surely reaches. */
export const executionsIn = (line: Flow, project: Project): Execution[] =>
  reachedIn(line).flatMap((reached) => inMembers({ ...reached, line, project, lookAlikes: [] }))

export function runnersIn(line: Flow, project: Project): Runner[] {
  return executionsIn(line, project)
    .filter(({ step }) => isTestRunner(step) && !step.doubt)
    .map((execution) => {
      const request = requestOf(execution.step, execution.step.reader!, project)
      const selected = select(request)
      const { bent } = influencesOn(execution, selected.unknown)
      return { ...selected, execution, request, bent: bent !== undefined, inMember: execution.outerLine !== undefined }
    })
}

export function runnersOf(command: string, project: Project): Runner[] {
  const line = analyseCheck(command, project)?.flow
  return line ? runnersIn(line, project) : []
}

export function mayBuild(step: Step, project: Project): boolean {
  if (step.members?.length)
    return step.members.some(({ flow }) => leavesOf(flow).some((each) => mayBuild(each, project)))
  return (
    !isTestRunner(step) &&
    !isHousekeeping(step) &&
    !isReadOnly(step) &&
    !leavesCodeAlone(step, project, project.root, new Set())
  )
}

/** turbo and nx run the tasks that their settings say another depends on. */
function hasTaskDependencies({ callers, project }: Execution): boolean {
  const settings = callers
    .filter(isTaskCache)
    .map((caller) => readText(project, join(caller.cwd, `${programOf(caller)}.json`)))
  return settings.some((text) => /"dependsOn": *\[\s*["{]/.test(text ?? ''))
}

/** What runs before the script is spread over the packages may make what their tests need. */
function isBuiltOutside({ outerLine, callers, project }: Execution): boolean {
  const spread = callers.find(({ members }) => members)
  if (!outerLine || !spread) return false
  return leavesOf(outerLine).some((other) => other.index < spread.index && mayBuild(other, project))
}

/** Something before the runner may make what it tests. */
export function isBuiltFirst(execution: Execution): boolean {
  const { line, step, project } = execution
  const isBuiltInside = leavesOf(line).some((other) => other.index < step.index && mayBuild(other, project))
  return isBuiltInside || isBuiltOutside(execution) || hasTaskDependencies(execution)
}

/** The line that runs the script of this one package, with the builds that it needs. Undefined if only the whole does. */
export function launcherOfMember(execution: Execution): string | undefined {
  const { line, callers, project } = execution
  const spread = callers.findLast(({ members }) => members)
  const member = spread?.members?.find(({ flow }) => flow === line)
  if (!spread || !member) return undefined
  const own = (hasTaskDependencies(execution) ? launcherThroughCache : launcherIn)(member, spread, project)
  if (!isBuiltOutside(execution)) return own
  // The usual build is the `pre` script of the root's own script.
  const [outer] = callers
  const hook = `pre${outer?.argv[1]}`
  const hasHook = outer?.cwd === project.root && typeof readManifest(project, outer.cwd)?.scripts?.[hook] === 'string'
  const buildsOnlyThere =
    hasHook &&
    outer.body?.type === 'chain' &&
    !leavesOf(outer.body.parts[1]!).some((step) => step.index < spread.index && mayBuild(step, project))
  return buildsOnlyThere ? `${scriptRunLike(outer, hook)} && ${own}` : undefined
}
