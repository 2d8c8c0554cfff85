// What the finding ledger adds to the CPU of a short headless session. Usage: node bench/findings-host.mjs [rounds]
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome } from '../test/support/home.mjs'
import { installPacked } from '../test/support/install.mjs'
import { commitProject, writeFiles } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio } from './support/measure.mjs'

const folder = benchFolder()
const project = commitProject(join(folder, 'project'))
const { template } = installPacked(join(folder, 'packed'), ['headless'])
const homes = Object.fromEntries(
  ['off', 'empty', 'full'].map((name) => [name, createHome(join(folder, name), template)]),
)

for (const [name, { path }] of Object.entries(homes))
  writeFiles(path, { 'outcome-ledger/config.yml': `findings: {enabled: ${name !== 'off'}}\n` })

const claims = Array.from({ length: 10_000 }, (_, index) => ({
  statement: `The worker w${index} leaks memory when queue q${index % 300} is full`,
  claim_kind: 'observation',
}))
writeFileSync(join(folder, 'claims.jsonl'), claims.map((claim) => JSON.stringify(claim)).join('\n'))
await homes.full.outcome(project, ['findings', 'import', join(folder, 'claims.jsonl')])

async function cpuMs(home) {
  const usage = join(folder, 'usage.json')
  const env = {
    BENCH_USAGE_FILE: usage,
    NODE_OPTIONS: `--import ${new URL('support/report-usage.mjs', import.meta.url)}`,
  }
  const { requests, stderr } = await home.headless(project, 'Why does w4242 leak when q42 is full?', [], { env })
  if (JSON.stringify(requests).includes('w4242 leaks') !== (home === homes.full))
    throw new Error(`The session went wrong: ${stderr}`)
  return JSON.parse(readFileSync(usage, 'utf8')).ownMs
}

const { off, empty, full } = await inTurns(
  Number(process.argv[2] ?? 15),
  Object.fromEntries(Object.entries(homes).map(([name, home]) => [name, () => cpuMs(home)])),
)
console.log(`One prompt, over the plugin with findings.enabled: false (${Math.round(median(off))} ms of CPU)`)
printRatio('No findings', empty, off)
printRatio('10,000 findings, one recalled', full, off)
