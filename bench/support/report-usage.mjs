// Preloaded into a measured process: writes its peak memory and its own CPU time at exit.
import { writeFileSync } from 'node:fs'
import { isMainThread } from 'node:worker_threads'

const file = process.env.BENCH_USAGE_FILE
delete process.env.BENCH_USAGE_FILE
delete process.env.NODE_OPTIONS
if (file && isMainThread) {
  process.on('exit', () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage()
    writeFileSync(
      file,
      JSON.stringify({ megabytes: (maxRSS * 1024) / 1e6, ownMs: (userCPUTime + systemCPUTime) / 1000 }),
    )
  })
}
