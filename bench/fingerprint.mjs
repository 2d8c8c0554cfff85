// The time of a snapshot as a multiple of `git status`, measured in turns on one repository. Usage: node bench/fingerprint.mjs [files]
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { childPrograms as programs } from '../src/workspace/child-programs.ts'
import { encodeSnapshot, takeSnapshot } from '../src/workspace/snapshot.ts'
import { benchFolder, inTurns, median, printRatio, timed } from './support/measure.mjs'

async function snapshot(root, baseline) {
  const result = await takeSnapshot(root, { programs, baseline })
  if ('problem' in result) throw new Error(result.problem)
  return result
}

async function storedKib(taken, known) {
  const parts = encodeSnapshot(taken).parts.filter(({ key }) => !known.has(key))
  for (const { key } of parts) known.add(key)
  return (Buffer.concat(await Promise.all(parts.map((part) => part.bytes()))).length / 1024).toFixed(1)
}

async function measure(root, files) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=b', '-c', 'user.email=b@b.test', '-c', 'gc.auto=0', ...args], { cwd: root })
  const write = (n, text) =>
    writeFileSync(
      join(root, `src/m${Math.floor(n / 100)}/file${n}.js`),
      `export const value${n} = ${text}\n`.repeat(10),
    )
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

  const stalls = []
  const times = await inTurns(15, {
    git: () => timed(() => git('status', '--porcelain')),
    cold: () => Number(execFileSync(process.execPath, [import.meta.filename, '--once', root])),
    async warm() {
      const delay = monitorEventLoopDelay({ resolution: 1 })
      delay.enable()
      const took = await timed(() => snapshot(root, baseline))
      await setTimeout(2)
      delay.disable()
      stalls.push(delay.max / 1e6)
      return took
    },
  })
  console.log(
    `A fingerprint of ${files} files, 10 of them edited, over \`git status\` (${Math.round(median(times.git))} ms)`,
  )
  printRatio('In a running host', times.warm, times.git, 'limit 2x')
  printRatio('The first in a process, once its modules are loaded', times.cold, times.git, 'limit 2x')
  console.log(`Longest stall of the event loop: ${median(stalls).toFixed(0)} ms`)
  const known = new Set()
  const [first, edited] = [await storedKib(baseline, known), await storedKib(await snapshot(root, baseline), known)]
  git('commit', '-qam', 'edits')
  console.log(
    `Stored: ${first} KiB at first, ${edited} more after the edits, ${await storedKib(await snapshot(root, baseline), known)} more after committing them`,
  )
}

if (process.argv[2] === '--once') console.log(await timed(() => snapshot(process.argv[3])))
else await measure(benchFolder(), Number(process.argv[2] ?? 50_000))
