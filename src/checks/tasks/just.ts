import { join } from 'node:path'
import { readText, type TaskResolver } from '../shell/context.ts'
import { allOf } from '../shell/flow.ts'
import { quote } from '../shell/words.ts'

export const resolveJust: TaskResolver = (step, { project, run, define }) => {
  const [name, recipe = '', ...args] = step.argv
  if (name !== 'just' || !/^\w[\w-]*$/.test(recipe)) return false
  step.task = 'target'
  const file = ['justfile', 'Justfile', '.justfile']
    .map((each) => join(step.cwd, each))
    .find((path) => readText(project, path) !== undefined)
  const source = (file && readText(project, file)) ?? ''
  const found = new RegExp(`^@?${recipe}( [^:\\n]*)?:(?!=)(.*)((?:\\n(?:[ \\t].*)?)*)`, 'm').exec(source)
  if (!file || !found) return true
  const [text, parameters = '', dependencies = '', lines = ''] = found
  const variables = source
    .split('\n')
    .filter((line) => line.includes(':=') && (/^(?:set|export) /.test(line) || text.includes(line.split(/\W/)[0]!)))
  define(file, `recipe "${recipe}"`, [...variables, text.trimEnd()].join('\n'))

  const rest = /^ \*(\w+)$/.exec(parameters)?.[1]
  const commands = [
    ...dependencies
      .replace(/#.*/, '')
      .split(/\s+/)
      .filter(Boolean)
      .map((each) => `just ${quote(each)}`),
    ...lines
      .replaceAll('\\\n', ' ')
      .split('\n')
      .map((line) =>
        line
          .trim()
          .replace(/^@/, '')
          .replace(/\{\{ *(\w+) *\}\}/g, (all, used) => (used === rest ? args.join(' ') : all)),
      ),
  ].filter(Boolean)
  const flows = commands.map((command) => (/\{\{|^#!|^-/.test(command) ? undefined : run(`(${command}\n)`, step.cwd)))
  const plain = (rest !== undefined || (!parameters && args.length === 0)) && !/^(?:set|export) |^\[/m.test(source)
  if (plain && flows.every((flow) => flow !== undefined)) Object.assign(step, { body: allOf(flows), through: 'make' })
  return true
}
