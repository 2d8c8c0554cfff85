// Time and retained memory of backfill, at ten times the size over the size. The sessions are made up, so the host's reading of logs is not counted.
// Usage: node --expose-gc bench/backfill.mjs [sessions]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { backfill } from '../src/service/history/backfill.ts'
import { openLedger } from '../src/service/ledger.ts'
import { modelCall, offerArchive, PASSING, shell } from '../test/export/past-sessions.mjs'
import { commitProject } from '../test/support/project.mjs'

const ROUND = [modelCall, shell('git status'), modelCall, { kind: 'write' }, modelCall, shell('npm test', PASSING)]

async function measure(sessions, rounds) {
  const folder = mkdtempSync(join(tmpdir(), 'outcome-bench-'))
  const ledger = await openLedger({ home: join(folder, 'home') })
  const events = Array(rounds).fill(ROUND).flat()
  let [reads, heap] = [0, 0]
  offerArchive(
    ledger,
    commitProject(join(folder, 'project')),
    Array.from({ length: sessions }, (_, index) => [`s${index}`]),
    () => {
      if (++reads === sessions) {
        globalThis.gc()
        heap = process.memoryUsage().heapUsed
      }
      return { events }
    },
  )
  const start = process.cpuUsage()
  const { verdicts } = await backfill(ledger)
  const { user, system } = process.cpuUsage(start)
  ledger.store.close()
  rmSync(folder, { recursive: true })
  if (verdicts.passed !== sessions) throw new Error(`${verdicts.passed} of ${sessions} passed`)
  return { seconds: (user + system) / 1e6, heap }
}

const sessions = Number(process.argv[2] ?? 2_000)
await measure(50, 5)
for (const [name, few, many] of [
  [`${sessions} sessions of 15 calls`, [sessions / 10, 5], [sessions, 5]],
  ['5 sessions of 3000 calls', [5, 100], [5, 1000]],
]) {
  const [small, large] = [await measure(...few), await measure(...many)]
  console.log(
    `${name} over a tenth: CPU ${(large.seconds / small.seconds).toFixed(1)}x (${large.seconds.toFixed(1)} s), heap ${(large.heap / small.heap).toFixed(2)}x`,
  )
}
