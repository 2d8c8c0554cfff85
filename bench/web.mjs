// What the web UI's requests take in the real host, over one of the host's own. Usage: node bench/web.mjs [tasks and findings]
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Store } from '../src/persistence/store.ts'
import { putTask } from '../test/export/tasks.mjs'
import { createHome } from '../test/support/home.mjs'
import { installPacked } from '../test/support/install.mjs'
import { commitProject, writeFiles } from '../test/support/project.mjs'
import { npmTest } from '../test/support/steps.mjs'
import { benchFolder } from './support/measure.mjs'

const size = Number(process.argv[2] ?? 10_000)
const folder = benchFolder()
const home = createHome(join(folder, 'home'), installPacked(join(folder, 'packed')).template)
const project = commitProject(join(folder, 'shapes'))

const store = new Store(home.path)
await store.write(({ sidecar }) => {
  for (let index = size; index > 0; index--)
    putTask(sidecar, { root: project, at: Date.now() - index * 3_600_000, goal: `Ticket ${index}` })
})
store.close()
const finding = (index) =>
  `${JSON.stringify({ statement: `Queue q${index} drains at night.`, claim_kind: 'observation' })}\n`
writeFileSync(join(folder, 'findings.jsonl'), Array.from({ length: size }, (_, index) => finding(index)).join(''))
await home.outcome(project, ['findings', 'import', join(folder, 'findings.jsonl')])

async function median(work, times) {
  const took = []
  for (let round = 0; round < times; round++) {
    const start = performance.now()
    await work()
    took.push(performance.now() - start)
  }
  return took.sort((a, b) => a - b)[Math.floor(times / 2)]
}

const web = await home.web()
try {
  const sessionId = await web.createSession(project)
  await web.turn(sessionId, 'Run the tests', [npmTest])
  async function ask(endpoint, fields) {
    const { reply, failure } = await web.rpc(endpoint, { sessionId, ...fields }, { channel: '/outcome-ledger' })
    if (failure) throw new Error(failure.message)
    return reply
  }
  async function pollUntil(status) {
    for (; ; await sleep(50)) {
      const reply = await ask('poll')
      if (reply.state?.task.status === status) return reply
    }
  }

  const { tag } = await pollUntil('passed')
  const base = await median(() => web.rpc('commands/list', { args: { agentId: sessionId } }), 201)
  console.log(`${size} tasks and findings. The host's own commands/list takes ${base.toFixed(1)} ms.`)
  for (const [name, times, endpoint, fields] of [
    ['unchanged poll', 201, 'poll', { tag }],
    ['first page of tasks', 11, 'tasks'],
    ['last page of tasks', 11, 'tasks', { from: [size - 10, 1] }],
    ['task search, no match', 3, 'tasks', { query: 'nothing' }],
    ['chart', 11, 'trend'],
    ['first page of findings', 11, 'findings', { query: '', filter: {} }],
    ['last page of findings', 11, 'findings', { query: '', filter: { offset: size - 20 } }],
    ['finding filter, no match', 3, 'findings', { query: '', filter: { applicability: 'unknown' } }],
    ['finding search, all match', 11, 'findings', { query: 'queue drains', filter: {} }],
  ]) {
    const ms = await median(() => ask(endpoint, fields), times)
    console.log(`${name.padEnd(28)}${(ms / base).toFixed(1).padStart(7)}x (${ms.toFixed(1)} ms)`)
  }
  await pollUntil('passed')
  writeFiles(project, { 'lib/new.js': '' })
  const noticed = await median(() => pollUntil('inconclusive'), 1)
  console.log(`An outside edit showed after ${(noticed / 1000).toFixed(1)} s.`)
} finally {
  await web.stop()
}
