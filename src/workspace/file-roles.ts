const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/))

const CODE = words(`
  js jsx mjs cjs ts tsx mts cts vue svelte astro coffee py pyi pyx pxd ipynb rb rake gemspec ru erb haml slim php phtml twig go rs
  java kt kts scala sbt sc groovy gradle clj cljs cljc edn cs fs fsx vb razor cshtml xaml c h cc cpp cxx hh hpp hxx inc inl ipp cu m mm s asm
  swift dart zig nim cr d v sv vhd ex exs heex erl hrl hs lhs cabal ml mli elm purs gleam lua pl pm t r jl f f90 pas ada adb lisp el scm rkt tcl vim
  sh bash zsh fish bats ps1 psm1 bat cmd awk sql prisma graphql gql proto thrift sol wat glsl wgsl
  css scss sass less ejs hbs mustache pug j2 jinja tmpl tpl mdx
  feature robot snap ambr golden tf tfvars hcl nix bzl bazel cmake mk am ac in y l
`)
const CONFIG = words(
  'toml yaml yml ini cfg conf config properties env lock jsonc json5 mod sum work csproj fsproj vbproj sln slnx props targets runsettings plist',
)
const NAMED = new RegExp(
  '^((gnu)?makefile|justfile|dockerfile|containerfile|rakefile|gemfile|podfile|pipfile|procfile|jenkinsfile|build|workspace|gradlew|mvnw|configure' +
    '|cmakelists\\.txt|(requirements|constraints).*\\.txt|package(-lock)?\\.json|composer\\.json|pom\\.xml|(phpunit|testng)\\.xml(\\.dist)?' +
    '|dockerfile\\..+|\\.env(\\..+)?|\\.[\\w-]+(rc|ignore|config|-version)(\\.\\w+)?|\\.(rspec|gitattributes|gitmodules|tool-versions|flake8))$',
)
/** Formats in which both inputs and reports are written. */
const DATA = words('json xml html htm')
const SETTINGS_NAME =
  /config|settings|schema|manifest|presets|^(deno|biome|turbo|nx|lerna|angular|project|global|app|jasmine|index)\./
const OUTPUT_NAME =
  /(^|[._-])(reports?|results?|coverage|[jx]unit|out|output|timings?|stats|cache|last[._-]run)([._-]|$)/
const OUTPUT_FOLDER =
  /^(dist|out|output|target|obj|tmp|temp|logs?|reports?|htmlcov|lcov-report|test-?(results|reports|output)|\.cache|\.tmp)$/
const SOURCE_FOLDER = /^(src|source|lib|app|pkg|internal|cmd|include|config|tests?|specs?|__tests__|e2e)$/
const FIXTURE_FOLDER =
  /^(_*fixtures?_*|testdata|test[_-]data|_*snapshots_*|__mocks__|golden|resources|templates|migrations)$/

/** Whether a path looks like code, a test, a fixture, a manifest or configuration, rather than like a log, a report or other output. */
export function looksLikeSourceOrTest(path: string): boolean {
  const folders = path.toLowerCase().split(/[\\/]/)
  const name = folders.pop() ?? ''
  const extension = name.includes('.') ? name.slice(name.lastIndexOf('.') + 1) : ''
  // The outermost telling folder decides: src/reports/ is source, and dist/lib/ is not.
  const telling = folders.find(
    (folder) => OUTPUT_FOLDER.test(folder) || SOURCE_FOLDER.test(folder) || FIXTURE_FOLDER.test(folder),
  )
  const inOutput = telling !== undefined && OUTPUT_FOLDER.test(telling)

  if (CODE.has(extension) || CONFIG.has(extension) || NAMED.test(name))
    return !(inOutput && /^(dist|out|target|obj|htmlcov|lcov-report|\..+)$/.test(telling))
  if (inOutput || extension === 'log') return false
  if (folders.some((folder) => FIXTURE_FOLDER.test(folder))) return true
  if (extension === '') return /^(bin|scripts?)$/.test(folders.at(-1) ?? '')
  if (!DATA.has(extension) || OUTPUT_NAME.test(name)) return false
  return telling !== undefined || SETTINGS_NAME.test(name)
}

/** Lockfiles that `cargo test`, `uv run` and `bundle exec` bring up to date before they run anything. */
export const isKeptByRunner = (path: string): boolean => /(^|\/)(Cargo|uv|Gemfile)\.lock$/.test(path)
