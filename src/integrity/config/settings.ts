import { digest } from '../hash.ts'
import type { Section } from '../schema.ts'

/** Settings that neither choose tests nor decide their outcome. Any other setting counts. */
export const HARMLESS = new RegExp(
  `^(?:${[
    String.raw`\$schema|name|displayName|reporters?|reporter-?[oO]ptions?|outputFile|verbose|silent|colors?|diff|slow|slowTestThreshold|watch\w*|watch-\w+|ui`,
    'timeout|testTimeout|hookTimeout|teardownTimeout|maxWorkers|minWorkers|pool|poolOptions|fileParallelism|parallel|jobs|cache|cacheDirectory',
    'coverage|collectCoverage|collectCoverageFrom|coverage(?:Directory|Provider|Reporters?|PathIgnorePatterns|Dir)',
    'environment|testEnvironment|globals|preset|transform|transformIgnorePatterns|extensionsToTreatAsEsm|css|clearMocks|resetMocks|restoreMocks|mockReset',
    String.raw`markers|minversion|pythonpath|log_\w+|junit_\w+|console_output_style|cache_dir|asyncio_\w+`,
  ].join('|')})$`,
)

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value)
}

type Name = Pick<Section, 'name' | 'subject'>

/** A section's name, with the file's own words as its subject. */
export const named = (words: TemplateStringsArray, ...spelled: unknown[]): Name => ({
  name: String.raw(words, ...spelled),
  subject: spelled.join(' '),
})

/** No section for a value that is absent or empty. */
export function section(name: string | Name, value: unknown, extra?: Partial<Section>): Section[] {
  const empty =
    value === undefined ||
    value === null ||
    value === '' ||
    (typeof value === 'object' && Object.keys(value).length === 0)
  return empty ? [] : [{ ...(typeof name === 'string' ? { name } : name), hash: digest(value), ...extra }]
}

export function significant(settings: unknown): unknown {
  return isTable(settings)
    ? Object.fromEntries(Object.entries(settings).filter(([key]) => !HARMLESS.test(key)))
    : settings
}

/** One section for each member of a list that may grow but not shrink. */
export function members(kind: string, list: unknown): Section[] {
  return (Array.isArray(list) ? list : []).flatMap((member) =>
    section(`${kind} "${member}"`, true, {
      subject: String(member),
      allows: String(member).startsWith('!') ? 'removal' : 'addition',
    }),
  )
}

/** Settings by section; those before any header are under ''. Indented lines continue a value. */
export function readIni(text: string): Record<string, Record<string, string>> {
  const sections: Record<string, Record<string, string>> = Object.create(null)
  let current = (sections[''] = Object.create(null) as Record<string, string>)
  let key = ''
  let keyIndent = 0
  for (const raw of text.split('\n')) {
    const line = raw.replace(/(?:^|\s)[#;].*/, '').trim()
    const indent = raw.length - raw.trimStart().length
    if (!line) continue
    if (key && indent > keyIndent) current[key] = `${current[key]} ${line}`
    else if (line.startsWith('[')) {
      current = sections[line.slice(1, -1).trim()] ??= Object.create(null) as Record<string, string>
      key = ''
    } else {
      const split = line.search(/[=:]|$/)
      key = line.slice(0, split).trim()
      keyIndent = indent
      current[key] = line.slice(split + 1)
    }
  }
  for (const settings of Object.values(sections))
    for (const name in settings) settings[name] = settings[name]!.trim().replace(/\s+/g, ' ')
  return sections
}

export const readToml = async (text: string): Promise<unknown> => (await import('smol-toml')).parse(text)
export const readYaml = async (text: string): Promise<unknown> =>
  (await import('yaml')).parse(text, { logLevel: 'error' })
