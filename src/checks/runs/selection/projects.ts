// Build tools that choose tests by module or project, and by class.
import { posix } from 'node:path'
import { folderOf, inFolder } from '../../../domain/paths.ts'
import { isKnown } from '../../shell/scope.ts'
import {
  allOf,
  type Choice,
  type Chooser,
  chosenBy,
  fromRoot,
  ownerFinder,
  type Request,
  textOf,
  under,
  valuesOf,
} from './choice.ts'
import { globMatcher } from '../../glob.ts'

const JVM_FILE = /\.(?:java|kt|scala|groovy)$/
/** Other source sets, such as `src/integrationTest`, belong to other tasks. */
const inTestSources = (file: string): boolean =>
  JVM_FILE.test(file) && !/(?:^|\/)src\/(?!test\/)\w*(?:Test|it)\//.test(file)

/** `CartTest`, `com.shop.*Test`, or either with a method after `#` or a dot. */
function byClass(pattern: string, files: readonly string[]): Choice {
  const matching = (name: string): string[] => {
    if (!isKnown(name) || !/^[\w.*$/]{1,300}$/.test(name) || name.split('*').length > 4) return []
    const isMatch = globMatcher([name, `*.${name}`].map((each) => each.replaceAll('/', '.').replace(/\*+/g, '*')))
    return files.filter((file) => isMatch(file.replace(JVM_FILE, '').replaceAll('/', '.')))
  }
  const whole = matching(
    pattern.replace(/\.java$|\.\*$/, (end) => (end === '.*' && /\.[a-z]\w*\.\*$/.test(pattern) ? end : '')),
  )
  return whole.length > 0
    ? chosenBy(pattern, whole, true)
    : chosenBy(pattern, matching(pattern.replace(/#.*|\.[^.]*$/, '')), false)
}

function byClasses(patterns: readonly string[], files: string[]): Pick<Choice, 'files' | 'partOf'> {
  if (patterns.length === 0) return { files }
  if (patterns.some((pattern) => pattern.startsWith('!'))) return { files: [], partOf: files }
  const { files: whole, partOf } = allOf(patterns.map((pattern) => byClass(pattern, files)))
  return { files: whole, partOf }
}

const artifactOf = (pom = ''): string | undefined =>
  /<artifactId>\s*([^<\s]+)/.exec(pom.replace(/<parent>[^]*?<\/parent>/, ''))?.[1]

export const chooseMavenModules: Chooser = ({ options, operands, project, folder, candidates }) => {
  const moved = valuesOf(options, /^(?:-f|--file)$/)
  const start = fromRoot(project, folder, moved.values[0]?.replace(/(?:^|\/)[^/]*\.xml$/, '') || '.')
  const modules = valuesOf(options, /^(?:-pl|--projects)$/)
  const classes = valuesOf(options, /^-Dtest$/)
  const names = modules.values.flatMap((value) => value.split(','))
  const moduleOf = ownerFinder(project, 'pom.xml')
  const isNamed = (module: string | undefined): boolean =>
    module !== undefined &&
    names.some((name) =>
      name.includes(':')
        ? artifactOf(textOf(project, inFolder(module, 'pom.xml'))) === name.split(':').at(-1)
        : fromRoot(project, start, name) === module,
    )
  // Surefire leaves integration tests to Failsafe, which `verify` runs.
  const runsIntegration = operands.includes('verify') || classes.values.length > 0
  const own = under(start, candidates).filter(
    (file) => inTestSources(file) && (runsIntegration || !/IT\.\w+$/.test(file)),
  )
  const byModule = Map.groupBy(own, (file) => moduleOf(folderOf(file)))
  const files = names.length > 0 ? [...byModule].flatMap(([module, each]) => (isNamed(module) ? each : [])) : own
  const widening = options.filter((option) =>
    /^(?:-amd?|--also-make.*|-D(?:surefire\.)?failIfNo\w+=false)$/.test(option),
  )
  const by = [...modules.options, ...classes.options]
  return {
    ...byClasses(
      classes.values.flatMap((value) => value.split(',')),
      files,
    ),
    whole: by.length === 0,
    by: [...by, ...widening],
    understood: moved.options,
  }
}

function filesOfGradleTask(task: string, { project, folder, candidates }: Request): string[] {
  const own = candidates.filter(inTestSources)
  if (!task.includes(':')) return under(folder, own)
  const build = ownerFinder(project, 'settings.gradle', 'settings.gradle.kts')(folder) ?? folder
  const path = task.split(':').slice(0, -1).filter(Boolean).join('/')
  return under(inFolder(fromRoot(project, task.startsWith(':') ? build : folder, path || '.'), 'src'), own)
}

export const chooseGradleProjects: Chooser = (given) => {
  const moved = valuesOf(given.options, /^(?:-p|--project-dir)$/)
  const request = { ...given, folder: fromRoot(given.project, given.folder, moved.values[0] ?? '.') }
  const classes = valuesOf(request.options, /^--tests$/)
  const tasks = request.step.argv.filter(
    (word, at, words) =>
      /(?:^|:)(?:test|check|build)$/.test(word) && !/^(?:-x|--exclude-task)$/.test(words[at - 1] ?? ''),
  )
  const files = tasks.flatMap((task) => filesOfGradleTask(task, request))
  const coversAll = tasks.some((task) => !task.includes(':'))
  return {
    ...byClasses(classes.values, files),
    whole: coversAll && classes.options.length === 0,
    by: classes.options,
    understood: moved.options,
  }
}

export const chooseDotnetProjects: Chooser = ({ operands, options, project, folder, candidates: own }) => {
  const understood = valuesOf(options, /^(?:-[cf]|--(?:configuration|framework))$/).options
  const isSolution = (operand: string): boolean => /\.slnx?$/.test(operand)
  if (operands.length === 0) return { whole: true, files: under(folder, own), by: [], understood }
  const choice = allOf(
    operands.map((operand) => {
      const path = fromRoot(project, folder, operand)
      const top = /\.(?:\w+proj|slnx?)$/.test(path) ? folderOf(path) : path
      return chosenBy(operand, isKnown(operand) && posix.extname(path) !== '.dll' ? under(top, own) : [], true)
    }),
  )
  return {
    ...choice,
    whole: operands.every(isSolution),
    by: operands.filter((operand) => !isSolution(operand)),
    understood,
  }
}
