// An agent's calls on a real project, taken through the service as the plugin takes them, without the host.
import { dispatch } from '../../src/commands/dispatch.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { evidenceOf } from '../../src/service/calls/evidence.ts'
import { storeProofs } from '../../src/service/sessions/consume.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { watchAgentCall } from '../../src/service/tasks/watch-agent-call.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { commitProject, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

export async function openSession(files, { request = 'Do the work', settings = {} } = {}) {
  const root = commitProject(scratch(), files)
  const ledger = await openLedger({ home: scratch(), settings })
  const place = { cwd: root, programs: childPrograms, sessionId: 'session' }
  const call = {
    ledger,
    place,
    surface: 'binary',
    signal: new AbortController().signal,
    requirePerson() {},
    progress() {},
  }
  const reply = (...words) => dispatch(outcomeVerbs, tokensOfArgv(words), call)
  const outcome = async (...words) => (await reply(...words)).output
  let [epoch, calls] = [0, 0]

  async function shell(command) {
    const watch = await watchAgentCall(ledger, place, { command, dialect: 'bash' }, undefined)
    const output = await childPrograms.shell(command, { cwd: root, timeoutMs: 50_000, maxOutputBytes: 2 ** 20 })
    const ending = { output, observedAt: Date.now(), epoch, startedBy: 'agent' }
    epoch += watch.writes
    const pending = await evidenceOf(ledger, childPrograms, { ...(await watch.finish(false)), ...ending })
    const proofs = pending ? [pending({ sessionId: 'session', key: `call:${calls++}` })] : []
    await ledger.store.write((transaction) => storeProofs(transaction, proofs))
  }

  await newTask(ledger, place, request)
  return {
    root,
    ledger,
    place,
    reply,
    outcome,
    json: async (...words) => JSON.parse(await outcome(...words, '--json')),
    /** A step is a command line, or files to write. */
    async work(...steps) {
      for (const step of steps) {
        if (typeof step === 'string') await shell(step)
        else {
          writeFiles(root, step)
          epoch++
        }
      }
    },
  }
}
