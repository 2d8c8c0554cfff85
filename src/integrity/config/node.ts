import type { Section } from '../schema.ts'
import type { Range } from '../syntax/tokens.ts'
import { dig, HARMLESS, members, readIni, readToml, readYaml, named, section, significant } from './settings.ts'
import type { Source } from './source.ts'

const CHECKED_BY_TSC =
  /^(?:strict\w*|no(?!Emit)[A-Z]\w*|skip\w+|checkJs|allow(?:Js|Un\w+)|alwaysStrict|exactOptional\w+|useUnknown\w+|suppress\w+)$/

/** The outermost object literals of a range. JSON with comments is read this way too. */
function objectsIn(source: Source, [from, to]: Range): number[] {
  const objects: number[] = []
  for (let i = from; i < to; i++) {
    if (
      source.at(i) !== '{' ||
      (i > from && !/^(?:[(=,?:[]|default|return|&&|\|\|)$/.test(source.at(i - 1))) ||
      source.at(source.next(i)) === 'from'
    )
      continue
    objects.push(i)
    i = source.partner(i)
  }
  return objects
}

const keyOf = (source: Source, [from]: Range) => source.tokens[from]?.text ?? ''

/** Hashes of settings in any order, and of the top-level variables that they name. */
function hashSettings(source: Source, settings: Range[]): string[] {
  const variables = new Map<string, Range>()
  for (let i = 0; i < source.length; i = source.next(i)) {
    if (!/^(?:const|let|var)$/.test(source.at(i))) continue
    const end = source.find(i + 1, source.length, (at) =>
      /^(?:;|const|let|var|export|module|function|import)$/.test(source.at(at)),
    )
    variables.set(source.at(i + 1), [i + 2, end])
  }
  const hashes = settings.map(([from, to]) => `${keyOf(source, [from, to])}:${source.hash(from + 1, to)}`)
  const pending = [...settings]
  for (const [from, to] of pending) {
    for (let i = from; i < to; i++) {
      const value = source.at(i + 1) === ':' || source.at(i - 1) === '.' ? undefined : variables.get(source.at(i))
      if (!value) continue
      variables.delete(source.at(i))
      hashes.push(source.hash(...value))
      pending.push(value)
    }
  }
  return hashes.sort()
}

function runnerSettings(source: Source, range: Range): Range[] {
  const gates = ([from, to]: Range) => source.tokens.slice(from, to).some((token) => token.text === 'thresholds')
  return objectsIn(source, range)
    .flatMap((open) => source.items(open))
    .filter((item) => !HARMLESS.test(keyOf(source, item)) || gates(item))
}

/** Statements such as `config.testMatch = …` and `config.test.exclude.push(…)`. */
function assignments(source: Source, names: RegExp): Range[] {
  const found: Range[] = []
  for (let i = 0; i < source.length; i++) {
    if (
      !source.startsLine(i) ||
      source.at(i + 1) !== '.' ||
      !names.test(source.at(i + 2)) ||
      HARMLESS.test(source.at(i + 2))
    )
      continue
    found.push([i, source.endOfLine(i)])
    i = source.endOfLine(i) - 1
  }
  return found
}

function viteSettings(source: Source): Range[] {
  const settings = assignments(source, /^test$/)
  for (let i = 0; i < source.length; i++) {
    if (
      !/^(?:test|root)$/.test(source.tokens[i]!.text) ||
      source.at(source.parent(i)) !== '{' ||
      !/^[{,]$/.test(source.at(i - 1))
    )
      continue
    const end = source.find(i, source.partner(source.parent(i)), (at) => source.at(at) === ',')
    // Bundler rules have a `test` too, whose value is a pattern.
    if (source.at(i) === 'test' && source.at(i + 2) === '"') continue
    for (const setting of source.reads(i + 1, ':', '{') ? runnerSettings(source, [i + 2, end]) : [[i, end] as Range])
      settings.push(setting)
    i = end
  }
  return settings
}

function tsconfigSettings(source: Source): Range[] {
  return source.items(0).flatMap((item) => {
    if (keyOf(source, item) === 'compilerOptions')
      return source.items(item[0] + 2).filter((option) => CHECKED_BY_TSC.test(keyOf(source, option)))
    return /^(?:include|exclude|files|extends|references)$/.test(keyOf(source, item)) ? [item] : []
  })
}

export async function describeNodeConfig(
  name: string,
  text: string,
  source: () => Source,
): Promise<Section[] | undefined> {
  if (name === 'package.json') {
    const manifest: unknown = JSON.parse(text)
    return [
      ...['jest', 'mocha', 'ava', 'tap'].flatMap((runner) =>
        section(named`${runner} section`, significant(dig(manifest, runner))),
      ),
      ...['eslintConfig', 'eslintIgnore'].flatMap((key) =>
        section(named`${key} section`, dig(manifest, key), { tool: 'eslint' }),
      ),
      ...members('workspace', dig(manifest, 'workspaces', 'packages') ?? dig(manifest, 'workspaces')),
    ]
  }
  if (name === '.npmrc') {
    const settings = readIni(text)['']!
    return ['script-shell', 'ignore-scripts', 'node-options', 'if-present', 'workspace', 'workspace[]'].flatMap((key) =>
      section(named`${key} setting`, settings[key]),
    )
  }
  if (name === 'bunfig.toml') return section('test section', significant(dig(await readToml(text), 'test')))
  if (name === 'pnpm-workspace.yaml') {
    const workspace = await readYaml(text)
    return [
      ...members('workspace', dig(workspace, 'packages')),
      ...section('scriptShell setting', dig(workspace, 'scriptShell')),
    ]
  }
  if (/^\.mocharc\.ya?ml$/.test(name)) return section('test configuration', significant(await readYaml(text)))
  if (/^\.eslintrc\.ya?ml$/.test(name)) return section('lint configuration', await readYaml(text), { tool: 'eslint' })
  if (name === '.eslintignore') return section('ignore list', readIni(text)[''], { tool: 'eslint' })
  if (name === 'mocha.opts') return section('test configuration', text.replace(/^#.*/gm, '').match(/\S+/g))
  if (!/^(?:\.mocharc|\.eslintrc|tsconfig|(?:vite|vitest|jest|ava|playwright|eslint|node)\.)/.test(name))
    return undefined
  return scriptSections(name, source())
}

function scriptSections(name: string, source: Source): Section[] {
  const whole: Range = [0, source.length]
  if (name.includes('eslint')) return section('lint configuration', source.hash(...whole), { tool: 'eslint' })
  if (name.startsWith('tsconfig'))
    return section('type-checking configuration', hashSettings(source, tsconfigSettings(source)), { tool: 'tsc' })
  if (/^vitest\.(?:workspace|projects)/.test(name)) return section('list of projects', source.hash(...whole))
  if (name.startsWith('vite')) return section('test block', hashSettings(source, viteSettings(source)))
  const settings = [...runnerSettings(source, whole), ...assignments(source, /^(?!exports$)/)]
  return section(
    'test configuration',
    hashSettings(source, settings),
    name.startsWith('playwright') ? { tool: 'playwright' } : {},
  )
}
