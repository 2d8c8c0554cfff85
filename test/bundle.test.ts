import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { runInThisContext } from 'node:vm'
import { expect, test } from 'vitest'
import { chunkedScript } from '../scripts/chunked-script.mjs'
import { loadBundle } from '../src/persistence/code-cache.ts'
import { scratch } from './workspace/scratch.ts'

const OPTIONS = { target: 'node22', external: ['better-sqlite3', 'ajv', 'yaml', 'diff'] }

test('a chunk runs once, at its first use, whatever kind of module it is', async () => {
  const { root } = scratch({
    'entry.js': `
      import { sep } from 'node:path'
      export { ran } from './shared.js'
      export const separator = sep
      export const later = () => import('./later.js')
      export const library = () => import('./library.cjs')`,
    'shared.js': 'export const ran = []',
    'later.js': `import { ran } from './shared.js'; ran.push('later'); export default '文'`,
    'library.cjs': 'module.exports = Object.assign(() => 1, { named: 2 })',
  })
  const file = join(root, 'bundle.js')
  writeFileSync(file, (await chunkedScript(join(root, 'entry.js'), OPTIONS)).script)
  const { ran, separator, later, library } = loadBundle(pathToFileURL(file))

  expect([ran, separator.length]).toEqual([[], 1])
  expect([(await later()).default, (await later()).default, ran]).toEqual(['文', '文', ['later']])
  expect([(await library()).default(), (await library()).named]).toEqual([1, 2])
})

test.each(['src/plugin/index.ts', 'src/cli/binary.ts'])('each chunk of %s can be the first to load', async (entry) => {
  const bundle = runInThisContext((await chunkedScript(entry, OPTIONS)).script)
  const require = createRequire(import.meta.url)
  const names = Object.keys(bundle())
  expect(names.length).toBeGreaterThan(100)
  for (const first of names) {
    const loaded = {}
    const load = (name) =>
      name in loaded ? loaded[name] : (loaded[name] = chunks[name] ? chunks[name]() : require(name))
    const chunks = bundle(load, import.meta.url)
    expect(Object.values(load(first) ?? {}), first).not.toContain(undefined)
  }
})
