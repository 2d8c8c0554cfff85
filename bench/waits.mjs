// What a person waits for in a repository of Django's size, against twice `git status` plus 100 ms.
// Usage: node bench/waits.mjs [rounds] [milliseconds that the model takes for each reply]
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { evidenceOf } from '../src/service/calls/evidence.ts'
import { storeProofs } from '../src/service/sessions/consume.ts'
import { openLedger } from '../src/service/ledger.ts'
import { prepareTask, storeOpening } from '../src/service/tasks/open-task.ts'
import { watchAgentCall } from '../src/service/tasks/watch-agent-call.ts'
import { verifyTask } from '../src/service/verify/verify.ts'
import { childPrograms } from '../src/workspace/child-programs.ts'
import { createHome } from '../test/support/home.mjs'
import { installPacked } from '../test/support/install.mjs'
import { bash } from '../test/support/model.mjs'
import { commitProject, git, shapes, writeFiles } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio, timed } from './support/measure.mjs'

const rounds = Number(process.argv[2] ?? 7)
const replyMs = Number(process.argv[3] ?? 500)
const folder = benchFolder()
const files = shapes()
for (let n = 0; n < 850; n++) {
  files[`lib/part${n % 40}/unit${n}.js`] = `export const unit = ${n}\n`.repeat(200)
  files[`test/part${n % 40}/unit${n}.test.js`] =
    `import test from 'node:test'\nimport '../../lib/part${n % 40}/unit${n}.js'\n${"test('a', () => {})\n".repeat(200)}`
}
for (let n = 0; n < 5_300; n++) files[`locale/l${n % 100}/messages${n}.po`] = `msgid "${n}"\n`
const root = commitProject(join(folder, 'project'), files)
const ledger = await openLedger({ home: join(folder, 'home') })
const command = 'node --test test/area.test.js'
const output = {
  stdout: execFileSync('bash', ['-c', command], { cwd: root, encoding: 'utf8' }),
  stderr: '',
  exitCode: 0,
}

async function openTask(place) {
  const { sessionId } = place
  const request = { sessionId, seed: 0, goal: { kind: 'explicit', text: 'Work' }, createdAt: Date.now() }
  const opening = await prepareTask(ledger, place, request)
  await ledger.store.write((transaction) => storeOpening(transaction, opening))
  return opening.contract.id
}

async function watchTests(place) {
  const watch = await watchAgentCall(ledger, place, { command, dialect: 'bash' })
  const ending = { output, observedAt: Date.now(), epoch: 1, startedBy: 'agent' }
  return evidenceOf(ledger, childPrograms, { ...(await watch.finish(false)), ...ending })
}

async function oneTask(round) {
  const place = { cwd: root, programs: childPrograms, sessionId: `session-${round}` }
  let id, pending, run
  const opening = await timed(async () => (id = await openTask(place)))
  writeFiles(root, { 'lib/area.js': `${files['lib/area.js']}// ${round}\n` })
  const call = await timed(async () => (pending = await watchTests(place)))
  await ledger.store.write((transaction) =>
    storeProofs(transaction, [pending({ sessionId: place.sessionId, key: 'call' })]),
  )
  const turnEnd = { key: 'turn:1', turn: 1 }
  const verdict = await timed(async () => (run = await verifyTask(ledger, place, id, { run: 'none', turnEnd })))
  if (run.status !== 'passed') throw new Error(`The task went wrong: ${run.reasons[0]}`)
  return { opening, call, verdict }
}

const { template } = installPacked(join(folder, 'packed'), ['headless'])
const stopwatch = fileURLToPath(new URL('support/stopwatch.mjs', import.meta.url))
writeFiles(folder, { 'stopwatch.yml': JSON.stringify([{ insert: [{ id: 'stopwatch', name: stopwatch }] }]) })
const homes = {
  bare: createHome(join(folder, 'bare'), join(folder, 'no-plugins')),
  plugin: createHome(join(folder, 'plugin'), template),
}

/** A headless session, where each wait is the first in its process. */
async function oneSession(home) {
  const file = join(folder, 'waits.json')
  const steps = [bash('echo // $$ >> lib/area.js'), bash(command), { say: 'Done.' }]
  const replies = steps.map((step) => () => sleep(replyMs, step))
  const { stderr } = await home.headless(root, 'Work', replies, {
    args: ['--patch', join(folder, 'stopwatch.yml')],
    env: { BENCH_WAITS_FILE: file },
  })
  if (stderr.startsWith('passed') === (home === homes.bare)) throw new Error(`The session went wrong: ${stderr}`)
  return JSON.parse(readFileSync(file, 'utf8'))
}

let round = 0
const { status, warm, bare, plugin } = await inTurns(rounds, {
  status: () => timed(() => git(root, 'status', '--porcelain')),
  warm: () => oneTask(round++),
  bare: () => oneSession(homes.bare),
  plugin: () => oneSession(homes.plugin),
})
ledger.store.close()

const budget = status.map((ms) => 2 * ms + 100)
function printWaits(heading, waitsOf) {
  console.log(heading)
  printRatio('From the message to the first tool', waitsOf('opening'), budget, 'limit 1x')
  printRatio('Around a test call', waitsOf('call'), budget, 'limit 1x')
  printRatio("From the turn's end to the verdict", waitsOf('verdict'), budget, 'limit 1x')
}
console.log(`7,000 files, 850 of them tests, over twice git status (${median(status).toFixed(0)} ms) plus 100 ms`)
printWaits(
  `The first of each in a process: a headless session less the bare host, with ${replyMs} ms for each reply`,
  (wait) => plugin.map((session, at) => session[wait] - bare[at][wait]),
)
printWaits('Later ones, without the host', (wait) => warm.map((task) => task[wait]))
