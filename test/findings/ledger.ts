// A ledger in a scratch home, a git project, and the verbs run on them in this process.
import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { LedgerError } from '../../src/domain/errors.ts'
import { recallFindings } from '../../src/service/findings/recall.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { commitProject, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

export const CONFIG = { 'config.yml': 'name: shop\nport: 3000\nhost: localhost\n' }

export function at(ledger, cwd) {
  const place = { cwd, programs: childPrograms }
  const person = { ledger, place, actor: { type: 'user' } }
  const agent = { ledger, place, actor: { type: 'agent', sessionId: 's1', seq: 7 } }
  const run = (argv, overrides = {}) =>
    dispatch(findingVerbs, tokensOfArgv(argv), {
      ledger,
      place,
      surface: 'binary',
      signal: new AbortController().signal,
      requirePerson() {},
      progress() {},
      confirm: async () => false,
      resolvePath: async (path) => resolve(cwd, path),
      ...overrides,
    })
  const json = async (...argv) => JSON.parse((await run([...argv, '--json'])).output)
  const folder = ledger.store.files.folder
  return {
    ledger,
    cwd,
    person,
    agent,
    run,
    json,
    text: async (...argv) => (await run(argv)).output,
    asAgent: (...argv) =>
      run(argv, {
        requirePerson() {
          throw new LedgerError('permission-denied', 'only a person')
        },
      }),
    async add(statement, ...more) {
      const added = await json('add', statement, ...(more.includes('--kind') ? [] : ['--kind', 'observation']), ...more)
      if (added.error) throw new Error(added.error.message)
      return added.id
    },
    statements: async (...argv) => (await json(...argv)).map(({ statement }) => statement),
    recall: async (prompt, more = {}) =>
      (await recallFindings(person, { prompts: prompt === undefined ? [] : [prompt], ...more }))?.text,
    write: (files) => writeFiles(cwd, files),
    rows: (query) => ledger.store.read(({ sql }) => sql.all(query)),
    /** The database with its WAL. */
    bytes: () =>
      readdirSync(folder)
        .map((name) => readFileSync(join(folder, name), 'latin1'))
        .join(''),
  }
}

export async function testLedger(files = CONFIG, settings = undefined) {
  const ledger = await openLedger({ home: scratch(), settings })
  onTestFinished(() => ledger.store.close())
  return at(ledger, commitProject(scratch(), files))
}

export const failure = (message, code = 'invalid-input') => ({ error: { code, message } })
