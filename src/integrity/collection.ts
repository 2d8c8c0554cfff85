import picomatch from 'picomatch'
import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import { baseName } from '../domain/paths.ts'
import { isTestFile } from './roles.ts'
import type { FileTests } from './schema.ts'

export interface CheckOptions {
  /** The tools that the check runs, such as `vitest` or `go test`. */
  runners: string[]
  /** Its resolved command lines. */
  commands: string[]
}

interface Runner {
  name: RegExp
  language: RegExp
  /** What it collects in a folder that it is given. */
  collects: RegExp
  /** What it collects when given nothing, if that differs. */
  byDefault?: RegExp
  /** Its arguments are parts of paths. */
  filters?: true
}

const JS = /\.[cm]?[jt]sx?$/
const RUNNERS: Runner[] = [
  { name: /\bvitest\b/, language: JS, collects: /\.(?:test|spec)\.\w+$/, filters: true },
  { name: /\bjest\b/, language: JS, collects: /(?:^|[/.])(?:test|spec)\.\w+$|(?:^|\/)__tests__\//, filters: true },
  { name: /\bbun(?:$|[ :-]test)/, language: JS, collects: /[._](?:test|spec)\.\w+$/, filters: true },
  { name: /\bmocha\b/, language: JS, collects: JS, byDefault: /(?:^|\/)test\/[^/]+$/ },
  {
    name: /^node(?:[ :_-]?test)?$|\b(?:node|tsx)\b.* --test(?: |$)/,
    language: JS,
    collects: /(?:(?:^|[/._-])test|(?:^|\/)test-[^/]*)\.[cm]?[jt]s$|(?:^|\/)test\/.*s$/,
  },
  { name: /\bpy\.?test\b/, language: /\.py$/, collects: /(?:^|\/)test_[^/]*$|_test\.py$/ },
  { name: /\bunittest\b/, language: /\.py$/, collects: /(?:^|\/)test\w*\.py$/ },
  { name: /\bgo[ _-]?test\b|^go$/, language: /\.go$/, collects: /_test\.go$/ },
  { name: /\brspec\b/, language: /\.rb$/, collects: /_spec\.rb$/, byDefault: /(?:^|\/)spec\/.*_spec\.rb$/ },
  { name: /\bphpunit\b/, language: /\.php$/, collects: /Test\.php$/ },
  {
    name: /\b(?:maven|mvnw?|surefire)\b/,
    language: /\.(?:java|kt)$/,
    collects: /(?:^|\/)src\/test\/(?:.*\/)?(?:Test[^/]*|[^/]*(?:Tests?|TestCase)\.\w+)$/,
  },
]
/** Folders that runners pass over, or that projects keep out of a run. */
const SET_ASIDE =
  /(?:^|\/)(?:\.[^/]+|_*fixtures?_*|testdata|vendor|dist|build|venv|_*(?:skip|skipped|disabled|ignored?|quarantined?|archived?)_*)\//
const GO_IGNORES =
  /(?:^|\/)[_.]|_(?:windows|darwin|linux|freebsd|netbsd|openbsd|plan9|solaris|aix|android|ios|js|wasip1|wasm|386|arm|arm64|amd64|s390x|riscv64)_test\.go$/
const EXCLUDES = /^--(?:ignore|ignore-glob|exclude|exclude-pattern|deselect|testPathIgnorePatterns)$/
const TAKES_VALUE =
  /^(?:-[ckmrtRon]|--(?:config|require|import|loader|reporter|test-reporter(?:-destination)?|file|junitxml|cov|out|bootstrap|configuration|outputFile))$/

interface Selection {
  included: ((path: string) => boolean)[]
  excluded: ((path: string) => boolean)[]
  namesPaths?: boolean
}

const globMatcher = (patterns: string[]) =>
  picomatch(patterns.filter((pattern) => pattern && pattern.length <= INTEGRITY_LIMITS.patternCharacters))

function configured(path: string, { include, exclude }: NonNullable<FileTests['searchPaths']>) {
  const folder = path.slice(0, -baseName(path).length)
  const under = (patterns: string[]) => {
    const matches = globMatcher(
      patterns
        .map((pattern) => pattern.replace(/^(?:<rootDir>|\.)(?:\/|$)|\/$/g, '') || '**')
        .flatMap((pattern) => [pattern, `${pattern}/**`]),
    )
    return (file: string) => file.startsWith(folder) && matches(file.slice(folder.length))
  }
  const included = under(include.filter((pattern) => !pattern.startsWith('!')))
  const excluded = under(
    [...exclude, ...include.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1))].filter(
      (pattern) => !pattern.startsWith('!'),
    ),
  )
  return { excluded, finds: (file: string) => included(file) && !excluded(file) }
}

