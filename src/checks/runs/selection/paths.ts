// Runners whose operands are files, folders, globs or parts of a path.
import { folderOf, isUnder } from '../../../domain/paths.ts'
import { isKnown } from '../../shell/scope.ts'
import {
  allOf,
  type Choice,
  type Chooser,
  chosenBy,
  fromRoot,
  hasFewStars,
  type Request,
  textOf,
  under,
  valuesOf,
} from './choice.ts'
import { COLLECTED, perhapsCollected } from './collected.ts'
import { chooseByDefault, ignoredByPytest, warningsFail } from './defaults.ts'
import { globMatcher } from '../../glob.ts'

/** Longer patterns too could take for ever to match. */
const isPlainPattern = (text: string): boolean => isKnown(text) && text.length <= 500 && hasFewStars(text)

/** Without a test's name or line. */
export const fileOf = (operand: string): string => operand.replace(/::.*|(?::\d+)+$|\[[\d:,]+\]$/s, '')

const TAKES_SUBFOLDERS = /^--recursive$/

/** A shell without globstar reads `**` as `*`. Where that matches nothing, the runner gets the pattern and reads it in full. */
function matching(glob: string, files: readonly string[], takesSubfolders: boolean): string[] {
  const matchedBy = (pattern: string): string[] => {
    const isMatch = globMatcher(takesSubfolders ? [pattern, `${pattern}/**`] : pattern)
    return files.filter((file) => isMatch(file))
  }
  const byShell = matchedBy(glob)
  return byShell.length > 0 ? byShell : matchedBy(glob.replace('/*/', '/**/'))
}

function filesAt(path: string, { project, candidates, reader, options }: Request): string[] {
  if (path.startsWith('../')) return []
  // A runner loads a file that it is given, whatever its name.
  if (candidates.includes(path) || textOf(project, path) !== undefined) return [path]
  const takesSubfolders = reader.operands === 'folder' || options.some((option) => TAKES_SUBFOLDERS.test(option))
  if (/[*?{]/.test(path)) return matching(path, candidates, takesSubfolders)
  if (takesSubfolders) return under(path, candidates)
  return reader.name === 'mocha' ? candidates.filter((file) => folderOf(file) === path) : []
}

function byPath(operand: string, request: Request): Choice {
  const file = fileOf(operand)
  const files = isPlainPattern(file) ? filesAt(fromRoot(request.project, request.folder, file), request) : []
  return chosenBy(operand, files, file === operand)
}

/** pytest's `--ignore` and `--deselect`, and mocha's `--ignore`, leave the other files whole. */
function withoutExcluded(choice: Choice, request: Request): Choice {
  const { options, values } = valuesOf(request.options, /^--(?:ignore|deselect)$/)
  if (options.length === 0 || values.some((value) => !isKnown(value) || /[*?]/.test(value))) return choice
  const excluded = new Set(
    values.flatMap((value) => under(fromRoot(request.project, request.folder, fileOf(value)), choice.files)),
  )
  const files = choice.files.filter((file) => !excluded.has(file))
  // An exclusion that names nothing here may count from another folder.
  if (excluded.size === 0) return choice
  return {
    ...choice,
    whole: false,
    files,
    partOf: [...(choice.partOf ?? []), ...excluded],
    by: [...choice.by, ...options],
  }
}

/** pytest collects a file that it is given even where its configuration would pass over it. */
function asPytestIsConfigured(choice: Choice, request: Request): Choice {
  if (request.reader.name !== 'pytest') return choice
  const isIgnored = ignoredByPytest(request)
  const named = request.operands.map((operand) => fromRoot(request.project, request.folder, operand))
  const isLeftOut = (file: string): boolean =>
    isIgnored(file) && !named.some((path) => isUnder(path, file) && (path === file || isIgnored(`${path}/test.py`)))
  const files = choice.files.filter((file) => !isLeftOut(file))
  const understood = warningsFail(request)
    ? []
    : request.options.filter((option) => /^-W=?(?:ignore|default|always)/.test(option))
  return { ...choice, files, partOf: [...(choice.partOf ?? []), ...choice.files.filter(isLeftOut)], understood }
}

export const choosePaths: Chooser = (request) => {
  const { operands } = request
  const choice =
    operands.length === 0 ? chooseByDefault(request) : allOf(operands.map((operand) => byPath(operand, request)))
  return withoutExcluded(asPytestIsConfigured(choice, request), request)
}

function bySubstring(operand: string, base: string, request: Request): Choice {
  const { project, folder, candidates, reader } = request
  const pattern = fileOf(operand)
  if (!isPlainPattern(pattern)) return chosenBy(operand, [], true)
  const parts = reader.name === 'jest' && !/[()[\]]/.test(pattern) ? pattern.split('|') : [pattern]
  const files = parts.flatMap((part) => {
    const path = fromRoot(project, folder, part)
    // The shell expands a glob to whole paths.
    if (/\*/.test(part) && part.includes('/')) return matching(path, candidates, true)
    const named = /^\.{0,2}\/|^\.$/.test(part) ? under(path, candidates) : []
    const holding = under(base, candidates).filter((file) => file.slice(base ? base.length + 1 : 0).includes(part))
    return [...named, ...holding]
  })
  return chosenBy(operand, under(base, files), pattern === operand)
}

export const chooseSubstrings: Chooser = (given) => {
  const { step, project, folder } = given
  const isDriver = given.reader.driver !== undefined && step.script !== undefined
  // SymPy's driver, in `bin`, searches the whole project from wherever it is started.
  const base = isDriver ? folderOf(folderOf(fromRoot(project, '', step.script!))) : folder
  const patterns = valuesOf(given.options, /^--testPathPatterns?$/)
  const operands = [...given.operands, ...patterns.values]
  const found: Choice =
    operands.length === 0
      ? { whole: true, files: under(base, given.candidates), by: [] }
      : allOf(operands.map((operand) => bySubstring(operand, base, given)))
  const named = new Set(operands.map((operand) => fromRoot(project, folder, operand)))
  const isCollected = (file: string): boolean => isDriver || COLLECTED.test(file) || named.has(file)
  const others = found.files.filter((file) => !isCollected(file))
  return {
    ...found,
    files: found.files.filter(isCollected),
    partOf: [...(found.partOf ?? []), ...perhapsCollected(others, given)],
    by: [...found.by, ...patterns.options, '--runTestsByPath'],
  }
}
