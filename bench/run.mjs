// Runs the benchmarks behind docs/figures.md, or the named ones: npm run bench [-- NAME…]
import { spawnSync } from 'node:child_process'
import { cpus } from 'node:os'
import { fileURLToPath } from 'node:url'

const ALL = [
  'host',
  'waits',
  'ledger',
  'fingerprint',
  'reruns',
  'related',
  'catch-up',
  'backfill',
  'export',
  'findings',
  'checks-speed',
]
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. A ratio is the median of its rounds, with their middle half in brackets.`,
)
for (const name of names) {
  console.log(`\n== ${name}`)
  const { status } = spawnSync(
    process.execPath,
    ['--expose-gc', fileURLToPath(new URL(`${name}.mjs`, import.meta.url))],
    { stdio: 'inherit' },
  )
  if (status !== 0) process.exitCode = 1
}
