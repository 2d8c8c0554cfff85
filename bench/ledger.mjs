// How one write and one `status` grow with the ledger, and what the binary's start costs. Usage: node bench/ledger.mjs [rows]
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { findTask } from '../src/service/find-task.ts'
import { viewTask } from '../src/service/tasks/views.ts'
import { CHECKOUT } from '../test/support/install.mjs'
import { commitProject } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio, timed } from './support/measure.mjs'
import { seedLedger, usageRow } from './support/seed.mjs'

const most = Number(process.argv[2] ?? 1_000_000)
const folder = benchFolder()
const project = commitProject(join(folder, 'project'))
const seeded = (rows, backend) => seedLedger(join(folder, `${backend}-${rows}`), project, rows, backend)
const count = (rows) => rows.toLocaleString('en-US')

/** As a batch of a session: one evidence row with its cursor. */
const write =
  ({ ledger, newest }) =>
  () =>
    timed(() =>
      ledger.store.write(({ sidecar }) => {
        sidecar.addEvidence(usageRow(newest, randomUUID()))
        sidecar.tables.put('session_cursors', newest.sessionId, { lastSeq: 1, updatedAt: Date.now() })
      }),
    )
const status =
  ({ ledger, place }) =>
  () =>
    timed(async () => viewTask(ledger, place, (await ledger.store.read(({ sidecar }) => findTask(sidecar, place))).id))

const [small, large] = [await seeded(1000, 'sqlite'), await seeded(most, 'sqlite')]
console.log(`The sqlite route, ${count(most)} rows over 1,000`)
for (const [label, work] of [
  ['One write', write],
  ['One status', status],
]) {
  const samples = await inTurns(41, { small: work(small), large: work(large) })
  printRatio(`${label} (${median(samples.small).toFixed(1)} ms at 1,000)`, samples.large, samples.small, 'limit 2x')
}

execFileSync(process.execPath, [join(CHECKOUT, 'scripts', 'build.mjs')])
const binary =
  ({ ledger }, ...args) =>
  () =>
    timed(() =>
      execFileSync(process.execPath, args, {
        cwd: project,
        env: { ...process.env, DSH_HOME: ledger.home, DSH_SHELL: '' },
        stdio: 'pipe',
      }),
    )
const cli = join(CHECKOUT, 'lib', 'cli.js')
for (const each of [small, large]) await binary(each, cli, 'verify', '--run')()
const starts = await inTurns(21, {
  node: binary(small, '-e', ''),
  small: binary(small, cli, 'status'),
  large: binary(large, cli, 'status'),
})
printRatio('`outcome status` as a process', starts.large, starts.small, 'limit 2x')
console.log(`The binary, over \`node -e ""\` (${Math.round(median(starts.node))} ms)`)
printRatio('`outcome status` on a passed task', starts.small, starts.node, 'limit 5x')

console.log('The json route, over 1,000 rows')
const json = await inTurns(9, {
  1000: write(await seeded(1000, 'json')),
  10000: write(await seeded(10_000, 'json')),
  100000: write(await seeded(100_000, 'json')),
})
for (const rows of [10_000, 100_000])
  printRatio(`One write at ${count(rows)} rows (${Math.round(median(json[rows]))} ms)`, json[rows], json[1000])
