import { forEachChild, parse, type SyntaxNode } from 'unbash'
import { CHECK_LIMITS } from '../domain/limits.ts'
import { reason, type Reason } from '../domain/reasons/reason.ts'
import { type Attempt, attemptOf } from './judge/attempt.ts'
import { type Effects, effectsAround, writersOf } from './match/effects.ts'
import { findCheck, unclearAttempt } from './match/find.ts'
import type { Project } from './shell/context.ts'
import { type Flow, listOf, programOf, stepsOf } from './shell/flow.ts'
import { plainPowershell } from './shell/powershell.ts'
import { copyScope, newScope, type Scope, UNKNOWN } from './shell/scope.ts'
import { analyseLine } from './shell/walk.ts'
import type { ProjectFiles } from './types.ts'

/** What a persistent shell remembers between calls. A new shell is `{ unsure: false }`. */
export interface ShellState {
  unsure: boolean
  scope?: Scope
}
export const UNSURE_SHELL: ShellState = { unsure: true }

export interface LineRequest {
  command: string
  dialect: 'bash' | 'powershell'
  root: string
  /** Where a new shell starts. */
  workdir: string
  checks: readonly { id: string; command: string | undefined }[]
  files: ProjectFiles
  /** What `~` stands for. */
  home?: string | undefined
  shell?: ShellState | undefined
}

export interface PlannedRun extends Effects {
  checkId: string
  /** Why a pass would not be the check's. */
  narrowed?: Reason | undefined
  attempt: Attempt
}

export interface LinePlan {
  /** Apart from its checks, the line is known to write nothing. */
  readOnly: boolean
  runs: PlannedRun[]
  shell: ShellState
}

function startingScope({ shell, workdir }: LineRequest): Scope {
  if (shell?.unsure) return { ...newScope(undefined), unsure: reason('shell-state-unknown') }
  return shell?.scope ? copyScope(shell.scope) : newScope(workdir || undefined)
}

function stateAfter(line: Flow, scope: Scope): ShellState {
  const inner = new Set(
    stepsOf(line).flatMap((step) => (step.body && step.through !== 'inline' ? stepsOf(step.body) : [])),
  )
  // A shell that exits is replaced by a new one, and `set -e` can end it at any time.
  if (scope.unsure || scope.errexit || stepsOf(line).some((step) => !inner.has(step) && programOf(step) === 'exit'))
    return UNSURE_SHELL
  for (const [name, value] of scope.variables) if (value.includes('\uE001')) scope.variables.set(name, UNKNOWN)
  return { unsure: false, scope }
}

function unclearRun(checkId: string, doubt: Reason): PlannedRun {
  const line = listOf([])
  return {
    checkId,
    writesBefore: true,
    writesAfter: true,
    actsBefore: true,
    actsAfter: true,
    onlyCheckNeighbours: false,
    outputFiles: [],
    attempt: attemptOf(line, [line], { doubt }, undefined),
  }
}

/** Which checks a command line runs, and what else it may do. It runs nothing. */
export function planLine(request: LineRequest): LinePlan {
  const { command, dialect, root, files, home } = request
  const project: Project = { root, files, home }
  const asBash = (text: string): string | undefined => (dialect === 'powershell' ? plainPowershell(text) : text)
  const checks = request.checks.flatMap(({ id, command: text }) => (text?.trim() ? { id, text: text.trim() } : []))
  const scope = startingScope(request)
  const source = asBash(command)
  const line = source === undefined ? undefined : analyseLine(source, project, scope)?.flow
  if (!line) {
    const doubt = source === undefined ? reason('line-not-plain-powershell') : reason('line-too-complex')
    return {
      readOnly: false,
      runs: checks.filter(({ text }) => command.includes(text)).map(({ id }) => unclearRun(id, doubt)),
      shell: UNSURE_SHELL,
    }
  }

  const matches = checks.map(({ id, text }) => {
    const check = analyseLine(asBash(text) ?? text, project, newScope(root))?.flow
    return { id, text, match: check && findCheck(check, line, project) }
  })
  const allChecks = matches.flatMap(({ match }) =>
    match && !match.fit.doubt && !match.fit.unrelated ? match.targets : [],
  )
  const runs = matches.flatMap(({ id, text, match }): PlannedRun[] => {
    if (!match) return [unclearAttempt(text, line)].flatMap((doubt) => (doubt ? unclearRun(id, doubt) : []))
    const { targets, fit } = match
    return [
      {
        checkId: id,
        narrowed: fit.narrowed,
        ...effectsAround(line, targets, allChecks, project),
        attempt: attemptOf(line, targets, fit, project),
      },
    ]
  })
  return { readOnly: writersOf(line, allChecks, project).writers.length === 0, runs, shell: stateAfter(line, scope) }
}

/** The text of each simple command in a line. */
export function simpleCommandTexts(line: string): string[] {
  const texts: string[] = []
  const nodes: SyntaxNode[] = line.length > CHECK_LIMITS.commandChars ? [] : [parse(line)]
  for (const node of nodes) {
    if (node.type === 'Command') texts.push(line.slice(node.pos, node.end))
    forEachChild(node, (child) => void nodes.push(child))
  }
  return texts
}
