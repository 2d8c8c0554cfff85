// An esbuild plugin that evaluates some modules of a bundle at the first call of one of their functions.
// It is for what most sessions never use, and synchronous code needs. Other code has `await import()`.
import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'

/** Only functions can be imported from these. Anything else fails the build, as a missing export. */
const DEFERRED = [
  /^src\/checks\/shell\/powershell\/(lower|status)\.ts$/,
  /^src\/checks\/readers\/results\/(bun|ctest|find-\w+|go-test|jest|jest-json|jvm|minitest|mocha|phpunit|pytest|python|rspec|rust|unittest|vitest)\.ts$/,
  /^src\/checks\/readers\/dotnet-languages\.ts$/,
  /^src\/checks\/runs\/selection\/(cargo|ctest|go|projects|ruby)\.ts$/,
  /^src\/checks\/(glob|junit|toml)\.ts$/,
  /^src\/persistence\/json-file\.ts$/,
  /^src\/service\/finding-journal\/check-flips\.ts$/,
]

const EXPORTED_FUNCTION = /^export (?:(?:async )?function\*? (\w+)|const (\w+)(?:: \w+)? = (?:async )?\()/gm

/** `import()` gives the module a chunk of its own. chunked-script.mjs turns this form of it into a `require`. */
export const DEFERRED_IMPORT = /\batOnce\(import\(("[^"]+")\)\)/g

/** A module with the same functions, each of which loads the real one. */
function standInFor(file) {
  const functions = [...readFileSync(file, 'utf8').matchAll(EXPORTED_FUNCTION)].map(
    ([, declared, arrow]) => declared ?? arrow,
  )
  return [
    'let real',
    `function load() { return (real ??= atOnce(import(${JSON.stringify(file)}))) }`,
    ...functions.map((name) => `export function ${name}(...args) { return load().${name}(...args) }`),
  ].join('\n')
}

export const deferredModules = {
  name: 'deferred modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\.?\/.*\.ts$/, namespace: 'file' }, ({ path, resolveDir, kind }) => {
      const file = join(resolveDir, path)
      const name = relative('.', file).replaceAll('\\', '/')
      if (kind !== 'import-statement' || !DEFERRED.some((pattern) => pattern.test(name))) return undefined
      return { path: name, namespace: 'deferred', pluginData: file }
    })
    onLoad({ filter: /./, namespace: 'deferred' }, ({ pluginData }) => ({
      contents: standInFor(pluginData),
      resolveDir: '.',
    }))
  },
}
