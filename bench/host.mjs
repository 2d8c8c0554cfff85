// CPU and memory of headless sessions with the packed plugin, over the bare host. Usage: node bench/host.mjs [rounds]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, runProgram } from '../test/support/home.mjs'
import { DSH, installPacked } from '../test/support/install.mjs'
import { bash, startModel } from '../test/support/model.mjs'
import { commitProject } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printAdded, printRatio } from './support/measure.mjs'
import { seedLedger } from './support/seed.mjs'

/** Memory is steady after a few rounds, where CPU needs dozens. */
const MEMORY_ROUNDS = 9

const rounds = Number(process.argv[2] ?? 9)
const folder = benchFolder()
const project = commitProject(join(folder, 'project'))
const { template } = installPacked(join(folder, 'packed'), ['headless'])
const homes = {
  bare: createHome(join(folder, 'bare'), join(folder, 'no-plugins')),
  empty: createHome(join(folder, 'empty'), template),
  full: createHome(join(folder, 'full'), template),
}
;(await seedLedger(homes.full.path, project, 100_000)).ledger.store.close()

const CALLS = [
  (n) => bash(`echo step ${n}`),
  () => bash('git status --short'),
  () => ({ tool: 'read', args: { file_path: 'lib/area.js' } }),
  (n) => bash(`cat lib/area.js | head -${n}`),
  (n) => bash(`mkdir -p node_modules/m${n}`),
]
const WORK = [
  ...Array.from({ length: 49 }, (_, n) => CALLS[n % CALLS.length](n)),
  bash('npm test'),
  { say: 'word ', chunks: 5000 },
]

/** `treeMs` counts the host and every program that it started. */
async function session(home, nodeFlags) {
  const model = await startModel(WORK)
  const usage = join(folder, 'usage.json')
  const env = home.environment(model.env, {
    BENCH_USAGE_FILE: usage,
    NODE_OPTIONS: `--import ${new URL('support/report-usage.mjs', import.meta.url)} ${nodeFlags}`,
    LC_ALL: 'C',
  })
  const { stdout, stderr, exitCode } = await runProgram('bash', ['-c', '"$0" --profile headless Work && times', DSH], {
    cwd: project,
    env,
  }).finally(model.close)
  if (exitCode !== 0 || stderr.startsWith('passed') === (home === homes.bare))
    throw new Error(`The session went wrong: ${stderr}`)
  const treeMs = [
    ...stdout
      .trim()
      .split('\n')
      .at(-1)
      .matchAll(/(\d+)m([\d.]+)s/g),
  ].reduce((sum, [, minutes, seconds]) => sum + minutes * 60_000 + seconds * 1000, 0)
  return { treeMs, ...JSON.parse(readFileSync(usage, 'utf8')) }
}

const measure = (names, times, nodeFlags = '') =>
  inTurns(times, Object.fromEntries(names.map((name) => [name, () => session(homes[name], nodeFlags)])))
const column = (samples, field) => samples.map((sample) => sample[field])

const work = await measure(['bare', 'empty', 'full'], rounds)
console.log(
  `A session of 50 tool calls, one test run and 5,000 chunks (bare host: ${Math.round(median(column(work.bare, 'treeMs')))} ms of CPU)`,
)
for (const [name, label] of [
  ['empty', 'a new ledger'],
  ['full', '100,000 rows'],
]) {
  printRatio(
    `CPU with ${label}, all processes`,
    column(work[name], 'treeMs'),
    column(work.bare, 'treeMs'),
    'aim 1.05x',
    3,
  )
  printRatio(`CPU with ${label}, the host process alone`, column(work[name], 'ownMs'), column(work.bare, 'ownMs'))
}

// V8 doubles its young generation, by 67 MB, near the end of this session: in some runs of the bare host, and in each with the plugin.
const steady = await measure(['bare', 'full'], Math.min(rounds, MEMORY_ROUNDS), '--max-semi-space-size=16')
for (const [{ full, bare }, label, note] of [
  [steady, 'a fixed young generation', 'limit 20 MB'],
  [work, "V8's own sizing"],
])
  printAdded(
    `Added peak memory, 100,000 rows, ${label}`,
    column(full, 'megabytes'),
    column(bare, 'megabytes'),
    ' MB',
    note,
  )
