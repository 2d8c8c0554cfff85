import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { BAD_AREA, commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { sharedWeb } from '../support/shared-web.mjs'
import { claim, fixArea, npmTest, subagent } from '../support/steps.mjs'

const costOf = (calls) => ({ calls, inputTokens: 1000 * calls, outputTokens: 50 * calls, totalTokens: 1050 * calls })
const outcomesOf = ({ evidence }) => evidence.flatMap(({ checkRun }) => checkRun?.outcome ?? [])
const longOutput = bash('seq 1 4000')
const homeWith = (settings) => {
  const home = createHome(scratch())
  mkdirSync(join(home.path, 'outcome-ledger'))
  writeFileSync(join(home.path, 'outcome-ledger', 'config.yml'), settings)
  return home
}

/** Runs the steps, and kills the host when it asks the model for the next. */
function crash(home, project, steps, options) {
  let host
  return home.headless(
    project,
    'Fix it',
    [
      ...steps,
      () => {
        host.kill('SIGKILL')
        return claim
      },
    ],
    {
      ...options,
      onStart: (child) => {
        host = child
      },
    },
  )
}

describe.each(['sqlite', 'json'])('after kill -9, on the %s route', (route) => {
  test('the next host counts the rest of the log, and resuming adds nothing twice', async () => {
    const [home, project] = [homeWith(`storage: { backend: ${route} }`), commitProject(scratch(), shapes(BAD_AREA))]
    const busywork = Array.from({ length: 70 }, () => ({ tool: 'glob', args: { pattern: '*.json' } }))
    expect(
      (await crash(home, project, [npmTest, subagent('Look'), bash('ls'), { say: 'Seen.' }, ...busywork])).exitCode,
    ).toBe(null)
    expect(await home.json(project, 'status')).toMatchObject({ status: 'failed' })

    await home.headless(commitProject(scratch()), 'Something else')
    const recovered = await home.json(project, 'show')
    expect(recovered).toMatchObject({ status: 'failed', cost: costOf(74) })

    const web = await home.web()
    try {
      await web.turn(recovered.sessionId, 'Go on', [...fixArea, npmTest, claim])
      const resumed = await web.json(recovered.sessionId, '/outcome show')
      expect(resumed).toMatchObject({ contractId: recovered.contractId, status: 'passed', cost: costOf(78) })
      expect(outcomesOf(resumed)).toEqual(['fail', 'pass'])
    } finally {
      await web.stop()
    }
  })
})

describe('what is known only from the log', () => {
  const host = sharedWeb()

  /** A session that ran while the plugin was disabled, and is then resumed. */
  async function unwatched(files, steps) {
    const project = commitProject(scratch(), files)
    const patch = join(writeFiles(scratch(), { 'off.yml': '- id: outcome-ledger\n  disabled: true\n' }), 'off.yml')
    await host.home.headless(project, 'Fix it', [...steps, claim], { args: ['--patch', patch] })
    const { items } = await host.web.rpc('session.list')
    return host.sessionIn(project, items.find(({ cwd }) => cwd === project).sessionId)
  }

  test('can fail a task', async () => {
    expect(await (await unwatched(shapes(BAD_AREA), [npmTest, bash('ls')])).json('status')).toMatchObject({
      status: 'failed',
      cost: costOf(3),
    })
  })

  test('never passes one, and a failure that was fixed does not stand', async () => {
    const session = await unwatched(shapes(BAD_AREA), [npmTest, ...fixArea, npmTest])
    expect(await session.say('status')).toMatch(/^inconclusive: .*known only from the session log/)
  })

  test('a fork counts nothing of its parent', async () => {
    const parent = await host.open()
    await parent.work(npmTest)
    const fork = await host.sessionIn(
      parent.root,
      (await host.web.rpc('session.fork', { sessionId: parent.id })).sessionId,
    )
    await fork.work()
    expect(await fork.json('status')).toMatchObject({ sessionId: fork.id, status: 'not-run', cost: costOf(1) })
    expect(await parent.json('status')).toMatchObject({ status: 'passed', cost: costOf(2) })
  })

  test('a forked subagent counts only its own calls', async () => {
    const session = await host.open()
    await session.work(bash('ls'))
    await session.work({ ...subagent('Test it'), tool: 'subagent_fork' }, npmTest, { say: 'Green.' })
    expect(await session.json('status')).toMatchObject({ status: 'passed', cost: costOf(6) })
  })

  test('a manual compaction is one more call', async () => {
    const session = await host.open()
    await session.work(longOutput, npmTest)
    host.web.setScript([{ say: 'A summary.' }])
    await host.web.command(session.id, '/compact')
    const task = await session.json('show')
    expect([task.cost, outcomesOf(task)]).toEqual([costOf(4), ['pass']])
  })
})

test('calls inside code count one by one', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch(), shapes(BAD_AREA))]
  const run = (command) => `await tools.bash({ command: ${JSON.stringify(command)}, description: 'run' })`
  const code = [
    run('npm test'),
    run("echo 'export const area = (a, b) => a * b' > lib/area.js"),
    run('npm test'),
    run('npm test'),
  ].join('\n')
  await home.headless(project, 'Fix it', [{ tool: 'run_code', args: { code, description: 'fix' } }, claim], {
    env: { DSH_TOOLS_MODE: 'code' },
  })
  const task = await home.json(project, 'show')
  expect([task.status, task.cost, outcomesOf(task)]).toEqual(['passed', costOf(2), ['fail', 'pass', 'pass']])
})

test('pruning and compaction count no result twice', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const overflow = { refuse: "This model's maximum context length is 1000 tokens" }
  const run = await home.headless(project, 'Test it', [
    bash('seq 1 4000; npm test'),
    longOutput,
    overflow,
    { say: 'A summary.' },
    claim,
  ])
  expect(JSON.stringify(run.requests.at(-1))).toContain('A summary.')
  const task = await home.json(project, 'show')
  expect([task.status, task.cost, outcomesOf(task)]).toEqual(['passed', costOf(4), ['pass']])
})
