// The test runners that a command starts, found without running it.
import { leavesCodeAlone } from '../match/harmless.ts'
import type { Project } from '../shell/context.ts'
import { type Flow, leavesOf, type Step } from '../shell/flow.ts'
import { isHousekeeping, isReadOnly } from '../shell/programs.ts'
import { analyseCheck } from '../shell/dialect.ts'
import { type Execution, isTestRunner, reachedIn } from './plan.ts'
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

/** Every command of a flow, and those of the packages that it surely reaches. */
export function executionsIn(line: Flow, project: Project, outer: readonly Step[] = []): Execution[] {
  return reachedIn(line, outer).flatMap((reached) => {
    const { members = [] } = reached.step
    if (members.length === 0 || !members.every(({ surelyChosen }) => surelyChosen))
      return { ...reached, line, project, lookAlikes: [] }
    return members.flatMap(({ flow }) => executionsIn(flow, project, [...reached.callers, reached.step]))
  })
}

export function runnersIn(line: Flow, project: Project): Runner[] {
  return executionsIn(line, project)
    .filter(({ step }) => isTestRunner(step) && !step.doubt)
    .map((execution) => {
      const request = requestOf(execution.step, execution.step.reader!, project)
      const selected = select(request)
      const { bent } = influencesOn(execution, selected.unknown)
      return { ...selected, execution, request, bent: bent !== undefined, inMember: execution.line !== line }
    })
}

export function runnersOf(command: string, project: Project): Runner[] {
  const line = analyseCheck(command, project)?.flow
  return line ? runnersIn(line, project) : []
}

/** Something before the runner may make what it tests. */
export function isBuiltFirst({ line, step, project }: Execution): boolean {
  const mayBuild = (other: Step): boolean =>
    !isTestRunner(other) &&
    !isHousekeeping(other) &&
    !isReadOnly(other) &&
    !leavesCodeAlone(other, project, project.root, new Set())
  return leavesOf(line).some((other) => other.index < step.index && mayBuild(other))
}
