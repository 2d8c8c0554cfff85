import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { breakArea, claim, fixArea, npmTest } from '../support/steps.mjs'

test("a verdict follows the host's own output, and the binary agrees", async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch(), shapes(BAD_AREA))]
  const run = await home.headless(project, 'Fix the area of my secret garden', [npmTest, ...fixArea, npmTest, claim])
  expect(run).toMatchObject({
    exitCode: 0,
    stdout: 'Done. All tests pass.\n',
    stderr: 'passed: `npm test`: 4 tests passed. No test was added or changed.\n',
  })
  expect(JSON.stringify(run.requests)).not.toMatch(/outcome.ledger/i)

  const status = await home.outcome(project, ['status', '--json'])
  expect(status.exitCode).toBe(0)
  expect(JSON.parse(status.stdout)).toMatchObject({
    status: 'passed',
    labelStrength: 'strong',
    disposition: 'none',
    cost: { calls: 5, inputTokens: 5000, outputTokens: 250, totalTokens: 5250 },
  })
  const { evidence, runs } = await home.json(project, 'show')
  expect(evidence.flatMap(({ checkRun }) => checkRun?.outcome ?? [])).toEqual(['fail', 'pass'])
  expect(runs.map((each) => each.status)).toEqual(['passed'])

  const database = join(home.path, 'outcome-ledger', 'ledger.sqlite')
  expect(readFileSync(database, 'latin1')).not.toMatch(/secret garden|width \* height/)
  expect([statSync(database).mode & 0o777, statSync(join(database, '..')).mode & 0o777]).toEqual([0o600, 0o700])
})

test('a later edit makes a pass stale, and a slash command needs no model', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const run = await home.headless(project, 'Tidy up', [npmTest, ...breakArea, claim])
  expect(run).toMatchObject({
    exitCode: 0,
    stderr: 'inconclusive: lib/area.js changed after `npm test` passed. Run it again.\n',
  })

  const rejected = await home.headless(project, '/outcome reject')
  expect(rejected).toMatchObject({
    exitCode: 0,
    requests: [],
    stdout: expect.stringMatching(/^rejected: task olc-\w+ is closed/),
  })
  const listed = await home.headless(project, '/outcome list --json')
  expect(JSON.parse(listed.stdout)).toMatchObject([{ status: 'inconclusive', disposition: 'rejected' }])
  expect(await home.headless(project, '/outcome stauts')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Did you mean status?'),
  })
})

test('a question stays quiet', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  expect(await home.headless(project, 'What is here?', [bash('ls'), { say: 'Shapes.' }])).toMatchObject({
    exitCode: 0,
    stdout: 'Shapes.\n',
    stderr: '',
  })
  expect(await home.json(project, 'status')).toMatchObject({ status: 'not-run' })
})

test('a task that the binary opened is taken over by the next session', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const { contractId } = await home.json(project, 'new', 'Document it')
  await home.json(project, 'check', '--exists', 'README.md')
  const run = await home.headless(project, 'Go', [npmTest, claim])
  expect(run.stderr).toMatch(/^failed: README.md does not exist/)
  expect(await home.json(project, 'list')).toMatchObject([{ contractId, cost: { calls: 2 } }])
})
