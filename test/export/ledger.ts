// A ledger filled with made-up tasks, and the verbs run on it in this process.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { historyVerbs } from '../../src/commands/history/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { scratch } from '../support/scratch.mjs'
import { putTask } from './tasks.mjs'

export async function testLedger(tasks = [], settings = {}) {
  const [home, cwd] = [scratch(), scratch()]
  mkdirSync(join(home, 'outcome-ledger'))
  writeFileSync(join(home, 'outcome-ledger', 'config.yml'), JSON.stringify(settings))
  const ledger = await openLedger({ home })
  onTestFinished(() => ledger.store.close())
  const place = { cwd, programs: childPrograms }
  const add = (...more) => ledger.store.write(({ sidecar }) => more.map((task) => putTask(sidecar, task)))

  async function run(argv, overrides = {}) {
    const call = {
      ledger,
      place,
      surface: 'binary',
      signal: new AbortController().signal,
      requirePerson() {},
      progress() {},
      confirm: async () => false,
      resolvePath: async (path) => resolve(cwd, path),
      ...overrides,
    }
    return dispatch(
      { name: 'outcome', summary: '', defaultVerb: 'export', verbs: historyVerbs },
      tokensOfArgv(argv),
      call,
    )
  }
  const json = async (...argv) => JSON.parse((await run([...argv, '--json'])).output)
  return {
    home,
    cwd,
    ledger,
    place,
    ids: await add(...tasks),
    add,
    run,
    json,
    text: async (...argv) => (await run(argv)).output,
  }
}
