// Whether the settings of a linter or a type checker let more pass than they did.
import { reason } from '../../domain/reasons/reason.ts'
import type { ChangedText } from '../expected-files.ts'
import { keyedByFile } from '../keys.ts'
import { lintToolOf } from '../lint-files.ts'
import type { Suppression } from '../suppressions.ts'
import { isTable, readIni, readToml, readYaml } from './settings.ts'
import { Source } from './source.ts'

/** One value, with the keys that lead to it. */
type Setting = [keys: string[], value: string]

/** Which tool a section of a shared file, such as pyproject.toml, belongs to. */
const SECTION = /^(?:tool\.|workspace\.)?(ruff|mypy|pyright|pylint|flake8|lints|eslint)/
const LETS_PASS = /ignore|exclude|disable|allow(?!Js|Importing|Synthetic|Arbitrary)|skip|suppress/i
const TYPE_CHECK =
  /^compilerOptions\.(?:strict|no(?!Emit)[A-Z]|skip|checkJs|allowUn|alwaysStrict|exactOptional|useUnknown|suppress)|^exclude/
const OFF = /^(?:off|0|warn|warning|false|allow|none)$/i
const ON = /^(?:error|2|true|deny|forbid|strict)$/i

function flatten(value: unknown, keys: string[] = []): Setting[] {
  if (Array.isArray(value)) return value.flatMap((each) => flatten(each, keys))
  if (isTable(value)) return Object.entries(value).flatMap(([key, each]) => flatten(each, [...keys, key]))
  return String(value)
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => [keys, word])
}

/** The literals of a script, or of JSON with comments. */
function literalsOf(source: Source): Setting[] {
  const keysOf = (i: number): string[] => {
    const keys: string[] = []
    for (let at = i; at >= 0 && keys.length < 8; at = source.parent(at)) {
      if (source.at(at - 1) === ':') keys.unshift(source.tokens[at - 2]?.text ?? '')
      else if (source.at(at - 1) === 'globalIgnores') keys.unshift('ignores')
    }
    return keys
  }
  return source.tokens.flatMap(({ text }, i): Setting[] =>
    /^(?:"|true|false|\d+)$/.test(source.at(i)) && source.at(i + 1) !== ':' ? [[keysOf(i), text]] : [],
  )
}

async function settingsOf(path: string, text = ''): Promise<Setting[]> {
  if (path.endsWith('ignore')) return flatten({ ignore: text.replace(/^[#!].*/gm, '') })
  if (path.endsWith('.toml')) return flatten(await readToml(text))
  if (/\.ya?ml$/.test(path)) return flatten((await readYaml(text)) ?? {})
  return /\.(?:ini|cfg|flake8)$|pylintrc$/.test(path) ? flatten(readIni(text)) : literalsOf(new Source(text))
}

function isLenient([keys, value]: Setting): boolean {
  const letsPass = keys.some((key) => LETS_PASS.test(key) && !key.startsWith('disallow'))
  return letsPass
    ? !OFF.test(value)
    : OFF.test(value) && !keys.some((key) => /globals|env|Options$/.test(key) && key !== 'compilerOptions')
}

const isDemanding = (setting: Setting): boolean =>
  !isLenient(setting) &&
  !setting[0].some((key) => /globals|env/.test(key) || (LETS_PASS.test(key) && !key.startsWith('disallow'))) &&
  (ON.test(setting[1]) || /select$|^enable$|^extends$/.test(setting[0].at(-1) ?? ''))

export async function loosenedSettings({ path, textBefore, textAfter }: ChangedText): Promise<Suppression[]> {
  // A file that does not parse stops its tool.
  const [before, after] = await Promise.all(
    [textBefore, textAfter].map((text) => settingsOf(path, text).catch(() => undefined)),
  )
  if (!before || !after) return []
  const absentFrom = (settings: Setting[]) => {
    const known = new Set(settings.map((setting) => setting.join('=')))
    return (setting: Setting): boolean => !known.has(setting.join('='))
  }
  const loosened = [
    ...after.filter(absentFrom(before)).filter(isLenient),
    ...before.filter(absentFrom(after)).filter(isDemanding),
  ]
  const toolOf = ([keys]: Setting): string | undefined => {
    const tool = lintToolOf(path) || SECTION.exec(keys.join('.'))?.[1]?.replace('lints', 'clippy')
    return tool !== 'tsc' || TYPE_CHECK.test(keys.join('.')) ? tool : undefined
  }
  return [...Map.groupBy(loosened, toolOf)].flatMap(([tool, detail]) => {
    if (!tool) return []
    const change = keyedByFile({ path, reason: reason('lint-settings-loosened', { tool, path }), detail })
    return { ...change, tools: new RegExp(`\\b${tool}\\b`) }
  })
}
