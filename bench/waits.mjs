// What a person waits for in a repository of Django's size, against twice `git status` plus 100 ms.
// Usage: node bench/waits.mjs [rounds]
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { evidenceOf } from '../src/service/calls/evidence.ts'
import { storeProofs } from '../src/service/sessions/consume.ts'
import { openLedger } from '../src/service/ledger.ts'
import { prepareTask, storeOpening } from '../src/service/tasks/open-task.ts'
import { watchAgentCall } from '../src/service/tasks/watch-agent-call.ts'
import { verifyTask } from '../src/service/verify/verify.ts'
import { childPrograms } from '../src/workspace/child-programs.ts'
import { commitProject, git, shapes, writeFiles } from '../test/support/project.mjs'
import { benchFolder, median, printRatio, timed } from './support/measure.mjs'

const rounds = Number(process.argv[2] ?? 9)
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
  const status = await timed(() => git(root, 'status', '--porcelain'))
  const opening = await timed(async () => (id = await openTask(place)))
  writeFiles(root, { 'lib/area.js': `${files['lib/area.js']}// ${round}\n` })
  const call = await timed(async () => (pending = await watchTests(place)))
  await ledger.store.write((transaction) =>
    storeProofs(transaction, [pending({ sessionId: place.sessionId, key: 'call' })]),
  )
  const turnEnd = { key: 'turn:1', turn: 1 }
  const verdict = await timed(async () => (run = await verifyTask(ledger, place, id, { run: 'none', turnEnd })))
  if (run.status !== 'passed') throw new Error(`The task went wrong: ${run.reasons[0]}`)
  return { status, opening, call, verdict, budget: 2 * status + 100 }
}

const tasks = []
for (let round = 0; round <= rounds; round++) tasks.push(await oneTask(round))
ledger.store.close()
const [first, ...warm] = tasks
const column = (field) => warm.map((task) => task[field])
console.log(
  `7,000 files, 850 of them tests, over twice git status (${median(column('status')).toFixed(0)} ms) plus 100 ms`,
)
for (const [field, label] of [
  ['opening', 'From the message to the first tool'],
  ['call', 'Around a test call'],
  ['verdict', "From the turn's end to the verdict"],
]) {
  const cold = (first[field] / median(column('budget'))).toFixed(2)
  printRatio(label, column(field), column('budget'), `limit 1x; the first in a process ${cold}x`)
}
