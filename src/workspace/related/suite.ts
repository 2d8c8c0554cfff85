import picomatch from 'picomatch'
import { baseName } from '../../domain/paths.ts'
import { type Language, languageOf } from '../../integrity/role-of.ts'
import { type Subject, subjectOf } from './names.ts'
import { captures, REFERENCES } from './references.ts'
import { Extract, type Tree } from './tree.ts'

export interface TestFile {
  path: string
  language: Language | undefined
  subject: Subject
  references: ReadonlySet<string>
}

/** A name is not enough in these languages: `test_sqlite.py` may hold settings, and any Rust source may hold tests. */
const DEFINES_TEST: Partial<Record<Language, RegExp>> = {
  python: /^\s*(async +)?def +test|^class +\w*Test|^class .*\(.*Test|^from .* import \*|^(load_tests|test\w*) *=/m,
  rust: /#\[[\w:]*test(_case)?\b|^\w*test\w*!/m,
}

const HOLDS_TESTS = new Extract((text, path): boolean => {
  const language = languageOf(path)
  if (language === 'jvm') return !/^(public )?abstract class/m.test(text)
  return (language && DEFINES_TEST[language]?.test(text)) ?? true
})

/** Files that pytest is told to collect, whatever their names. */
function configuredTests(tree: Tree): string[] {
  const settings = ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'].map((name) => tree.read(name)).join('\n')
  const values = captures(settings, /^python_files\s*=\s*(\[[^\]]*\]|.*(?:\r?\n[ \t]+\S.*)*)/gm)
  const globs = values.flatMap((value) => value.match(/[\w*/.-]+\.py/g) ?? [])
  if (globs.length === 0) return []
  const matches = picomatch(globs)
  return tree.withRole('test-support').filter((path) => matches(path) || matches(baseName(path)))
}

const OPENS_TESTS = new Extract((text) => /^(describe|test|it)\(/m.test(text))

/** Files such as `test/utils.js`, which are named like helpers but test the module of that name. */
async function testsNamedLikeHelpers(tree: Tree): Promise<string[]> {
  const helpers = tree
    .withRole('test-support')
    .filter((path) => /(^|\/)(test|__tests__)\/[^/]+\.[cm]?[jt]sx?$/.test(path))
  const opensTests = await tree.extract(OPENS_TESTS, helpers)
  return helpers.filter((path) => opensTests.get(path))
}

/** The files that hold tests. */
export async function readSuite(tree: Tree): Promise<TestFile[]> {
  const rustSources = tree.withRole('source').filter((path) => path.endsWith('.rs'))
  const candidates = [
    ...tree.withRole('test'),
    ...configuredTests(tree),
    ...(await testsNamedLikeHelpers(tree)),
    ...rustSources,
  ]
  const holdsTests = await tree.extract(HOLDS_TESTS, candidates)
  const paths = candidates.filter((path) => holdsTests.get(path))
  return Array.from(await tree.extract(REFERENCES, paths), ([path, references]) => ({
    path,
    language: languageOf(path),
    subject: subjectOf(path),
    references,
  }))
}
