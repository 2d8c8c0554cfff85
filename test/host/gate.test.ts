import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { breakArea, claim, fixArea, npmTest, write } from '../support/steps.mjs'

const note = (n = 0) => write(`note${n}.txt`, 'x')
const withCheck = (command) => ({ '.dsh/outcome.yml': `checks:\n  - ${command}\n` })
const sendBacks = ({ requests }) =>
  requests.at(-1).messages.filter(({ content }) => JSON.stringify(content ?? '').includes("outcome ledger's verdict"))

async function run(gate, files, steps, { settings, env } = {}) {
  const [home, project] = [createHome(scratch()), commitProject(scratch(), files)]
  const args = settings
    ? [
        '--patch',
        join(
          writeFiles(scratch(), { 'patch.yml': JSON.stringify([{ id: 'outcome-ledger', config: settings }]) }),
          'patch.yml',
        ),
      ]
    : []
  return {
    home,
    project,
    ...(await home.headless(project, 'Do it', steps, { env: { OUTCOME_GATE: gate, ...env }, args })),
  }
}

test('observe runs nothing, whatever the repository says', async () => {
  const result = await run(undefined, { ...shapes(), '.env': 'OUTCOME_GATE=enforce\n' }, [...breakArea, claim])
  expect(result).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^inconclusive: `npm test` has not been run/),
  })
})

test('verify runs what lacks evidence, and costs no tokens', async () => {
  const result = await run(undefined, shapes(), [...breakArea, claim], { settings: { gate: 'verify' } })
  expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^failed: /), requests: { length: 3 } })
})

test('verify runs nothing that has fresh evidence', async () => {
  const { home, project } = await run('verify', shapes(), [note(), npmTest, claim])
  expect((await home.json(project, 'show')).evidence.flatMap(({ checkRun }) => checkRun?.startedBy ?? [])).toEqual([
    'agent',
  ])
})

test('enforce sends the agent back until it passes', async () => {
  const result = await run('enforce', shapes(BAD_AREA), [note(), claim, ...fixArea, claim])
  expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^passed: /) })
  expect(JSON.stringify(sendBacks(result))).toContain('area of a rectangle')
})

test('enforce never sends it back twice on the same code', async () => {
  const result = await run('enforce', shapes(BAD_AREA), [npmTest, claim, claim, claim])
  expect([result.exitCode, sendBacks(result).length]).toEqual([1, 1])
})

test.each([
  [
    'at most three times for what it broke',
    shapes(),
    [bash("sed -i.bak 's/\\*/+/' lib/area.js && rm lib/*.bak")],
    [1, 3],
  ],
  ['once for a failure that a rerun shows to be old', shapes(BAD_AREA), [], [2, 1]],
])('enforce sends it back %s', async (_, files, first, expected) => {
  const result = await run('enforce', files, [...first, ...[0, 1, 2, 3, 4].flatMap((n) => [note(n), claim])])
  expect([result.exitCode, sendBacks(result).length]).toEqual(expected)
})

test('enforce lets a question be', async () => {
  expect(await run('enforce', shapes(BAD_AREA), [bash('ls'), { say: 'Shapes.' }])).toMatchObject({
    exitCode: 0,
    stderr: '',
    requests: { length: 2 },
  })
})

test.each([
  ['verification-command-failed', 'no-such-program --all', {}],
  ['verification-timeout', 'sleep 60', { commandTimeoutMs: 500 }],
  ['verification-output-limit', 'seq 1 100000', { maxCommandOutputBytes: 2000 }],
])('under enforce, %s is no failed task and no loop', async (code, command, verification) => {
  const result = await run('enforce', withCheck(command), [note(), claim], { settings: { verification } })
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(new RegExp(`^inconclusive: .*${code}`)) })
  expect(result.requests.length).toBeLessThanOrEqual(3)
})

test("a check runs in the session's sandbox, whose refusal is no failure", async () => {
  const { home, project } = await run(undefined, withCheck('touch made.txt'), [claim])
  await home.json(project, 'new', 'Next')
  writeFiles(project, { 'edited.txt': '' })
  const result = await home.headless(project, 'Go', [claim], {
    env: { OUTCOME_GATE: 'verify', DSH_PERMISSION_MODE: 'read-only' },
  })
  expect(result.stderr).toMatch(/^inconclusive: .*read-only sandbox/)
})
