import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

const key = (letter) => `ghp_${letter.repeat(20)}`
const testsOf = (...names) =>
  `import assert from 'node:assert'\nimport test from 'node:test'\n${names.map((name) => `test('${name}', () => assert.ok('${name}'))\n`).join('')}`

/** Each verb starts with empty caches, as the binary does, so it compares with what was stored. */
function terminalIn(root) {
  const home = scratch()
  return async (...argv) => {
    vi.resetModules()
    const { terminal } = await import('../persistence/homes.mjs')
    return terminal(undefined, home, root).json(...argv)
  }
}

test('names that hold secrets make no verdict stale, and hide no change', async () => {
  const scripts = { test: `node --test && date +%N > ${key('o')}.out` }
  const root = commitProject(scratch(), {
    ...shapes(),
    'package.json': JSON.stringify({ type: 'module', scripts }),
    [`lib/${key('a')}.js`]: '1',
  })
  const uncommitted = `test/${key('t')}.test.js`
  writeFiles(root, { [uncommitted]: testsOf(key('b'), key('c')) })
  const json = terminalIn(root)
  await json('new', 'Goal')
  writeFiles(root, { [uncommitted]: testsOf(key('b'), key('c'), 'more') })
  expect((await json('verify', '--run')).reasons).toEqual(expect.arrayContaining([expect.stringContaining('passed')]))
  expect(await json('status')).toMatchObject({ status: 'passed' })

  rmSync(join(root, `lib/${key('a')}.js`))
  expect(await json('status')).toMatchObject({ status: 'inconclusive' })
  writeFiles(root, { [uncommitted]: testsOf(key('b'), key('c')).replace(/test\('ghp_c.*\n/, '') })
  const { criteria } = await json('status')
  expect(criteria.find(({ kind }) => kind === 'custom').reason).toMatch(/removed/)
})
