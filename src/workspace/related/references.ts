// What a file refers to, as keys that `keysOf` also gives for the file that is meant.
// Imports are searched for in the text of every test file, since a task that changes no test must load no grammar, and
// parsing a large suite costs many times what this may. Only a changed test, which is parsed anyway, is held to its tree.
import { posix } from 'node:path'
import { folderOf, foldersAbove, inFolder } from '../../domain/paths.ts'
import { type Language, languageOf } from '../../integrity/role-of.ts'
import { grammarOf, plainText } from '../../integrity/syntax/grammars.ts'
import { stemOf } from './names.ts'
import { Extract, type Tree } from './tree.ts'

interface Syntax {
  references(text: string, path: string): string[]
  keys(path: string, tree: Tree): string[]
}

export const captures = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1).find((group) => group !== undefined) ?? match[0])

const identifiers = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? []
const withoutExtension = (path: string): string => inFolder(folderOf(path), stemOf(path))

/** `a/b/c`, `b/c` and `c`. */
const endsOf = (path: string): string[] => path.split('/').map((_, start, parts) => parts.slice(start).join('/'))

/** `a/member` for each `name.member` in the text, where `name` was bound to the module `a`. */
function membersUsed(text: string, modules: ReadonlyMap<string, string>): string[] {
  const names = [...modules.keys()].filter((name) => /^\w+$/.test(name))
  if (names.length === 0) return []
  const uses = new Set(text.match(new RegExp(String.raw`\b(?:${names.join('|')})\.\w+`, 'g')))
  return Array.from(uses, (use) => use.replace(/^(\w+)\./, (_, name: string) => `${modules.get(name)}/`))
}

/** Those of a module's names that a package's `__init__` or `index` passes on. */
function passedOn(names: string[], entry: string, exportsAll: RegExp): string[] {
  if (exportsAll.test(entry)) return names
  const mentioned = new Set(identifiers(entry))
  return names.filter((name) => mentioned.has(name))
}

const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\r?\n|.)*)/gm
const PYTHON_DEFINITION = /^(?:class|def|async def)[ \t]+(\w+)|^(\w+)[ \t]*(?::.*)?=/gm

