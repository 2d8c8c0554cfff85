// What the text of a Rakefile tells of its tasks. It is Ruby, so only the usual ways to write them are read.

/** A task that a helper of Rake, minitest or RSpec declares. It starts the runner once. */
export interface HelperTask {
  /** Such as `Rake::TestTask`. */
  helper: string
  /** What follows its name: the tasks that it depends on, and the block that configures it. */
  settings: string
}

const NAME = String.raw`[ (]+[:'"]?(?!do\b)(\w+(?::\w+)*)['"]?`
/** One that is indented may lie in a namespace, or under a condition. */
const BY_HELPER = new RegExp(
  String.raw`^((?:\w+::)+(?:Test|Rake)Task)\.(?:new|create)\b(?:${NAME})?(.*(?:\n(?:[ \t].*)?)*)`,
  'gm',
)
const BY_HAND = new RegExp(String.raw`^[ \t]*task${NAME}`, 'gm')
const ADDED_TO = /\bTask\[[:'"]?([\w:]+)['"]?\]\.(?:enhance|clear|prerequisites)/g
const DEPENDS_ON_OTHERS = /^:|^ *=>|\.deps\b/
const ONE_DEFAULT = /^task[ (]+(?::default *=>|default:) *(?:%[iw])?\[?[:'"]?(\w+)['"]?\]?\)?$/m

function helperTasks(rakefile: string, wanted: string): HelperTask[] {
  return [...rakefile.matchAll(BY_HELPER)].flatMap(([, helper = '', given, settings = '']) => {
    const name = given ?? (helper.endsWith('TestTask') ? 'test' : 'spec')
    return name === wanted ? { helper, settings } : []
  })
}

/** Rake adds up all that is declared under one name. */
const timesByHand = (rakefile: string, wanted: string): number =>
  [...rakefile.matchAll(BY_HAND), ...rakefile.matchAll(ADDED_TO)].filter(([, name]) => name === wanted).length

export const hasTask = (rakefile: string, name: string): boolean =>
  helperTasks(rakefile, name).length + timesByHand(rakefile, name) > 0

/** Undefined unless a helper's task is all that runs under this name. */
export function soleHelperTask(rakefile: string, name: string): HelperTask | undefined {
  const [task, ...others] = helperTasks(rakefile, name)
  const isAlone = others.length + timesByHand(rakefile, name) === 0
  return task && isAlone && !DEPENDS_ON_OTHERS.test(task.settings) ? task : undefined
}

/** The one task for which `default` stands, if it does. */
export const defaultTask = (rakefile: string): string | undefined =>
  timesByHand(rakefile, 'default') === 1 ? ONE_DEFAULT.exec(rakefile)?.[1] : undefined

const DEFAULT_GLOBS: Record<string, string[]> = {
  'Rake::TestTask': ['test/test*.rb'],
  'Minitest::TestTask': ['test/**/test_*.rb', 'test/**/*_test.rb'],
}
const LITERAL = /['"][\w./*{},-]+['"]/g
const LIST = String.raw`(?:(?:Rake::)?FileList(?:\.new)?|Dir(?:\.glob)?)?[[(]\s*(?:${LITERAL.source}[,\s]*)+[\])](?:\.sort)?`
const FILES = new RegExp(String.raw`\b\w+\.(?:pattern|test_files|test_globs) *= *(${LITERAL.source}|${LIST})`)
/** Settings that leave no test out, comments, and the punctuation of the block. */
const IMMATERIAL =
  /\b\w+\.(?:libs|verbose|warning|description|ruby_opts)\b[^;\n]*|\b\w+\.options *= *['"](?:-v|--verbose)['"]|#.*|\bdo\b|\|\w+\||[\s;{})]/g

/** The globs of the files whose tests it runs. None where it may leave any out, or where Ruby works them out. */
export function globsOf({ helper, settings }: HelperTask): string[] {
  const [assignment = '', files] = FILES.exec(settings) ?? []
  if (settings.replace(assignment, '').replaceAll(IMMATERIAL, '') !== '') return []
  if (files === undefined) return DEFAULT_GLOBS[helper] ?? []
  return Array.from(files.matchAll(LITERAL), ([quoted]) => quoted.slice(1, -1).replace(/^\.\//, ''))
}
