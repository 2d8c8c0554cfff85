// The time of a snapshot as a multiple of `git status`, measured in turns on one repository. Usage: node bench/fingerprint.mjs [files]
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { childPrograms as programs } from '../src/workspace/child-programs.ts'
import { encodeSnapshot, takeSnapshot } from '../src/workspace/snapshot.ts'

const ROUNDS = 15
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function snapshot(root, baseline) {
  const result = await takeSnapshot(root, { programs, baseline })
  if ('problem' in result) throw new Error(result.problem)
  return result
}

async function storedKib(taken, known) {
  const parts = encodeSnapshot(taken).filter(({ key }) => !known.has(key))
  for (const { key } of parts) known.add(key)
  return (Buffer.concat(await Promise.all(parts.map((part) => part.bytes()))).length / 1024).toFixed(1)
}

async function measure(root, files) {
  const git = (...args) => execFileSync('git', ['-c', 'user.name=b', '-c', 'user.email=b@b.test', '-c', 'gc.auto=0', ...args], { cwd: root })
  const write = (n, text) => writeFileSync(join(root, `src/m${Math.floor(n / 100)}/file${n}.js`), `export const value${n} = ${text}\n`.repeat(10))
  for (let n = 0; n < files; n++) {
    if (n % 100 === 0) mkdirSync(join(root, `src/m${n / 100}`), { recursive: true })
    write(n, 1)
  }
  // Git rereads files that are as young as its index, which would flatter the ratio.
  await setTimeout(2100)
  git('init', '-q')
  git('-c', 'core.bigFileThreshold=1', 'add', '-A')
  git('commit', '-qm', 'files')
  const baseline = await snapshot(root)
  for (let n = 0; n < 10; n++) write(n, 22)

  const times = { 'git status': [], 'warm': [], 'cold process': [] }
  const stalls = []
  for (let round = 0; round < ROUNDS; round++) {
    times['git status'].push(await timed(() => git('status', '--porcelain')))
    times['cold process'].push(Number(execFileSync(process.execPath, [import.meta.filename, '--once', root])))
    const delay = monitorEventLoopDelay({ resolution: 1 })
    delay.enable()
    times.warm.push(await timed(() => snapshot(root, baseline)))
    await setTimeout(2)
    delay.disable()
    stalls.push(delay.max / 1e6)
  }
  console.log(`${files} files, 10 edited; medians of ${ROUNDS}. A cold process is timed from after its modules have loaded.`)
  for (const [name, values] of Object.entries(times)) {
    console.log(`${name.padEnd(13)} ${median(values).toFixed(1).padStart(7)} ms  ${(median(values) / median(times['git status'])).toFixed(2)}x`)
  }
  console.log(`longest stall of the event loop: ${median(stalls).toFixed(0)} ms`)
  const known = new Set()
  const [first, edited] = [await storedKib(baseline, known), await storedKib(await snapshot(root, baseline), known)]
  git('commit', '-qam', 'edits')
  console.log(`stored: ${first} KiB at first, ${edited} more after the edits, ${await storedKib(await snapshot(root, baseline), known)} more after committing them`)
}

if (process.argv[2] === '--once') {
  console.log(await timed(() => snapshot(process.argv[3])))
} else {
  const root = mkdtempSync(join(tmpdir(), 'fingerprint-'))
  await measure(root, Number(process.argv[2] ?? 50_000)).finally(() => rmSync(root, { recursive: true, force: true }))
}
