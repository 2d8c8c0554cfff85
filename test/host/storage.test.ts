import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { configure, ROUTES } from '../persistence/homes.mjs'
import { GRAFTING, PRUNING, v1Unit, writeUnit } from '../persistence/v1-unit.mjs'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, npmTest } from '../support/steps.mjs'

/** Claims what dsh-outcome-loop claims: its row, service and command, and its file through the host's `storageDomain`. */
const STAND_IN = `
import { defineDomain, domainTable } from '@deepseek-ai/dsh-storage-domain'
import * as z from 'zod'
export const inject = ['storageDomain', 'commands']
export async function apply(ctx) {
  const names = ${JSON.stringify(Object.keys(v1Unit().tables))}
  const domain = await ctx.storageDomain.open(defineDomain({ name: 'outcome_loop', version: 1, tables: Object.fromEntries(names.map((name) => [name, domainTable(z.looseObject({}))])) }))
  ctx.provide('outcomeLoop', {})
  ctx.commands.register({ name: 'outcome', description: 'Lists the rows, then adds one', async handler() {
    const text = JSON.stringify(Object.fromEntries(names.map((name) => [name, Object.fromEntries(domain.table(name).entries())])))
    await domain.table('dispositions').put('${GRAFTING}', { contractId: '${GRAFTING}', status: 'abandoned', revision: 1, updatedAt: 1 })
    return { kind: 'success', text }
  } })
}`

async function started(home) {
  const web = await home.web()
  onTestFinished(() => web.stop())
  return web
}

test('beside dsh-outcome-loop the host boots, its storageDomain opens our file, and switching keeps the data of both', async () => {
  const [home, project] = [createHome(scratch()), commitProject(scratch())]
  const file = writeUnit(home.path, v1Unit({ quirks: false }))
  expect((await home.headless(project, 'Test it', [npmTest, claim])).stderr).toMatch(/^passed/)
  const written = readFileSync(file, 'utf8')

  const setRow = (row) =>
    writeFiles(join(home.path, 'profiles/web'), {
      'stand-in.mjs': STAND_IN,
      'cordis.patch.yml': JSON.stringify([{ insert: [{ id: 'outcome-loop', name: './stand-in.mjs', ...row }] }]),
    })
  setRow({})
  const beside = await started(home)
  const session = await beside.createSession(project)
  expect((await beside.turn(session, 'Hello', [bash('ls')])).reason.kind).toBe('completed')
  expect(readFileSync(file, 'utf8')).toBe(written)
  expect(JSON.parse(await beside.command(session, '/outcome'))).toEqual(JSON.parse(written).tables)
  expect(beside.output().match(/^outcome-ledger: .*/gm)).toEqual([
    expect.stringMatching(/off, because dsh-outcome-loop is enabled.*remove dsh-outcome-loop/),
  ])
  await beside.stop()

  setRow({ disabled: true })
  const alone = await started(home)
  expect(await alone.json(await alone.createSession(project), '/outcome list --all')).toMatchObject([
    { status: 'passed' },
    { contractId: GRAFTING, disposition: 'abandoned' },
    { contractId: PRUNING, disposition: 'accepted' },
  ])
})

test.each(ROUTES)(
  'three hosts and the binary on a new %s home lose nothing, with a backup and a move under way',
  async (route) => {
    const home = createHome(scratch())
    const [desk, ...projects] = Array.from({ length: 4 }, () => commitProject(scratch()))
    configure(home.path, `storage.backend: ${route}\n`)
    const web = await started(home)
    const other = ROUTES.find((each) => each !== route)

    // No agent starts before all are up, and none ends before the move has begun.
    const [allUp, moving] = [Promise.withResolvers(), Promise.withResolvers()]
    let up = 0
    const script = (name) => [
      () => (++up === projects.length && allUp.resolve(), allUp.promise.then(() => npmTest)),
      { tool: 'finding_record', args: { statement: `Host ${name} was here`, claim_kind: 'observation' } },
      () => moving.promise.then(() => bash('ls')),
      npmTest,
      claim,
    ]
    async function atTheDesk() {
      await allUp.promise
      for (const goal of ['One', 'Two']) expect((await home.outcome(desk, ['new', goal])).exitCode).toBe(0)
      const backup = await home.json(desk, 'backup')
      moving.resolve()
      return [backup, await home.json(desk, 'migrate', '--to', other)]
    }
    const [[backup, move], , ...runs] = await Promise.all([
      atTheDesk(),
      web
        .createSession(projects[0])
        .then(async (id) => [await web.turn(id, 'Go', script('web')), await web.command(id, '/outcome')]),
      ...projects.slice(1).map((project, index) => home.headless(project, 'Go', script(`h${index}`))),
    ])
    expect([backup, move]).toMatchObject([{ route }, { from: route, to: other }])
    for (const run of runs) expect(run).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^passed/m) })

    const tasks = await home.json(desk, 'list', '--all')
    expect(tasks.map(({ status, cost }) => `${status} ${cost.calls}`).sort()).toEqual([
      'not-run 0',
      'not-run 0',
      'passed 5',
      'passed 5',
      'passed 5',
    ])
    expect(await home.json(desk, 'doctor')).toMatchObject({ healthy: true, route: other, tasks: 5, findings: 3 })
    expect(await home.json(desk, 'restore', backup.backup, '--yes')).toMatchObject({
      error: { message: expect.stringContaining('another process has it open') },
    })
    await web.stop()
    expect(await home.json(desk, 'restore', backup.backup, '--yes')).toMatchObject({
      route,
      tasks: backup.tasks,
      rows: backup.rows,
    })
  },
)