const python: Syntax = {
  references(text, path) {
    const found: string[] = []
    const bound = new Map<string, string>()
    for (const [, dots = '', from = '', list = ''] of text.matchAll(PYTHON_IMPORT)) {
      const start = dots === '' ? '' : (foldersAbove(path)[dots.length - 1] ?? '')
      const base = [start, from.replaceAll('.', '/')].filter(Boolean).join('/')
      found.push(base)
      for (const [, name = '', alias] of list.replace(/#.*/g, '').matchAll(/([\w.]+)(?:\s+as\s+(\w+))?/g)) {
        const imported = inFolder(base, name.replaceAll('.', '/'))
        found.push(imported)
        bound.set(alias ?? name, imported)
      }
    }
    return [...found, ...membersUsed(text, bound)]
  },

  keys(path, tree) {
    // A module's name starts at a folder that is no package.
    const namesOf = (module: string): string[] =>
      endsOf(module).filter((end) => end === module || !tree.has(`${module.slice(0, -end.length)}__init__.py`))
    const module = withoutExtension(path).replace(/\/__init__$/, '')
    const defined = captures(tree.read(path), PYTHON_DEFINITION).filter((name) => !name.startsWith('_'))
    const throughPackages = foldersAbove(path).flatMap((folder) => {
      const child = path.slice(folder.length + 1).replace(/\W.*/, '')
      const exportsAll = new RegExp(String.raw`\b${child}[\w.]* import \*`)
      const names = folder === module ? defined : passedOn(defined, tree.read(`${folder}/__init__.py`), exportsAll)
      return namesOf(folder).flatMap((name) => names.map((member) => `${name}/${member}`))
    })
    // To import from a package says nothing about its `__init__`, unless the name is defined there.
    return stemOf(path) === '__init__' && defined.length > 0
      ? throughPackages
      : [...namesOf(module), ...throughPackages]
  },
}

const JS_COMMENT_LINE = /^[ \t]*(?:\/\/|\*[ \t]).*/gm
const JS_SPECIFIER = /\b(?:from|import|require|mock|importActual|requireActual)\s*\(?\s*['"]([^'"\n]+)['"]/g
const JS_BINDING =
  /\b(?:import|const|let|var)\s+([\w$\s,*]{0,80}(?:\{[^{}]{0,2000}\})?)\s*(?:from|=\s*require\()\s*['"]([^'"\n]+)['"]/g
const JS_DEFINITION =
  /^export\s+(?:default\s+|async\s+|abstract\s+|declare\s+)*(?:function\*?|class|const enum|const|let|var|enum|type|interface)\s+([\w$]+)|\bexports\.([\w$]+)\s*=|^export\s*(\{[^}]*\})/gm
const JS_ENTRIES = ['index.ts', 'index.tsx', 'index.js', 'index.mjs', 'index.jsx']

/** Without what differs between a module's path and the ways to import it: extension, `index`, and the build folder. */
const javascriptModule = (path: string): string =>
  `/${path}`
    .replace(/\.([cm]?[jt]sx?|vue|svelte)$/, '')
    .replace(/\/(src|lib|dist|build)(?=\/|$)/g, '')
    .replace(/\/(index|\.)?$/, '')

function javascriptKey(specifier: string, path: string): string {
  if (specifier.startsWith('.')) return javascriptModule(posix.join(folderOf(path), specifier))
  // A path alias, such as `@/utils/date`, starts somewhere inside the package.
  return javascriptModule(specifier.replace(/^([@~#$]\/|[~#$])/, '')).slice(1)
}

const javascriptPackageName = (manifest: string): string | undefined => /"name"\s*:\s*"([^"]+)"/.exec(manifest)?.[1]

/** What a JavaScript file imports, requires or mocks, as it spells that. */
export const specifiersIn = (text: string): string[] => captures(text.replace(JS_COMMENT_LINE, ''), JS_SPECIFIER)

const javascript: Syntax = {
  references(saved, path) {
    const text = saved.replace(JS_COMMENT_LINE, '')
    const found = specifiersIn(text).map((specifier) => javascriptKey(specifier, path))
    const bound = new Map<string, string>()
    for (const [, clause = '', specifier = ''] of text.matchAll(JS_BINDING)) {
      const module = javascriptKey(specifier, path)
      const [whole = '', members = ''] = clause.split('{')
      for (const name of identifiers(whole)) bound.set(name, module)
      found.push(...identifiers(members).map((name) => `${module}/${name}`))
    }
    return [...found, ...membersUsed(text, bound)]
  },

  keys(path, tree) {
    const home = foldersAbove(path).find((folder) => tree.has(inFolder(folder, 'package.json'))) ?? ''
    const packageName = javascriptPackageName(tree.read(inFolder(home, 'package.json')))
    const namesOf = (file: string): string[] => {
      const inside = javascriptModule(file.slice(home === '' ? 0 : home.length + 1))
      return [javascriptModule(file), inside.slice(1), `${packageName}${inside}`]
    }
    const defined = [stemOf(path), ...captures(tree.read(path), JS_DEFINITION).flatMap(identifiers)]
    const entries = foldersAbove(path)
      .flatMap((folder) => JS_ENTRIES.map((name) => inFolder(folder, name)))
      .filter((entry) => tree.has(entry) && entry.startsWith(home))
    const throughEntries = entries.flatMap((entry) => {
      const names = passedOn(defined, tree.read(entry), /^export \*/m)
      return namesOf(entry).flatMap((name) => names.map((member) => `${name}/${member}`))
    })
    return [...namesOf(path), ...throughEntries]
  },
}

/** The path by which other Go packages import a folder. */
export function goImportPath(folder: string, tree: Tree): string | undefined {
  const home = foldersAbove(inFolder(folder, 'go.mod')).find((above) => tree.has(inFolder(above, 'go.mod')))
  if (home === undefined) return undefined
  const module = /^\s*module\s+"?([^\s"]+)/m.exec(tree.read(inFolder(home, 'go.mod')))?.[1]
  return module && posix.join(module, posix.relative(`/${home}`, `/${folder}`))
}

const go: Syntax = {
  references: (text) =>
    captures(text, /^import\s*(\([^)]*\)|.*)/gm).flatMap((block) => captures(block, /"([^"\n]+)"/g)),
  keys: (path, tree) => [goImportPath(folderOf(path), tree) ?? path],
}

const c: Syntax = {
  references: (text) => captures(text, /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm).map(stemOf),
  keys: (path) => [stemOf(path)],
}

/** Where a class is in reach without an import, to name it is to use it. */
const byClassName: Syntax = {
  references: (text) => text.match(/\b[A-Z][a-z]\w+/g) ?? [],
  keys: (path) => [stemOf(path).replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase())],
}

/** A crate's tests are found by their place instead. */
const rust: Syntax = { references: () => [], keys: () => [] }

const SYNTAX: Record<Language, Syntax> = {
  python,
  javascript,
  go,
  rust,
  c,
  jvm: byClassName,
  dotnet: byClassName,
  ruby: byClassName,
  php: byClassName,
}

function syntaxOf(path: string): Syntax | undefined {
  const language = languageOf(path)
  return language && SYNTAX[language]
}

export const REFERENCES = new Extract(
  (text, path): ReadonlySet<string> => new Set(syntaxOf(path)?.references(text, path)),
)

/** The references of changed test files, less what only their comments and strings hold. */
export async function referencesByTree(
  paths: readonly string[],
  tree: Tree,
): Promise<Map<string, ReadonlySet<string>>> {
  const files = paths.filter(grammarOf).map((path) => ({ path, text: plainText(tree.read(path)) }))
  const references = new Map<string, ReadonlySet<string>>()
  if (files.length === 0) return references
  const { describeFiles } = await import('../parsing/index.ts')
  for (const [index, { asides = [], errors = [] }] of (await describeFiles(files)).entries()) {
    const { path, text } = files[index]!
    // A string with no space in it may be the very name that is imported.
    const hidden = asides.filter(({ start, end, isComment }) => isComment || /[\s(]/.test(text.slice(start, end)))
    const code = hidden.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text)
    if (errors.length === 0) references.set(path, new Set(syntaxOf(path)?.references(code, path)))
  }
  return references
}

/** Every key by which another file's references may mean this one. */
export const keysOf = (path: string, tree: Tree): string[] => [...new Set(syntaxOf(path)?.keys(path, tree))]

/** The quoted words of a file, by which tests name their data: of `'roots/basic.html'`, both parts. */
export const QUOTED_NAMES = new Extract(
  (text): ReadonlySet<string> => new Set(text.match(/(?<=['"`/])[\w.-]{4,80}(?=['"`/])/g)),
)
