import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject, git, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, edit } from '../support/steps.mjs'

test('enforce runs the check in the worktree that the agent works in, and the pass outlives the merge', async () => {
  const home = createHome(scratch())
  const project = commitProject(scratch(), { ...shapes(), '.gitignore': '.worktrees\n' })
  const area = '.worktrees/x/lib/area.js'
  const steps = [
    bash('git worktree add -q .worktrees/x'),
    ...edit(area, 'width * height', 'width + height'),
    claim,
    ...edit(area, 'width + height', 'height * width'),
    bash('npm test', { workdir: '.worktrees/x' }),
    claim,
  ]
  const { exitCode, stderr, requests } = await home.headless(project, 'Do it', steps, {
    env: { OUTCOME_GATE: 'enforce' },
  })
  expect(JSON.stringify(requests.at(-1).messages)).toMatch(/In the worktree .worktrees\/x: .{0,80}area of a rectangle/)
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/^passed: In the worktree .worktrees\/x: /)])

  git(join(project, '.worktrees/x'), 'commit', '-qam', 'Swap')
  git(project, 'merge', 'x')
  git(project, 'worktree', 'remove', '.worktrees/x')
  expect((await home.outcome(project, ['status'])).stdout).toMatch(/^passed: `npm test`/)
})
