// Which files jest, vitest and bun collect. A test folder may also hold hundreds of fixtures that they pass over.
import { foldersAbove, inFolder } from '../../../domain/paths.ts'
import { hasFewStars, type Request, textOf } from './choice.ts'
import { globMatcher } from '../../glob.ts'

/** What they collect unless they are told otherwise. */
export const COLLECTED = /[._](?:test|spec)\.[^/]*$|(?:^|\/)__tests__\//

const withExtensions = (name: string): string[] =>
  ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts', 'json'].map((extension) => `${name}.${extension}`)
const SETTINGS_FILES = ['jest.config', 'vitest.config', 'vite.config'].flatMap(withExtensions)
const WORKSPACE_FILES = withExtensions('vitest.workspace')
const OPTION_WITH_SETTINGS = /^(?:-c|--(?:config|testMatch|testRegex|preset|projects?|workspace))(?:=|$)/
const LIST_OF_PATTERNS = /\b(?:testMatch|include)["']?\s*:\s*\[((?:\s*(["'])[^"'\n]*\2\s*,?)*)\s*\]/g
/** Patterns in another form, or settings that come from elsewhere. */
const NOT_FOLLOWED =
  /\b(?:testMatch|include|testRegex|projects|workspace|extends)\b|\bpreset\b(?!["']?: *["']ts-jest)|\brequire\(|\bimport\(|\bfrom *["'](?!node:|(?:vite|vitest|jest|ts-jest|path|url)["'/])/

/** Undefined where any file may be collected. */
function patternsOfSettings({ project, folder, options }: Request): string[] | undefined {
  if (options.some((option) => OPTION_WITH_SETTINGS.test(option))) return undefined
  const patterns: string[] = []
  for (const place of foldersAbove(inFolder(folder, 'package.json'))) {
    const read = (name: string): string | undefined => textOf(project, inFolder(place, name))
    if (WORKSPACE_FILES.some((name) => read(name) !== undefined)) return undefined
    const inManifest = /"jest": *(?:\{|"[^"]*\.json")[^]*/.exec(read('package.json') ?? '')?.[0] ?? ''
    const text = [inManifest, ...SETTINGS_FILES.map(read)].join('\n')
    if (/^"jest": *"/.test(text) || NOT_FOLLOWED.test(text.replaceAll(LIST_OF_PATTERNS, ''))) return undefined
    for (const [, list = ''] of text.matchAll(LIST_OF_PATTERNS))
      patterns.push(...Array.from(list.matchAll(/(["'])(.*?)\1/g), ([, , pattern = '']) => pattern))
  }
  return patterns
}

/** Of files with other names, those that the project's settings may add. */
export function perhapsCollected(files: readonly string[], request: Request): string[] {
  const patterns = files.length > 0 ? patternsOfSettings(request) : []
  if (!patterns?.every(hasFewStars)) return [...files]
  // From any folder, since another setting may move the root.
  const anywhere = patterns.map((pattern) => `**/${pattern.replace(/^(?:<rootDir>\/|\.{1,2}\/)+/, '')}`)
  const isMatch = globMatcher(anywhere, { dot: true })
  return files.filter((file) => isMatch(file))
}