function matcher(argument: string, runner: Runner, recursive: boolean): (path: string) => boolean {
  const goPackages = runner.language.test('.go')
  const target = argument
    .replaceAll('\\', '/')
    .replace(/::.*/, '')
    .replace(/\/?\.\.\.$/, '')
    .replace(/^\.(?:\/|$)/, '')
    .replace(/\/$/, '')
  const deep = goPackages ? argument.endsWith('...') : recursive
  const glob = /[*?{[]/.test(target) ? globMatcher([target, `**/${target}`]) : undefined
  return (path) => {
    if (glob) return glob(path) && (!runner.filters || runner.collects.test(path))
    if (runner.filters) return path.includes(target) && runner.collects.test(path)
    // The command may run in a package's own folder.
    const at = target ? `/${path}/`.indexOf(`/${target}/`) : -1
    if (target && at < 0) return false
    const rest = path.slice(at + target.length + 1)
    return rest === '' || (runner.collects.test(path) && (deep || !rest.includes('/')))
  }
}

function readSelection(command: string, runner: Runner): Selection {
  const words = (command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [])
    .map((word) => word.replace(/["']/g, ''))
    .flatMap((word) =>
      /^--[\w-]+=/.test(word) ? [word.slice(0, word.indexOf('=')), `=${word.slice(word.indexOf('=') + 1)}`] : [word],
    )
  const start = words.findIndex((word) => runner.name.test(baseName(word)) || /^(?:node|tsx)$/.test(word))
  const recursive = !runner.name.test('mocha') || words.includes('--recursive')
  const selection: Selection = { included: [], excluded: [] }
  for (let i = start + 1; i < words.length && !/^(?:&&|\|\|?|;|\d?>.*)$/.test(words[i]!); i++) {
    const word = words[i]!
    if (EXCLUDES.test(word) && words[i + 1])
      selection.excluded.push(matcher(words[++i]!.replace(/^=/, ''), runner, true))
    else if (TAKES_VALUE.test(word)) i++
    else if (word === 'test' && /^(?:go|bun|mvnw?)$/.test(baseName(words[i - 1] ?? ''))) continue
    else if (word && !/^(?:[-=]|\d+$|run$|discover$)/.test(word))
      selection.included.push(matcher(word, runner, recursive))
  }
  selection.namesPaths = selection.included.length > 0
  if (selection.included.length === 0 && command && runner.language.test('.go'))
    selection.included.push(matcher('.', runner, false))
  if (selection.included.length === 0) {
    const pattern = runner.name.test('mocha') && recursive ? /(?:^|\/)test\// : (runner.byDefault ?? runner.collects)
    selection.included.push((path) => pattern.test(path))
  }
  return selection
}

function followsConvention(from: string, to: string): boolean {
  const dotted = /\.(?:test|spec)\.\w+$/
  return (isTestFile(to) || !isTestFile(from)) && (dotted.test(to) || !dotted.test(from))
}

/** Tells whether the check, which ran the tests of one file, still finds them after a move to another. */
export function moveJudge(
  { runners, commands }: CheckOptions,
  files: [path: string, file: FileTests | undefined][],
): (from: string, to: string) => boolean {
  const configs = files.flatMap(([path, file]) => (file?.searchPaths ? [configured(path, file.searchPaths)] : []))
  const selections = RUNNERS.flatMap((runner) => {
    const lines = commands.filter((command) => runner.name.test(command))
    if (lines.length === 0 && runners.some((name) => runner.name.test(name.toLowerCase()))) lines.push('')
    return lines.map((line) => ({ runner, ...readSelection(line, runner) }))
  })
  const collected = (path: string) =>
    selections.some(
      ({ runner, included, excluded }) =>
        runner.language.test(path) &&
        included.some((matches) => matches(path)) &&
        !excluded.some((matches) => matches(path)),
    )

  return (from, to) => {
    if (from === to) return true
    if (SET_ASIDE.test(to) && !SET_ASIDE.test(from)) return false
    if (to.endsWith('.go') && GO_IGNORES.exec(to)?.[0] !== GO_IGNORES.exec(from)?.[0] && GO_IGNORES.test(to))
      return false
    if (configs.some((config) => config.excluded(to) && !config.excluded(from))) return false
    if (configs.some((config) => config.finds(from)) && !selections.some((selection) => selection.namesPaths)) {
      return configs.some((config) => config.finds(to)) && (collected(to) || followsConvention(from, to))
    }
    if (collected(from) || collected(to)) return collected(to)
    if (to.endsWith('.rs')) return !/(?:^|\/)(?:examples|benches)\//.test(to)
    // Something that we cannot see selects these files.
    return followsConvention(from, to)
  }
}

/** Whether the check runs a tool such as `tsc`. */
export function runsTool({ runners }: CheckOptions, tool: string): boolean {
  return runners.some((name) => name.toLowerCase().replace('typescript', 'tsc').includes(tool))
}
