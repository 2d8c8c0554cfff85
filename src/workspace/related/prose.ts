import picomatch from 'picomatch'
import { baseName, folderOf, foldersAbove, isBelow } from '../../domain/paths.ts'
import { languageOf } from '../../integrity/role-of.ts'
import { stemOf } from './names.ts'
import { captures } from './references.ts'
import { Extract, Tree } from './tree.ts'

/** A path or glob of a text file, a document that has no extension, or the name of a folder of documents. */
const NAME =
  /[\w./*-]*\.(?:md|mdx|markdown|rst|txt|adoc|rdoc)\b|\b(?:README|CHANGE(?:LOG|S)|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS)\b(?!\.\w)|(?<=['"`][./]*)(?:docs?|documentation)(?:\/[\w/*-]*)?(?=['"`])/g
const MAY_NAME =
  /\.(?:md|markdown|rst|txt|adoc|rdoc)|README|CHANGE|HISTORY|NEWS|LICEN|COPYING|NOTICE|AUTHORS|CONTRIB|['"`/]doc/
const COMMENT = /^\s*(?:#(?!!?\[)|\/\/(?!go:embed)|\/?\*|<!--|;|--\s)/
const URL = /\b[a-z]+:\/\/\S+/g
/** Scripts and settings that are about publishing or tidying the project, which no test run depends on. */
const NOT_FOR_TESTS =
  /^(docs?|documentation|\.[\w-]+)\/|(^|\/)(setup\.py|MANIFEST\.in|Dockerfile|.+\.gemspec|.+\.lock|.+-lock\.\w+|\.[\w.-]*(ignore|attributes)|\.pre-commit.*|\.readthedocs.*)$/
/** In a settings file, only these make a document part of a test run. */
const TEST_SETTING = /test|\bspec|\bcheck|\bverify/i
/** What is shipped or left out. Such a list often has the tests' folder beside the changelog. */
const PACKING_LIST = /^"?(?:[\w-]*[-_])?(?:include|exclude|ignore|files)"?\s*[=:]/
const LISTS_FILES = /glob|find|walk|list|embed|doctest/i
const PUBLISHES = /^release\/|^(scripts?|tools|utils|bin)\/.*(release|publish|bump|deploy)/
const READS_FILES =
  /open|read|load|glob|walk|list|dir|path|join|resolve|include|import|require|embed|file|\bcat\b|grep/i

/** In code, a name counts inside quotes, and not as part of a sentence. A script needs no quotes. */
function namesInLine(line: string, path: string): string[] {
  const names = line.match(NAME) ?? []
  if (languageOf(path) === undefined || line.includes('go:embed')) return names
  const isQuoted = (name: string): boolean => ['"', "'", '`', '?'].some((end) => line.includes(name + end))
  const isUsed = (name: string): boolean => {
    if (name.includes('*')) return name.includes('doc') || LISTS_FILES.test(line)
    // A bare `docs` or `README` is as often a key or a label.
    return /[./]/.test(name) || /[./]\/docs?\b|\/ ['"]|docs?_?(dir|root)/i.test(line) || READS_FILES.test(line)
  }
  return names.filter((name) => isQuoted(name) && isUsed(name))
}

const linesThatMayName = (text: string): string[] =>
  (MAY_NAME.test(text) ? text.split('\n') : [])
    .filter((line) => line.length < 1000 && MAY_NAME.test(line) && !COMMENT.test(line))
    .map((line) => line.replace(URL, ''))

const NAMED_IN_CODE = new Extract((text, path) => linesThatMayName(text).flatMap((line) => namesInLine(line, path)))

/** The parts of a settings file that can be told apart: a manifest's scripts, a Makefile's rules, else lines. */
function entriesOf(text: string, path: string): string[] {
  if (path.endsWith('.json')) return text.match(/"[^"\n]*"\s*:\s*(?:"(?:\\.|[^"\\\n])*"|\[[^\]]*\])/g) ?? []
  return text.split(/\n(?![ \t])/)
}

const NAMED_IN_SETTINGS = new Extract((text, path) => {
  const forTests = entriesOf(text, path).filter(
    (entry) => TEST_SETTING.test(entry.replace(NAME, '')) && !PACKING_LIST.test(entry),
  )
  const named = forTests.flatMap(linesThatMayName).flatMap((line) => line.match(NAME) ?? [])
  return [...named.filter((name) => /[A-Z.]/.test(name)), ...collectedByPytest(text)]
})

/** Globs for the documents whose examples pytest runs. */
function collectedByPytest(settings: string): string[] {
  const globs = captures(settings, /--doctest-glob[= ]["'\\]*([^\s"'\\,]+)/g)
  if (/--doctest-rst|\bdoctest_plus\b/.test(settings)) globs.push('*.rst')
  if (/--markdown-docs|--codeblocks/.test(settings)) globs.push('*.md')
  return globs
}

/** Whether `name`, as written in the file `user`, may mean the document. */
function means(name: string, user: string, document: string, tree: Tree): boolean {
  const written = name.replace(/^[./]*\/|\/$/g, '')
  if (written.includes('*')) return picomatch.isMatch(document, [`**/${written}`, `**/${written}/**`], { dot: true })
  if (/^(docs?|documentation)(\/[^.]*)?$/.test(written)) return `/${document}`.includes(`/${written}/`)
  if (written === stemOf(document) || written === baseName(document)) return isNearest(document, user, tree)
  return `/${document}`.endsWith(`/${written}`)
}

/** Of several files with one name, as each package has its README, code means the nearest above it. */
function isNearest(document: string, user: string, tree: Tree): boolean {
  // To reach into the manual, code has to name its folder too.
  if (/^(docs?|documentation)\//.test(document)) return false
  const name = baseName(document)
  const nearer = foldersAbove(user).find((folder) => folder !== '' && tree.has(`${folder}/${name}`))
  return nearer === undefined || nearer === folderOf(document) || isBelow(folderOf(document), user)
}

const isScript = (path: string): boolean => /\.(sh|bash|bats|ps1)$/.test(path)

/**
 * Of the given documents, those that no code, test or test setting names, and that no runner collects.
 * `files` is every path of the workspace. Throws only where it is cancelled or runs out of time.
 */
export async function inertProse(
  root: string,
  files: readonly string[],
  candidates: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  if (candidates.length === 0) return []
  const tree = new Tree(root, files, signal)
  const mayMatter = (path: string): boolean => !NOT_FOR_TESTS.test(path) && !PUBLISHES.test(path)
  const code = [...tree.withRole('source'), ...tree.withRole('test'), ...tree.withRole('test-support')].filter(
    (path) => mayMatter(path) && (languageOf(path) !== undefined || isScript(path)),
  )
  const isDriver = (path: string): boolean => /conftest|run_?tests/.test(path)
  const settings = tree.withRole('settings').filter(mayMatter)
  const named = [
    ...(await tree.extract(NAMED_IN_CODE, [...code, ...settings.filter(isDriver)])),
    ...(await tree.extract(NAMED_IN_SETTINGS, settings)),
  ]
  const isNamed = (document: string): boolean =>
    named.some(([user, names]) => names.some((name) => means(name, user, document, tree)))
  return candidates.filter((document) => !isNamed(document))
}
