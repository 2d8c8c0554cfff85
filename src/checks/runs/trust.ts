// What, besides the tests, may have decided what a runner printed.
import { join, resolve } from 'node:path'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { argumentsOf } from '../arguments.ts'
import { isHarmlessVariable } from '../match/environment.ts'
import { isInside, relativePath } from '../shell/context.ts'
import { leavesOf, programOf, type Step } from '../shell/flow.ts'
import { imitatesResult, isReadOnly, printsNoReport } from '../shell/programs.ts'
import { isKnown, readable, UNKNOWN } from '../shell/scope.ts'
import type { Execution } from './plan.ts'
import { fileRunBy } from './program.ts'
import { importRootsOf } from './selection/python.ts'
import { sessionSettingsOf } from './selection/sessions.ts'

export interface Influences {
  /** Why a pass proves nothing, such as an option or a variable that is not known to be harmless. */
  bent: Reason | undefined
  /** Absolute paths. */
  drivers: string[]
}

const scriptsOf = (callers: readonly Step[]): string[] => callers.flatMap(({ script }) => script ?? [])

/** Python loads `sitecustomize` from its path before anything else, and finds a runner's module there too. */
function standInsOnPythonPath({ step, project }: Execution): string[] {
  const folders = step.env.get('PYTHONPATH')?.split(':').filter(isKnown) ?? []
  const names = ['sitecustomize.py', `${programOf(step)}.py`]
  return folders
    .flatMap((folder) => names.map((name) => resolve(step.cwd, folder, name)))
    .filter((path) => project.files.read(path) !== undefined)
}

/** The file that tells tox or nox what to run. */
function sessionFilesOf({ step, project }: Execution): string[] {
  const paths = sessionSettingsOf(step).map((name) => join(step.cwd, name))
  return paths.filter((path) => project.files.read(path) !== undefined).slice(0, 1)
}

const NAMES_SETTINGS = /^--(?:settings|ds)=(.*)/

/** Django's settings choose its test runner. Undefined if the named module is not in the workspace. */
function settingsFile(module: string, { step, project }: Execution): string | undefined {
  const path = module.replaceAll('.', '/')
  return importRootsOf({ step, project, folder: relativePath(project.root, step.cwd) })
    .flatMap((root) => [`${path}.py`, `${path}/__init__.py`].map((file) => join(project.root, root, file)))
    .find((file) => project.files.read(file) !== undefined)
}

const isOptionOfCheck = (option: string, { asInChecks = [] }: Execution): boolean =>
  isKnown(option) && asInChecks.some(({ argv, reader }) => reader && argumentsOf(argv, reader).options.includes(option))

function isVariableOfCheck(name: string, { step, asInChecks = [] }: Execution): boolean {
  const value = step.env.get(name) ?? UNKNOWN
  return isKnown(value) && asInChecks.some(({ env }) => env.get(name) === value)
}

/**
 * `unknown` options bend the run where the line types them, and no check has them. Where a script of the project adds
 * them, they are how the project is tested, unless the task changed that script. The same holds for variables.
 */
export function influencesOn(execution: Execution, unknown: readonly string[]): Influences {
  const { step, callers, project } = execution
  const start = callers[0] ?? step
  const settingsIn = (option: string): string | undefined =>
    settingsFile(NAMES_SETTINGS.exec(option)?.[1] ?? UNKNOWN, execution)
  const options = unknown.filter((option) => !NAMES_SETTINGS.test(option) || settingsIn(option) === undefined)
  const settings = [...unknown, `--settings=${step.env.get('DJANGO_SETTINGS_MODULE') ?? UNKNOWN}`]
    .filter((option) => NAMES_SETTINGS.test(option) && isKnown(option))
    .flatMap((option) => settingsIn(option) ?? [])
  const variables = [...step.env.keys()].filter(
    (name) => name !== 'PATH' && !isHarmlessVariable(name, step, project.root),
  )
  const isTyped = (option: string): boolean =>
    callers.length === 0 || start.typed.some((word) => word === option || word === option.split('=')[0])
  const standIns = [...callers, step].flatMap((each) => each.standIns ?? [])
  const addedByScripts = options.length + variables.length > 0 ? scriptsOf(callers) : []
  const typedVariables = standIns.every(isKnown)
    ? variables.filter((name) => start.env.has(name) && !isVariableOfCheck(name, execution))
    : ['PATH']
  const [bent] = [
    ...options
      .filter((option) => isTyped(option) && !isOptionOfCheck(option, execution))
      .map((option) => reason('ran-with', { words: readable(option) })),
    ...typedVariables.map((name) => reason('ran-with-variable', { name })),
  ]
  return {
    bent,
    drivers: [
      ...scriptsOf([step]),
      ...sessionFilesOf(execution),
      ...settings,
      ...standIns.filter(isKnown),
      ...standInsOnPythonPath(execution),
      ...addedByScripts,
    ],
  }
}

/** The programs that the project's script runs before its runner, such as a build. Each could print a report. */
export function preparationsFor({ line, step, callers: [start] }: Execution): Step[] {
  const inScript = new Set(start ? leavesOf(start) : [])
  const earlier = leavesOf(line).filter((each) => each.index < step.index && inScript.has(each))
  return earlier.filter((each) => !each.reader && !printsNoReport(each) && !isReadOnly(each) && !imitatesResult(each))
}

/** The files that decide what those preparations print. */
export function driversOfPreparations(execution: Execution): string[] {
  const preparations = preparationsFor(execution)
  const own = preparations.flatMap((each) => fileRunBy(each, execution.project) ?? [])
  return preparations.length > 0 ? [...own, ...scriptsOf(execution.callers)] : []
}

export const shownPaths = (paths: readonly string[], root: string): string[] => [
  ...new Set(paths.map((path) => (isInside(root, path) ? relativePath(root, path) : path))),
]
