import type { Section } from '../schema.ts'
import { dig, isTable, readIni, readToml, named, section, significant } from './settings.ts'

const COSMETIC_OPTION =
  /^(?:-[vqsl]+|-r\w+|--(?:verbose|quiet|strict-\w+|showlocals|(?:tb|color|durations|junit-?xml|cov|cov-report)=.*|cov|cov-branch))$/

/** The same settings give the same hash in INI and in TOML. */
function pytestSection(settings: unknown): Section[] {
  const kept = significant(settings)
  const words = Object.entries(isTable(kept) ? kept : {}).map(
    ([key, value]) =>
      [
        key,
        [value]
          .flat()
          .join(' ')
          .split(/\s+/)
          .filter((word) => word && !COSMETIC_OPTION.test(word)),
      ] as const,
  )
  return section('pytest section', Object.fromEntries(words.filter(([, value]) => value.length > 0)))
}

export async function readPytestSettings(name: string, text: string): Promise<unknown> {
  if (/\.(?:ini|cfg)$/.test(name)) {
    const ini = readIni(text)
    return ini['pytest'] ?? ini['tool:pytest']
  }
  if (!/(?:pyproject|pytest)\.toml$/.test(name)) return undefined
  const toml = await readToml(text)
  return dig(toml, 'tool', 'pytest', 'ini_options') ?? dig(toml, 'tool', 'pytest') ?? dig(toml, 'pytest')
}

export async function describePythonConfig(name: string, text: string): Promise<Section[] | undefined> {
  const pytest = pytestSection(await readPytestSettings(name, text))
  if (name === 'pyproject.toml') {
    const tools = dig(await readToml(text), 'tool')
    return [
      ...pytest,
      ...['ruff', 'mypy'].flatMap((tool) => section(named`${tool} section`, dig(tools, tool), { tool })),
    ]
  }
  if (/^\.?pytest\.toml$/.test(name)) return pytest
  if (/^\.?ruff\.toml$/.test(name)) return section('ruff configuration', await readToml(text), { tool: 'ruff' })
  if (!/\.(?:ini|cfg)$/.test(name)) return undefined
  const ini = readIni(text)
  const startingWith = (prefix: string) => Object.entries(ini).filter(([title]) => title.startsWith(prefix))
  return [
    ...pytest,
    ...section('mypy section', Object.fromEntries(startingWith('mypy')), { tool: 'mypy' }),
    ...startingWith('testenv').flatMap(([title, { commands, ignore_outcome }]) =>
      section(named`${title} section`, [commands, ignore_outcome], { tool: 'tox', allows: 'addition' }),
    ),
  ]
}
