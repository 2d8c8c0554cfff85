// The time of import, recall and search as the ledger grows. Usage: node bench/findings.mjs [findings…]
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { importFindings, recordFinding, searchFindings } from '../src/service/findings/index.ts'
import { recallFindings } from '../src/service/findings/recall.ts'
import { openLedger } from '../src/service/ledger.ts'
import { childPrograms as programs } from '../src/workspace/child-programs.ts'
import { commitProject } from '../test/support/project.mjs'

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1_000, 10_000, 100_000]
const ROUNDS = 100

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const FREQUENT =
  'the test fails when server build cache is not error after config database timeout with deploy 缓存 配置 失败 数据库'.split(
    ' ',
  )
/** Word frequencies fall with rank, as in real text. */
function word() {
  const rank = Math.floor(30_000 ** random()) - 1
  return FREQUENT[rank] ?? `w${rank.toString(36)}x`
}
const text = (words) => Array.from({ length: words }, word).join(' ')

/** CPU time, so that other work on the machine does not count. Recall and search wait for nothing else. */
async function timed(work) {
  const start = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

/** The median and the 95th percentile. */
async function spread(work) {
  const times = []
  for (let round = 0; round < ROUNDS; round++) times.push(await timed(() => work(round)))
  times.sort((a, b) => a - b)
  return `${times[ROUNDS / 2].toFixed(1)} / ${times[ROUNDS * 0.95].toFixed(1)}`
}

const rows = []
for (const size of sizes) {
  const home = mkdtempSync(join(tmpdir(), 'outcome-bench-'))
  const caller = {
    ledger: await openLedger({ home }),
    place: { cwd: commitProject(join(home, 'project')), programs },
    actor: { type: 'user' },
  }
  const claims = Array.from({ length: size }, () => ({
    statement: text(16),
    details: text(30),
    claim_kind: 'observation',
  }))
  const lines = claims.map((claim) => JSON.stringify(claim)).join('\n')
  const importMs = await timed(() => importFindings(caller, lines))
  const cited = Array.from({ length: ROUNDS }, () => text(16))
  for (const statement of cited)
    await recordFinding(caller, {
      statement,
      claimKind: 'observation',
      evidence: [{ kind: 'file', ref: 'lib/area.js:1' }],
    })

  let hits = 0
  rows.push({
    findings: size,
    'import µs each': Math.round((importMs * 1000) / size),
    'recall ms': await spread(async (round) => {
      if (await recallFindings(caller, { prompts: [`${cited[round]} ${text(8)}`] })) hits++
    }),
    recalled: hits / ROUNDS,
    'recall, 300 words': await spread(() => recallFindings(caller, { prompts: [text(300)] })),
    'search ms': await spread(() => searchFindings(caller, text(4))),
    MB: Math.round(statSync(caller.ledger.store.files.database).size / 1e6),
  })
  caller.ledger.store.close()
  rmSync(home, { recursive: true })
}
console.table(rows)
