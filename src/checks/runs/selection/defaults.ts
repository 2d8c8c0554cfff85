// What a runner finds when it is given no operand. The project may hold other runners' tests beside its own.
import { folderOf, inFolder, isUnder } from '../../../domain/paths.ts'
import { type Choice, fromRoot, hasFewStars, type Request, textOf, under } from './choice.ts'
import { globMatcher } from '../../glob.ts'

type Finds = (file: string) => boolean

const PYTEST_FILES = 'pytest.ini pyproject.toml tox.ini setup.cfg'

const configurationOf = ({ project, folder }: Request, names: string): string =>
  names
    .split(' ')
    .map((name) => textOf(project, inFolder(folder, name)) ?? '')
    .join('\n')

/** The paths or globs in a setting's value, whether that is a TOML or JSON list, or indented lines. */
function settingIn(text: string, name: string): string[] | undefined {
  const value = new RegExp(
    `\\b${name}["']?[ \\t]*[=:][ \\t]*(\\[[^\\]]*\\]|.*(?:\\n[ \\t]+[^\\s=:]+(?: +[^\\s=:]+)*$)*)`,
    'm',
  ).exec(text)?.[1]
  return value?.match(/[\w.*/][\w.*/{},-]*(?<!,)/g) ?? undefined
}

function reachedBy(paths: readonly string[], { project, folder }: Request): Finds {
  const patterns = paths.filter(hasFewStars).map((path) => fromRoot(project, folder, path))
  const isMatch = globMatcher(patterns.filter(Boolean).flatMap((pattern) => [pattern, `${pattern}/**`]))
  return (file) => patterns.includes('') || isMatch(file)
}

/** What pytest's configuration keeps it from collecting in a folder. */
export function ignoredByPytest(request: Request): Finds {
  const text = configurationOf(request, PYTEST_FILES)
  const ignored = [...text.matchAll(/--ignore[= ]["']?([\w./-]+)/g)].map((match) => match[1]!)
  const folders = (settingIn(text, 'norecursedirs') ?? []).filter((name) => name.split('*').length <= 4)
  return reachedBy([...ignored, ...folders, ...folders.map((name) => `**/${name}`)], request)
}

/** The project may make pytest fail on warnings, so that to hide them is to let tests pass. */
export const warningsFail = (request: Request): boolean =>
  /(?:^|["'\s=]|-W)error(?:::|["']|$)/m.test(configurationOf(request, PYTEST_FILES)) || request.folder !== ''

function foundByPytest(request: Request): Finds {
  const paths = settingIn(configurationOf(request, PYTEST_FILES), 'testpaths')
  return paths ? reachedBy(paths, request) : () => true
}

function foundByMocha(request: Request): Finds {
  const inManifest = /"mocha": *\{[^]*/.exec(configurationOf(request, 'package.json'))?.[0] ?? ''
  const text =
    inManifest +
    configurationOf(request, '.mocharc.json .mocharc.jsonc .mocharc.yml .mocharc.yaml .mocharc.js .mocharc.cjs')
  const isIgnored = reachedBy(settingIn(text, '(?:ignore|exclude)') ?? [], request)
  const specs = settingIn(text, 'spec') ?? ['test']
  const folders = specs.map((spec) => fromRoot(request.project, request.folder, spec))
  const isRecursive = /recursive["']?: *true/.test(text) || request.options.includes('--recursive')
  const isSpec = reachedBy(
    specs.filter((spec) => /\*|\.\w+$/.test(spec)),
    request,
  )
  const liesInFolder = (file: string): boolean =>
    folders.some((folder) => (isRecursive ? isUnder(folder, file) : folderOf(file) === folder))
  return (file) => (isSpec(file) || liesInFolder(file)) && !isIgnored(file)
}

function foundByRails({ folder }: Request): Finds {
  const liesIn = (name: string, file: string): boolean => isUnder(inFolder(folder, name), file)
  const leftOut = ['test/system', 'test/dummy', 'test/fixtures']
  return (file) => file.endsWith('_test.rb') && liesIn('test', file) && !leftOut.some((name) => liesIn(name, file))
}

const FINDERS = new Map<string, (request: Request) => Finds>([
  ['pytest', foundByPytest],
  ['mocha', foundByMocha],
  ['node:test', () => (file) => /(?:^|\/)test\/|(?:^|[/._-])test\.\w+$|(?:^|\/)test-[^/]*$/.test(file)],
  [
    'rspec',
    ({ folder }) =>
      (file) =>
        isUnder(inFolder(folder, 'spec'), file),
  ],
  ['minitest', foundByRails],
  ['TAP', () => () => false],
])

export function chooseByDefault(request: Request): Choice {
  const finds = FINDERS.get(request.reader.name)?.(request) ?? (() => true)
  const all = under(request.folder, request.candidates)
  return { whole: true, files: all.filter(finds), partOf: all.filter((file) => !finds(file)), by: [] }
}
