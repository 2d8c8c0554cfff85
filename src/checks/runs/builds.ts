// The builds in a line that tests depend on. Each has a name, by which it is known again in a later call.
import { resolve } from 'node:path'
import { attemptOf } from '../judge/attempt.ts'
import { observe } from '../judge/observe.ts'
import { type Effects, effectsAround } from '../match/effects.ts'
import { type Project, relativePath } from '../shell/context.ts'
import { type Flow, leavesOf, type Step, stepsOf } from '../shell/flow.ts'
import { viewOf } from '../shell/view.ts'
import { configurationOf } from '../tasks/cmake.ts'
import type { RunOutput } from '../types.ts'
import { type Execution, isTestRunner } from './plan.ts'
import { executionsIn, mayBuild } from './suite.ts'

export interface PlannedBuild extends Effects {
  name: string
  line: Flow
  /** The command as the line types it. */
  step: Step
}

/** The builds with which a check begins, and the runners that follow them. */
export interface Preparation {
  builds: string[]
  runners: string[]
}

const NATIVE_BUILD_FAILED = /^g?make(?:\[\d+\])?: \*\*\* |^ninja: (?:build stopped|error)|^(?:CMake )?Error\b/m
/** npm says nothing of its own when a script fails, so the end of the tool's output has to tell. */
const SCRIPT_FAILED = /\berrors?\b|Error\b|\bERR|ELIFECYCLE|build failed|not found|^Node\.js v\d|^ +at /im
const NAMES_BUILD = /build|compile|bundle|\b(?:tsc|tsup|rollup|babel|webpack)\b/
/** What a build of every target may have besides its folder. */
const BUILDS_ALL =
  /^(?:-[jskv]\d*|--(?:parallel|jobs|verbose|clean-first|config)(?:=.*)?|--|all|Debug|Release|RelWithDebInfo|MinSizeRel|\d+|\W.*nproc.*|\uE000.*)$/

/** One folder may hold several configurations, of which Debug is built unless another is named. */
function nameOfFolder({ root }: Project, { cwd, argv }: Step, folder = '.'): string {
  const configuration = configurationOf(argv)
  const suffix = configuration === undefined || configuration === 'Debug' ? '' : ` as ${configuration}`
  return `make in ${relativePath(root, resolve(cwd, folder)) || '.'}${suffix}`
}

/** For make, ninja or CMake, where it builds every target of a folder. */
function nativeName(step: Step, project: Project): string | undefined {
  const [program, ...words] = step.argv
  const at = words.indexOf(program === 'cmake' ? '--build' : '-C')
  if (!/^(?:make|ninja)$/.test(program ?? '') && !(program === 'cmake' && at >= 0)) return undefined
  const rest = at < 0 ? words : words.toSpliced(at, 2)
  return rest.every((word) => BUILDS_ALL.test(word))
    ? nameOfFolder(project, step, at < 0 ? '.' : words[at + 1])
    : undefined
}

const nameOfStep = ({ argv, cwd }: Step, { root }: Project): string =>
  `${argv.join(' ')} in ${relativePath(root, cwd) || '.'}`

/** What may build before the last test runner. */
export function buildStepsAmong(executions: readonly Execution[], project: Project): Step[] {
  const steps = executions.map(({ step }) => step)
  return steps.slice(0, Math.max(steps.findLastIndex(isTestRunner), 0)).filter((step) => mayBuild(step, project))
}

export function preparationOf(check: Flow, project: Project): Preparation {
  const executions = executionsIn(check, project)
  return {
    builds: buildStepsAmong(executions, project).map((step) => nameOfStep(step, project)),
    runners: executions.flatMap(({ step }) => (isTestRunner(step) ? (step.reader?.name ?? []) : [])),
  }
}

/** The builds without which this runner may test an old one. CTest builds nothing itself. */
export function buildsNeededBy(runner: string, { step, project }: Execution, checks: readonly Preparation[]): string[] {
  if (step.argv[0] !== 'ctest') return checks.flatMap(({ builds, runners }) => (runners.includes(runner) ? builds : []))
  const [, folder] = /--test-dir[=\0]([^\0]*)/.exec(step.argv.join('\0')) ?? []
  return [nameOfFolder(project, step, folder)]
}

export function planBuilds(line: Flow, checks: readonly Preparation[], project: Project): PlannedBuild[] {
  const wanted = new Set(checks.flatMap(({ builds }) => builds))
  const native = stepsOf(line).flatMap((step) => {
    const name = nativeName(step, project)
    return name === undefined ? [] : { name, step }
  })
  const scripted = (wanted.size > 0 ? executionsIn(line, project) : [])
    .map(({ step, callers }) => ({ name: nameOfStep(step, project), step: callers[0] ?? step }))
    .filter(({ name }) => wanted.has(name))
  const runners = leavesOf(line).filter(isTestRunner)
  return [...native, ...scripted].map((build) => ({
    ...build,
    ...effectsAround(line, [build.step], runners, project),
    line,
  }))
}

/** By its exit status or, where a pipe hid that, by the end of its output. */
export function hasSucceeded({ name, line, step }: PlannedBuild, output: RunOutput): boolean {
  const { own, lines } = observe(attemptOf(line, [step], { doubt: step.doubt }, undefined), output)
  if (own.result === 'passed' || own.noneFailed) return !step.doubt
  if (own.result !== 'masked' || output.outputUnseen || output.exitCode === null) return false
  const isNative = name.startsWith('make in ')
  // Another step before the tests, such as a linter, may fail in any words.
  if (!isNative && !NAMES_BUILD.test(`${name} ${step.argv.join(' ')}`)) return false
  const { stream, filters } = viewOf(step, step.err, leavesOf(line))
  const failed = isNative ? NATIVE_BUILD_FAILED : SCRIPT_FAILED
  return stream !== undefined && filters.every(({ kind }) => kind === 'tail') && !failed.test(lines.join('\n'))
}
