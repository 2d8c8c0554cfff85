import { join } from 'node:path'
import { readText, type TaskResolver } from '../shell/context.ts'
import { allOf } from '../shell/flow.ts'
import { quote } from '../shell/words.ts'
import { tomlIn } from '../toml.ts'

function taskIn(source: string | undefined, name: string): Record<string, unknown> | undefined {
  const task: unknown = Object(tomlIn(source).tasks)[name]
  return typeof task === 'string' || Array.isArray(task) ? { run: task } : (task as Record<string, unknown> | undefined)
}

export const resolveMise: TaskResolver = (step, { project, run, define }) => {
  const [program, verb = '', name, ...words] = step.argv
  if (program !== 'mise' || !/^r(?:un)?$/.test(verb) || !name) return false
  const args = words.filter((word) => word !== '--')
  Object.assign(step, { task: 'target', argv: ['mise run', name, ...args] })
  for (const file of ['mise.toml', '.mise.toml'].map((each) => join(step.cwd, each))) {
    const task = taskIn(readText(project, file), name)
    if (!task) continue
    const { description: _, run: own = [], depends = [], ...others } = task
    define(file, `task "${name}"`, JSON.stringify({ run: own, depends, ...others }))
    const commands = [...[depends].flat().map((each) => `mise run ${quote(String(each))}`), ...[own].flat().map(String)]
    const flows = commands.map((command, at) =>
      command.includes('{{')
        ? undefined
        : run(
            `(set -e\n${[command.trim(), ...(at === commands.length - 1 ? args.map(quote) : [])].join(' ')}\n)`,
            step.cwd,
          ),
    )
    if (Object.keys(others).length === 0 && flows.every((flow) => flow !== undefined))
      Object.assign(step, { body: allOf(flows), through: 'make' })
    break
  }
  return true
}
