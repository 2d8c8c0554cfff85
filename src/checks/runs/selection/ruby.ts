// The test files that minitest gets from Ruby, or from a task of Rake's.
import { inFolder } from '../../../domain/paths.ts'
import { globMatcher } from '../../glob.ts'
import { helperTaskOf } from '../../tasks/rake.ts'
import { globsOf } from '../../tasks/rakefile.ts'
import { type Chooser, hasFewStars, under } from './choice.ts'
import { choosePaths } from './paths.ts'

/** Its operands are settings. Only Rake's own helper knows `TEST=FILES`, and any other may leave tests out. */
export const chooseOfRakeTask: Chooser = (request) => {
  const { step, project, operands, folder, candidates } = request
  const task = helperTaskOf(step, project)
  const globs = task ? globsOf(task) : []
  const isRead = globs.length > 0 && globs.every(hasFewStars)
  const all = under(folder, candidates)
  if (isRead && operands.length === 0) {
    const isMatch = globMatcher(globs.map((glob) => inFolder(folder, glob)))
    return { whole: true, files: all.filter((file) => isMatch(file)), by: [] }
  }
  const named = operands.length === 1 ? /^TEST=(.+)/.exec(operands[0]!)?.[1] : undefined
  if (isRead && named !== undefined && task?.helper === 'Rake::TestTask')
    return { ...choosePaths({ ...request, operands: [named] }), by: operands }
  return { whole: operands.length === 0, files: [], partOf: all, by: operands }
}

/** Ruby runs one test file, and ignores a second. Rails' own script takes many. */
export const chooseOfRuby: Chooser = (request) =>
  choosePaths(request.reader.driver ? { ...request, operands: request.operands.slice(0, 1) } : request)
