// The test files that minitest gets from Ruby, or from a task of Rake's.
import { inFolder } from '../../../domain/paths.ts'
import { globMatcher } from '../../glob.ts'
import { helperTaskOf } from '../../tasks/rake.ts'
import type { HelperTask } from '../../tasks/rakefile.ts'
import { type Chooser, hasFewStars, under } from './choice.ts'
import { choosePaths } from './paths.ts'

const BY_DEFAULT: Record<string, string[]> = {
  'Rake::TestTask': ['test/test*.rb'],
  'Minitest::TestTask': ['test/**/test_*.rb', 'test/**/*_test.rb'],
}
const NAMES_FILES = /\.(?:pattern|test_files|test_globs)\b/
const QUOTED = /(['"])(.*?)\1/g
/** With its strings taken out, a line that gives the files as it types them. */
const PLAIN_LIST = /^\s*\w+\.\w+ *= *(?:(?:Rake::)?FileList(?:\.new)?|Dir(?:\.glob)?)?[[(]?[, ]*[\])]?(?:\.sort)?$/

/** None where Ruby works them out. */
function globsOf({ helper, settings }: HelperTask): string[] {
  const [line, ...others] = settings.split('\n').filter((each) => NAMES_FILES.test(each) && !/^\s*#/.test(each))
  if (line === undefined) return BY_DEFAULT[helper] ?? []
  if (others.length > 0 || !PLAIN_LIST.test(line.replaceAll(QUOTED, ''))) return []
  return Array.from(line.matchAll(QUOTED), ([, , glob = '']) => glob.replace(/^\.\//, '')).filter(hasFewStars)
}

export const chooseOfRakeTask: Chooser = (request) => {
  const { step, project, operands, folder, candidates } = request
  if (operands.length > 0)
    return {
      ...choosePaths({ ...request, operands: operands.map((each) => each.slice('TEST='.length)) }),
      by: operands,
    }
  const task = helperTaskOf(step, project)
  const globs = (task ? globsOf(task) : []).map((glob) => inFolder(folder, glob))
  const all = under(folder, candidates)
  if (globs.length === 0) return { whole: true, files: [], partOf: all, by: [] }
  const isMatch = globMatcher(globs)
  return { whole: true, files: all.filter((file) => isMatch(file)), by: [] }
}

/** Ruby runs one file. What follows it is ignored. */
export const chooseScript: Chooser = (request) => choosePaths({ ...request, operands: request.operands.slice(0, 1) })
