import { describe, expect, test } from 'vitest'
import { openSession } from '../verdict/session.ts'

const RUN = 'node --test'

describe('a build that is older than its source', () => {
  const code = (total) => `export const total = ${total}\n`
  const monorepo = (from) => ({
    '.gitignore': 'dist\nnode_modules\n',
    'package.json': JSON.stringify({ type: 'module', workspaces: ['packages/*'], scripts: { test: RUN } }),
    'packages/core/package.json': JSON.stringify({ name: 'core', type: 'module', exports: './dist/index.js' }),
    'packages/core/src/index.js': code(12),
    'packages/app/package.json': JSON.stringify({ name: 'app', type: 'module' }),
    'packages/app/src/index.js': `export { total } from '${from}'\n`,
    'packages/app/app.test.js':
      "import test from 'node:test'\nimport assert from 'node:assert'\nimport { total } from './src/index.js'\ntest('total', () => assert.equal(total, 12))\n",
  })
  const BUILD =
    'mkdir -p packages/core/dist node_modules && cp packages/core/src/* packages/core/dist && ln -sfn ../packages/core node_modules/core'

  test.each(['core', '../../core/dist/index.js'])('proves nothing where tests reach it as %s', async (from) => {
    const session = await openSession(monorepo(from))
    await session.work(BUILD, 'sleep 0.05', { 'packages/core/src/index.js': code('6 * 2') }, RUN)
    expect(await session.outcome('status')).toMatch(
      /^inconclusive: .*packages\/core\/dist, which is older than packages\/core\/src\/index.js/,
    )
    await session.work(BUILD, RUN)
    expect(await session.outcome('status')).toMatch(/^passed/)
  })

  test('is not made good by a build later in the line', async () => {
    const session = await openSession(monorepo('core'))
    const change = {
      'packages/core/src/index.js': code(7),
      'packages/core/build.js': `require('child_process').execSync('${BUILD}')`,
    }
    await session.work(BUILD, 'sleep 0.05', change, `${RUN} && node --input-type=commonjs < packages/core/build.js`)
    expect(await session.outcome('status')).toMatch(/^inconclusive: .*packages\/core\/dist, which is older/)
  })

  test('does not matter where they load the source', async () => {
    const session = await openSession(monorepo('../../core/src/index.js'))
    await session.work(BUILD, 'sleep 0.05', { 'packages/core/src/index.js': code('6 * 2') }, RUN)
    expect(await session.outcome('status')).toMatch(/^passed/)
  })
})
