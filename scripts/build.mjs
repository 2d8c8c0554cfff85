// Builds lib/. The entries are bundled because every module file adds to the start-up of the host and the binary.
import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
rmSync('lib', { recursive: true, force: true })

await build({
  entryPoints: { index: 'src/plugin/index.ts', cli: 'src/cli/main.ts', checks: 'src/checks/index.ts' },
  outdir: 'lib',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node22',
  packages: 'external',
  logLevel: 'warning',
})

// Bundled first, because an install may run this on a Node that cannot load TypeScript.
const { outputFiles: [schemas] } = await build({ entryPoints: ['src/export/schema.ts'], bundle: true, format: 'esm', platform: 'node', write: false })
const { exportJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(schemas.text)}`)
writeFileSync('lib/export.v1.schema.json', `${JSON.stringify(exportJsonSchema(), null, 2)}\n`)

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--declaration', '--emitDeclarationOnly', '--noCheck'], { stdio: 'inherit' })
