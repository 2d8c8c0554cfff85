// Time and peak memory of the binary's export, validate and report, at ten times the size over the size. Usage: node bench/export.mjs [tasks]
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Store } from '../src/persistence/store.ts'
import { putTask, START } from '../test/export/tasks.mjs'

const BINARY = fileURLToPath(new URL('../src/cli/main.ts', import.meta.url))
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))'
// V8 lets garbage pile up where it may. Under a cap, the peak is what the job needs.
const HEAP_CAP = ['--max-old-space-size=48', '--max-semi-space-size=4']
const usage = Array.from({ length: 5 }, () => ({ inputTokens: 400, outputTokens: 50, totalTokens: 1050 }))

async function measure(tasks) {
  const home = mkdtempSync(join(tmpdir(), 'outcome-bench-'))
  const results = {}
  function outcome(name, ...args) {
    const { stdout, stderr, status } = spawnSync(
      process.execPath,
      [...HEAP_CAP, '--import', REPORT_USAGE, BINARY, ...args, '--json'],
      { cwd: home, env: { DSH_HOME: home }, encoding: 'utf8' },
    )
    if (status !== 0) throw new Error(stdout + stderr)
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1))
    results[name] = { seconds: (userCPUTime + systemCPUTime) / 1e6, mib: maxRSS / 1024 }
    return JSON.parse(stdout)
  }
  try {
    const store = new Store(home)
    await store.write(({ sidecar }) => {
      for (let index = 0; index < tasks; index++)
        putTask(sidecar, {
          at: START + index * 60_000,
          usage,
          result: { note: `\`npm test\`: ${index} tests passed.` },
        })
    })
    store.close()
    const { digest, records } = outcome('preview', 'export', '--all')
    if (records !== tasks) throw new Error(`${records} records of ${tasks}`)
    outcome('approve', 'export', '--all', '--approve', digest, '--out', 'all.jsonl')
    outcome('validate', 'validate', 'all.jsonl')
    outcome('report', 'report')
    return results
  } finally {
    rmSync(home, { recursive: true })
  }
}

const large = Number(process.argv[2] ?? 100_000)
const [few, many] = [await measure(large / 10), await measure(large)]
console.log(`${large} tasks over ${large / 10}, with five model calls each`)
for (const [name, { seconds, mib }] of Object.entries(many)) {
  console.log(
    `${name.padEnd(9)} CPU ${(seconds / few[name].seconds).toFixed(1)}x (${seconds.toFixed(1)} s)   peak memory ${(mib / few[name].mib).toFixed(2)}x (${mib.toFixed(0)} MiB)`,
  )
}
