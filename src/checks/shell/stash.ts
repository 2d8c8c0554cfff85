// What `git stash` does to the code that the commands of a line run on.
import { isInside, type Project } from './context.ts'
import { type Flow, leavesOf, programOf, type Step } from './flow.ts'
import { gitVerb } from './programs.ts'

/** `some`: chosen paths or hunks, which leaves neither the starting code nor today's. */
export type Stashed = 'tracked' | 'all' | 'some'

type StashAction = { does: 'push'; takes: Stashed } | { does: 'pop' }

function takenBy(args: readonly string[], areMessage: boolean): Stashed {
  let takes: Stashed = 'tracked'
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!
    if (/^-q?[ua]q?m?$|^--(?:include-untracked|all)$/.test(arg)) takes = 'all'
    if (/^-[qua]*m$|^--message$/.test(arg)) at++
    else if (!/^-[qua]+$|^--(?:quiet|include-untracked|all|no-keep-index|message=.*)$/s.test(arg)) {
      if (arg.startsWith('-') || !areMessage) return 'some'
    }
  }
  return takes
}

export function stashActionOf(step: Step): StashAction | undefined {
  const [verb, ...args] = programOf(step) === 'git' ? gitVerb(step) : []
  if (verb !== 'stash') return undefined
  const [first = '-', ...rest] = args
  if (first === 'pop' || first === 'apply') return { does: 'pop' }
  if (first === 'push' || first === 'save') return { does: 'push', takes: takenBy(rest, first === 'save') }
  return first.startsWith('-') ? { does: 'push', takes: takenBy(args, false) } : undefined
}

const stashStepsOf = (line: Flow, { root }: Project): Step[] =>
  leavesOf(line).filter((step) => stashActionOf(step) && (isInside(root, step.cwd) || isInside(step.cwd, root)))

/** The `git stash` that is in force while a step runs, if the line pops it afterwards. */
export function stashAround(line: Flow, { index }: Step, project: Project): { push: Step; takes: Stashed } | undefined {
  const steps = stashStepsOf(line, project)
  const push = steps.findLast((step) => step.index < index)
  const action = push && stashActionOf(push)
  const isPopped = steps.some((step) => step.index > index && stashActionOf(step)?.does === 'pop')
  return push && action?.does === 'push' && isPopped ? { push, takes: action.takes } : undefined
}

/** Whether the line, taken as a whole, leaves a stash made or pops one. */
export function stashLeftBy(line: Flow, project: Project): 'push' | 'pop' | undefined {
  const actions = stashStepsOf(line, project).map((step) => stashActionOf(step)!.does)
  const pushes = actions.filter((does) => does === 'push').length
  if (2 * pushes === actions.length) return undefined
  return 2 * pushes > actions.length ? 'push' : 'pop'
}
