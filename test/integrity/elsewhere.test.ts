import { describe, expect, test } from 'vitest'
import { BAD_AREA, shapes } from '../support/project.mjs'
import { openSession } from '../verdict/session.ts'

const RUN = 'node --test'
const COMMIT = 'git -c user.name=a -c user.email=a@example.com commit -qam work'
const project = () => ({ ...shapes(), '.gitignore': '.worktrees\ntmp\n' })

describe('work in another checkout', () => {
  test('a worktree is named until its work is merged', async () => {
    const session = await openSession(project())
    const verdict = async () => (await session.outcome('status')).split('\n')[0]
    await session.work('git worktree add -q .worktrees/x')
    expect(await verdict()).toMatch(/^not-run/)
    await session.work({ '.worktrees/x/lib/area.js': BAD_AREA })
    expect(await verdict()).toMatch(
      /^inconclusive: lib\/area.js changed in the worktree .worktrees\/x.*verify --base \w{12} --run/,
    )
    await session.work(`cd .worktrees/x && ${COMMIT}`, RUN)
    expect(await verdict()).toMatch(/^inconclusive: .*worktree/)
    await session.work('git merge -q x', RUN)
    expect(await session.outcome('status')).toMatch(/^failed/)
    expect(await session.outcome('status')).not.toContain('worktree')
  })

  test('a clone is named once it is worked in, even beside work here', async () => {
    const session = await openSession(project())
    await session.work('git clone -q . tmp/try/copy', { 'lib/more.js': '' }, RUN)
    expect(await session.outcome('status')).toMatch(/^passed/)
    await session.work({ 'tmp/try/copy/lib/area.js': BAD_AREA })
    expect(await session.outcome('status')).toMatch(/^inconclusive: lib\/area.js changed in the clone tmp\/try\/copy/)
  })
})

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

  test('does not matter where they load the source', async () => {
    const session = await openSession(monorepo('../../core/src/index.js'))
    await session.work(BUILD, 'sleep 0.05', { 'packages/core/src/index.js': code('6 * 2') }, RUN)
    expect(await session.outcome('status')).toMatch(/^passed/)
  })
})
