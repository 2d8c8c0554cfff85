import type { Definition } from './shell/context.ts'
import { type Flow, leavesOf, type Step } from './shell/flow.ts'
import { newScope } from './shell/scope.ts'
import { analyseLine } from './shell/walk.ts'
import type { ProjectFiles } from './types.ts'

export interface ResolvedCheck {
  /** The names of the readers of its tools. */
  runners: string[]
  kind: 'tests' | 'diagnostics' | 'other'
  /** The scripts, targets and variables whose change changes what it runs. */
  definitions: Definition[]
}

const programsOf = (flow: Flow): Step[] =>
  leavesOf(flow).flatMap((step) => [step, ...(step.members ?? []).flatMap((member) => programsOf(member.flow))])

/** Follows a check's command, run at the workspace root, down to its tools. */
export function resolveCheck(command: string, root: string, files: ProjectFiles): ResolvedCheck {
  const analysis = analyseLine(command, { root, files }, newScope(root))
  const readers = [...new Set(analysis ? programsOf(analysis.flow).flatMap((step) => step.reader ?? []) : [])]
  return {
    runners: readers.map(({ name }) => name),
    kind: readers.some(({ kind }) => kind === 'tests') ? 'tests' : readers.length > 0 ? 'diagnostics' : 'other',
    definitions: [...new Map(analysis?.definitions.map((each) => [`${each.file}\n${each.name}`, each])).values()],
  }
}
