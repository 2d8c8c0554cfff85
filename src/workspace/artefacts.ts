// What runners and their tools leave behind. Leaving out real source would allow a false pass, so a name that source
// could also have (build, target, coverage, junit.xml) counts only in the place where the tool writes it.

/** No source has these names, at any depth. */
export const TOOL_FOLDERS = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.tox',
  '.nox',
  '.eggs',
  '.nyc_output',
  '.gradle',
  '.turbo',
  '.parcel-cache',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.phpunit.cache',
  '.dart_tool',
  '.zig-cache',
  '.stack-work',
]

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'))

const MANIFEST = anyOf(
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json)$/,
  /\.(sln|[cfv][sb]proj)$/,
)

/** A folder of that name is output if a file `beside` it, or one that it `holds`, shows whose. */
const OUTPUT_FOLDERS: { name: RegExp; beside?: RegExp; holds?: RegExp }[] = [
  { name: /\.egg-info$/ },
  { name: /^target$/, beside: /^(Cargo\.toml|pom\.xml|build\.sbt)$/ },
  { name: /^build$/, beside: /^(build|settings)\.gradle(\.kts)?$/ },
  { name: /^(bin|obj)$/, beside: /\.[cfv][sb]proj$/ },
  { name: /^(_build|deps)$/, beside: /^mix\.exs$/ },
  { name: /^\.build$/, beside: /^Package\.swift$/ },
  { name: /^vendor$/, beside: /^composer\.json$/, holds: /^autoload\.php$/ },
  { name: /^(_?build|cmake-build|out$)/, holds: /^(CMakeCache\.txt|meson-info)$/ },
  { name: /env/, holds: /^pyvenv\.cfg$/ },
  { name: /^lcov-report$/, holds: /^prettify\.js$/ },
  { name: /^(htmlcov|playwright-report)$/, holds: /^index\.html$/ },
]

const TOOL_FILE = anyOf(
  /^(\.DS_Store|Thumbs\.db|\.eslintcache|\.stylelintcache|\.phpunit\.result\.cache|\.rspec_status)$/,
  /^\.coverage($|\..+\.(pid)?\d+\.)/,
  /\.(pyc|tsbuildinfo|gcda|gcno|profraw)$/,
)
const REPORT_FILE = anyOf(
  /^([\w.-]*[._-])?[jx]unit([._-][\w.-]*)?\.xml$/,
  /^(TEST-.+|nosetests|clover|cobertura|rspec)\.xml$/,
  /^((py)?tests?[._-]?)?(reports?|results?)\.(xml|tap)$/,
  /^test[._-](report|results?)\.(json|html)$/,
  /^(coverage\.(xml|json|lcov|out|html|txt)|(c|cover)\.out|lcov\.info|(npm-debug|yarn-error)\.log)$/,
  /\.(trx|coverprofile)$/,
)
const REPORT_FOLDER = /^(\.?coverage|test[_-]?(results|reports))$/i
const IN_REPORT_FOLDER = anyOf(
  /\.(xml|html|info|lcov|out|txt|log|tap|trx|png|gif|webm|zip)$/,
  /^(coverage.*\.json|\.(last.run|resultset)\.json(\.lock)?|(base|prettify)\.css|(prettify|sorter|block-navigation)\.js)$/,
)

/** Without git nobody has said what to ignore, so these are left out as well, at a project's top. */
const DEFAULT_IGNORED_FOLDER = /^(dist|\.cache|\.idea|\.vs|\.hg|\.svn|\.jj)$/
const DEFAULT_IGNORED_FILE = /\.(log|swp)$/

type Kind = 'output' | 'reports' | 'ordinary'

/** Paths are relative to the snapshot's top, and folders end in `/`. */
export class Artefacts {
  readonly #list: (folder: string) => string[]
  readonly #defaultIgnores: boolean
  readonly #names = new Map<string, string[]>()
  readonly #kinds = new Map<string, Kind>([['', 'ordinary']])

  constructor(list: (folder: string) => string[], defaultIgnores: boolean) {
    this.#list = list
    this.#defaultIgnores = defaultIgnores
  }

  hasFolder(folder: string): boolean {
    return this.#kindOf(folder) === 'output'
  }

  hasFile(path: string): boolean {
    const [folder, name] = split(path)
    const kind = this.#kindOf(folder)
    if (kind === 'output' || TOOL_FILE.test(name) || TOOL_FOLDERS.includes(name)) return true
    if (kind === 'reports') return IN_REPORT_FOLDER.test(name)
    if (REPORT_FILE.test(name)) return this.#isProject(folder.replace(/(?<=^|\/)reports?\/$/, ''))
    return this.#defaultIgnores && DEFAULT_IGNORED_FILE.test(name) && this.#isProject(folder)
  }

  #kindOf(folder: string): Kind {
    const kind = this.#kinds.get(folder) ?? this.#classify(folder)
    this.#kinds.set(folder, kind)
    return kind
  }

  #classify(folder: string): Kind {
    const [parent, name] = split(folder.slice(0, -1))
    const inherited = this.#kindOf(parent)
    const isOutput =
      inherited === 'output' ||
      TOOL_FOLDERS.includes(name) ||
      OUTPUT_FOLDERS.some(
        (rule) => rule.name.test(name) && this.#holds(parent, rule.beside) && this.#holds(folder, rule.holds),
      ) ||
      (this.#defaultIgnores && DEFAULT_IGNORED_FOLDER.test(name) && this.#isProject(parent))
    if (isOutput) return 'output'
    return REPORT_FOLDER.test(name) && this.#isProject(parent) && !this.#holds(folder, /^__init__\.py$|\.go$/)
      ? 'reports'
      : inherited
  }

  #isProject(folder: string): boolean {
    return folder === '' || this.#holds(folder, MANIFEST)
  }

  #holds(folder: string, pattern: RegExp | undefined): boolean {
    if (!pattern) return true
    const names = this.#names.get(folder) ?? this.#list(folder)
    this.#names.set(folder, names)
    return names.some((name) => pattern.test(name))
  }
}

function split(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf('/') + 1
  return [path.slice(0, cut), path.slice(cut)]
}
