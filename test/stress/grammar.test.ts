import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { dispatch } from '../../src/commands/dispatch.ts'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { tokensOfLine } from '../../src/commands/tokens.ts'
import { inspect } from '../../src/persistence/inspect.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { confinePath } from '../../src/workspace/paths.ts'
import { callOn } from '../persistence/homes.mjs'
import { shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { scaled, SEED } from './scale.mjs'

const AWKWARD = [
  '""',
  "''",
  '"',
  "'",
  '“',
  '\\',
  '--',
  '-',
  '=',
  '--json',
  '0',
  '1',
  '-1',
  '1e9',
  '999999999999999',
  '__proto__',
  'constructor',
  '%',
  '*',
  '\0',
  '\x1b[2J',
  '\ud800',
  '缓存',
  '.',
  '..',
  'lib',
  'lib/area.js',
  'lib/area.js:1',
  'lib/area.js/x',
  'package.json',
  'out',
  'x'.repeat(300),
  'a=b',
  '{}',
  '2026-02-30',
  '2026-01-05',
  'TASK',
  'FINDING',
]

/** Lines that begin like the verb's own, from the words of its usage and help. */
function linesOf(group) {
  return fc.oneof(
    ...group.verbs.map((verb) => {
      const value = fc.oneof(
        { weight: 3, arbitrary: fc.constantFrom(...AWKWARD) },
        {
          weight: 2,
          arbitrary: fc.constantFrom('TASK', 'FINDING', ...`${verb.usage} ${verb.details}`.match(/\b[a-z_]{3,}\b/g)),
        },
        { weight: 1, arbitrary: fc.string({ unit: 'grapheme' }) },
      )
      const option = fc
        .tuple(fc.constantFrom(...Object.entries({ json: 'flag', ...verb.options })), fc.constantFrom(' ', '='), value)
        .map(([[name, kind], joint, text]) => (kind === 'flag' ? `--${name}` : `--${name}${joint}${text}`))
      const [least, most] = verb.words ?? [0, 0]
      const words = fc.array(value, { minLength: least, maxLength: Math.min(most, 3) + 1 })
      return fc.tuple(words, fc.array(option, { maxLength: 3 })).map((parts) => [verb.name, ...parts.flat()].join(' '))
    }),
  )
}

test.each([outcomeVerbs, findingVerbs])(
  'any $name line gets an answer or a named refusal, and a refusal stores nothing',
  { timeout: scaled(120_000, 1_200_000) },
  async (group) => {
    const [ledger, cwd] = [
      await openLedger({ home: scratch(), settings: { contribution: { enabled: true } } }),
      writeFiles(scratch(), shapes()),
    ]
    onTestFinished(() => ledger.store.close())
    // Nothing that the fuzzer types is ever run.
    const programs = {
      ...childPrograms,
      shell: async () => ({ exitCode: 1, stdout: '', stderr: '', timedOut: false, aborted: false, truncated: false }),
    }
    const call = callOn(ledger, cwd, {
      surface: 'web',
      place: { cwd, programs },
      resolvePath: (path) => confinePath(cwd, path),
    })
    const run = (verbs, line) => dispatch(verbs, tokensOfLine(line), call)
    const { contractId } = JSON.parse((await run(outcomeVerbs, 'new Fuzz --json')).output)
    const { id } = JSON.parse((await run(findingVerbs, 'add Pears ripen late --kind observation --json')).output)
    const state = () =>
      ledger.store.read(({ sql, sidecar: { tables } }) =>
        JSON.stringify([
          [...tables.entries('contracts')],
          tables.count('evidence'),
          tables.count('exports'),
          sql.all('SELECT * FROM findings'),
          sql.get('SELECT count(*) FROM finding_events'),
        ]),
      )
    let answered = 0

    await fc.assert(
      fc.asyncProperty(linesOf(group), async (line) => {
        const before = await state()
        const { output, isError, isJson, exitCode } = await run(
          group,
          line.replaceAll('TASK', contractId).replaceAll('FINDING', id),
        )
        const code = isJson ? JSON.parse(output).error?.code : isError && output.split(':')[0]
        expect(output).not.toMatch(/[^\P{Cc}\n\t]/u)
        expect(exitCode === 3).toBe(isError)
        if (!isError) return void answered++
        expect(['unknown', 'storage-error'], output).not.toContain(code)
        expect(await state(), output).toBe(before)
      }),
      { seed: SEED, numRuns: scaled(300, 2_500), endOnFailure: true },
    )
    expect(answered).toBeGreaterThan(20)
    await inspect(ledger.store)
  },
)

test.each(['“a ', '"a ', "'", 'a=', '"\\', '--x '])('a long line of %s is split without loss', (piece) => {
  const line = piece.repeat(300_000).trim()
  expect(
    tokensOfLine(line)
      .map(({ source }) => source)
      .join('') === line,
  ).toBe(true)
})
