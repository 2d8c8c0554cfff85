import { describeConfig } from './config/index.ts'
import { skipsByFunction } from './helper-skips.ts'
import { describeCpp } from './languages/cpp.ts'
import { describeCSharp } from './languages/csharp.ts'
import { describeGo } from './languages/go.ts'
import { describeJavaScript } from './languages/javascript.ts'
import { describeJvm } from './languages/jvm.ts'
import { describePhp } from './languages/php.ts'
import { describePython } from './languages/python.ts'
import { describeRuby } from './languages/ruby.ts'
import { describeRust } from './languages/rust.ts'
import { isRunnerConfig } from './roles.ts'
import type { FileTests } from './schema.ts'

export { type FileTests, fileTestsSchema } from './schema.ts'

const LANGUAGES: [RegExp, (text: string, path: string) => FileTests][] = [
  [/\.[cm]?[jt]sx?$/, describeJavaScript],
  [/\.py$/, describePython],
  [/\.go$/, describeGo],
  [/\.rs$/, describeRust],
  [/\.(?:c|cc|cpp|cxx)$/, describeCpp],
  [/\.rb$/, describeRuby],
  [/\.php$/, describePhp],
  [/\.(?:java|kt)$/, describeJvm],
  [/\.cs$/, describeCSharp],
]

/** The tests of a file, and what in it selects or runs tests: names and hashes, never code. Broken syntax is read as far as it goes. */
export async function describeFile(path: string, text: string): Promise<FileTests> {
  const clean = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  if (isRunnerConfig(path) && !path.endsWith('.py')) return describeConfig(path, clean)
  const file = LANGUAGES.find(([extension]) => extension.test(path))?.[1](clean, path) ?? { tests: [], sections: [] }
  const titles = new Set(file.tests.map(({ title }) => title))
  // A test's own skips, and those of its set-up, are told with the test.
  const helpers = [...skipsByFunction(path, clean)].filter(
    ([name]) => name && !titles.has(name) && !/^test/i.test(name) && !(titles.size > 0 && /^set_?up/i.test(name)),
  )
  return helpers.length > 0 ? { ...file, helpers } : file
}
