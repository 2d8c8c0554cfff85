// A host plugin that notes how long a session stands still outside its tools.
import { writeFileSync } from 'node:fs'

export function apply(ctx) {
  const latest = {}
  const waits = {}
  let inTool = 0

  async function timeTool(_execution, next) {
    const start = performance.now()
    waits.opening ??= start - latest['turn/start']
    const result = await next()
    inTool = performance.now() - start
    return result
  }

  ctx.on('session/event', (_session, { type }) => {
    latest[type] = performance.now()
    // Only now, so that it stands inside every other plugin's listener.
    if (type === 'turn/start') ctx.on('tools/execute', timeTool)
    if (type === 'tool/result') waits.call = latest[type] - latest['tool/call'] - inTool
  })
  process.prependListener('exit', () => {
    waits.verdict = performance.now() - latest['turn/end']
    writeFileSync(process.env.BENCH_WAITS_FILE, JSON.stringify(waits))
  })
}
