// `npm run stress`: this folder in full, every property test with another seed, and the faults in the real host.
import { globSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const root = fileURLToPath(new URL('../..', import.meta.url))
const properties = globSync('test/**/*.test.ts', { cwd: root })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => !/^test\/(host|stress)\//.test(path) && readFileSync(root + path, 'utf8').includes("'fast-check'"))
const reseed = {
  name: 'reseed',
  enforce: 'pre',
  resolveId: (id, importer) =>
    id === 'fast-check' && !importer.endsWith('reseeded.mjs')
      ? fileURLToPath(new URL('reseeded.mjs', import.meta.url))
      : undefined,
}
const limits = { root, testTimeout: 600_000, hookTimeout: 240_000 }

export default defineConfig({
  test: {
    root,
    maxWorkers: 2,
    projects: [
      { test: { ...limits, name: 'stress', include: ['test/stress/*.test.ts'], env: { STRESS: 'full' } } },
      { plugins: [reseed], test: { ...limits, name: 'properties', include: properties } },
      {
        test: {
          ...limits,
          name: 'host',
          include: ['test/host/{faults,install,storage}.test.ts'],
          env: { STRESS: 'full' },
          globalSetup: 'test/support/global-setup.mjs',
        },
      },
    ],
  },
})
