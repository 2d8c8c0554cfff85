// Plans a line before it runs, through `shell/` (what may run), `tasks/` (scripts) and `match/` (which check it is).
import { forEachChild, parse, type SyntaxNode } from 'unbash'
import { CHECK_LIMITS } from '../domain/limits.ts'
import { reason, type Reason } from '../domain/reasons/reason.ts'
import { type Attempt, attemptOf } from './judge/attempt.ts'
import { type Effects, effectsAround, writersOf } from './match/effects.ts'
import { findCheck, unclearAttempt } from './match/find.ts'
import { planBuilds, type PlannedBuild, type Preparation, preparationOf } from './runs/builds.ts'
import { folderOfWork, othersIn, type PlannedTests, planTests } from './runs/plan.ts'
import type { Project } from './shell/context.ts'
import { analyseCheck } from './shell/dialect.ts'
import { type Flow, leavesOf, listOf, programOf, stepsOf } from './shell/flow.ts'
import { onlyLooks } from './shell/looking.ts'
import { analysePowershell } from './shell/powershell/lower.ts'
import { isFileTool, isReadOnly } from './shell/programs.ts'
import { copyScope, newScope, type Scope, UNKNOWN } from './shell/scope.ts'
import { stashLeftBy } from './shell/stash.ts'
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

export type { PlannedTests }

export interface PlannedRun extends Effects {
  checkId: string
  /** Why a pass would not be the check's. Reading it asks for the project's test files. */
  readonly narrowed?: Reason | undefined
  /** As far as can be told without the test files. */
  attempt: Attempt
  /** The attempt, given the test files as they are now. Undefined if it turns out to run none of the check's tests. */
  settle(): Attempt | undefined
  project: Project
}

export interface LinePlan {
  /** Apart from its checks, the line is known to write nothing. */
  readOnly: boolean
  runs: PlannedRun[]
  /** Each command that is, or may be, a test runner, whether or not it resembles a check. */
  tests: PlannedTests[]
  builds: PlannedBuild[]
  /** How each check builds before it tests. */
  preparations: Preparation[]
  /** Short labels of the scripts, probes, linters and builds that it runs. */
  others: string[]
  /** Where it runs its tests, or else its other programs. */
  folder?: string | undefined
  /** It leaves a stash made, or pops one. */
  stash?: 'push' | 'pop' | undefined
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

function unclearRun(checkId: string, doubt: Reason, project: Project): PlannedRun {
  const line = listOf([])
  const attempt = attemptOf(line, [line], { doubt }, undefined)
  return {
    checkId,
    writesBefore: true,
    writesAfter: true,
    actsBefore: true,
    actsAfter: true,
    onlyCheckNeighbours: false,
    outputFiles: [],
    attempt,
    settle: () => attempt,
    project,
  }
}

/** The planned targets were chosen without the test files, and the line's effects were worked out for them. */
function settled(check: Flow, planned: Attempt, project: Project): Attempt | undefined {
  const { line } = planned
  const match = findCheck(check, line, project)
  if (!match) return undefined
  const known = new Set(planned.targets.flatMap(leavesOf))
  const [was, is] = [planned.targets, match.targets].map((targets) => effectsAround(line, targets, [...known], project))
  const ranOnSameCode = was?.writesBefore === is?.writesBefore && was?.writesAfter === is?.writesAfter
  const fit = ranOnSameCode ? match.fit : { doubt: reason('ran-on-other-code') }
  return attemptOf(line, match.targets, fit, project)
}

/**
 * Most lines only look at files, or only move them. They are not worth following a check through the project's scripts,
 * unless it names one of their programs.
 */
function mayHold(line: Flow, check: string): boolean {
  const steps = stepsOf(line)
  const isPlain = steps.every(isReadOnly) || steps.every(isFileTool)
  return !isPlain || steps.some((step) => step.body || check.includes(programOf(step)))
}

/** What a command line runs: which checks, which tests, and what else it may do. It runs nothing, and lists no files. */
export function planLine(request: LineRequest): LinePlan {
  const { command, dialect, root, files, home } = request
  const project: Project = { root, files, home }
  const inPowershell = dialect === 'powershell'
  const checks = request.checks.flatMap(({ id, command: text }) => (text?.trim() ? { id, text: text.trim() } : []))
  const nothing = { runs: [], tests: [], builds: [], preparations: [], others: [] }
  const checkTexts = checks.map(({ text }) => text)
  // A persistent shell may have given any name another meaning.
  if (!request.shell && onlyLooks(command, dialect, checkTexts))
    return { ...nothing, readOnly: true, shell: { unsure: false } }

  const scope = startingScope(request)
  const analysis = inPowershell
    ? analysePowershell(command, project, scope, request.shell !== undefined)
    : analyseLine(command, project, scope)
  const line = analysis?.flow
  if (!line) {
    const doubt = reason('line-too-complex')
    const runs = checks.filter(({ text }) => command.includes(text)).map(({ id }) => unclearRun(id, doubt, project))
    return { ...nothing, runs, readOnly: false, shell: UNSURE_SHELL }
  }

  const candidates = checks.filter(({ text }) => command.includes(text) || mayHold(line, text))
  const matches = candidates.map(({ id, text }) => {
    const check = analyseCheck(text, project, inPowershell)?.flow
    return { id, text, check, match: check && findCheck(check, line, { ...project, testFilesUnknown: true }) }
  })
  const allChecks = matches.flatMap(({ match }) =>
    match && !match.fit.doubt && !match.fit.unrelated ? match.targets : [],
  )
  const runs = matches.flatMap(({ id, text, check, match }): PlannedRun[] => {
    if (!check || !match)
      return [unclearAttempt(text, line)].flatMap((doubt) => (doubt ? unclearRun(id, doubt, project) : []))
    const attempt = attemptOf(line, match.targets, match.fit, project)
    const settle = (): Attempt | undefined => settled(check, attempt, project)
    const run = { checkId: id, ...effectsAround(line, match.targets, allChecks, project), attempt, settle, project }
    // Not enumerable, so that copying the run does not list the test files.
    return [Object.defineProperty(run, 'narrowed', { get: () => (settle() ?? attempt).fit.narrowed })]
  })
  const preparations = matches.flatMap(({ check }) => (check ? preparationOf(check, project) : []))
  const checkSteps = matches.flatMap(({ check }) => (check ? leavesOf(check) : []))
  const tests = planTests(line, allChecks, checkSteps, project)
  return {
    readOnly: writersOf(line, allChecks, project).writers.length === 0,
    runs,
    tests,
    folder: folderOfWork(line, tests),
    builds: planBuilds(line, preparations, project),
    preparations,
    others: othersIn(line, project),
    stash: stashLeftBy(line, project),
    shell: stateAfter(line, scope),
  }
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
