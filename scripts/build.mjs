// Builds lib/. Each entry is one file with its small libraries inside, because every module file adds to the start-up of the host and the binary.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { chunkedScript } from './chunked-script.mjs'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
rmSync('lib', { recursive: true, force: true })
mkdirSync('lib')

/** Bundled first, because an install may run this on a Node that cannot load TypeScript. */
async function importSource(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    write: false,
  })
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
}

const forNode = { outdir: 'lib', format: 'esm', platform: 'node', target: 'node22', logLevel: 'warning' }
const compact = { bundle: true, minify: true, lineLimit: 200, metafile: true }
// The addon, and the large libraries that only a dynamic import loads.
const external = ['better-sqlite3', 'ajv', 'yaml', 'diff']

const inScripts = {}
for (const [name, entry] of Object.entries({ plugin: 'src/plugin/index.ts', binary: 'src/cli/binary.ts' })) {
  const { script, inputs } = await chunkedScript(entry, { ...forNode, ...compact, external })
  writeFileSync(`lib/${name}.js`, script)
  Object.assign(inScripts, inputs)
}

const checks = await build({ ...forNode, ...compact, entryPoints: { checks: 'src/checks/index.ts' }, external })
await build({
  ...forNode,
  entryPoints: { index: 'src/plugin/packed.ts', cli: 'src/cli/main.ts', 'binary-loader': 'src/cli/packed.ts' },
  bundle: true,
  plugins: [
    {
      name: 'loader apart, so that a Node which is too old for its imports gets a message',
      setup: ({ onResolve }) =>
        onResolve({ filter: /binary\.ts$/ }, () => ({ path: './binary-loader.js', external: true })),
    },
  ],
})

function licenceOf(folder) {
  const name = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file))
  return readFileSync(`${folder}/${name ?? 'LICENSE'}`, 'utf8')
}

// The process that parses test files, and its grammars, which shrink to a tenth.
const { readWasm, GRAMMARS } = await importSource(`
  export { readWasm } from './src/workspace/parsing/grammar-files.ts'
  export { GRAMMARS } from './src/integrity/syntax/grammars.ts'`)
mkdirSync('lib/grammars')
for (const name of [undefined, ...GRAMMARS])
  writeFileSync(`lib/grammars/${name ?? 'runtime'}.wasm.gz`, gzipSync(readWasm(name)))
const parser = await build({
  ...forNode,
  ...compact,
  entryPoints: { 'parser-process': 'src/workspace/parsing/parser-process.ts' },
  external: ['yaml'],
  // The runtime is CommonJS.
  banner: {
    js: `import { createRequire } from 'node:module'; const require = createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`,
  },
  plugins: [
    {
      name: 'packed grammars',
      setup: ({ onLoad }) =>
        onLoad({ filter: /grammar-files\.ts$/ }, () => ({
          contents: `import { readFileSync } from 'node:fs'
            import { gunzipSync } from 'node:zlib'
            export const readWasm = (name = 'runtime') => gunzipSync(readFileSync(new URL('grammars/' + name + '.wasm.gz', import.meta.url)))`,
        })),
    },
  ],
})

const bundled = new Set(
  [
    ...Object.keys({ ...inScripts, ...checks.metafile.inputs, ...parser.metafile.inputs }),
    'node_modules/@tree-sitter-grammars/tree-sitter-kotlin',
  ].flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
)
writeFileSync(
  'lib/THIRD_PARTY_LICENSES.txt',
  [...bundled].map((folder) => `${folder.split('node_modules/').at(-1)}\n\n${licenceOf(folder)}`).join('\n\n'),
)

// The page loads one classic script, which registers a CommonJS factory under the package's name.
const { name } = JSON.parse(readFileSync('package.json', 'utf8'))
await build({
  entryPoints: { client: 'src/client/index.tsx' },
  outdir: 'lib',
  bundle: true,
  format: 'cjs',
  platform: 'browser',
  target: 'es2022',
  charset: 'utf8',
  loader: { '.css': 'text' },
  external: ['react', 'react/jsx-runtime', '@deepseek-ai/*'],
  banner: {
    js: `window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory(require) { const module = { exports: {} };`,
  },
  footer: { js: 'return module.exports } })' },
  logLevel: 'warning',
})

const { exportJsonSchema, sidecarJsonSchema } = await importSource(`
  export { exportJsonSchema } from './src/export/schema.ts'
  export { sidecarJsonSchema } from './src/persistence/schema.ts'`)
for (const [format, schema] of Object.entries({ export: exportJsonSchema(), sidecar: sidecarJsonSchema() }))
  writeFileSync(`lib/${format}.v1.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)

execFileSync(
  process.execPath,
  ['node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--noCheck'],
  { stdio: 'inherit' },
)
