// Time and memory of counting a log that nobody watched, at ten times the size over the size. Usage: node bench/catch-up.mjs [calls]
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { ingest } from '../src/plugin/sessions/ingest.ts'
import { openLedger } from '../src/service/ledger.ts'
import { childPrograms } from '../src/workspace/child-programs.ts'
import { commitProject } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio, timed } from './support/measure.mjs'

const usual = Number(process.argv[2] ?? 500)
const folder = benchFolder()
const place = { cwd: commitProject(join(folder, 'project')), programs: childPrograms }

function logOf(calls) {
  const log = []
  const add = (type, data, more) => log.push({ type, seq: log.length, time: 1000 + log.length, data, ...more })
  add('user/message', { id: 'goal', content: [], source: { kind: 'user' } })
  for (let call = 0; call < calls; call++) {
    for (let chunk = 0; chunk < 20; chunk++) add('assistant/chunk', { text: 'word' })
    add('assistant/message', { message: { id: `reply-${call}` }, usage: { inputTokens: 400, outputTokens: 50 } })
    add('tool/call', {
      name: 'bash',
      arguments: JSON.stringify({ command: call % 10 === 0 ? 'npm test' : `cat file-${call}` }),
    })
    add(
      'tool/result',
      {
        message: {
          id: `result-${call}`,
          content: [{ type: 'text', text: `${`line ${call}\n`.repeat(200)}[exit code: 1]` }],
        },
      },
      { sourceEventSeqs: [log.length - 1] },
    )
  }
  return JSON.parse(JSON.stringify(log))
}

const catchUp = (log) => async () => {
  const ledger = await openLedger({ home: join(folder, randomUUID()) })
  const segment = {
    header: { id: 's', version: 0 },
    rootId: 's',
    log,
    from: 0,
    firstLiveSeq: Infinity,
    drafts: new Map(),
    inTurn: false,
    epoch: 0,
    flush: async () => {},
  }
  return timed(() => ingest(ledger, place, segment)).finally(() => ledger.store.close())
}

const [small, large] = [logOf(usual), logOf(usual * 10)]
await catchUp(small)()
const withLogs = process.resourceUsage().maxRSS
await catchUp(large)()
const peak = process.resourceUsage().maxRSS
const samples = await inTurns(5, { small: catchUp(small), large: catchUp(large) })
console.log(`Catching up on ${usual * 10} tool calls, over ${usual} (${Math.round(median(samples.small))} ms)`)
printRatio('Time', samples.large, samples.small, '10x is linear')
printRatio("Peak memory, with the host's copy of the log loaded", [peak], [withLogs])
