// What the text of a Rakefile tells of its tasks. It is Ruby, so only the usual ways to write them are read.

/** A task that a helper of Rake, minitest or RSpec declares. It starts the runner once. */
export interface HelperTask {
  name: string
  /** Such as `Rake::TestTask`. */
  helper: string
  /** The block that configures it. */
  settings: string
}

const NAME = String.raw`[ (]+[:'"]?(?!do\b)(\w+(?::\w+)*)`
/** One that is indented may lie in a namespace, or under a condition. */
const BY_HELPER = new RegExp(
  String.raw`^((?:\w+::)+(?:Test|Rake)Task)\.(?:new|create)\b(?:${NAME})?(.*(?:\n(?:[ \t].*)?)*)`,
  'gm',
)
const BY_HAND = new RegExp(String.raw`^[ \t]*task${NAME}`, 'gm')
const ONE_DEFAULT = /^task[ (]+(?::default *=>|default:) *(?:%[iw])?\[?[:'"]?(\w+)['"]?\]?\)?$/m

const helperTasks = (rakefile: string): HelperTask[] =>
  Array.from(rakefile.matchAll(BY_HELPER), ([, helper = '', name, settings = '']) => ({
    name: name ?? (helper.endsWith('TestTask') ? 'test' : 'spec'),
    helper,
    settings,
  }))

/** Rake adds up all that is declared under one name. */
const timesDeclared = (rakefile: string, name: string): number =>
  helperTasks(rakefile).filter((task) => task.name === name).length +
  [...rakefile.matchAll(BY_HAND)].filter(([, each]) => each === name).length

export const hasTask = (rakefile: string, name: string): boolean => timesDeclared(rakefile, name) > 0

/** Undefined unless a helper's task is all that goes by this name. */
export const soleHelperTask = (rakefile: string, name: string): HelperTask | undefined =>
  timesDeclared(rakefile, name) === 1 ? helperTasks(rakefile).find((task) => task.name === name) : undefined

/** The one task for which `default` stands, if it does. */
export const defaultTask = (rakefile: string): string | undefined =>
  timesDeclared(rakefile, 'default') === 1 ? ONE_DEFAULT.exec(rakefile)?.[1] : undefined
