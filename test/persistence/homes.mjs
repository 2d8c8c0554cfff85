// Homes for tests of storage, and the verbs run on them in this process.
import { mkdirSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { filesOf } from '../../src/persistence/files.ts'
import { TABLES } from '../../src/persistence/schema.ts'
import { Store } from '../../src/persistence/store.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { scratch } from '../support/scratch.mjs'

export const ROUTES = ['sqlite', 'json']

export function openStore(home, route) {
  const store = new Store(home, route)
  onTestFinished(() => store.close())
  return store
}

export async function allRows(home) {
  const store = new Store(home)
  return store
    .read(({ sidecar }) => Object.fromEntries(TABLES.map((table) => [table, [...sidecar.tables.entries(table)]])))
    .finally(() => store.close())
}

export function configure(home, text) {
  mkdirSync(filesOf(home).folder, { recursive: true })
  writeFileSync(filesOf(home).config, text)
}

export const callOn = (ledger, cwd, overrides) => ({
  ledger,
  place: { cwd, programs: childPrograms },
  surface: 'binary',
  signal: new AbortController().signal,
  requirePerson() {},
  progress() {},
  confirm: async () => false,
  resolvePath: async (path) => resolve(cwd, path),
  ...overrides,
})

/** Each verb opens and closes the ledger, as the binary does. */
export function terminal(route, home = scratch(), cwd = scratch()) {
  if (route) configure(home, `storage.backend: ${route}\n`)
  async function run(argv, overrides) {
    const ledger = await openLedger({ home })
    const [group, words] = argv[0] === 'findings' ? [findingVerbs, argv.slice(1)] : [outcomeVerbs, argv]
    return dispatch(group, tokensOfArgv(words), callOn(ledger, cwd, overrides)).finally(() => ledger.store.close())
  }
  return {
    home,
    cwd,
    files: filesOf(home),
    run,
    json: async (...argv) => JSON.parse((await run([...argv, '--json'])).output),
  }
}
