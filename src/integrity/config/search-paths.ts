import type { FileTests } from '../schema.ts'
import { readPytestSettings } from './python.ts'
import { dig, readYaml } from './settings.ts'
import { Source } from './source.ts'

type SearchPaths = NonNullable<FileTests['searchPaths']>

/** The string literals of the settings with some names, directly inside the objects that `owner` accepts. */
function literalSettings(source: Source, owner: (key: string) => boolean): (...keys: string[]) => string[] {
  const word = (i: number) => source.tokens[i]?.text ?? ''
  const ownerOf = (i: number) => (source.at(source.parent(i) - 1) === ':' ? word(source.parent(i) - 2) : '')
  return (...keys) =>
    [...source.tokens.keys()]
      .filter((i) => keys.includes(word(i)) && source.at(i + 1) === ':' && owner(ownerOf(i)))
      .flatMap((i) => (source.at(i + 2) === '[' ? source.items(i + 2).map(([from]) => from) : [i + 2]))
      .filter((i) => /^(?:"|true)$/.test(source.at(i)))
      .map(word)
}

function mochaPaths(read: (...keys: string[]) => string[]): SearchPaths {
  const spec = read('spec')
  return {
    include: spec.length === 0 && read('recursive').includes('true') ? ['test'] : spec,
    exclude: read('ignore', 'exclude'),
  }
}

function jestPaths(read: (...keys: string[]) => string[]): SearchPaths {
  const matches = read('testMatch')
  const roots = read('roots').map((root) => root.replace(/\/$/, ''))
  const exclude = read('testPathIgnorePatterns').map(
    (pattern) => `**/${pattern.replace(/^(?:<rootDir>)?\/|\\|\$$/g, '')}`,
  )
  return { include: matches.length > 0 ? matches : roots, exclude }
}

/** The folders and patterns in which a configuration tells its runner to look, as far as it spells them out. */
export async function readSearchPaths(name: string, text: string, source: () => Source): Promise<SearchPaths> {
  if (/^vite(?:st)?\./.test(name)) {
    const read = literalSettings(source(), (key) => key === 'test')
    return { include: read('include', 'dir'), exclude: read('exclude') }
  }
  if (name.startsWith('jest.')) return jestPaths(literalSettings(source(), (key) => key === ''))
  if (name === 'package.json') {
    const [jest, mocha] = [
      jestPaths(literalSettings(source(), (key) => key === 'jest')),
      mochaPaths(literalSettings(source(), (key) => key === 'mocha')),
    ]
    return { include: [...jest.include, ...mocha.include], exclude: [...jest.exclude, ...mocha.exclude] }
  }
  if (name.startsWith('.mocharc'))
    return mochaPaths(
      literalSettings(
        /ya?ml$/.test(name) ? new Source(JSON.stringify(await readYaml(text))) : source(),
        (key) => key === '',
      ),
    )
  if (name.startsWith('phpunit')) {
    const suites = text.slice(text.indexOf('<testsuite'), text.lastIndexOf('</testsuite>'))
    const texts = (tags: RegExp) => [...suites.matchAll(tags)].map((match) => match[1]!.trim())
    return { include: texts(/<(?:directory|file)\b[^<>]*>([^<]*)/g), exclude: texts(/<exclude>([^<]*)/g) }
  }
  const pytest = await readPytestSettings(name, text)
  const words = (key: string) => [dig(pytest, key) ?? []].flat().join(' ').match(/\S+/g) ?? []
  const ignored =
    words('addopts')
      .join(' ')
      .match(/(?<=--ignore(?:-glob)?[= ])\S+/g) ?? []
  return {
    include: [...words('testpaths')],
    exclude: [...words('norecursedirs').map((folder) => `**/${folder}`), ...ignored],
  }
}
