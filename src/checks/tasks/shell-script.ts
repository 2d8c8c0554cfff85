import { resolve } from 'node:path'
import { setOptions } from '../shell/builtins.ts'
import { isInside, pathFrom, readText, relativePath, type TaskResolver } from '../shell/context.ts'

export const resolveShellScript: TaskResolver = (step, { project, run, define }) => {
  const [name = '', ...rest] = step.argv
  const byShell = /^(?:ba|da|z|k)?sh$/.test(name)
  const at = byShell ? rest.findIndex((arg) => !/^-[euxvo]+$|^pipefail$/.test(arg)) : -1
  const path = byShell
    ? rest[at] && pathFrom(step.cwd, rest[at])
    : name.startsWith('./')
      ? resolve(project.root, name)
      : undefined
  const text = path && isInside(project.root, path) ? readText(project, path) : undefined
  if (!path || text === undefined) return false
  const shebang = /^#!.*/.exec(text)?.[0]
  if (!byShell && !(shebang ? /\b(?:ba|da|z|k)?sh\b/.test(shebang) : path.endsWith('.sh'))) return false

  const args = rest.slice(at + 1)
  define(path, 'the script', text)
  const body = run(text, step.cwd, (scope) => {
    scope.args = args
    scope.variables.set('0', path)
    setOptions(scope, byShell ? rest.slice(0, at) : (shebang?.split(/\s+/) ?? []))
  })
  Object.assign(
    step,
    { task: 'script', argv: [`./${relativePath(project.root, path)}`, ...args] },
    body && { body, through: 'process' },
  )
  return true
}
