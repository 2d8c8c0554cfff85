// CMake's build folder is built and tested in many spellings, from inside it or outside. Each becomes the one that starts from the sources.
import { join } from 'node:path'
import { isInside, pathFrom, type Project, readText, relativePath, type TaskResolver } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { nameAndValue } from '../shell/words.ts'

/** The option by which each program is given its folder. */
const FOLDER_OPTIONS = new Map([
  ['cmake', '--build'],
  ['ctest', '--test-dir'],
  ['make', '-C'],
  ['gmake', '-C'],
  ['ninja', '-C'],
])
const TAKES_JOBS = /^(?:-j|--parallel|--jobs)$/
/** They change how a build runs, and not what it builds. */
const NEUTRAL = /^(?:-j\S*|-[skv]|--(?:parallel|jobs|verbose|silent|keep-going)(?:=.*)?|V(?:ERBOSE)?=1|--)$/
/** Make hands its variables on to CTest's environment, but for `ARGS`, which are options. */
const VARIABLE = /^(?!ARGS=)\w+=/

interface BuildCall {
  build: string
  sources: string
  /** Its arguments but for the folder, and for a configuration where the folder holds only one. */
  words: string[]
}

export const sourcesNamedIn = (cache = ''): string | undefined =>
  /^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)/m.exec(cache)?.[1]

/** The one that CMake or CTest is asked for, such as Release. */
export const configurationOf = (argv: readonly string[]): string | undefined =>
  /^(?:cmake .*--config|ctest .*(?:-C|--build-config))[ =](\S+)/.exec(argv.join(' '))?.[1]

/** Undefined unless the step works on a configured build folder of this workspace. */
function readCall(step: Step, project: Project): BuildCall | undefined {
  const option = FOLDER_OPTIONS.get(programOf(step))
  if (!option) return undefined
  const words = step.argv.slice(1).flatMap((word) => (word.startsWith(`${option}=`) ? nameAndValue(word) : word))
  const at = words.indexOf(option)
  if (at < 0 && programOf(step) === 'cmake') return undefined
  const build = at < 0 ? step.cwd : pathFrom(step.cwd, words.splice(at, 2)[1] ?? '')
  const cache = (build && readText(project, join(build, 'CMakeCache.txt'))) ?? ''
  const home = sourcesNamedIn(cache)
  const sources = home && pathFrom(build, home)
  if (!build || !sources || !isInside(project.root, sources)) return undefined
  const configuration = words.findIndex((word) => /^(?:-C|--config|--build-config)$/.test(word))
  const holdsSeveral = /^CMAKE_CONFIGURATION_TYPES:\w+=./m.test(cache)
  const isIgnored = configuration >= 0 && !holdsSeveral && option !== '-C'
  return { build, sources, words: isIgnored ? words.toSpliced(configuration, 2) : words }
}

function withoutNeutral(words: readonly string[]): string[] {
  const isJobCount = (word: string, at: number): boolean =>
    TAKES_JOBS.test(words[at - 1] ?? '') && /^[\d\uE000]/.test(word)
  return words.filter((word, at) => !NEUTRAL.test(word) && !isJobCount(word, at))
}

function respell(step: Step, cwd: string, argv: string[]): boolean {
  const differs = step.cwd !== cwd || step.argv.join('\0') !== argv.join('\0')
  if (differs) Object.assign(step, { cwd, argv })
  return differs
}

export const resolveCmake: TaskResolver = (step, { project }) => {
  const call = readCall(step, project)
  if (!call) return false
  const { build, sources, words } = call
  const folder = relativePath(sources, build) || '.'
  const building = ['cmake', '--build', folder]
  const testing = ['ctest', '--test-dir', folder]
  if (programOf(step) === 'ctest') return respell(step, sources, [...testing, ...words])
  const asked = withoutNeutral(words)
  if (programOf(step) === 'cmake') return respell(step, sources, [...building, ...asked])
  if (asked.every((word) => word === 'all')) return respell(step, sources, building)

  const isTestTarget = asked.filter((word) => !VARIABLE.test(word)).join() === 'test'
  if (!isTestTarget || readText(project, join(build, 'CTestTestfile.cmake')) === undefined) return false
  step.env = new Map([...step.env, ...asked.filter((word) => VARIABLE.test(word)).map(nameAndValue)])
  return respell(step, sources, testing)
}
