import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, lastResult, recallsIn, record } from '../findings/model-steps.ts'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

function expectGrowingPrefix(requests) {
  for (const [index, { messages }] of requests.slice(0, -1).entries())
    expect(requests[index + 1].messages.slice(0, messages.length)).toEqual(messages)
}

test('a standing rule reaches every task and subagent; a file recalls its finding, and its change is told once', async () => {
  const home = createHome(scratch())
  const root = commitProject(join(scratch(), 'shop'), { ...shapes(), 'config.yml': 'name: shop\nport: 3000\n' })
  const first = await home.headless(root, 'Look around. Always use pnpm here.', [
    record('Use pnpm, not npm', { claim_kind: 'constraint', evidence: 'Always use pnpm here', tags: 'tools, setup' }),
    record('The firewall only lets this one through', { evidence: 'config.yml:2' }),
  ])
  expect(lastResult(first.requests[1])).toContain('[constraint; standing rule; supported]')
  expect(first.stderr).toMatch(/is now a standing rule.*findings demote olf-/)

  const { requests } = await home.headless(root, 'Write a haiku about autumn', [
    call('read', { file_path: 'config.yml' }),
    bash('cat config.yml'),
    call('edit', { file_path: 'config.yml', old_string: '3000', new_string: '4000' }),
    bash('true'),
    call('subagent', { description: 'ask', prompt: 'What does the firewall let through?', run_in_background: false }),
  ])
  const own = requests.slice(0, 5)
  expect(own.map((request) => recallsIn(request).length)).toEqual([1, 2, 2, 3, 3])
  expect(recallsIn(own[4]).map((text) => text.split('\n').slice(1))).toEqual([
    [expect.stringContaining('the user said "Always use pnpm here"')],
    [expect.stringMatching(/supported\] "The firewall.*see "config.yml:2"/)],
    [expect.stringContaining('do not rely on it: "config.yml:2 has changed"')],
  ])
  expectGrowingPrefix(own)
  expect(recallsIn(requests[5])).toEqual([expect.stringMatching(/Use pnpm[^]*The firewall/)])
})

test('with no finding tool called, the next session is told the test command and the old failures', async () => {
  const home = createHome(scratch())
  const root = commitProject(scratch(), {
    'package.json': '{"type": "module", "scripts": {"test": "jest"}}',
    'pager.js': 'export const last = (count) => count\n',
    'checks/pager.js': `import test from 'node:test'\nimport '../pager.js'\ntest('pages', () => {})\ntest('legacy export', () => { throw new Error('gone') })\n`,
    'verify.sh': 'exec node --test checks/pager.js\n',
  })
  await home.headless(root, 'Fix the pager', [bash('npm test'), bash('sh verify.sh')])
  const lessons = /Run the tests with `sh verify.sh`; `npm test` does not work[^]*Already failing: legacy export/

  const coding = await home.headless(root, 'Rename last to lastPage', [bash('sh verify.sh')])
  expect(coding.requests.map(recallsIn)).toEqual([[expect.stringMatching(lessons)], [expect.stringMatching(lessons)]])
  const vague = await home.headless(root, 'It is off by one', [call('read', { file_path: 'pager.js' })])
  expect(vague.requests.map(recallsIn)).toEqual([[], [expect.stringMatching(lessons)]])
  expectGrowingPrefix(vague.requests)
  expect(await home.json(root, 'findings', 'list', '--all')).toHaveLength(2)
})
