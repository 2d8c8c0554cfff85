import { onTestFinished } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfArgv } from '../../src/commands/tokens.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { scratch } from '../workspace/scratch.ts'

/** A ledger in a new home, with a task that starts from the folder as it is. */
export async function taskIn(folder, settings = {}) {
  const home = scratch().root
  const ledger = await openLedger({ home, settings })
  onTestFinished(() => ledger.store.close())
  const place = { cwd: folder.root, programs: childPrograms }
  return { home, ledger, place, contract: await newTask(ledger, place, 'Change it') }
}

/** The binary's verbs, run in this process on a new home. */
export async function commandsIn(folder, settings = {}) {
  const ledger = await openLedger({ home: scratch().root, settings })
  onTestFinished(() => ledger.store.close())
  const lines = []
  const shown = []
  const shell = (line, options) => {
    lines.push(line)
    return childPrograms.shell(line, options)
  }
  const call = {
    ledger,
    place: { cwd: folder.root, programs: { ...childPrograms, shell } },
    surface: 'binary',
    signal: new AbortController().signal,
    requirePerson() {},
    progress: (text) => shown.push(text),
  }
  const run = (...argv) => dispatch(outcomeVerbs, tokensOfArgv(argv), call)
  return { call, lines, shown, run, json: async (...argv) => JSON.parse((await run(...argv, '--json')).output) }
}

export const nodeProject = (files) => ({
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  ...files,
})

/** A test file for `node --test`. Each entry is a test's name and a condition on the module `m`. */
export const nodeTests = (module, tests) =>
  [
    `import assert from 'node:assert'`,
    `import test from 'node:test'`,
    `import * as m from '${module}'`,
    ...Object.entries(tests).map(([name, holds]) => `test(${JSON.stringify(name)}, () => assert.ok(${holds}))`),
    '',
  ].join('\n')
